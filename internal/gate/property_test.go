package gate

import (
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes the seed, which -rapid.seed overrides.
func TestMain(m *testing.M) {
	if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.checks", "300") != nil {
		os.Exit(2)
	}
	os.Exit(m.Run())
}

// anyEvent is whatever a model or a host can bring about. Its prompts are never the user's.
func anyEvent(t *rapid.T) Event {
	flip := func() bool { return rapid.Bool().Draw(t, "flag") }
	one := func(texts ...string) string { return rapid.SampledFrom(texts).Draw(t, "text") }
	ev := Event{
		Kind:    rapid.SampledFrom([]Kind{Begin, Brief, Compacted, Prompt, Prompt, Call, Call, Result, Exit, Exit, Exit, Settle}).Draw(t, "kind"),
		Agent:   rapid.SampledFrom([]Agent{{}, {}, {ID: "1", Type: "worker"}, {ID: "2", Type: "momus"}}).Draw(t, "agent"),
		Channel: Channel(rapid.IntRange(0, 3).Draw(t, "channel")),
		Text:    one("", pass, "/ulw-plan", `<skill name="ulw-plan">`, "/ponytail full"),
		Ending:  rapid.SampledFrom([]Ending{0, 0, 0, Paused, Failed, Final}).Draw(t, "ending"),
		Draft:   flip(),
		Gap:     rapid.IntRange(0, 3).Draw(t, "gap") == 3,
	}
	if ev.Kind == Prompt && ev.Agent.ID == "" {
		switch one("flagged", "envelope", "scheduled") {
		case "flagged":
			ev.Machine, ev.Picked = true, []string{"ulw-plan"}
		case "envelope":
			ev.Text = "<agent-message></agent-message>" + ev.Text
		default:
			ev.Scheduled = []string{ev.Text}
		}
	}
	if ev.Kind == Begin && ev.Agent.ID == "" {
		ev.Kind = Brief
	}
	if ev.Kind == Call || ev.Kind == Result {
		ev.Tool = rapid.SampledFrom([]Tool{
			{},
			{Reach: Shell},
			{Reach: Files, Wrote: []string{planFile}},
			{Reach: Nothing, Read: []string{"/s/ulw-plan/SKILL.md"}},
			{Reach: Nothing, Skills: []string{"ulw-plan"}},
			{Spawns: []string{"worker", "Momus"}},
			{Wakes: "2"},
		}).Draw(t, "tool")
	}
	return ev
}

func TestNeverTwoReminders(t *testing.T) {
	total := 0
	rapid.Check(t, func(t *rapid.T) {
		r, reminders := newRig(), map[string]int{}
		r.config.Policy.Ponytail.When = rapid.SampledFrom([]When{Changed, Always}).Draw(t, "when")
		r.diff.Findings = []Finding{copied}
		for range rapid.IntRange(10, 60).Draw(t, "events") {
			if rapid.IntRange(0, 9).Draw(t, "user") == 9 {
				r.play(user("go"))
				reminders[""] = 0
			}
			ev := anyEvent(t)
			if d := r.send(ev); ev.Kind == Exit && d.Block != "" {
				total++
				if reminders[ev.Agent.ID]++; reminders[ev.Agent.ID] > 1 {
					t.Fatalf("a second reminder at %+v", ev)
				}
				if ev.Agent.ID == "" && rapid.Bool().Draw(t, "echo") {
					r.play(user(d.Block))
				}
			}
		}
	})
	if total == 0 {
		t.Error("no sequence drew a reminder")
	}
}

func TestNeverOpensWithoutARequest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newRig()
		r.found = []string{planFile}
		others := []Event{open, {Kind: Close}, user("go on"), user("don't use ulw-plan"), user("ulw")}
		for range rapid.IntRange(10, 60).Draw(t, "events") {
			if r.send(anyEvent(t)); rapid.IntRange(0, 5).Draw(t, "other") == 5 {
				r.send(rapid.SampledFrom(others).Draw(t, "event"))
			}
		}
		if r.play(spawn("momus")).Block == "" {
			t.Fatal("the gate is open")
		}
		for _, entry := range r.log {
			if entry.Outcome == Allowed {
				t.Fatalf("allowed: %+v", entry)
			}
		}
		if d := r.play(unlocked, spawn("momus")); d.Block != "" {
			t.Fatal("the user can no longer open it:", d.Notices)
		}
	})
}
