package gate

import (
	"fmt"
	"strings"
	"testing"
)

func TestSpawn(t *testing.T) {
	const (
		allowed   = ""
		forbidden = "start-work was invoked"
		unasked   = "you have not asked"
		noPlan    = "no file matching"
		tooMany   = "5 of its 5"
	)
	momus, asked := spawn("momus"), user("ulw-plan it")
	shell := Tool{Reach: Shell}
	planAppears := func(r *rig) { r.found = []string{planFile} }
	pick := use(Tool{Reach: Nothing, Skills: []string{"ulw-plan"}, ByUser: true})
	wake := func(target string) Event { return Event{Kind: Call, Tool: Tool{Wakes: target}} }
	custom := policy(func(p *Policy) { p.Gates["spec"] = Gate{Agents: []string{"auditor", "metis"}, Artifact: "docs/*.md"} })

	for name, c := range map[string]struct {
		steps []any
		want  string
	}{
		"nothing":                     {[]any{momus}, unasked},
		"other agents":                {[]any{spawn("worker", "momus-helper", "")}, allowed},
		"loose name":                  {[]any{spawn("omo:Momus - Plan Critic")}, unasked},
		"one of a batch":              {[]any{spawn("worker", "metis")}, unasked},
		"request alone":               {[]any{asked, momus}, noPlan},
		"request and plan":            {[]any{unlocked, momus}, allowed},
		"plan before request":         {[]any{read(planFile), asked, momus}, allowed},
		"picked":                      {[]any{Event{Kind: Prompt, Picked: []string{"ulw-plan"}}, read(planFile), momus}, allowed},
		"picked between turns":        {[]any{open, pick, user("auth"), read(planFile), momus}, allowed},
		"picked in a turn":            {[]any{open, user("auth"), pick, user("go"), read(planFile), momus}, unasked},
		"model calls the skill":       {[]any{open, skill("ulw-plan"), write(planFile), momus}, unasked},
		"model reads the skill":       {[]any{read("/s/ulw-plan/SKILL.md"), write(planFile), momus}, unasked},
		"words in a task":             {[]any{as("w", asked), write(planFile), momus}, unasked},
		"words from a machine":        {[]any{Event{Kind: Prompt, Text: "ulw-plan", Machine: true}, write(planFile), momus}, unasked},
		"words scheduled":             {[]any{Event{Kind: Call, Scheduled: []string{asked.Text}}, Event{Kind: Close}, open, asked, write(planFile), momus}, unasked},
		"plan in another checkout":    {[]any{asked, read(`/repo/C:\Other\.omo\plans\P.md`), momus}, allowed},
		"plan touched by a subagent":  {[]any{asked, as("w", write(planFile)), as("w", momus)}, allowed},
		"not plans":                   {[]any{asked, write("/repo/.omo/plans/a/b.md"), write("/repo/x.omo/plans/a.md"), write("/repo/.omo/plans/../a.md"), momus}, noPlan},
		"write only attempted":        {[]any{asked, write(planFile)[0], momus}, noPlan},
		"plan left by a command":      {[]any{asked, planAppears, use(shell), momus}, allowed},
		"command with no result":      {[]any{asked, planAppears, use(shell)[0], momus}, allowed},
		"plan left by nobody":         {[]any{asked, use(shell), planAppears, momus}, noPlan},
		"patch before the request":    {[]any{planAppears, Event{Kind: Call, Tool: Tool{Reach: Shell, Wrote: []string{planFile}}}, asked, momus}, allowed},
		"start-work typed":            {[]any{unlocked, user("/start-work"), momus}, forbidden},
		"start-work first":            {[]any{skill("/omo:Start-Work"), momus}, forbidden},
		"start-work read":             {[]any{unlocked, as("w", read("/s/start-work/SKILL.md")), asked, momus}, forbidden},
		"start-work edited":           {[]any{unlocked, write("/s/start-work/SKILL.md"), momus}, allowed},
		"start-work mentioned":        {[]any{unlocked, user("then I'll start-work"), momus}, allowed},
		"fifth":                       {[]any{unlocked, times(5, momus)}, allowed},
		"sixth":                       {[]any{unlocked, times(6, momus)}, tooMany},
		"six in a batch":              {[]any{unlocked, spawn("momus", "Momus", "momus", "momus", "momus", "momus")}, tooMany},
		"a denied batch is uncounted": {[]any{unlocked, times(4, momus), spawn("momus", "momus"), momus}, allowed},
		"counted apart":               {[]any{unlocked, times(5, momus), spawn("metis")}, allowed},
		"count reset by the user":     {[]any{unlocked, times(5, momus), user("more"), momus}, allowed},
		"not by a notification":       {[]any{unlocked, times(5, momus), user("<agent-message>x"), momus}, tooMany},
		"compaction":                  {[]any{unlocked, Event{Kind: Compacted}, momus}, allowed},
		"shutdown":                    {[]any{unlocked, Event{Kind: Close}, momus}, unasked},
		"resume after a crash":        {[]any{unlocked, open, momus}, unasked},
		"ponytail off":                {[]any{user("/ponytail off"), momus}, unasked},
		"observe":                     {[]any{policy(func(p *Policy) { p.Observe = true }), momus}, allowed},
		"unsaved":                     {[]any{unlocked, unsaved, momus}, "cannot be saved"},
		"from inside":                 {as("momus", begin), unasked},
		"from inside, begun unseen":   {as("momus", Event{Kind: Call}), unasked},
		"from inside, counted once":   {[]any{unlocked, times(5, momus), as("momus", begin, begin, Event{Kind: Call})}, allowed},
		"from inside, counted":        {[]any{unlocked, times(5, as("momus", begin, stop(""))), as("momus", begin)}, tooMany},
		"revived":                     {[]any{unlocked, momus, as("momus", begin, stop("")), skill("start-work"), as("momus", begin)}, forbidden},
		"woken by id":                 {[]any{unlocked, as("momus#1", begin, stop("")), skill("start-work"), wake("momus#1")}, forbidden},
		"woken by label":              {[]any{unlocked, Event{Kind: Call, Tool: Tool{Spawns: []string{"momus"}, Label: "b"}}, skill("start-work"), wake("/root/b")}, forbidden},
		"own gate":                    {[]any{custom, spawn("auditor")}, "docs/*.md"},
		"own gate, met":               {[]any{custom, read("/repo/docs/a.md"), times(9, spawn("auditor"))}, allowed},
		"own gate, beside ours":       {[]any{custom, unlocked, spawn("metis")}, "docs/*.md"},
	} {
		d := newRig().play(c.steps...)
		told, said := fmt.Sprint(d.Notices), d.Block+d.Context
		if (said == "") != (c.want == allowed) || !strings.Contains(told, c.want) {
			t.Errorf("%s: the model got %q and the user %s, want %q", name, said, told, c.want)
		}
		for _, hint := range []string{"ulw", "plan", "skill", "start-work", ".omo", "stile", "spawns"} {
			if strings.Contains(strings.ToLower(said), hint) {
				t.Errorf("%s: the denial coaches with %q: %s", name, hint, said)
			}
		}
	}
}

