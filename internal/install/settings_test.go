package install

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"github.com/stile/stile/internal/host"
)

const (
	handler = `{"type":"command","command":"OURS","timeout":5}`
	group   = `{"hooks":[` + handler + `]}`
	theirs  = `{"type":"command","command":"theirs"}`
)

func isOurs(command string) bool { return command == "OURS" || command == "OLD" }

func hooksFor(events ...string) (hooks []host.Hook) {
	for _, event := range events {
		hooks = append(hooks, host.Hook{Event: event, Command: "OURS", Timeout: 5})
	}
	return hooks
}

func withHooks(text string, want, written []host.Hook) (string, error) {
	s, err := parseSettings([]byte(text))
	if err != nil {
		return "", err
	}
	err = s.set(want, written, isOurs, nil)
	return string(s.bytes()), err
}

// block is our "hooks" member at one level of indentation, with → for a level.
const block = `→"hooks": {
→→"Stop": [
→→→{
→→→→"hooks": [
→→→→→{
→→→→→→"type": "command",
→→→→→→"command": "OURS",
→→→→→→"timeout": 5
→→→→→}
→→→→]
→→→}
→→]
→}`

func layouts() []struct{ name, before, after string } {
	two, tab := strings.ReplaceAll(block, "→", "  "), strings.ReplaceAll(block, "→", "\t")
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	return []struct{ name, before, after string }{
		{"empty", "", "{\n" + two + "\n}\n"},
		{"blank", " \n", " \n{\n" + two + "\n}\n"},
		{"only a comment", "// mine", "// mine\n{\n" + two + "\n}\n"},
		{"only a BOM", "\ufeff", "\ufeff{\n" + two + "\n}\n"},
		{"empty object", "{}", "{\n" + two + "\n}"},
		{"open empty object", "{\n}\n", "{\n" + two + "\n}\n"},
		{"comment in an empty object", "{\n  // mine\n}\n", "{\n  // mine\n" + two + "\n}\n"},
		{"one line", `{"a":1}`, `{"a":1,"hooks":{"Stop":[` + group + `]}}`},
		{"padded line", `{ "a": 1 }`, `{ "a": 1,"hooks":{"Stop":[` + group + `]} }`},
		{"tabs", "{\n\t\"a\": 1\n}\n", "{\n\t\"a\": 1,\n" + tab + "\n}\n"},
		{"four spaces", "{\n    \"a\": 1\n}", "{\n    \"a\": 1,\n" + strings.ReplaceAll(block, "→", "    ") + "\n}"},
		{"CRLF and BOM", crlf("\ufeff{\n  \"a\": 1\n}\n"), crlf("\ufeff{\n  \"a\": 1,\n" + two + "\n}\n")},
		{"comment after the last member", "{\n  \"a\": 1 // why\n}\n// end", "{\n  \"a\": 1, // why\n" + two + "\n}\n// end"},
		{"trailing comma", "{\n  \"a\": 1,\n}\n", "{\n  \"a\": 1,\n" + two + ",\n}\n"},
		{"numbers and escapes", `{"n":12345678901234567890.10,"s":"\u00e9<\/` + "\xe9" + `"}`, `{"n":12345678901234567890.10,"s":"\u00e9<\/` + "\xe9" + `","hooks":{"Stop":[` + group + `]}}`},
		{"null hooks", "{\n  \"hooks\": null\n}", "{\n" + two + "\n}"},
		{"empty hooks", "{\n  \"hooks\": { }\n}", "{\n" + two + "\n}"},
		{"null event", `{"hooks":{"Stop":null}}`, `{"hooks":{"Stop":[` + group + `]}}`},
		{"escaped key", `{"\u0068ooks":{}}`, `{"\u0068ooks":{"Stop":[` + group + `]}}`},
		{"other letter case", `{"Hooks":1}`, `{"Hooks":1,"hooks":{"Stop":[` + group + `]}}`},
		{"duplicate keys", `{"hooks":1,"hooks":{"Stop":[],"Stop":[2]}}`, `{"hooks":1,"hooks":{"Stop":[],"Stop":[2,` + group + `]}}`},
		{"their hooks come first", `{"hooks":{"enabled":true,"Stop":[{"hooks":[` + theirs + `]}]}}`, `{"hooks":{"enabled":true,"Stop":[{"hooks":[` + theirs + `]},` + group + `]}}`},
		{"their empty group", `{"hooks":{"Stop":[{"hooks":[]}]}}`, `{"hooks":{"Stop":[{"hooks":[]},` + group + `]}}`},
	}
}

func TestSettingsKeepTheirLayout(t *testing.T) {
	for _, tt := range layouts() {
		t.Run(tt.name, func(t *testing.T) {
			if got, err := withHooks(tt.before, hooksFor("Stop"), nil); err != nil || got != tt.after {
				t.Errorf("got %v\n%s\nwant\n%s", err, got, tt.after)
			}
		})
	}
}

func TestSettingsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"a\": 1\n  \"b\": 2\n}":        "line 3, column 3: invalid character",
		"\ufeff{'a': 1}":                      "line 1, column 2: invalid character",
		"{} {}":                               "line 1, column 4: invalid character",
		"\xff\xfe{\x00}\x00":                  "not UTF-8",
		"\n []":                               "line 2, column 2: the top level must be an object",
		"{\r\n\"hooks\": []}":                 `line 2, column 10: "hooks" must be an object`,
		`{"hooks": {"Stop": {}}}`:             `line 1, column 20: "Stop" must be an array`,
		`{"a":` + strings.Repeat("[", 10_000): "more than 10000 objects and arrays",
	} {
		if _, err := withHooks(text, hooksFor("Stop"), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestOldEntriesChangeInPlace(t *testing.T) {
	expand := strings.NewReplacer("H", handler, "T", theirs, "P", `{"type":"command","command":"OLD","timeout":9}`).Replace
	written := []host.Hook{{Event: "a", Command: "OLD", Timeout: 9}}
	for _, tt := range []struct{ name, before, after string }{
		{"before theirs", `{"a":[{"hooks":[P]},{"hooks":[T]}]}`, `{"a":[{"hooks":[H]},{"hooks":[T]}]}`},
		{"in their group", `{"a":[{"matcher":"x","hooks":[T,P,T]}]}`, `{"a":[{"matcher":"x","hooks":[T,H,T]}]}`},
		{"twice", `{"a":[{"hooks":[P]},{"hooks":[T]},{"hooks":[H]}]}`, `{"a":[{"hooks":[H]},{"hooks":[T]}]}`},
		{"event no longer used", `{"b":[{"hooks":[P]}],"a":[{"hooks":[P]}]}`, `{"a":[{"hooks":[H]}]}`},
		{"under an overridden key", `{"a":[{"hooks":[P]}],"a":[]}`, `{"a":[{"hooks":[H]}]}`},
		{"their timeout", `{"a":[{"hooks":[{"type":"command","command":"OLD","timeout":77}]}]}`, `{"a":[{"hooks":[{"type":"command","command":"OURS","timeout":77}]}]}`},
	} {
		want := `{"hooks":` + expand(tt.after) + `}`
		if got, err := withHooks(`{"hooks":`+expand(tt.before)+`}`, hooksFor("a"), written); err != nil || got != want {
			t.Errorf("%s: got %v\n%s\nwant\n%s", tt.name, err, got, want)
		}
	}
}

func TestMatchers(t *testing.T) {
	const now, former = "^(?!(?:Grep)$).+", "^(?!(?:Grep|Gone)$).+"
	expand := strings.NewReplacer("H", handler, "T", theirs, "NOW", now, "FORMER", former).Replace
	want := []host.Hook{{Event: "a", Matcher: now, Command: "OURS", Timeout: 5}}
	for _, tt := range []struct{ name, before, after string }{
		{"new", ``, `{"matcher":"NOW","hooks":[H]}`},
		{"from before matchers", `{"hooks":[H]},{"hooks":[T]}`, `{"hooks":[H],"matcher":"NOW"},{"hooks":[T]}`},
		{"another release's", `{"matcher":"FORMER","hooks":[H]}`, `{"matcher":"NOW","hooks":[H]}`},
		{"with and without", `{"hooks":[H]},{"matcher":"NOW","hooks":[H]}`, `{"hooks":[H],"matcher":"NOW"}`},
		{"twice in a group", `{"hooks":[H,H]}`, `{"hooks":[H],"matcher":"NOW"}`},
		{"the user's choice", `{"matcher":"*","hooks":[H]}`, `{"matcher":"*","hooks":[H]}`},
		{"their handler is not narrowed", `{"hooks":[H,T]}`, `{"hooks":[H,T]}`},
		{"nor widened", `{"matcher":"FORMER","hooks":[T,H]}`, `{"matcher":"FORMER","hooks":[T,H]}`},
	} {
		text, after := `{"hooks":{"a":[`+expand(tt.before)+`]}}`, `{"hooks":{"a":[`+expand(tt.after)+`]}}`
		for range 2 {
			var err error
			if text, err = withHooks(text, want, nil); err != nil || text != after {
				t.Errorf("%s: got %v\n%s\nwant\n%s", tt.name, err, text, after)
			}
		}
	}
}

func TestRemovalTakesOnlyOurs(t *testing.T) {
	expand := strings.NewReplacer("H", handler, "T", theirs).Replace
	for _, tt := range []struct{ name, original, before, after string }{
		{"first of their group", "{}", `{"hooks":{"a":[{"hooks":[H, T]}]}}`, `{"hooks":{"a":[{"hooks":[T]}]}}`},
		{"last of their group", "{}", `{"hooks":{"a":[{"hooks":[T , H]}]}}`, `{"hooks":{"a":[{"hooks":[T ]}]}}`},
		{"a member added after", "{}", "{\n \"hooks\": {\"a\":[{\"hooks\":[H]}]},\n \"x\": 1\n}", "{\n \"x\": 1\n}"},
		{"their empty event stays", `{"hooks":{"a":[]}}`, `{"hooks":{"a":[{"hooks":[H]}],"b":[{"hooks":[H]}]},"x":1}`, `{"hooks":{"a":[]},"x":1}`},
		{"their comment inside ours", "{}", "{\"hooks\":{\"a\":[{\"hooks\":[ // why\nH]}]},\"x\":1}", "{ // why\n\"x\":1}"},
		{"a prompt that reads like ours", "{}", `{"hooks":{"a":[{"hooks":[{"type":"prompt","command":"OURS"}]}]}}`, `{"hooks":{"a":[{"hooks":[{"type":"prompt","command":"OURS"}]}]}}`},
		{"a damaged backup", `{"x`, `{"x":1,"hooks":{"a":[{"hooks":[H]}]}}`, `{"x":1}`},
	} {
		got, err := withoutHooks([]byte(expand(tt.before)), []byte(tt.original), isOurs)
		if want := expand(tt.after); err != nil || string(got) != want {
			t.Errorf("%s: got %v\n%s\nwant\n%s", tt.name, err, got, want)
		}
	}
}

// FuzzSettings holds that install then uninstall is the identity, with a backup and without.
func FuzzSettings(f *testing.F) {
	for _, tt := range layouts() {
		f.Add(tt.before)
		f.Add(tt.after)
	}
	f.Add("{\"hooks\"/*a*/:/*b*/{\"Stop\":[/*c*/{\"hooks\":[//d\n" + handler + "/*e*/,//f\r\n" + theirs + ",]} ,//g\n],},/*h*/}")
	want := hooksFor("Start", "Stop")
	want[1].Matcher = "^(?!(?:Grep)$).+"
	f.Fuzz(func(t *testing.T, before string) {
		installed, err := withHooks(before, want, nil)
		if err != nil {
			return
		}
		if again, err := withHooks(installed, want, nil); err != nil || again != installed {
			t.Fatalf("a second install gave %v\n%q\nafter\n%q", err, again, installed)
		}
		was, _ := parseSettings([]byte(before))
		doc, _ := parseSettings([]byte(installed))
		for _, hook := range want {
			if !slices.ContainsFunc(doc.entries(isOurs), func(e entry) bool { return e.Event == hook.Event }) {
				t.Fatalf("no %s hook in %q", hook.Event, installed)
			}
		}
		if was.root.IsStandard() && !doc.root.IsStandard() {
			t.Fatalf("plain JSON became %q", installed)
		}

		hadOurs := false
		was.sweep(nil, func(e entry) bool { hadOurs = hadOurs || isOurs(e.Command); return false })
		doc.sweep(nil, func(e entry) bool { return isOurs(e.Command) })
		removed, err := parseSettings(doc.bytes())
		if err != nil || len(removed.entries(isOurs)) > 0 || was.root.IsStandard() && !removed.root.IsStandard() {
			t.Fatalf("removal gave %v\n%q", err, doc.bytes())
		}
		if got, want := commentText(removed), commentText(was); got != want {
			t.Fatalf("comments %q became %q", want, got)
		}
		if hadOurs {
			return
		}
		if back, err := withoutHooks([]byte(installed), []byte(before), isOurs); err != nil || string(back) != before {
			t.Fatalf("with the backup, got %v\n%q", err, back)
		}
		// Without a backup, only the spelling of an empty container that we filled can be lost.
		events := member(&was.root, "hooks")
		filled := []*hujson.Value{&was.root, events, member(events, "Start"), member(events, "Stop")}
		if !slices.ContainsFunc(filled, func(v *hujson.Value) bool { return v != nil && list{v}.len() == 0 }) {
			if got := string(doc.bytes()); got != before {
				t.Fatalf("without the backup, got\n%q", got)
			}
		} else if got, want := meaning(t, removed), meaning(t, was); !reflect.DeepEqual(got, want) {
			t.Fatalf("without the backup, %v became %v", want, got)
		}
	})
}

// commentText is a file's comments in order, less all space.
func commentText(s *settings) string {
	text := s.root.Pack()
	blanked, _ := hujson.Standardize(s.root.Pack()) // blanks comments and trailing commas where they stand
	var comments []byte
	for i, c := range text {
		if c != blanked[i] && c != ',' {
			comments = append(comments, c)
		}
	}
	return string(comments)
}

// meaning is what a host reads in a file, less empty events and hooks.
func meaning(t *testing.T, s *settings) (top map[string]any) {
	plain, _ := hujson.Standardize(s.root.Pack())
	decoder := json.NewDecoder(bytes.NewReader(plain))
	decoder.UseNumber()
	if err := decoder.Decode(&top); err != nil {
		t.Skip("nested deeper than encoding/json reads")
	}
	events, _ := top["hooks"].(map[string]any)
	for name, groups := range events {
		if groups == nil || reflect.DeepEqual(groups, []any{}) {
			delete(events, name)
		}
	}
	if len(events) == 0 {
		delete(top, "hooks")
	}
	return top
}
