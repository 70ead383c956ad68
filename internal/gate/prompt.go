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
		t.hearNames(speech)
	}
	for name, g := range t.Policy.Gates {
		for _, skill := range g.Requires {
			if user && (speech.Requests(skill) || hasName(t.ev.Picked, skill)) {
				t.request(name, skill)
			}
		}
	}
	for _, g := range t.Policy.Gates {
		for _, skill := range g.Forbids {
			if speech.Invokes(skill) || hasName(t.ev.Picked, skill) {
				t.invoke(skill)
			}
		}
	}
	if user {
		t.touchAttached()
	}
	if user && t.ev.Aside {
		t.refer()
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

// request notes that the user asks for a skill that a gate requires. If the gate was closed for good and may reopen,
// it starts over: its artifact must be touched again.
func (t *step) request(gate, skill string) {
	g := t.Policy.Gates[gate]
	closed := slices.ContainsFunc(g.Forbids, func(s string) bool { return slices.Contains(t.Invoked, s) })
	_, again := t.Requested[skill]
	if g.Reopen && closed && remember(&t.Reopened, gate) {
		t.Touched, again = slices.DeleteFunc(t.Touched, func(glob string) bool { return glob == g.Artifact }), false
	}
	if !again {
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
	if t.world.Crashed && !t.ev.Steering { // the same work would bring down every later review
		t.notice("the last review did not finish, so that turn's work was not reviewed.")
		t.Round++
		t.reviewed(&t.Chief, t.Round)
	}
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return prose.SameName(n, name) })
}