func TestRefusedSubagent(t *testing.T) {
	r := newRig()
	holds(t, r.play(as("momus", begin, read("/repo/a")[0])).Block, "momus is unavailable")
	d := r.play(as("momus", stop("APPROVED")))
	if holds(t, d.Refusal, "momus is unavailable"); d.Block != "" {
		t.Error("it cannot leave:", d.Block)
	}
	if d := r.play(unlocked, as("momus", begin, Event{Kind: Call})); d.Block != "" {
		t.Error("still refused once the gate is open:", d.Block)
	}
}

func TestASubagentThatOnlyReadsIsToldToStandDown(t *testing.T) {
	result := Event{Kind: Result, Channel: Appended, Tool: Tool{Reach: Nothing, Read: []string{"/repo/a"}}}
	for name, c := range map[string]struct {
		steps []any
		told  bool
	}{
		"refused":          {as("momus", begin, result), true},
		"begun unseen":     {as("momus", result), true},
		"allowed":          {[]any{unlocked, as("momus", begin, result)}, false},
		"once it has gone": {as("momus", begin, stop(""), result), false},
	} {
		if said := newRig().play(c.steps...).Context; strings.Contains(said, "momus is unavailable") != c.told {
			t.Errorf("%s: it was told %q", name, said)
		}
	}
}

func TestAUsersForbidsMeansWhatItNames(t *testing.T) {
	own := policy(func(p *Policy) {
		g := p.Gates["plan"]
		g.Forbids = []string{"start-work"}
		p.Gates["plan"] = g
	})
	if newRig().play(unlocked, skill("ulw-execute"), spawn("momus")).Block == "" {
		t.Error("by default, ulw-execute leaves the gate open")
	}
	if d := newRig().play(own, unlocked, skill("ulw-execute"), spawn("momus")); d.Block != "" {
		t.Error("it closed a gate that does not name it:", d.Notices)
	}
}
