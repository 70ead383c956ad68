package gate

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
)

func TestDoctrineSize(t *testing.T) {
	for _, level := range []Level{Lite, Full, Ultra} {
		doctrine := Doctrine(level, Ponytail{})
		if holds(t, doctrine, "the ladder", "Level: "+string(level), "a short test", "PONYTAIL: PASS"); len(doctrine) > 2200 {
			t.Errorf("%s is %d bytes", level, len(doctrine))
		}
		for _, rule := range []string{"narrowest reading", "half as many"} {
			if strings.Contains(doctrine, rule) == (level == Lite) {
				t.Errorf("%q is for every level but lite, and %s has:\n%s", rule, level, doctrine)
			}
		}
		if unmarked := Doctrine(level, Ponytail{When: Findings}); strings.Contains(unmarked, "PASS") {
			t.Errorf("%s asks for a marker that is not needed:\n%s", level, unmarked)
		}
	}
}

// The figures in docs/gates.md are of these very bytes. Another wording needs another trial.
func TestTheDefaultDoctrineIsTheOneMeasured(t *testing.T) {
	const measured = "5da4c30b4c9c9e94ca0e6eb157259e93d547cdd681facbd8612d81fbfde94acc"
	doctrine := Doctrine(Full, Ponytail{}) + "\n"
	if sum := fmt.Sprintf("%x", sha256.Sum256([]byte(doctrine))); sum != measured || len(doctrine) > 2000 {
		t.Errorf("%d bytes, with the digest %s", len(doctrine), sum)
	}
}

func TestBrief(t *testing.T) {
	via := func(c Channel, ev Event) Event { ev.Channel = c; return ev }
	start, result := via(Appended, open), via(Appended, Event{Kind: Result})
	said := func(text string) Event { return via(Appended, user(text)) }
	brief := func(text string) Event { return Event{Kind: Brief, Channel: Rebuilt, Text: text} }
	full, lite := Doctrine(Full, Ponytail{}), Doctrine(Lite, Ponytail{})
	const switched = "stile: ponytail is now %s for this session.\n\n"
	extra := policy(func(p *Policy) { p.Ponytail.Extra = "Use tabs." })

	for name, c := range map[string]struct {
		steps []any
		want  string
	}{
		"at the start":              {[]any{start}, full},
		"only once":                 {[]any{start, said("hi")}, ""},
		"not again on resume":       {[]any{start, Event{Kind: Close}, start}, ""},
		"unless the host merges it": {[]any{start, via(Merged, open)}, full},
		"in each rebuilt prompt":    {[]any{brief("a"), user("a"), brief("b")}, full},
		"after compaction":          {[]any{start, Event{Kind: Compacted}, result}, full},
		"to a subagent":             {[]any{start, as("w", via(Appended, begin))}, full},
		"not to one met mid-way":    {as("w", result), ""},
		"not to a skipped one":      {[]any{policy(func(p *Policy) { p.Ponytail.SkipAgents = []string{"w"} }), as("w", brief(""))}, ""},
		"with no state":             {[]any{unsaved, start}, full},
		"with house rules":          {[]any{extra, start}, full + "\n\nUse tabs."},
		"new level":                 {[]any{start, said("/ponytail lite")}, fmt.Sprintf(switched, Lite) + text("superseded") + "\n\n" + lite},
		"off":                       {[]any{start, said("STOP PONYTAIL!")}, fmt.Sprintf(switched, Off) + text("superseded")},
		"level after resume":        {[]any{user("$ponytail lite"), Event{Kind: Close}, start}, lite},
		"level for subagents":       {[]any{user("@ponytail lite"), as("w", brief(""))}, lite},
		"no level from a subagent":  {[]any{as("w", user("/ponytail off")), brief("")}, full},
		"level about to be chosen":  {[]any{open, brief("/ponytail lite go")}, lite},
		"config about to be read":   {[]any{open, extra, brief("go")}, full + "\n\nUse tabs."},
		"but not for our reminder":  {[]any{worked, stop(""), extra, brief(reminderMark)}, full},
	} {
		if got := newRig().play(c.steps...).Context; got != c.want {
			t.Errorf("%s: got %.200q, want %.200q", name, got, c.want)
		}
	}
}

func TestLevelStays(t *testing.T) {
	for text, want := range map[string]string{
		"/ponytail":                 "ponytail is lite",
		"/ponytail status":          "ponytail is lite",
		"/ponytail ultar":           "no such level, so ponytail stays lite",
		"is normal mode the same?":  "[]",
		"stop ponytail from asking": "[]",
	} {
		r := newRig()
		if holds(t, fmt.Sprint(r.play(user("/ponytail lite"), user(text)).Notices), want); r.state.Level != Lite {
			t.Errorf("%q set the level to %s", text, r.state.Level)
		}
	}
	holds(t, fmt.Sprint(newRig().play(unsaved, user("/ponytail off")).Notices), "could not be saved, so ponytail stays full")
}

func TestConfigNotices(t *testing.T) {
	r := newRig()
	lite := policy(func(p *Policy) { p.Ponytail.Level = Lite })
	broken := func(r *rig) { r.config = Config{Default(), "x.toml:3: bad"} }
	for _, c := range []struct {
		step any
		want string
	}{{open, "[]"}, {lite, "has changed"}, {open, "[]"}, {broken, "x.toml:3"}, {broken, "[]"}} {
		if told := fmt.Sprint(r.play(c.step, user("go")).Notices); !strings.Contains(told, c.want) {
			t.Errorf("told %s, want %s", told, c.want)
		}
	}
	if level := r.state.Policy.Ponytail.Level; level != Lite {
		t.Errorf("the last good level was lost for %s", level)
	}
}
