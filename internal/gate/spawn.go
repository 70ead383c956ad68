package gate

import (
	"cmp"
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

	Remedy string `json:"remedy,omitempty"` // what the user can do, if it is not met
}

// Conditions lists a gate's conditions for one more spawn of each of agents, in the order that they are judged.
func (s *State) Conditions(name string, agents ...string) (all []Condition) {
	g, since := s.Policy.Gates[name], "in this session"
	if s.Resumed {
		since = "since this session was resumed"
	}
	reopened := g.Reopen && slices.Contains(s.Reopened, name)
	add := func(key string, met bool, yes, no, remedy string) {
		if met {
			all = append(all, Condition{Key: key, Met: true, Text: yes})
		} else {
			all = append(all, Condition{Key: key, Text: no, Remedy: remedy})
		}
	}
	for _, skill := range g.Forbids {
		yes, remedy := skill+" has not been invoked", "Start a new session"
		if reopened {
			yes = "you asked again after " + skill
		}
		if ask := strings.Join(g.Requires, " or "); g.Reopen && ask != "" {
			remedy = "Ask for " + ask + " again to reopen the gate"
		} else if ask != "" {
			remedy += ", or set gate." + name + ".reopen = true and ask for " + ask + " again"
		}
		add("forbids", reopened || !slices.Contains(s.Invoked, skill), yes, skill+" was invoked in this session", remedy)
	}
	for _, skill := range g.Requires {
		_, ok := s.Requested[skill]
		add("requires", ok, "you asked for "+skill, "you have not asked for "+skill+" "+since, "If you want it, ask for "+skill+" in your next message")
	}
	if reopened {
		since = "since you asked again"
	}
	if g.Artifact != "" {
		add("artifact", slices.Contains(s.Touched, g.Artifact), "a file matching "+g.Artifact+" was touched",
			"no file matching "+g.Artifact+" has been read or written "+since, "Attach one with @, or have the agent read or write it")
	}
	for _, agent := range agents {
		if g.MaxSpawns != nil {
			n := s.Spawns[strings.ToLower(agent)]
			count := fmt.Sprintf("%s has had %d of its %d spawns since you last spoke", agent, n, *g.MaxSpawns)
			add("max_spawns", n < *g.MaxSpawns, count, count, "Send any message to start the count again, or raise gate."+name+".max_spawns")
		}
	}
	return all
}

// judgeSpawn puts one spawn to every gate that guards the agent. The entry has no Gate if none does.
// A spawn that is already counted is spared max_spawns.
func (t *step) judgeSpawn(kind string, counted bool) (entry Entry) {
	for _, name := range slices.Sorted(maps.Keys(t.Policy.Gates)) {
		g := t.Policy.Gates[name]
		i := slices.IndexFunc(g.Agents, func(a string) bool { return prose.SameName(a, kind) || prose.SameName(a, t.ev.Roles[t.alias(kind)]) })
		if i < 0 {
			continue
		}
		entry = Entry{Agent: g.Agents[i], Gate: name, Outcome: Allowed, Reason: "every condition is met"}
		conditions := t.Conditions(name, g.Agents[i])
		if t.world.Unsaved {
			conditions = []Condition{{Text: "the session's state cannot be saved", Remedy: "Run `stile doctor`"}}
		}
		for _, c := range conditions {
			if !c.Met && (!counted || c.Key != "max_spawns") {
				entry.Outcome, entry.Reason, entry.Observed, entry.remedy = Denied, c.Text, t.Policy.Observe, c.Remedy
				return entry
			}
		}
	}
	return entry
}

// alias is the one of the host's other names for an agent that a spawn uses, or "".
func (t *step) alias(kind string) string {
	for name := range t.ev.Roles {
		if prose.SameName(name, kind) {
			return name
		}
	}
	return ""
}

// enforced logs a verdict and reports whether it stops the agent. The reason goes to the user alone.
func (t *step) enforced(entry Entry) bool {
	t.Log = append(t.Log, entry)
	if entry.Outcome != Denied || entry.Observed {
		return false
	}
	t.Tally.Denials++
	t.notice(fmt.Sprintf("%s was denied by the %s gate: %s. %s.", entry.Agent, entry.Gate, entry.Reason, entry.remedy))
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
			t.Block = strings.ReplaceAll(text("denied"), "AGENT", cmp.Or(t.alias(kind), entry.Agent))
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

// standDownAfterRead tells a refused subagent to end. A host need not report a read before it runs, so an agent that
// only reads may meet no denial.
func (t *step) standDownAfterRead() {
	if t.ev.Channel == 0 {
		return
	}
	if t.admitIfUnseen(); t.agent.Refused && t.agent.Running {
		t.say(t.standDown())
	}
}
