package ledger

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/weave"
)

// Settle ends a turn that has been reviewed: all that is not to be kept becomes old, and its copies go.
func (l *Ledger) Settle(ctx context.Context, keep gate.Keep) error {
	kept := func(m weave.Mark) bool {
		return slices.ContainsFunc(keep.Steps, func(from gate.Mark) bool { return since(from)(m) })
	}
	if l.open(ctx); l.err != nil || keep.Steps == nil && keep.Files == nil {
		return robustio.RemoveAll(l.Dir)
	}
	open := l.sheetsOfFindings(ctx, keep.Files)
	hasCuts := func(s *sheet) bool {
		return s.Removed(func(m weave.Mark) bool { return m.IsAgents() && !m.Since("", keep.Cuts) })
	}
	l.Running = slices.DeleteFunc(l.Running, func(c *call) bool { return !kept(c.By) })
	l.Gaps = slices.DeleteFunc(l.Gaps, func(g gap) bool { return !kept(g.By) })
	for _, s := range l.allSheets() {
		switch {
		case l.writer(s, weave.Old) != weave.Old: // a call that names it is running
		case s.Has(kept) || slices.Contains(open, s) || hasCuts(s):
			s.Relabel(weave.Mark.IsUnclaimed, weave.Old)
		default:
			l.drop(s)
		}
	}
	for _, root := range l.Roots {
		_ = os.Remove(filepath.Join(l.Dir, treeName(root))) // the book no longer leads to it
	}
	l.Roots, l.Settled = nil, now()
	if err := os.RemoveAll(filepath.Join(l.Dir, spansName)); err != nil {
		return err
	}
	return l.save()
}

// sheetsOfFindings returns those of some files. A review stores nothing, so what it learnt of them is learnt again.
func (l *Ledger) sheetsOfFindings(ctx context.Context, files []string) []*sheet {
	var paths []string
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		paths = append(paths, filepath.FromSlash(file))
	}
	sheets := l.named(ctx, paths)
	for _, root := range l.roots() {
		if slices.ContainsFunc(sheets, func(s *sheet) bool { return s.Root == root && !s.Has(weave.Mark.IsAgents) }) {
			l.catchUp(ctx, l.allSheets())
			l.followMoves(root)
		}
	}
	return sheets
}
