package syntax

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNeedlesHideNoMatch(t *testing.T) {
	parts := rapid.SampledFrom([]string{"a", "bc", "é", "|", "(", "(?:", "(?i:", ")", "*", "+", "?", "{0,2}", "[ab]", ".", "^", `\b`})
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			p := strings.Join(rapid.SliceOfN(parts, 1, 8).Draw(t, "pattern"), "")
			text := rapid.StringOfN(rapid.RuneFrom([]rune("abcABCé ")), 0, 6, -1).Draw(t, "text")
			if plain, err := regexp.Compile(p); err == nil && plain.MatchString(text) != Pattern(p).Matches(text) {
				t.Fatalf("%s on %q", p, text)
			}
		}
	})
}

func TestNameWords(t *testing.T) {
	for text, want := range map[string]string{"parseURLList": "parse url list", "A_b2C": "a b c", "XMLHttp.is_OK()": "xml http is ok", "é": ""} {
		if got := NameWords(text); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}
