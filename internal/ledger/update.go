package ledger

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/weave"
)

// looksAt reports whether a work tree is the turn's, and git status was not too slow there.
func (l *Ledger) looksAt(root string) bool {
	return slices.Contains(l.Roots, root) && l.tree(root).Fault != TooSlow
}

// update gives every changed file of a work tree a sheet, and brings them all up to date. It returns an empty Change there.
// With no git status, only the files that have a sheet are seen.
func (l *Ledger) update(ctx context.Context, root string, withStatus bool) (*change.Change, *change.Status, error) {
	if !withStatus {
		l.catchUp(ctx, l.sheetsIn(root))
		c, err := change.Unlooked(root)
		return c, nil, err
	}
	c, status, err := change.Look(ctx, root)
	if err == nil && l.tree(root).seen() {
		err = l.adoptChanged(ctx, c, status)
	}
	if err == nil {
		l.catchUp(ctx, l.sheetsIn(root))
	}
	return c, &status, err
}

// adoptChanged starts sheets for the files that differ from HEAD, and those that the turn's commits changed.
func (l *Ledger) adoptChanged(ctx context.Context, c *change.Change, status change.Status) error {
	t, names := l.tree(c.Root), slices.Concat(status.Dirty(), status.Hidden)
	if status.Head != t.Head {
		history, err := c.Since(ctx, t.Past)
		if err != nil {
			return err
		}
		touched, err := history.Touched(ctx)
		if names = append(names, touched...); err != nil {
			return err
		}
	}
	names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(append(names, t.Unknown...)))), func(name string) bool {
		path := filepath.Join(c.Root, name)
		unknown := t.Head == "" || under(t.Unknown, name) || under(t.Ignored, name)
		return l.sheet(path) != nil || l.Spared(path) || unknown && lastChange(path) <= t.Seen
	})
	if l.Sheets+len(names) > maxSheets {
		names, t.Fault = names[:max(0, maxSheets-l.Sheets)], fmt.Sprintf("more than %d files have changed", maxSheets)
	}
	if len(names) == 0 {
		return nil
	}
	return l.adopt(ctx, c, names)
}

// catchUp is see, and then takes out of what is unclaimed all that has a writer after all.
func (l *Ledger) catchUp(ctx context.Context, sheets []*sheet) {
	l.see(ctx, sheets, weave.Unclaimed)
	for _, s := range sheets {
		l.cede(s, weave.Mark.IsUnclaimed, l.tree(s.Root).Seen)
		for _, c := range l.Running {
			if c.Patch != nil && s.Has(c.pending().Is) {
				s.Give(c.pending().Is, c.By, *c.Patch)
			}
		}
	}
}

// A move is a file whose place another of its name has taken.
type move struct {
	from string
	by   weave.Mark
}

// followMoves carries marks along with a file whose folder was renamed, or whose worktree was merged and removed.
func (l *Ledger) followMoves(root string) (moves []move) {
	byName := map[string][]*sheet{}
	for _, s := range l.sheetsIn(root) {
		if isThere(s.path) {
			byName[filepath.Base(s.path)] = append(byName[filepath.Base(s.path)], s)
		}
	}
	for _, gone := range l.allSheets() {
		heirs := byName[filepath.Base(gone.path)]
		if heirs == nil || isThere(gone.path) {
			continue
		}
		for _, heir := range heirs[:min(len(heirs), maxAlike)] {
			if by, moved := heir.Inherit(&gone.Sheet); moved {
				moves = append(moves, move{gone.path, by})
			}
		}
	}
	return moves
}
