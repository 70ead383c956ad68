package ledger

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
)

func text(s string) []string { return linesOf(change.Content{Mode: change.ModeFile, Data: []byte(s)}) }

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
		"replaced by a person":  {[]string{old + "its()\n", old + theirs}, old + theirs},
		"other line ends, BOM":  {[]string{old + its, "\ufeff" + strings.ReplaceAll(old+its, "\n", "\r\n")}, old},
		"binary for some while": {[]string{old + its, "\x00", "\x00", old + its}, old},
	} {
		var s sheet
		s.advance(text(old), hand{})
		for i, version := range c.versions {
			s.advance(text(version), []hand{{by: "0 a", sure: "0 a"}, {}}[i%2])
		}
		before, _, _ := s.undo(func(m mark) bool { return m != "" })
		if got := string(contentOf(before).Data); got != c.want {
			t.Errorf("%s: undone as\n%s", name, got)
		}
	}
}

// FuzzSheet holds that an agent's steps undo exactly, and that what anyone else did last is never undone.
func FuzzSheet(f *testing.F) {
	f.Add("a\n}\n\nb\n}\n", "a\n}\n\nc\n}\n\nb\n}\n", "c\n}\n")
	f.Fuzz(func(t *testing.T, first, second, third string) {
		var s sheet
		own := hand{by: "0 a", sure: "0 a"}
		s.advance(text(first), hand{})
		s.advance(text(second), own)
		other := sheet{lines: slices.Clone(s.lines)}
		s.advance(text(third), own)
		other.advance(text(third), hand{})
		before, after, _ := s.undo(func(m mark) bool { return m != "" })
		if !slices.Equal(before, text(first)) || !slices.Equal(after, text(third)) || !slices.Equal(other.present(), after) {
			t.Errorf("undone as %q from %q", before, after)
		}
	})
}

func scratch(t *testing.T) *Ledger {
	return &Ledger{Dir: filepath.Join(t.TempDir(), "ledger"), Shared: t.TempDir(), Source: func(string) bool { return true }, Spared: func(string) bool { return false }}
}

// The samples in testdata are frozen: every later version must open them whole.
func TestFrozenBaselineOpens(t *testing.T) {
	l := scratch(t)
	if err := l.Inherit("testdata", false); err != nil {
		t.Fatal(err)
	}
	tree, copied, gone := l.tree("/repo"), l.sheet(filepath.FromSlash("/repo/a\xff")), l.sheet(filepath.FromSlash("/repo/gone"))
	if tree.Head != "0a1b" || !slices.Equal(tree.Unknown, []string{"big"}) || !slices.Equal(copied.present(), text("a\n")) || len(gone.lines) > 0 {
		t.Errorf("opened as %+v, %+v and %+v", tree, copied, gone)
	}
	if err := l.Inherit(t.TempDir(), false); err == nil {
		t.Error("a missing baseline is no error")
	}
}

func TestFrozenLedgerOpens(t *testing.T) {
	frozen, again := scratch(t), scratch(t)
	frozen.Dir = "testdata/v1"
	if !frozen.open() || !reflect.DeepEqual(frozen.paths(), []string{"/repo/a.go"}) {
		t.Fatal(frozen.err, frozen.paths())
	}
	s := frozen.sheet("/repo/a.go")
	u := undoing{Ledger: frozen, since: gate.Mark{Round: 1}}
	if before, after, _ := s.undo(u.theirs); !slices.Equal(before, text("old\ncut\n")) || !slices.Equal(after, text("old\nits\n\tlater\n")) {
		t.Errorf("undone as %q from %q", before, after)
	}
	again.book, s.size = frozen.book, 0
	again.writeJSON(bookName, again.book)
	again.writeJSON(treeName("/repo"), frozen.tree("/repo"))
	again.keep("/repo/a.go", s)
	entries, _ := os.ReadDir(frozen.Dir)
	for _, entry := range entries {
		if got, want := again.read(entry.Name()), frozen.read(entry.Name()); string(got) != string(want) {
			t.Errorf("%s is stored again as %s", entry.Name(), got)
		}
	}
}
