package weave

import (
	"slices"
	"strings"
	"testing"

	"github.com/stile/stile/internal/change"
)

const agent Mark = "0 a"

func text(s string) []string { return Lines(change.Content{Mode: change.ModeFile, Data: []byte(s)}) }

// Each version of the file is the agent's, and the next a person's.
func TestUndo(t *testing.T) {
	fn := func(name string) string {
		return "// Doc.\nfunc " + name + "() {\n\tif x {\n\t\t" + name + "()\n\t}\n}\n\n"
	}
	old, its, theirs := fn("old"), fn("its"), fn("theirs")
	for name, c := range map[string]struct {
		versions []string
		want     string
	}{
		"added after":           {[]string{old + its, old + its + theirs}, old + theirs},
		"added before":          {[]string{old + its, old + theirs + its}, old + theirs},
		"added on both sides":   {[]string{its + old, theirs + its + fn("more") + old + "x\n"}, theirs + fn("more") + old + "x\n"},
		"moved":                 {[]string{old + "var its = 1\n", "var its = 1\n" + old}, old},
		"removed by the agent":  {[]string{its, its + theirs}, old + theirs},
		"stashed and restored":  {[]string{its, old, old, its}, old},
		"respaced":              {[]string{old + its, old + strings.ReplaceAll(its, "\t", "  ")}, old},
		"broken up":             {[]string{old + "x = f('a', b)\n", old + "x = f(\n  \"a\",\n  b,\n);\n"}, old},
		"joined":                {[]string{"x = [\n  a,\n  b\n]\n" + old, "x = [a, b];\n" + old}, old},
		"one of two alike":      {[]string{old + "debugger\n" + theirs + "debugger\n", old + "debugger;\n" + theirs + "debugger;\n"}, old},
		"a bracket alone":       {[]string{old + "x = {\n}\n", old + "x = {\n};\n"}, old},
		"replaced by a person":  {[]string{old + "its()\n", old + theirs}, old + theirs},
		"other line ends, BOM":  {[]string{old + its, "\ufeff" + strings.ReplaceAll(old+its, "\n", "\r\n")}, old},
		"binary for some while": {[]string{old + its, "\x00", "\x00", old + its}, old},
	} {
		var s Sheet
		s.Advance(text(old), Old)
		for i, version := range c.versions {
			s.Advance(text(version), []Mark{agent, Unclaimed}[i%2])
		}
		if got := string(Seals{}.Content(s.Undo(agent.Is)).Data); got != c.want {
			t.Errorf("%s: undone as\n%s", name, got)
		}
	}
}

func TestCreditGit(t *testing.T) {
	const start, theirs, its = "a\nb\n", "def theirs():\n  return a\n", "def its():\n  a\n"
	for name, c := range map[string]struct{ now, base, other, want string }{
		"pulled":                     {start + theirs + its, start + theirs, start, start + theirs},
		"pulled and edited":          {start + "def theirs():\n  return b\n", start + theirs, start, start + "def theirs():\n"},
		"removed upstream":           {"a\n" + its, "a\n", start, "a\n"},
		"on a branch, and not taken": {start + its, start, start + theirs + "a\n", start},
		"a stale branch lacks it":    {"a\n", start, "a\n", start},
	} {
		var s Sheet
		s.Advance(text(start), Old)
		s.Advance(text(c.now), agent).CreditGit(text(start), [][]string{text(c.base)}, [][]string{text(c.other)}, "")
		if got := string(Seals{}.Content(s.Undo(agent.Is)).Data); got != c.want {
			t.Errorf("%s: undone as\n%s", name, got)
		}
	}
}

func TestSealedLinesHoldNoText(t *testing.T) {
	for _, secret := range []string{"key = hunter2\n", strings.Repeat("hunter2\n", maxSealed)} {
		var s Sheet
		known := Seals{}
		s.Advance(known.Seal(text(secret)), agent)
		if stored := string(s.Append(nil)); strings.Contains(stored, "hunter") || string(known.Content(s.Present()).Data) != secret {
			t.Errorf("stored as %q", stored)
		}
	}
}

// FuzzSheet holds that an agent's steps undo exactly, and that a sheet follows its file whoever writes it.
func FuzzSheet(f *testing.F) {
	f.Add("a\n}\n\nb\n}\n", "a\n}\n\nc\n}\n\nb\n}\n", "c\n}\n")
	f.Fuzz(func(t *testing.T, first, second, third string) {
		var s Sheet
		s.Advance(text(first), Old)
		s.Advance(text(second), agent)
		other := Decode(string(s.Append(nil)))
		s.Advance(text(third), agent)
		if step := other.Advance(text(third), Unclaimed); step != nil {
			step.CreditGit(text(first), [][]string{text(second + first)}, nil, "")
		}
		if before := s.Undo(agent.Is); !slices.Equal(before, text(first)) || !slices.Equal(s.Present(), text(third)) || !slices.Equal(other.Present(), text(third)) {
			t.Errorf("undone as %q from %q", before, s.Present())
		}
	})
}
