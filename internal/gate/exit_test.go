package gate

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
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
		"tree unchanged":                 {[]any{worked, diffIs(Diff{Altered: []string{}}), stop("")}, false},
		"start of the turn unseen":       {[]any{stop("")}, true},
		"events lost":                    {[]any{user("why?"), Event{Kind: Exit, Gap: true}}, true},
		"result without its call":        {[]any{user("go"), Event{Kind: Result}, stop("")}, true},
		"interrupted":                    {[]any{worked, user("and?"), stop("")}, true},
		"aborted, then resumed":          {[]any{worked, ending(Failed), Event{Kind: Close}, open, user("and?"), stop("")}, true},
		"paused, then the user spoke":    {[]any{worked, ending(Paused), user("and?"), stop("")}, true},
		"reminded, then interrupted":     {[]any{worked, stop(""), user("why?"), stop("")}, false},
		"extra turn interrupted":         {[]any{worked, stop(""), write("/repo/b"), user("why?"), stop("")}, true},
		"narration, then aborted":        {[]any{worked, Event{Kind: Exit, Draft: true, Text: pass}, write("/repo/b"), Event{Kind: Settle}, user("and?"), stop("")}, true},
		"draft that passed and stood":    {[]any{worked, Event{Kind: Exit, Draft: true, Text: pass}, Event{Kind: Settle}, user("why?"), stop("")}, false},
		"spawn that wrote nothing":       {[]any{user("why?"), spawn("w"), stop("")}, false},
		"subagent woken to read":         {[]any{as("w", begin, write("/repo/a"), stop(pass), begin, stop(""))}, false},
		"subagent outlasting the chief":  {[]any{user("go"), as("w", begin, write("/repo/a")), stop(pass), as("w", stop(""))}, true},
		"not the chief again for that":   {[]any{user("go"), as("w", begin, write("/repo/a")), stop(pass), user("why?"), stop("")}, false},
		"steering keeps the work":        {[]any{worked, Event{Kind: Prompt, Steering: true}, stop("")}, true},
		"blocking finding":               {[]any{worked, diffIs(Diff{Findings: []Finding{copied}}), stop(pass)}, true},
		"kept":                           {[]any{worked, diffIs(Diff{Findings: []Finding{copied}}), stop(pass + ", kept Key")}, false},
		"kept beside a report":           {[]any{diffIs(Diff{Findings: []Finding{copied}}), as("w", begin, write("/repo/a"), Event{Kind: Exit, Text: "{}", Beside: pass + ", kept key.go"})}, false},
		"kept in JSON":                   {[]any{worked, diffIs(Diff{Findings: []Finding{copied}}), stop(`["PONYTAIL: PASS, kept Key"]`)}, true},
		"kept where no marker was given": {[]any{worked, diffIs(Diff{Findings: []Finding{copied}}), stop(pass + "\nKept Key.")}, true},
		"only a plan":                    {[]any{worked, diffIs(Diff{Altered: []string{planFile}}), stop("")}, false},
		"a plan and more":                {[]any{worked, diffIs(Diff{Altered: []string{planFile, ""}}), stop("")}, true},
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
	var findings []Finding
	for i, f := range append(slices.Repeat([]Finding{copied}, 9), advice, advice, advice) {
		f.Key, f.Subject = fmt.Sprint(i), ""
		findings = append(findings, f)
	}
	d := r.play(worked, diffIs(Diff{Findings: findings}), stop(pass))
	holds(t, d.Block, "does not bear it out", "What the user asked for stays", copied.Text, advice.Text+" (advice)", "2 more", "whole answer again")
	if n := strings.Count(d.Block, "\n- "); n != 10 {
		t.Errorf("%d findings listed", n)
	}
	if entry := r.play(diffIs(Diff{Findings: findings[9:]}), stop(pass)).Log[0]; entry.Gone != 9 {
		t.Errorf("%d findings gone, want 9", entry.Gone)
	}
}

func TestTheLedgerGoesOnceReviewed(t *testing.T) {
	r := newRig()
	for i, c := range []struct {
		steps []any
		left  int
	}{
		{[]any{user("why?"), read("/repo/a"), spawn("w")}, 0},
		{as("w", begin, write("/repo/a"), stop(pass)), 2},
		{[]any{user("and?"), stop("")}, 2},
		{[]any{stop("")}, 0},
		{[]any{user("go"), as("stuck", begin, write("/repo/a")), stop(pass)}, 2},
		{[]any{worked, stop(pass)}, 0},
		{[]any{user("/ponytail off"), write("/repo/a")}, 0},
	} {
		if r.play(c.steps...); len(r.steps) != c.left {
			t.Errorf("%d: the ledger holds %v", i, r.steps)
		}
	}
}

func TestWhatWasNotReviewedIsNoPass(t *testing.T) {
	for want, steps := range map[string][]any{
		"a.go: too large": {worked, diffIs(Diff{Skipped: []string{"a.go: too large"}}), stop(pass)},
		"did not see":     {worked, Event{Kind: Exit, Text: pass, Gap: true}},
	} {
		d := newRig().play(steps...)
		if holds(t, fmt.Sprint(d.Notices), "not reviewed", want); d.Log[0].Outcome != Unchecked || d.Block != "" {
			t.Errorf("logged %+v", d.Log)
		}
	}
	d := newRig().play(worked, diffIs(Diff{Findings: []Finding{copied}, Skipped: []string{"unused: out of time"}}), stop(pass))
	holds(t, fmt.Sprint(d.Block, d.Notices), copied.Text, "out of time")
}

// TestTransitions holds the code to the table in docs/architecture.md, whose rows are in the order of the causes.
func TestTransitions(t *testing.T) {
	doc, _ := os.ReadFile("../../docs/architecture.md")
	rows := regexp.MustCompile(`(?m)^\|[^|]+`+strings.Repeat(`\| (unseen|watched|last|extended) `, 4)+`\|`).FindAllStringSubmatch(string(doc), -1)
	if len(rows) != len(transitions) {
		t.Fatalf("the doc has %d rows", len(rows))
	}
	for c, row := range rows {
		for i, next := range transitions[c] {
			if cmp.Or(string(next), "unseen") != row[i+1] {
				t.Errorf("%s: the code has %q in column %d", row[0], next, i+1)
			}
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
	if d := r.play(worked, stop(pass)); strings.Contains(fmt.Sprint(d.Notices), "waived") {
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
