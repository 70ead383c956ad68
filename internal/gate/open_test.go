package gate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A life is a session in which findings come and go, among any events at all.
type life struct {
	*rig
	next int
	born map[string]bool // the findings that a review has given as the agent's own
}

func (l *life) play(t *rapid.T, see func(Event, Decision)) {
	l.rig, l.born = newRig(), map[string]bool{}
	for range rapid.IntRange(20, 80).Draw(t, "events") {
		ev := anyEvent(t)
		switch rapid.IntRange(0, 11).Draw(t, "what") {
		case 0, 1:
			l.next++
			name := fmt.Sprint("f", l.next, "x")
			l.diff.Findings = append(l.diff.Findings, Finding{
				Key: name, Subject: name, Text: name, Check: rapid.SampledFrom([]string{"unused", "debug"}).Draw(t, "check"), Blocking: rapid.Bool().Draw(t, "blocking"),
			})
			ev = Event{Kind: Call, Agent: ev.Agent}
		case 2:
			l.diff.Findings = l.diff.Findings[min(1, len(l.diff.Findings)):]
		case 3:
			l.diff.Skipped = rapid.SampledFrom([][]string{nil, {"unused: out of time"}}).Draw(t, "skipped")
		case 4:
			ev = user("go")
		case 5, 6:
			ev = Event{Kind: Call, Agent: ev.Agent, Tool: commit.Tool}
		case 7:
			ev = Event{Kind: Exit, Agent: ev.Agent, Text: fmt.Sprint(pass, ", kept f", l.next, "x")}
		}
		see(ev, l.send(ev))
	}
}

// listed is the findings in a text for an agent.
func listed(text string) (names []string) {
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, "- "); ok {
			names = append(names, strings.Fields(rest)[0])
		}
	}
	return names
}

// A reminder that was withdrawn unread is none.
func TestNeverTwoRemindersForOneFinding(t *testing.T) {
	total := 0
	rapid.Check(t, func(t *rapid.T) {
		var l life
		times, drafts := map[string]int{}, map[string][]string{}
		l.play(t, func(ev Event, d Decision) {
			who := ev.Agent.ID
			if ev.Agent.Unnamed && (ev.Kind == Exit || len(l.state.Unnamed) > 0) {
				who = unnamed
			}
			if ev.Kind == Retract {
				for _, name := range drafts[who] {
					times[name]--
				}
			}
			for id := range drafts {
				stands := func(m *Member) bool { return m.ID == id && m.Draft != nil && m.Draft.Enforced() }
				if !slices.ContainsFunc(append(l.state.Subagents, &l.state.Chief), stands) {
					delete(drafts, id)
				}
			}
			if ev.Kind != Exit {
				return
			}
			if drafts[who] = nil; ev.Draft {
				drafts[who] = listed(d.Block)
			}
			for _, name := range listed(d.Block) {
				if total, times[name] = total+1, times[name]+1; times[name] > 1 {
					t.Fatalf("a second reminder for %s at %+v", name, ev)
				}
			}
		})
	})
	if total == 0 {
		t.Error("no finding drew a reminder")
	}
}

func TestNeverTwoRefusalsForOneFinding(t *testing.T) {
	total := 0
	rapid.Check(t, func(t *rapid.T) {
		var l life
		times := map[string]int{}
		l.play(t, func(ev Event, d Decision) {
			if !ev.Tool.Commits || !strings.HasPrefix(d.Block, text("commit")) {
				return
			}
			for _, name := range listed(d.Block) {
				if total, times[name] = total+1, times[name]+1; times[name] > 1 {
					t.Fatalf("%s stopped a second commit", name)
				}
			}
			if again := l.send(ev); again.Block != "" {
				t.Fatalf("the same commit was stopped again: %s", again.Block)
			}
		})
	})
	if total == 0 {
		t.Error("no commit was stopped")
	}
}

// Once open, a finding stays so for as long as the work has it, and its file stays in the ledger.
func TestNoOpenFindingIsLost(t *testing.T) {
	total := 0
	rapid.Check(t, func(t *rapid.T) {
		var l life
		l.play(t, func(ev Event, d Decision) {
			for _, f := range l.diff.Findings {
				if l.born[f.Key] && l.state.opened(f.Key) == nil {
					t.Fatalf("%s was lost at %+v", f.Key, ev)
				}
			}
			for _, o := range l.state.StillOpen() {
				total, l.born[o.Key] = total+1, true
			}
			if d.Settle != nil && len(d.Settle.Files) < len(l.state.Open) {
				t.Fatalf("the ledger keeps %d files for %d findings", len(d.Settle.Files), len(l.state.Open))
			}
		})
	})
	if total == 0 {
		t.Error("no finding was open")
	}
}

func TestWhatStopsNoCommit(t *testing.T) {
	found := diffIs(Diff{Findings: []Finding{copied}})
	if newRig().play(worked, found, commit).Block == "" {
		t.Fatal("a blocking finding stops none")
	}
	for name, steps := range map[string][]any{
		"advice":              {worked, diffIs(Diff{Findings: []Finding{advice}})},
		"commit = false":      {policy(func(p *Policy) { p.Review.Commit = false }), worked, found},
		"observe":             {policy(func(p *Policy) { p.Observe = true }), worked, found},
		"lite":                {user("/ponytail lite"), worked, found},
		"off":                 {worked, found, user("/ponytail off")},
		"a review that fails": {worked, diffIs(Diff{Findings: []Finding{copied}, Failed: true})},
		"no state":            {worked, found, unsaved},
	} {
		if d := newRig().play(steps, commit); d.Block != "" {
			t.Errorf("%s: %s", name, d.Block)
		}
	}
}
