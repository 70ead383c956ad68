package gate

import (
	"fmt"
	"slices"

	"github.com/stile/stile/internal/prose"
)

// asked returns the word that the user gave to the ponytail command, if the message is one.
func asked(speech prose.Speech) (word Level, ok bool) {
	if speech.Is("stop ponytail") || speech.Is("normal mode") {
		return Off, true
	}
	argument, ok := speech.Command("ponytail")
	return Level(argument), ok
}

// control obeys the ponytail command. The answer also goes to the model where it can, because a host without a
// terminal shows the user nothing else.
func (t *step) control(speech prose.Speech) {
	word, ok := asked(speech)
	if ok {
		const choices = "Levels: lite, full, ultra, off."
		answer := fmt.Sprintf("ponytail is %s. %s", t.level(), choices)
		switch {
		case word == "" || word == "status":
		case !slices.Contains(Levels(), word):
			answer = fmt.Sprintf("no such level, so ponytail stays %s. %s", t.level(), choices)
		case t.world.Unsaved:
			answer = fmt.Sprintf("the level could not be saved, so ponytail stays %s.", t.level())
		default:
			t.Level = word
			answer = fmt.Sprintf("ponytail is now %s for this session.", word)
		}
		t.notice(answer)
		t.say("stile: " + answer)
	}
	t.Status = status(t.level())
}

func status(level Level) string { return "ponytail: " + string(level) }
