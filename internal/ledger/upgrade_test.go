package ledger

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/weave"
)

func text(s string) []string {
	return weave.Lines(change.Content{Mode: change.ModeFile, Data: []byte(s)})
}

func scratch(t *testing.T) *Ledger {
	return &Ledger{Dir: filepath.Join(t.TempDir(), "ledger"), Shared: t.TempDir(), Source: func(string) bool { return true }, Spared: func(string) bool { return false }}
}

// The samples in testdata are frozen: every later version must open them whole.
func TestFrozenBaselineOpens(t *testing.T) {
	l := scratch(t)
	if err := l.Inherit(t.Context(), "testdata", false); err != nil {
		t.Fatal(err)
	}
	tree, copied, gone := l.tree("/repo"), l.sheet(filepath.FromSlash("/repo/a\xff")), l.sheet(filepath.FromSlash("/repo/gone"))
	if tree.Head != "0a1b" || !slices.Equal(tree.Unknown, []string{"big"}) || !slices.Equal(copied.Present(), text("a\n")) || len(gone.Present()) > 0 {
		t.Errorf("opened as %+v, %+v and %+v", tree, copied, gone)
	}
	if err := l.Inherit(t.Context(), t.TempDir(), false); err == nil {
		t.Error("a missing baseline is no error")
	}
}

// Its repository is not there to say what it ignores, so the sheet is sealed.
func TestFrozenLedgersOpen(t *testing.T) {
	for _, sample := range []string{"v1", "v2"} {
		l := scratch(t)
		if err := cmp.Or(os.CopyFS(l.Dir, os.DirFS("testdata/"+sample)), l.Upgrade(t.Context())); err != nil {
			t.Fatal(err)
		}
		l = &Ledger{Dir: l.Dir}
		if l.open(t.Context()); l.err != nil || l.Version != version || len(l.Gaps) != 1 || l.tree("/repo").Head != "0a1b" || !under(l.tree("/repo").Ignored, "out/a") {
			t.Fatalf("%s opened as %+v", sample, l)
		}
		s := l.sheet("/repo/a.go")
		before, after := s.Undo(since(gate.Mark{Round: 1})), s.Present()
		if !slices.Equal(before, l.seals.Seal(text("old\ncut\n"))) || !slices.Equal(after, l.seals.Seal(text("old\nits\n\tlater\n"))) {
			t.Errorf("%s is undone as %q from %q", sample, before, after)
		}
	}
}
