package gate

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
)

// prompt handles a message to an agent. Anyone's message can invoke a skill; only the user's can request one,
// start a turn or choose a level.
func (t *step) prompt() {
	speech := prose.Parse(t.ev.Text)
	if t.echoesReminder() {
		return
	}
	user := t.fromUser(speech)
	if user {
		t.adoptConfig()
		t.newTurn()
		t.control(speech)
	}
	for _, g := range t.Policy.Gates {
		for _, skill := range g.Forbids {
			if speech.Invokes(skill) || hasName(t.ev.Picked, skill) {
				remember(&t.Invoked, skill)
			}
		}
		for _, skill := range g.Requires {
			if user && (speech.Requests(skill) || hasName(t.ev.Picked, skill)) {
				t.request(skill)
			}
		}
	}
	t.Idle = false
}

// echoesReminder reports whether the message is our own reminder, which some hosts report as a prompt,
// after those of other hooks.
func (t *step) echoesReminder() bool {
	return t.agent.Phase == Extended && strings.Contains("\n"+t.ev.Text, "\n"+reminderMark)
}

func (t *step) fromUser(speech prose.Speech) bool {
	return t.agent.ID == "" && !t.ev.Machine && !speech.Machine() &&
		!slices.Contains(t.Scheduled, digest(strings.TrimSpace(t.ev.Text)))
}

func (t *step) request(skill string) {
	if _, ok := t.Requested[skill]; !ok {
		put(&t.Requested, skill, t.world.Now)
	}
}

// newTurn re-arms the chief's reminder and the spawn counts.
func (t *step) newTurn() {
	if !t.ev.Steering {
		t.finish(&t.Chief)
		t.endUnnamed()
	}
	if !t.ev.Steering || t.Chief.Phase == Extended {
		t.rearm(&t.Chief)
	}
	t.Spawns, t.Tickets = nil, nil
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return prose.SameName(n, name) })
}
