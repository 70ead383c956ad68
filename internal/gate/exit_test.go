package gate

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestExit(t *testing.T) {
	always := policy(func(p *Policy) { p.Ponytail.When = Always })
	ending := func(e Ending) Event { return Event{Kind: Exit, Ending: e} }
	draft := Event{Kind: Exit, Draft: true}
	echo := user(reminderMark + " use ulw-plan")
	anonymous := func(ev Event) Event { ev.Agent.Unnamed = true; return ev }
	spawnUnnamed := Event{Kind: Call, Tool: Tool{Spawns: []string{"w"}, Unnamed: true}}
	returned := Event{Kind: Result, Tool: spawnUnnamed.Tool}
	unnamedWork := []any{spawnUnnamed, anonymous(Event{Kind: Call})}

	for name, c := range map[string]struct {
		steps  []any
		remind bool
	}{
		"no marker":                      {[]any{worked, stop("done")}, true},
		"marker":                         {[]any{worked, stop(pass)}, false},
		"second stop":                    {[]any{worked, stop(""), write("/repo/b"), stop("")}, false},
		"host's flag":                    {[]any{worked, Event{Kind: Exit, Reminded: true}}, false},
		"re-armed by the user":           {[]any{worked, stop(""), stop(""), worked, stop("")}, true},
		"not by our reminder":            {[]any{worked, stop(""), echo, write("/repo/b"), stop("")}, false},
		"not even after the next stop":   {[]any{worked, stop(""), stop(""), echo, write("/repo/b"), stop("")}, false},
		"by the user quoting it":         {[]any{worked, stop(""), stop(""), user("why " + reminderMark), write("/repo/b"), stop("")}, true},
		"not by a notification":          {[]any{worked, stop(""), user("<task-notification>x"), write("/repo/b"), stop("")}, false},
		"not by a scheduled prompt":      {[]any{worked, Event{Kind: Exit, Scheduled: []string{"go "}}, worked, stop("")}, false},
		"not by a subagent's task":       {[]any{worked, stop(""), as("w", user("go")), stop("")}, false},
		"paused":                         {[]any{worked, ending(Paused)}, false},
		"after a pause":                  {[]any{worked, ending(Paused), stop("")}, true},
		"failed":                         {[]any{worked, ending(Failed)}, false},
		"no further turn":                {[]any{worked, ending(Final)}, false},
		"question":                       {[]any{user("why?"), read("/repo/a"), stop("")}, false},
		"question after work":            {[]any{worked, stop(pass), user("why?"), stop("")}, false},
		"question, always":               {[]any{always, user("why?"), stop("")}, true},
		"tree unchanged":                 {[]any{worked, diffIs(Diff{Unchanged: true}), stop("")}, false},
		"start of the turn unseen":       {[]any{stop("")}, true},
		"events lost":                    {[]any{user("why?"), Event{Kind: Exit, Gap: true}}, true},
		"result without its call":        {[]any{user("go"), diffIs(Diff{Unchanged: true}), Event{Kind: Result}, stop("")}, true},
		"steering keeps the work":        {[]any{worked, Event{Kind: Prompt, Steering: true}, stop("")}, true},
		"blocking finding":               {[]any{worked, diffIs(Diff{Findings: []Finding{copied}}), stop(pass)}, true},
		"advice":                         {[]any{worked, diffIs(Diff{Findings: []Finding{advice}}), stop(pass)}, false},
		"advice at ultra":                {[]any{user("/ponytail ultra"), worked, diffIs(Diff{Findings: []Finding{advice}}), stop(pass)}, true},
		"finding at lite":                {[]any{user("/ponytail lite"), worked, diffIs(Diff{Findings: []Finding{copied}}), stop(pass)}, false},
		"no marker at lite":              {[]any{user("/ponytail lite"), worked, stop("")}, true},
		"off":                            {[]any{user("normal mode."), worked, stop("")}, false},
		"observe":                        {[]any{policy(func(p *Policy) { p.Observe = true }), worked, stop("")}, false},
		"latch cannot be saved":          {[]any{worked, unsaved, stop("")}, false},
		"config loosened in the turn":    {[]any{worked, policy(func(p *Policy) { p.Ponytail.Level = Off }), Event{Kind: Compacted}, stop("")}, true},
		"subagent":                       {[]any{as("w", begin, write("/repo/a"), stop(""))}, true},
		"subagent, marker beside":        {[]any{as("w", begin, write("/repo/a"), Event{Kind: Exit, Text: "{}", Beside: pass})}, false},
		"subagent, fail after marker":    {[]any{as("w", begin, write("/repo/a"), Event{Kind: Exit, Text: "PONYTAIL: FAIL", Beside: pass})}, true},
		"subagent that only read":        {[]any{worked, as("w", begin, read("/repo/a"), stop(""))}, false},
		"subagent, once ever":            {[]any{as("w", stop(""), stop("")), user("go"), as("w", begin, write("/repo/a"), stop(""))}, false},
		"each subagent":                  {[]any{as("w#1", stop("")), as("w#2", stop(""))}, true},
		"skipped subagent":               {[]any{policy(func(p *Policy) { p.Ponytail.SkipAgents = []string{"W"} }), as("w", stop(""))}, false},
		"chief for its subagent's work":  {[]any{user("go"), as("w", begin, write("/repo/a"), stop(pass)), stop("")}, true},
		"draft that was narration":       {[]any{worked, draft, Event{Kind: Retract}, draft}, true},
		"draft that stood":               {[]any{worked, draft, draft, Event{Kind: Retract}, draft}, false},
		"marker in narration":            {[]any{worked, Event{Kind: Exit, Draft: true, Text: pass}, draft}, true},
		"unnamed":                        {[]any{user("go"), unnamedWork, anonymous(stop(""))}, true},
		"unnamed that only read":         {[]any{worked, spawnUnnamed, anonymous(stop(""))}, false},
		"unnamed, last chance":           {[]any{user("go"), unnamedWork, anonymous(Event{Kind: LastChance}), anonymous(stop(""))}, false},
		"unnamed siblings share a turn":  {[]any{user("go"), unnamedWork, unnamedWork, times(2, anonymous(stop(""))), returned, anonymous(stop(""))}, false},
		"unnamed, one after the other":   {[]any{user("go"), unnamedWork, times(2, anonymous(stop(""))), returned, unnamedWork, anonymous(stop(""))}, true},
		"more subagents than remembered": {[]any{manySubagents(), as("w", stop(""))}, true},
	} {
		if d := newRig().play(c.steps...); (d.Block != "") != c.remind {
			t.Errorf("%s: got %q, want a reminder: %v", name, d.Block, c.remind)
		}
	}
}

