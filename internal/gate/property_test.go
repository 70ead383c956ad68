package gate

import (
	"flag"
	"os"
	"slices"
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
		Kind:     Kind(rapid.OneOf(rapid.IntRange(int(Open), int(Close)), rapid.IntRange(int(Prompt), int(Exit))).Draw(t, "kind")),
		Agent:    rapid.SampledFrom([]Agent{{}, {}, {Unnamed: true}, {ID: "1", Type: "worker"}, {ID: "2", Type: "momus"}}).Draw(t, "agent"),
		Channel:  Channel(rapid.IntRange(0, 3).Draw(t, "channel")),
		Text:     one("", pass, "/ulw-plan", `<skill name="ulw-plan">`, "/ponytail full"),
		Ending:   rapid.SampledFrom([]Ending{0, 0, 0, Paused, Failed, Final}).Draw(t, "ending"),
		Draft:    flip(),
		Steering: flip(),
		Reminded: rapid.IntRange(0, 7).Draw(t, "reminded") == 7,
		Handback: one("", "{}"),
		Beside:   one("", pass),
		Gap:      rapid.IntRange(0, 3).Draw(t, "gap") == 3,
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
		ev.Agent = Agent{ID: "1", Type: "worker"}
	} else if ev.Kind == Open || ev.Kind == Close {
		ev.Agent = Agent{}
	}
	if ev.Kind == Call || ev.Kind == Result {
		ev.Tool = rapid.SampledFrom([]Tool{
			{},
			{Reach: Shell},
			{Reach: Files, Wrote: []string{planFile}},
			{Reach: Nothing, Read: []string{"/s/ulw-plan/SKILL.md"}},
			{Reach: Nothing, Skills: []string{"ulw-plan"}},
			{Spawns: []string{"worker", "Momus"}},
			{Spawns: []string{"worker"}, Unnamed: true},
			{Wakes: "2"},
		}).Draw(t, "tool")
	}
	return ev
}

// A reminder that was withdrawn unread is none. A session that opens again, and a new unnamed subagent, start afresh.
func TestNeverTwoReminders(t *testing.T) {
	total, drawn := 0, map[Kind]bool{}
	rapid.Check(t, func(t *rapid.T) {
		r, reminders := newRig(), map[string]int{}
		r.config.Policy.Ponytail.When = rapid.SampledFrom([]When{Changed, Always}).Draw(t, "when")
		r.diff.Findings = []Finding{copied}
		draft := map[string]bool{} // whether the agent's last exit was a draft that drew a reminder
		for range rapid.IntRange(10, 60).Draw(t, "events") {
			if rapid.IntRange(0, 9).Draw(t, "user") == 9 {
				r.play(user("go"))
				reminders[""] = 0
			}
			ev := anyEvent(t)
			who := ev.Agent.ID
			if ev.Agent.Unnamed && (ev.Kind == Exit || len(r.state.Unnamed) > 0) {
				who = unnamed
			}
			d := r.send(ev)
			switch drawn[ev.Kind] = true; {
			case ev.Kind == Open:
				clear(reminders)
			case ev.Kind == Close:
				reminders = map[string]int{"": reminders[""]}
			case ev.Kind == Call && ev.Tool.Unnamed && len(r.state.Unnamed) == 1:
				reminders[unnamed] = 0
			case ev.Kind == Retract && draft[who]:
				reminders[who], draft[who] = 0, false
			case ev.Kind == Exit:
				if draft[who] = ev.Draft && d.Block != ""; d.Block == "" {
					continue
				}
				total++
				if reminders[who]++; reminders[who] > 1 {
					t.Fatalf("a second reminder at %+v", ev)
				}
				if who == "" && rapid.Bool().Draw(t, "echo") {
					r.play(user(d.Block))
				}
			}
		}
	})
	if total == 0 || len(drawn) != int(Close) {
		t.Errorf("%d reminders, and only the kinds %v", total, drawn)
	}
}

// Whatever else happens, a step leaves the ledger only after an exit of the chief's has asked for its review.
func TestNoStepGoesUnreviewed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newRig()
		r.play(user("go"))
		unreviewed := 0
		for range rapid.IntRange(10, 60).Draw(t, "events") {
			ev := anyEvent(t)
			if rapid.IntRange(0, 9).Draw(t, "user") == 9 {
				ev = user("go")
			}
			r.needs = nil
			d := r.send(ev)
			if slices.ContainsFunc(r.needs, func(n Need) bool { return n.Diff != nil && n.Diff.Since.Agent == "" }) {
				unreviewed = 0
			} else if d.Record != nil {
				unreviewed++
			}
			pending := slices.DeleteFunc(slices.Clone(r.steps), func(m Mark) bool { return m.Round < r.state.Chief.From })
			if len(pending) < unreviewed {
				t.Fatalf("%d steps had no review, and %v are left, after %+v", unreviewed, pending, ev)
			}
		}
	})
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
