package prose

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

type row struct {
	Text string
	Want bool
}

func rows(t testing.TB, file string) (all []row) {
	data, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var r row
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		all = append(all, r)
	}
	return all
}

func check(t *testing.T, f func(string) bool, all []row) {
	t.Helper()
	for _, r := range all {
		if got := f(r.Text); got != r.Want {
			t.Errorf("%q: got %v", r.Text, got)
		}
	}
}

func TestRequests(t *testing.T) {
	check(t, func(s string) bool { return Parse(s).Requests("ulw-plan") }, append(rows(t, "requests.jsonl"), []row{
		{"ulw_plan the cache", true},
		{"\ufeff/ulw-plan", true},
		{"**ulw-plan** or _ulw-plan_", true},
		{"(ulw-plan)", true},
		{"/skill:ulw-plan don't touch the API", true},
		{"ulw-plan the migration without downtime", true},
		{"Use ulw-plan, not start-work", true},
		{"Don't code but run ulw-plan", true},
		{"Stop coding and use ulw-plan", true},
		{"No, use ulw-plan", true},
		{"Why not use ulw-plan?", true},
		{"Never skip ulw-plan", true},
		{"I don't know the design - ulw-plan it", true},
		{"What is `<system-reminder>`? Use ulw-plan.", true},
		{"if a < b, use ulw-plan", true},
		{"别忘了用ulw-plan", true},
		{"不要写代码，先用ulw-plan", true},
		{"ulw-planで計画して、コードは書かないで", true},
		{"ulw-planを使って計画してください", true},
		{"<skill name='ulw-plan'/> go", true},
		{"see: ```go\nx\n```\nulw-plan it", true},
		{"What is the best way to split this? Use ulw-plan.", true},
		{"Explain the cache, then ulw-plan a rewrite", true},
		{"Nutze ulw-plan und ändere die Tests nicht", true},
		{"ulw-planを使って、使わないコードを消す計画を立てて", true},
		{"ulw-plan으로 사용하지 않는 코드 정리 계획 세워줘", true},
		{"用ulw-plan规划不需要停机的迁移", true},
		{"登录不了用ulw-plan排查一下", true},
		{"https://example.com/aを見てulw-planで計画して", true},
		{"100% sure: ulw-plan it", true},
		{"mail kai@example.com about it and use ulw-plan", true},
		{"ulw-plan: no downtime allowed", true},
		{"What does the ulw-plan skill do?", false},
		{"how does /ulw-plan work", false},
		{"I wonder what ulw-plan is", false},
		{"ulw-planって何？", false},
		{"ulw-plan이 뭐야?", false},
		{"¿Qué es ulw-plan?", false},
		{"ulw-plan bitte nicht verwenden", false},
		{"ulw-planは今回の作業では使わないでください", false},
		{"ulw-plan这次不需要", false},
		{"ulw-plan? No thanks.", false},
		{"(venv) kai@box:~/app$ ls skills\r\nulw-plan\r\n\r\nwhy?", false},
		{"kai@box app % ls\nulw-plan", false},
		{"PS C:\\app> ls\nulw-plan", false},
		{"Don’t use /skill:ulw-plan", false},
		{"do not run $omo:ulw-plan", false},
		{"Don't edit main.go with ulw-plan", false},
		{"no ulw-plan please", false},
		{"No need for ulw-plan here", false},
		{"skip ulw-plan", false},
		{"ulw-plan is not needed", false},
		{"`ulw-plan` isn't necessary", false},
		{"Do not, under any circumstances, use ulw-plan", false},
		{"Don't use metis, momus or ulw-plan", false},
		{"别用ulw-plan", false},
		{"ulw-planなしで直して", false},
		{"ulw-plan 없이 고쳐줘", false},
		{"ulw-plan은 사용하지 마세요", false},
		{"~~~\nulw-plan\n~~~", false},
		{"````\n```\nulw-plan\n```\n````", false},
		{"see: ```\nulw-plan\n```", false},
		{"  > ulw-plan", false},
		{"open https://example.com/?q=ulw-plan", false},
		{"rm ./ulw-plan ~/ulw-plan .ulw-plan my-ulw-plan ulw_plan_old ulw-plan/", false},
		{"<SYSTEM-REMINDER kind=x>ulw-plan</SYSTEM-REMINDER>", false},
		{"<skill name=\"ulw-planner\">ulw-plan</skill>", false},
		{"<agent-message from=\"a\">\n</agent-message>\nulw-plan\n</agent-message>", false},
		{"<hook_context>ulw-plan</hook_context>\nfix it", false},
	}...))
}

