package gate

import (
	"embed"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
)

//go:embed prompts/*.md
var prompts embed.FS

// text returns one of the prompts, which are all that stile ever says to a model.
func text(name string) string {
	data, _ := prompts.ReadFile("prompts/" + name + ".md")
	return strings.TrimSpace(string(data))
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), "\n\n")
}

// Doctrine is the ladder and the mandate at one level, then the house rules. It is empty at Off.
func Doctrine(level Level, p Ponytail) string {
	if level == Off {
		return ""
	}
	ladder, marker := text("ladder"), text("marker")
	if level == Lite { // which builds what was asked, as it was asked
		ladder = withoutRule(ladder, "- Take the narrowest reading")
		ladder = withoutRule(ladder, "- Before writing over 20 lines")
	}
	if p.When == Findings {
		marker = ""
	}
	return paragraphs(ladder, text("level-"+string(level)), strings.TrimSpace(text("mandate")+" "+marker), strings.TrimSpace(p.Extra))
}

// withoutRule drops the line of the ladder that opens with these words.
func withoutRule(ladder, opening string) string {
	above, rule, _ := strings.Cut(ladder, opening)
	_, below, _ := strings.Cut(rule, "\n")
	return above + below
}

// forgotten is Member.Told after compaction.
const forgotten = "forgotten"

// brief gives the agent the doctrine if the reply can carry it and the agent lacks it.
func (t *step) brief() {
	if t.ev.Channel == 0 || t.Block != "" {
		return
	}
	policy, level := t.upcoming()
	reader := t.agent.Type
	if t.ev.Tool.Unnamed && len(t.ev.Tool.Spawns) > 0 {
		reader = t.ev.Tool.Spawns[0] // the reply goes into the spawned agent's task
	}
	doctrine := Doctrine(level, policy.Ponytail)
	if hasName(policy.Ponytail.SkipAgents, reader) {
		doctrine = ""
	}
	if t.ev.Channel == Rebuilt {
		t.say(doctrine)
		return
	}
	// A tool's result only makes up for a doctrine lost or outdated: an agent met mid-way may have one already.
	told, want := t.agent.Told, digest(doctrine)
	if told == want && t.ev.Channel != Merged || t.ev.Kind == Result && (told == "" || t.world.Unsaved) {
		return
	}
	if told != want && told != "" && told != forgotten && told != digest("") {
		t.say(text("superseded"))
	}
	t.say(doctrine)
	t.agent.Told = want
}

// upcoming is the policy and level that will hold once the user's next message counts. They differ from those in
// force where a host builds the prompt before it reports the message.
func (t *step) upcoming() (Policy, Level) {
	policy := *t.Policy
	if t.ev.Kind != Brief || t.ev.Text == "" || t.echoesReminder() {
		return policy, t.level()
	}
	speech := prose.Parse(t.ev.Text)
	if !t.fromUser(speech) {
		return policy, t.level()
	}
	if t.world.Config.Fault == "" {
		policy = t.world.Config.Policy
	}
	if word, _ := asked(speech); slices.Contains(Levels(), word) && !t.world.Unsaved {
		return policy, word
	}
	return policy, t.LevelUnder(policy)
}

func (t *step) say(more string) { t.Context = paragraphs(t.Context, more) }
