package gate

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
)

// Condition is one test that a gate puts to a spawn, in words for the user.
type Condition struct {
	Key  string `json:"key"` // its name in the config
	Met  bool   `json:"met"`
	Text string `json:"text"`
}

// Conditions lists g's conditions for one more spawn of each of agents, in the order that they are judged.
func (s *State) Conditions(g Gate, agents ...string) (all []Condition) {
	add := func(key string, met bool, yes, no, subject string) {
		if !met {
			yes = no
		}
		all = append(all, Condition{key, met, fmt.Sprintf(yes, subject)})
	}
	for _, skill := range g.Forbids {
		add("forbids", !slices.Contains(s.Invoked, skill), "%s has not been invoked", "%s was invoked in this session", skill)
	}
	for _, skill := range g.Requires {
		_, ok := s.Requested[skill]
		add("requires", ok, "you asked for %s", "you have not asked for %s in this session", skill)
	}
	if g.Artifact != "" {
		add("artifact", slices.Contains(s.Touched, g.Artifact),
			"a file matching %s was touched", "no file matching %s has been read or written in this session", g.Artifact)
	}
	for _, agent := range agents {
		if g.MaxSpawns != nil {
			n := s.Spawns[strings.ToLower(agent)]
			count := fmt.Sprintf("%s has had %d of its %d spawns since you last spoke", agent, n, *g.MaxSpawns)
			all = append(all, Condition{"max_spawns", n < *g.MaxSpawns, count})
		}
	}
	return all
}

// judgeSpawn puts one spawn to every gate that guards the agent. The entry has no Gate if none does.
// A spawn that is already counted is spared max_spawns.
func (t *step) judgeSpawn(kind string, counted bool) (entry Entry) {
	for _, name := range slices.Sorted(maps.Keys(t.Policy.Gates)) {
		g := t.Policy.Gates[name]
		i := slices.IndexFunc(g.Agents, func(a string) bool { return prose.SameName(a, kind) })
		if i < 0 {
			continue
		}
		entry = Entry{Agent: g.Agents[i], Gate: name, Outcome: Allowed, Reason: "every condition is met"}
		conditions := t.Conditions(g, g.Agents[i])
		if t.world.Unsaved {
			conditions = []Condition{{Text: "the session's state cannot be saved"}}
		}
		for _, c := range conditions {
			if !c.Met && (!counted || c.Key != "max_spawns") {
				entry.Outcome, entry.Reason, entry.Observed = Denied, c.Text, t.Policy.Observe
				return entry
			}
		}
	}
	return entry
}

// enforced logs a verdict and reports whether it stops the agent. The reason goes to the user alone.
func (t *step) enforced(entry Entry) bool {
	t.Log = append(t.Log, entry)
	if entry.Outcome != Denied || entry.Observed {
		return false
	}
	t.notice(fmt.Sprintf("%s was denied by the %s gate: %s.", entry.Agent, entry.Gate, entry.Reason))
	return true
}

// spawn is the plan gate on a tool call. One denial refuses the whole call, and then nothing in it is counted.
func (t *step) spawn() {
	kinds := append(slices.Clone(t.ev.Tool.Spawns), t.woken()...)
	spawns, tickets := maps.Clone(t.Spawns), maps.Clone(t.Tickets)
	var allowed []Entry
	for _, kind := range kinds {
		entry := t.judgeSpawn(kind, false)
		switch {
		case entry.Gate == "":
			continue
		case entry.Outcome == Allowed:
			allowed = append(allowed, entry)
		case t.enforced(entry):
			t.Spawns, t.Tickets = spawns, tickets
			t.Block = strings.ReplaceAll(text("denied"), "AGENT", entry.Agent)
			return
		}
		key := strings.ToLower(entry.Agent)
		put(&t.Spawns, key, t.Spawns[key]+1)
		put(&t.Tickets, key, t.Tickets[key]+1)
		if label := t.ev.Tool.Label; label != "" {
			put(&t.Labels, digest(label), entry.Agent)
		}
	}
	t.Log = append(t.Log, allowed...)
}

// woken is the type of the finished subagent that the call wakes, which is as good as spawning it.
func (t *step) woken() []string {
	target := t.ev.Tool.Wakes
	if target == "" {
		return nil
	}
	for _, m := range t.Subagents {
		if m.ID == target && !m.Running {
			return []string{m.Type}
		}
	}
	if kind, ok := t.Labels[digest(path.Base(target))]; ok {
		return []string{kind}
	}
	return nil
}

// admit is the plan gate from inside a subagent, for routes that skip the spawn tool.
func (t *step) admit() {
	m := t.agent
	entry := t.judgeSpawn(m.Type, true)
	key, denied := strings.ToLower(entry.Agent), entry.Outcome == Denied && !entry.Observed
	switch {
	case entry.Gate == "":
		m.Refused = false
	case m.Running: // begun again within one piece of work, which was counted
		m.Refused = m.Refused || denied && t.enforced(entry)
	case t.Tickets[key] > 0:
		t.Tickets[key]--
		m.Refused = denied && t.enforced(entry)
	default:
		if m.Refused = t.enforced(t.judgeSpawn(m.Type, false)); !m.Refused {
			put(&t.Spawns, key, t.Spawns[key]+1)
		}
	}
	m.Running = true
}

func (t *step) refusal() string {
	return strings.ReplaceAll(text("refused"), "AGENT", t.judgeSpawn(t.agent.Type, true).Agent)
}

func (t *step) standDown() string { return text("stand-down") + " " + t.refusal() }
