// Package gate decides every rule. It is pure: no files, clock, environment or host names.
package gate

import (
	"encoding/json"
	"slices"
	"strings"
)

// step is one event being decided.
type step struct {
	*State
	Decision
	ev    Event
	world Evidence
	agent *Member // whose event it is
}

// Decide advances s by one event and says what to do about it.
func Decide(s *State, ev Event, world Evidence) Decision {
	t := &step{State: s, ev: ev, world: world}
	resumed := s.Policy != nil
	if s.Policy == nil || ev.Kind == Open {
		t.Dir, t.Repo, t.Main = ev.Dir, world.Repo, world.Main
		t.adoptConfig()
	}
	for _, prompt := range ev.Scheduled {
		remember(&s.Scheduled, digest(strings.TrimSpace(prompt)))
	}
	if ev.Gap {
		s.Lose()
	}
	t.Ended = t.Ended && ev.Kind != Open && ev.Kind != Prompt
	t.identify()
	if t.searchAfterShell(); t.Need != nil {
		return t.Decision
	}

	switch ev.Kind {
	case Open:
		t.clear()
		t.Idle, t.Resumed = true, resumed
		t.Status = status(t.level())
	case Close:
		t.clear()
		t.Ended = true
	case Begin:
		t.begin()
	case Brief:
		if ev.Aside && t.agent.ID == "" && !t.echoesReminder() {
			t.refer()
		}
	case Compacted:
		t.agent.Told = forgotten
	case Prompt:
		t.prompt()
	case Call:
		t.call()
	case Result:
		t.result()
	case Checked:
		t.note()
	case Exit:
		t.exit()
	case Retract:
		t.retract()
	case Settle:
		t.finish(t.agent)
	case LastChance:
		t.agent.move(cornered)
	}
	t.brief()
	t.deliver()
	return t.Decision
}

// deliver holds notices back until a reply can show them.
func (t *step) deliver() {
	if !t.ev.Mute {
		t.Notices, t.Held = append(t.Held, t.Notices...), nil
		return
	}
	for _, notice := range t.Notices {
		remember(&t.Held, notice)
	}
	t.Notices = nil
}

// unnamed is the id shared by all subagents whose host gives them none.
const unnamed = "?"

// identify finds or adds the Member whose event this is.
func (t *step) identify() {
	id := t.ev.Agent.ID
	if t.ev.Agent.Unnamed && (len(t.Unnamed) > 0 || t.ev.Kind == Exit || t.ev.Kind == LastChance) {
		id = unnamed
	}
	t.agent = &t.Chief
	if id != "" {
		t.agent = t.subagent(id)
	}
	if t.ev.Agent.Type != "" {
		t.agent.Type = t.ev.Agent.Type
	}
}

func (t *step) subagent(id string) *Member {
	if i := slices.IndexFunc(t.Subagents, func(m *Member) bool { return m.ID == id }); i >= 0 {
		return t.Subagents[i]
	}
	if len(t.Subagents) >= maxRemembered {
		oldest := max(0, slices.IndexFunc(t.Subagents, func(m *Member) bool { return !m.Running }))
		t.finish(t.Subagents[oldest])
		t.Subagents = slices.Delete(t.Subagents, oldest, oldest+1)
	}
	m := &Member{ID: id}
	t.Subagents = append(t.Subagents, m)
	return m
}

// clear forgets the session's facts. The level is a preference, and the conversation and its work outlive the process.
func (t *step) clear() {
	for _, m := range append(t.Subagents, &t.Chief) {
		t.finish(m)
	}
	noticed := t.Noticed
	if t.Facts = (Facts{}); t.ev.Kind == Open {
		t.Noticed = noticed
		t.rearm(&t.Chief)
	}
}

// adoptConfig takes up the configuration as it now is, unless it is faulty and a good one is in force.
func (t *step) adoptConfig() {
	c := t.world.Config
	if c.Fault != "" {
		t.noticeOnce(c.Fault + "\nUntil that is fixed, the last good or default settings apply.")
		if t.Policy != nil {
			return
		}
	}
	if t.Policy != nil && !samePolicy(*t.Policy, c.Policy) {
		t.notice("the configuration has changed, and applies from now on. `stile status` shows it.")
	}
	t.Policy = &c.Policy
}

func samePolicy(a, b Policy) bool {
	x, _ := json.Marshal(a)
	y, _ := json.Marshal(b)
	return string(x) == string(y)
}

func (t *step) level() Level { return t.LevelUnder(*t.Policy) }

func (t *step) notice(text string) { t.Notices = append(t.Notices, text) }

func (t *step) noticeOnce(text string) {
	if remember(&t.Noticed, digest(text)) {
		t.notice(text)
	}
}

// name is how the log shows a Member.
func (m *Member) name() string {
	switch {
	case m.ID == "":
		return "chief"
	case m.Type == "":
		return "subagent"
	}
	return m.Type
}
