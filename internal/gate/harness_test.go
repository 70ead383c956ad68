package gate

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"
)

// A rig stands in for the hook: it answers the gate's needs from its fields, and stores the state as JSON.
type rig struct {
	state   State
	config  Config
	diff    Diff
	found   []string
	unsaved bool
	needs   []Need
	log     []Entry
	steps   []Mark // the ledger
}

func newRig() *rig { return &rig{config: Config{Policy: Default()}} }

// play sends events, or runs funcs between them, and returns the last decision.
func (r *rig) play(steps ...any) (d Decision) {
	for _, step := range steps {
		switch step := step.(type) {
		case Event:
			d = r.send(step)
		case []any:
			d = r.play(step...)
		default:
			step.(func(*rig))(r)
		}
	}
	return d
}

func (r *rig) send(ev Event) Decision {
	ev.Dir = "/repo"
	world := Evidence{Now: time.Unix(1, 0), Unsaved: r.unsaved}
	if ev.Kind == Checked {
		world.Diff = &r.diff
	}
	for {
		s := roundTrip(r.state)
		if world.Config = nil; s.ReadsConfig(ev) {
			world.Repo, world.Config = "/repo", new(roundTrip(r.config))
		}
		d := Decide(&s, ev, world)
		if d.Need == nil {
			if !r.unsaved {
				r.state, r.log = s, append(r.log, d.Log...)
				if d.Record != nil {
					r.steps = append(r.steps, *d.Record)
				} else if d.Settle != nil {
					r.steps = slices.DeleteFunc(r.steps, func(m Mark) bool {
						return !slices.ContainsFunc(d.Settle.Steps, func(kept Mark) bool { return m.Agent == kept.Agent && m.Round >= kept.Round })
					})
				}
			}
			return d
		}
		if r.needs = append(r.needs, *d.Need); d.Need.Diff != nil {
			world.Diff = r.review(*d.Need.Diff)
		} else {
			world.Found, world.Attached = &Found{r.found}, &Found{r.found}
		}
	}
}

// review finds what r.diff has, which is the turn's own if the agent has a step. An empty Altered says that nothing changed.
func (r *rig) review(q DiffQuery) *Diff {
	diff := r.diff
	stepped := slices.ContainsFunc(r.steps, func(m Mark) bool {
		return m.Round >= q.Since.Round && (q.Since.Agent == "" || m.Agent == q.Since.Agent)
	})
	if !stepped || diff.Altered != nil && len(diff.Altered) == 0 {
		diff = Diff{}
	} else if diff.Altered == nil {
		diff.Altered = []string{"/repo/a"}
	}
	if q.Review == nil {
		diff.Findings = nil
		return &diff
	}
	for _, o := range q.Open {
		if r.diff.Skipped == nil {
			diff.Rechecked = append(diff.Rechecked, o.Key)
		}
	}
	if q.Since.Agent == "" {
		diff.Earlier = r.diff.Findings
	}
	return &diff
}

func roundTrip[T any](in T) (out T) {
	data, _ := json.Marshal(in)
	if err := json.Unmarshal(data, &out); err != nil {
		panic(err)
	}
	return out
}

const (
	pass     = "Done. PONYTAIL: PASS"
	planFile = "/repo/.omo/plans/p.md"
)

func user(text string) Event { return Event{Kind: Prompt, Text: text} }
func stop(text string) Event { return Event{Kind: Exit, Text: text} }
func spawn(kinds ...string) Event {
	return Event{Kind: Call, Tool: Tool{Spawns: kinds}}
}

func use(tool Tool) []any {
	return []any{Event{Kind: Call, Tool: tool}, Event{Kind: Result, Tool: tool}}
}
func write(file string) []any { return use(Tool{Reach: Files, Wrote: []string{file}}) }
func read(file string) []any  { return use(Tool{Reach: Nothing, Read: []string{file}}) }
func skill(name string) []any { return use(Tool{Reach: Nothing, Skills: []string{name}}) }

// as makes events a subagent's, whose id is its type and an optional "#number".
func as(id string, steps ...any) (all []any) {
	kind, _, _ := strings.Cut(id, "#")
	for _, step := range steps {
		if ev, ok := step.(Event); ok {
			ev.Agent = Agent{ID: id, Type: kind}
			all = append(all, ev)
		} else {
			all = append(all, as(id, step.([]any)...)...)
		}
	}
	return all
}

func times(n int, step any) (all []any) {
	for range n {
		all = append(all, step)
	}
	return all
}

func policy(change func(*Policy)) func(*rig) { return func(r *rig) { change(&r.config.Policy) } }
func diffIs(d Diff) func(*rig)               { return func(r *rig) { r.diff = d } }
func unsaved(r *rig)                         { r.unsaved = true }

var (
	begin    = Event{Kind: Begin}
	open     = Event{Kind: Open}
	worked   = []any{user("go"), write("/repo/a")}
	unlocked = []any{user("use ulw-plan"), write(planFile)}
	copied   = Finding{Key: "k", Subject: "Key", File: "/repo/key.go", Text: "key.go:8 duplicate: a copy", Blocking: true}
	commit   = Event{Kind: Call, Tool: Tool{Reach: Shell, Commits: true}}
	advice   = Finding{Key: "a", Text: "x.go:1 stdlib: by hand"}
)

func holds(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}
