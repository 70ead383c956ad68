package ledger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/session"
	"github.com/stile/stile/internal/weave"
)

// Work is what some agents' steps add up to.
type Work struct {
	Changed bool // they changed something, even where no review can see it, or something changed while their call ran
	Missed  []Miss
}

// A Miss is a file or a folder where there may be more, and why that is not known.
type Miss struct{ Path, Why string }

// Changed is one work tree's part of the Work.
type Changed struct {
	Own       *change.Change // the tree as it is, against that tree with the agents' steps undone
	Whole     *change.Change // the same, with what is unclaimed undone too
	Unclaimed []string       // the files that hold some of that
}

// Changes calls visit for each work tree, before it turns to the next. The agents' steps are those since a mark, and only
// a mark with no agent asks for what is unclaimed. It stores nothing.
func (l *Ledger) Changes(ctx context.Context, from gate.Mark, visit func(Changed)) Work {
	r := reading{Ledger: l, theirs: since(from), chief: from.Agent == ""}
	l.open(ctx)
	spans, err := session.Lines[span](filepath.Join(l.Dir, spansName))
	l.fail(err)
	r.spans = slices.DeleteFunc(append(spans, l.spans...), func(s span) bool { return !r.theirs(s.By) })
	for _, root := range l.roots() {
		if l.err == nil && change.RootOf(root) == root && r.concerns(root) {
			r.read(ctx, root, visit)
		}
	}
	for _, s := range l.allSheets() { // a branch that was left, or a worktree that was removed
		r.Changed = r.Changed || s.Lost(r.theirs) || change.RootOf(s.Root) != s.Root && s.Has(r.theirs)
	}
	for _, g := range l.Gaps {
		if r.theirs(g.By) && g.Path != "" {
			r.Missed = append(r.Missed, Miss{g.Path, g.Why})
		}
		r.Changed = r.Changed || r.theirs(g.By)
	}
	if l.err != nil {
		return Work{true, append(r.Missed, Miss{Why: "the record of the turn cannot be read: " + l.err.Error()})}
	}
	return r.Work
}

// Glance gives the agents' own change to the files of some writes. It starts git only if visit needs that.
func (l *Ledger) Glance(ctx context.Context, from gate.Mark, writes []Write, visit func(*change.Change)) {
	l.open(ctx)
	byRoot := map[string][]*sheet{}
	for _, w := range slices.SortedFunc(slices.Values(writes), func(a, b Write) int { return strings.Compare(a.Path, b.Path) }) {
		if s := l.sheet(w.Path); s != nil {
			l.onDisk(s) // to unseal it
			byRoot[s.Root] = append(byRoot[s.Root], s)
		}
	}
	for _, root := range slices.Sorted(maps.Keys(byRoot)) {
		if c, err := change.Unlooked(root); err == nil { // the exit meets the same fault, and reports it
			visit(l.undone(c, byRoot[root], since(from)))
		}
	}
}

type reading struct {
	*Ledger
	Work
	theirs func(weave.Mark) bool
	chief  bool
	spans  []span // the agents' own
}

// concerns spares git a work tree in which the agents cannot have done anything.
func (r *reading) concerns(root string) bool {
	if slices.Contains(r.Roots, root) && (r.chief || len(r.spans) > 0) {
		return true
	}
	return slices.ContainsFunc(r.sheetsIn(root), func(s *sheet) bool { return s.Has(r.theirs) }) ||
		slices.ContainsFunc(r.Running, func(c *call) bool { return c.Patch != nil && r.theirs(c.By) })
}

func (r *reading) read(ctx context.Context, root string, visit func(Changed)) {
	c, err := r.update(ctx, root)
	sheets := r.sheetsIn(root)
	if fault := r.tree(root).Fault; err != nil || fault != "" {
		if err != nil {
			fault = err.Error()
		}
		r.Missed = append(r.Missed, Miss{root, fault})
		r.Changed = r.Changed || len(r.spans) > 0 || slices.ContainsFunc(sheets, func(s *sheet) bool { return s.Has(r.theirs) })
	}
	if err != nil {
		return
	}
	var changed Changed
	for _, m := range r.followMoves(root) {
		if r.Changed = r.Changed || r.theirs(m.by); m.by.IsUnclaimed() {
			changed.Unclaimed = append(changed.Unclaimed, m.from)
		}
	}
	for _, s := range sheets {
		if !s.Has(weave.Mark.IsUnclaimed) {
			continue
		}
		switch before, after := s.Undo(weave.Mark.IsUnclaimed), s.Present(); {
		case slices.Equal(before, after):
		case s.Has(r.theirs) && weave.SameWords(before, after): // a formatter has been over their work
		case r.seals.Content(before).Skip == change.Filtered:
			r.Missed = append(r.Missed, Miss{s.path, string(change.Filtered)})
			s.Relabel(weave.Mark.IsUnclaimed, weave.Old)
		default:
			changed.Unclaimed = append(changed.Unclaimed, s.path)
		}
	}
	for _, path := range changed.Unclaimed {
		at := lastChange(path)
		r.Changed = r.Changed || slices.ContainsFunc(r.spans, func(s span) bool { return s.Start < at && at <= s.End })
	}
	r.unsealCommitted(ctx, c, sheets)
	changed.Own = r.undone(c, sheets, r.theirs)
	if r.Changed = r.Changed || len(changed.Own.Files) > 0; !r.chief {
		changed.Unclaimed = nil
	} else if changed.Unclaimed != nil {
		changed.Whole = r.undone(c, sheets, func(m weave.Mark) bool { return m.IsUnclaimed() || r.theirs(m) })
	}
	visit(changed)
}

// update gives every changed file of a work tree a sheet, and brings them all up to date. It returns an empty Change there.
func (l *Ledger) update(ctx context.Context, root string) (*change.Change, error) {
	t := l.tree(root)
	c, err := change.Unlooked(root)
	if t.seen() || t.Fault != "" && t.Fault != TooSlow {
		var status change.Status
		if c, status, err = change.Look(ctx, root); err == nil && t.seen() {
			err = l.adoptChanged(ctx, c, status)
		}
	}
	if err != nil {
		return nil, err
	}
	l.catchUp(ctx, l.sheetsIn(root))
	return c, nil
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

// unsealCommitted learns the text of removed lines that were sealed, as far as git has them.
func (l *Ledger) unsealCommitted(ctx context.Context, c *change.Change, sheets []*sheet) {
	var names []string
	for _, s := range sheets {
		if s.Sealed && len(s.Undo(func(m weave.Mark) bool { return m != weave.Old })) > 1 {
			names = append(names, relative(c.Root, s.path))
		}
	}
	if names == nil {
		return
	}
	committed, _ := c.Committed(ctx, cmp.Or(l.tree(c.Root).Head, "HEAD"), names) // without them, they come back empty
	for _, content := range committed {
		l.seals.Seal(weave.Lines(content))
	}
}

// undone is the change that some writers have made to some files of c's work tree.
func (l *Ledger) undone(c *change.Change, sheets []*sheet, theirs func(weave.Mark) bool) *change.Change {
	c = c.Fork()
	for _, s := range sheets {
		if !s.Has(theirs) {
			continue
		}
		if before, after := s.Undo(theirs), s.Present(); !slices.Equal(before, after) {
			c.Add(relative(c.Root, s.path), l.seals.Content(before), l.seals.Content(after))
		}
	}
	return c
}