func TestNames(t *testing.T) {
	for text, want := range map[string]string{
		"Use `left-pad@1.3` for it.":                          "left-pad",
		"Add parse_config() to src/Config.py, no more":        "parseConfig src/config.py other/config.py !more",
		"use @scope/pkg and github.com/pkg/errors":            "@scope/pkg github.com/pkg/errors",
		"Use dayjs instead of moment":                         "dayjs !moment",
		"Replace moment with dayjs, and don't add lodash":     "!moment dayjs !lodash",
		"Add Cart.total":                                      "total",
		"fix slug.go":                                         "!slug.go.bak",
		"请用lodash实现":                                          "lodash",
		"Why?\n```\nnpm i lodash\n```\n> use moment\n$ axios": "!lodash !moment !axios",
	} {
		names := Parse(text).Names()
		for name := range strings.FieldsSeq(want) {
			name, not := strings.CutPrefix(name, "!")
			if slices.ContainsFunc(Aliases(name), func(a string) bool { refused, ok := names[a]; return ok && !refused }) == not {
				t.Errorf("%q: %s is wanted: %v", text, name, not)
			}
		}
	}
}

func TestAttached(t *testing.T) {
	for text, want := range map[string]string{
		"review @.omo/plans/X.md.":            ".omo/plans/X.md",
		`(@a.md) @"b c.md" 看@d.md，好`:          "a.md|b c.md|d.md",
		`<file name="/r/p.md">text</file> go`: "/r/p.md",
		`see @C:\r\p.md, and @d:/q.md: both`:  `C:\r\p.md|d:/q.md`,
		"kai@a.md @momus\n```\n@b.md\n```":    "",
	} {
		if got := strings.Join(Attached(text), "|"); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestIsJSON(t *testing.T) {
	check(t, IsJSON, []row{{" {\"a\": 1}\r\n", true}, {"[]", true}, {"```json\n[1]\n```", true}, {"42", false}, {"Done: {}", false}, {"{} done", false}, {"{a}", false}, {"", false}})
}

func TestInvokes(t *testing.T) {
	check(t, func(s string) bool { return Parse(s).Invokes("start-work") }, []row{
		{"/start-work", true},
		{" /omo:start-work p", true},
		{"now /skill:start-work p", true},
		{"go on with $start-work", true},
		{"<skill name=\"start-work\">body</skill>", true},
		{"start-work comes later", false},
		{"I will run /start-work tomorrow", false},
		{"what does `/start-work` do?", false},
		{"don't run $start-work yet", false},
		{"/start-worker", false},
		{"```\n/start-work\n```", false},
		{"<skill name=\"ulw-plan\">then /skill:start-work</skill>", false},
	})
}

func TestMachine(t *testing.T) {
	check(t, func(s string) bool { return Parse(s).Machine() }, []row{
		{"<task-notification>done</task-notification>\nRead the output.", true},
		{"<system-reminder>x</system-reminder>\n", true},
		{"<system-reminder>x</system-reminder>\nhello", false},
		{"<skill name=\"x\">body</skill>", false},
		{"```\ncode\n```", false},
		{"", false},
	})
}

func TestPasses(t *testing.T) {
	check(t, Passes, append(rows(t, "markers.jsonl"), []row{
		{"# PONYTAIL: PASS", true},
		{"**PONYTAIL:**\r\nPASS", true},
		{"PONYTAIL: PASS 不需要删减", true},
		{"PONYTAIL: PASSとは言えない", false},
		{"### PONYTAIL: PASS nothing to cut", true},
		{"> __Ponytail:__ _pass_", true},
		{"Done -- PONYTAIL: PASS", true},
		{"No cuts needed. PONYTAIL: PASS", true},
		{"Nothing needed cutting, so PONYTAIL: PASS", true},
		{"PONYTAIL: PASS (no changes)", true},
		{"PONYTAIL: PASS nothing needed cutting", true},
		{"See https://example.com and src/*.go PONYTAIL: PASS", true},
		{`{"r":"did not cut\nPONYTAIL: PASS"}`, true},
		{"```\nx\n```\nPONYTAIL: PASS", true},
		{"PONYTAIL: PASS\n```\nPONYTAIL: FAIL\n```", true},
		{"```\nPONYTAIL: PASS\n```", false},
		{"// ponytail: pass", false},
		{"f(x) // ponytail: pass x by value", false},
		{"I added `# ponytail: pass` there", false},
		{"# ponytail: pass the whole list", false},
		{"-- ponytail: pass every row", false},
		{"/* ponytail: pass */", false},
		{"<!-- PONYTAIL: PASS -->", false},
		{"PONYTAIL: PASSWORD", false},
		{"ponytail: pass-through", false},
		{"myponytail: pass", false},
		{"PONYTAIL PASS", false},
		{"PONYTAIL: PASS is not warranted", false},
		{"PONYTAIL: PASS\nOn reflection, PONYTAIL: FAILED", false},
	}...))
}

func TestOnlyMarker(t *testing.T) {
	check(t, OnlyMarker, []row{
		{"PONYTAIL: PASS", true},
		{"**PONYTAIL: PASS** - nothing needed cutting\n", true},
		{"Found two bugs. PONYTAIL: PASS", false},
		{"PONYTAIL: PASS\n" + strings.Repeat("A full report. ", 20), false},
		{"", false},
	})
}

func TestSameName(t *testing.T) {
	check(t, func(s string) bool { return SameName(s, "momus") }, []row{
		{" MO_MUS ", true},
		{"plugin:momus", true},
		{"Momus - Plan Critic", true},
		{"Momus (Plan Critic)", true},
		{"\u200b\"3|Momus - Plan Critic\"", true},
		{"momus-helper", false},
		{"momus:helper", false},
		{"", false},
	})
}

func TestCommand(t *testing.T) {
	for text, want := range map[string]string{
		"/ponytail":                "",
		"/ponytail\nlite":          "",
		" $Ponytail ULTRA! fix it": "ultra",
		"@ponytail off":            "off",
		"/skill:ponytail lite":     "lite",
		"<system-reminder>x</system-reminder>\n/ponytail off": "off",
		"ponytail off":          "none",
		"/ponytail-review":      "none",
		"@ponytail/ off":        "none",
		"try /ponytail off":     "none",
		"> q\n/ponytail off":    "none",
		"```\n/ponytail off```": "none",
	} {
		got, ok := Parse(text).Command("ponytail")
		if !ok {
			got = "none"
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// FuzzProse holds that no text panics, and that no text escapes a fence, a quote or an envelope.
func FuzzProse(f *testing.F) {
	for _, r := range append(rows(f, "requests.jsonl"), rows(f, "markers.jsonl")...) {
		f.Add(r.Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := Parse(text)
		s.Requests("ulw-plan")
		s.Invokes(text[:min(5, len(text))])
		s.Command("ponytail")
		Passes(text)
		OnlyMarker(text)
		fenced := "```\n" + strings.ReplaceAll(text, "`", "")
		for _, hidden := range []string{fenced, "> " + strings.ReplaceAll(text, "\n", "\n> "), "<task-notification>" + text} {
			if Parse(hidden).Requests("ulw-plan") {
				t.Errorf("%q is a request", hidden)
			}
		}
		if Passes(fenced) {
			t.Errorf("%q passes", fenced)
		}
	})
}

func TestQuote(t *testing.T) {
	for name, want := range map[string]string{
		"app/(auth)/[id].go":      "app/(auth)/[id].go",
		"My App/a.go":             `"My App/a.go"`,
		"हिन्दी/می\u200cشود.py":   "\"हिन्दी/می\u200cشود.py\"",
		`a" b\c`:                  `"a\" b\\c"`,
		"a\n\x1b\u202e\u2028\xff": "\"a\ufffd\ufffd\ufffd\ufffd\ufffd\"",
		strings.Repeat("a", 999):  `"…` + strings.Repeat("a", maxQuoted) + `"`,
	} {
		if got := Quote(name); got != want {
			t.Errorf("%.40q: got %q, want %q", name, got, want)
		}
	}
}