func manySubagents() (steps []any) {
	for i := range maxRemembered + 2 {
		steps = append(steps, as(fmt.Sprint("w#", i), stop(pass)))
	}
	return steps
}

func TestReminderListsTenFindings(t *testing.T) {
	r := newRig()
	d := r.play(worked, diffIs(Diff{Known: true, Findings: append(slices.Repeat([]Finding{copied}, 9), advice, advice, advice)}), stop(pass))
	holds(t, d.Block, "does not bear it out", "say why it stays", copied.Text, advice.Text+" (advice)", "2 more", "whole answer again")
	if n := strings.Count(d.Block, "\n- "); n != 10 {
		t.Errorf("%d findings listed", n)
	}
	if entry := r.play(diffIs(Diff{Known: true, Findings: []Finding{advice}}), stop(pass)).Log[0]; entry.Gone != 9 {
		t.Errorf("%d findings gone, want 9", entry.Gone)
	}
}

func TestBaseline(t *testing.T) {
	r := newRig()
	if r.play(user("why?"), read("/repo/a"), stop("")); len(r.needs) > 0 {
		t.Errorf("a question needed %+v", r.needs)
	}
	for i, want := range [][]string{{ChiefKey}, nil} {
		if d := r.play(times(1-i, user("go")), Event{Kind: Call}); !slices.Equal(d.Snapshot, want) {
			t.Errorf("call %d took baselines %v", i, d.Snapshot)
		}
	}
	r.play(as("files", begin, write("/repo/a"), stop(pass)), as("shell", begin, use(Tool{Reach: Shell}), stop(pass)))
	if d := r.play(stop(pass)); !slices.Equal(d.Release, []string{ChiefKey}) {
		t.Errorf("released %v", d.Release)
	}
	for i, want := range []Scope{OwnFiles, Unclaimed, Everything} {
		if got := r.needs[i].Diff.Scope; got != want {
			t.Errorf("exit %d has scope %d, want %d", i, got, want)
		}
	}
}

func TestFirstReportIsPutBack(t *testing.T) {
	hand := func(text string) Event { return Event{Kind: Exit, Text: text, Handback: "x"} }
	part := Event{Kind: Exit, Ending: Paused, Handback: "x"}
	for name, c := range map[string]struct {
		steps   []any
		restore bool
	}{
		"bare marker":       {as("w", hand("report"), hand("PONYTAIL: PASS")), true},
		"whole report":      {as("w", hand("report"), hand("report. "+pass)), false},
		"never reminded":    {as("w", hand("PONYTAIL: PASS")), false},
		"reported in parts": {as("w", part, hand("end"), hand("PONYTAIL: PASS")), false},
	} {
		if d := newRig().play(c.steps...); (d.Restore != "") != c.restore {
			t.Errorf("%s: restore %q", name, d.Restore)
		}
	}
}

func TestWaiverIsToldOnce(t *testing.T) {
	r := newRig()
	holds(t, fmt.Sprint(r.play(worked, diffIs(Diff{Waived: []Finding{copied}}), stop(pass)).Notices), "waived", copied.Text)
	if d := r.play(worked, stop(pass)); d.Notices != nil {
		t.Errorf("told again: %q", d.Notices)
	}
}

func TestDraftsAreLoggedOnlyIfTheyStand(t *testing.T) {
	draft, r := Event{Kind: Exit, Draft: true}, newRig()
	r.play(user("go"), draft, write("/repo/a"), draft, Event{Kind: Retract}, draft, draft, Event{Kind: Settle})
	if len(r.log) != 2 || r.log[0].Outcome != Reminded || r.log[1].Outcome != Passed {
		t.Errorf("logged %+v", r.log)
	}
}
