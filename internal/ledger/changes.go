package ledger

import (
	"cmp"
	"context"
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
	Altered []string // as gate.Diff has them
	Missed  []Miss
	Failed  bool // a whole work tree is among those
}

// A Miss is a file or a folder where there may be more, and why that is not known.
type Miss struct{ Path, Why string }

// Changed is one work tree's part of the Work.
type Changed struct {
	Own       *change.Change // the tree as it is, against that tree with the agents' steps undone
	Earlier   *change.Change // the same, with their steps of earlier turns undone too, if the ledger has kept any
	Whole     *change.Change // Own, with what is unclaimed undone too, if there is any
	Unclaimed []string       // the files that hold some of that
	Status    *change.Status // nil if the tree was not looked at

	reading *reading
	sheets  []*sheet
}

// Changes calls visit for each work tree, before it turns to the next. Only a query for every agent's steps asks
// for what is unclaimed. It stores nothing.
func (l *Ledger) Changes(ctx context.Context, q gate.DiffQuery, visit func(Changed)) Work {
	from := q.Since
	r := reading{Ledger: l, commit: q.Commit, from: from, theirs: since(from), ever: since(gate.Mark{Agent: from.Agent})}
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
		if s.Lost(r.theirs) || change.RootOf(s.Root) != s.Root && s.Has(r.theirs) {
			r.Altered = append(r.Altered, s.path)
		}
	}
	for _, g := range l.Gaps {
		if r.theirs(g.By) {
			r.Altered = append(r.Altered, g.Path)
		}
		if r.theirs(g.By) && g.Why != "" {
			r.Missed = append(r.Missed, Miss{g.Path, g.Why})
		}
	}
	if l.err != nil {
		return Work{[]string{""}, append(r.Missed, Miss{Why: "the record of the turn cannot be read: " + l.err.Error()}), true}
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
			if l.tree(root).seen() {
				c.Knowing(func() []string { return l.followed(root) })
			}
			visit(l.undone(c, byRoot[root], since(from)))
		}
	}
}

// followed lists the files of a work tree that were dirty at the first look or have been named since, and are there.
func (l *Ledger) followed(root string) []string {
	names := slices.Clone(l.tree(root).Unknown)
	for _, s := range l.sheetsIn(root) {
		names = append(names, relative(root, s.path))
	}
	return slices.DeleteFunc(names, func(name string) bool { return !isThere(filepath.Join(root, name)) })
}

// A reading works out the Work.
type reading struct {
	*Ledger
	Work
	commit       bool // one is about to be made
	from         gate.Mark
	theirs, ever func(weave.Mark) bool // the agents' steps since then, and in any turn
	spans        []span                // their own
}

// concerns spares git a work tree in which nothing can have changed for the agents.
func (r *reading) concerns(root string) bool {
	if slices.Contains(r.Roots, root) && (r.from.Agent == "" || len(r.spans) > 0) {
		return true
	}
	for _, s := range r.sheetsIn(root) {
		stale := r.commit || r.Roots != nil || lastChange(s.path) > r.Settled-clockLag
		if s.Has(r.theirs) || stale && s.Has(r.ever) {
			return true
		}
	}
	return slices.ContainsFunc(r.Running, func(c *call) bool { return c.Patch != nil && r.theirs(c.By) })
}

func (r *reading) read(ctx context.Context, root string, visit func(Changed)) {
	c, status, err := r.update(ctx, root, r.commit || r.looksAt(root))
	sheets := r.sheetsIn(root)
	if err != nil {
		r.Missed, r.Failed = append(r.Missed, Miss{root, err.Error()}), true
	} else if fault := r.tree(root).Fault; fault != "" {
		r.Missed = append(r.Missed, Miss{root, fault})
	}
	if len(r.spans) > 0 && (err != nil || r.tree(root).Fault != "") {
		r.Altered = append(r.Altered, "")
	}
	changed := Changed{Unclaimed: r.unclaimed(root), Status: status, reading: r, sheets: sheets}
	for _, s := range sheets {
		if s.Has(r.theirs) && !slices.Equal(s.Undo(r.theirs), s.Present()) {
			r.Altered = append(r.Altered, s.path)
		}
	}
	if err != nil {
		return
	}
	r.unsealCommitted(ctx, c, sheets)
	changed.Own = r.undone(c, sheets, r.theirs)
	if slices.ContainsFunc(sheets, func(s *sheet) bool { return s.Has(func(m weave.Mark) bool { return r.ever(m) && !r.theirs(m) }) }) {
		changed.Earlier = r.undone(c, sheets, r.ever)
	}
	if r.from.Agent != "" {
		changed.Unclaimed = nil
	} else if changed.Unclaimed != nil {
		changed.Whole = r.undone(c, sheets, func(m weave.Mark) bool { return m.IsUnclaimed() || r.theirs(m) })
	}
	visit(changed)
}

// unclaimed lists the files of a work tree that hold such a change. One that came while the agents' call ran is Altered.
func (r *reading) unclaimed(root string) (paths []string) {
	for _, m := range r.followMoves(root) {
		if m.by.IsUnclaimed() {
			paths = append(paths, m.from)
		} else if r.theirs(m.by) {
			r.Altered = append(r.Altered, m.from)
		}
	}
	for _, s := range r.sheetsIn(root) {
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
			paths = append(paths, s.path)
		}
	}
	for _, path := range paths {
		if at := lastChange(path); slices.ContainsFunc(r.spans, func(s span) bool { return s.Start < at && at <= s.End }) {
			r.Altered = append(r.Altered, path)
		}
	}
	return paths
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
