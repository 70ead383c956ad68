package ledger

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
)

// Work is what some steps add up to.
type Work struct {
	Changed bool // even if no review can see it, as on a branch that was left
	Missed  []Miss
}

// A Miss is a file or a folder where there may be more, and why that is not known.
type Miss struct{ Path, Why string }

// Changes undoes the steps of since.Round or later, by since.Agent or with none by anyone, and calls visit for each work
// tree that they changed, before it turns to the next. It stores nothing.
// Steps in a work tree that has been removed are looked for in homes, into which they may have been merged.
func (l *Ledger) Changes(ctx context.Context, since gate.Mark, homes []string, visit func(*change.Change)) Work {
	l.scratch = map[string]*sheet{}
	u := undoing{Ledger: l, since: since, visit: visit, looks: map[string]*change.Change{}}
	if l.open() {
		u.run(ctx, homes)
	}
	if l.err != nil {
		u.miss(homes[0], "the record of the turn cannot be read: "+l.err.Error())
	}
	return u.Work
}

// Glance is Changes for the files of some writes alone. It starts git only if visit needs that, so the files that git
// ignores are among them, and it leaves out what it cannot read.
func (l *Ledger) Glance(ctx context.Context, since gate.Mark, writes []Write, visit func(*change.Change)) {
	l.scratch = map[string]*sheet{}
	u := undoing{Ledger: l, since: since, visit: visit, looks: map[string]*change.Change{}}
	byTree := map[string][]string{}
	for _, w := range writes {
		if s := l.sheet(w.Path); s != nil && s.Root != "" && !l.Spared(w.Path) && !among(byTree[s.Root], w.Path) {
			byTree[s.Root] = append(byTree[s.Root], w.Path)
		}
	}
	for _, root := range slices.Sorted(maps.Keys(byTree)) {
		if c, err := change.Unlooked(root); err == nil && l.open() {
			u.looks[root] = c
			_ = u.undo(ctx, root, slices.Sorted(slices.Values(byTree[root])), root) // the exit meets the same fault, and reports it
		}
	}
}

type undoing struct {
	*Ledger
	Work
	since gate.Mark
	visit func(*change.Change)
	looks map[string]*change.Change // nil for a tree at which git failed
}

func (u *undoing) theirs(m mark) bool {
	if m == "" {
		return false
	} else if m[0] == '#' {
		m = u.Awaited[m]
	}
	round, agent, ok := strings.Cut(string(m), " ")
	n, _ := strconv.Atoi(round)
	return ok && n >= u.since.Round && (u.since.Agent == "" || agent == u.since.Agent)
}

func (u *undoing) miss(path, why string) {
	if u.Changed = true; !slices.Contains(u.Missed, Miss{path, why}) {
		u.Missed = append(u.Missed, Miss{path, why})
	}
}

func (u *undoing) look(ctx context.Context, root string) *change.Change {
	if _, tried := u.looks[root]; !tried {
		c, err := u.Ledger.look(ctx, root)
		if u.looks[root] = c; err != nil {
			u.miss(root, err.Error())
		}
	}
	return u.looks[root]
}

func (u *undoing) run(ctx context.Context, homes []string) {
	for _, w := range slices.Clone(u.Windows) {
		for _, root := range slices.Sorted(maps.Keys(w.Trees)) {
			if w.End != 0 && u.theirs(w.By) && change.RootOf(root) == root {
				u.look(ctx, root)
			}
		}
		for _, path := range slices.Concat(w.Targets, w.Named) { // of a call that never returned
			u.see(path, false)
		}
	}
	byTree := map[string][]string{}
	for _, path := range u.files() {
		s := u.sheet(path)
		if s == nil || !u.involves(s) || u.Spared(path) {
			continue
		}
		if root := change.RootOf(filepath.Dir(path)); s.Root == "" || change.RootOf(s.Root) == s.Root {
			s.Root = root // one may have been made around it
		} else {
			path = u.rehome(path, s, homes)
		}
		u.see(path, false)
		byTree[s.Root] = append(byTree[s.Root], path)
	}
	for _, root := range slices.Sorted(maps.Keys(byTree)) {
		slices.Sort(byTree[root])
		if err := u.undo(ctx, root, byTree[root], homes[0]); err != nil {
			u.miss(root, err.Error())
		}
	}
	for _, g := range u.Gaps {
		if u.theirs(g.By) && g.Path != "" {
			u.miss(g.Path, g.Why)
		}
		u.Changed = u.Changed || u.theirs(g.By)
	}
}

// files lists, in order and once each, the files that have a sheet. On Windows one may have been made, or renamed, in
// another letter case than the ledger first heard.
func (u *undoing) files() []string {
	paths := u.paths()
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Compare(change.Fold(a), change.Fold(b)) })
	paths = slices.CompactFunc(paths, same)
	if runtime.GOOS == "windows" {
		for i, path := range paths {
			if actual := change.Resolve(path); same(actual, path) {
				paths[i] = actual
			}
		}
	}
	return paths
}

func (u *undoing) involves(s *sheet) bool {
	return u.theirs(s.First) || slices.ContainsFunc(s.lines, func(l line) bool { return u.theirs(l.by) || u.theirs(l.cut) })
}

// rehome moves a sheet from a tree that is gone to the first home whose file of that name has every line that was added.
func (u *undoing) rehome(path string, s *sheet, homes []string) string {
	for _, home := range homes {
		there := filepath.Join(home, relative(s.Root, path))
		if other := u.sheet(there); change.RootOf(home) != home || other != nil && u.involves(other) {
			continue
		}
		moved := sheet{header: s.header, lines: slices.Clone(s.lines)}
		moved.advance(linesOf(change.OnDisk(there, change.MaxFile)), hand{})
		if _, _, lost := moved.undo(func(m mark) bool { return m == unsorted || u.theirs(m) }); !lost {
			*s, s.Root = moved, home
			u.keep(there, s)
			return there
		}
	}
	s.Root, u.Changed = "", true
	return path
}

// undo adds one tree's part of the work. Files in no tree have the root "".
func (u *undoing) undo(ctx context.Context, root string, paths []string, home string) error {
	if err := u.sort(ctx, root, paths); err != nil {
		return err
	}
	for _, path := range paths {
		s := u.sheet(path)
		before, after, lost := s.undo(u.theirs)
		if u.Changed = u.Changed || lost; slices.Equal(before, after) {
			continue
		}
		if u.Changed = u.Changed || s.Tool; root == "" {
			if within(home, path) && u.Source(path) && len(after) > 0 {
				u.miss(home, notInGit)
			}
			continue
		}
		c := u.look(ctx, root)
		if c == nil {
			return nil
		}
		name := relative(root, path)
		if !under(u.tree(root).ignored, name) {
			c.Add(name, contentOf(before), contentOf(after))
		}
	}
	if c := u.looks[root]; c != nil && len(c.Files) > 0 {
		u.Changed = true
		u.visit(c)
	}
	return nil
}

// sort compares the files that were first read after a command with the commit that they came from.
func (u *undoing) sort(ctx context.Context, root string, paths []string) error {
	byCommit := map[string][]string{}
	for _, path := range paths {
		if s := u.sheet(path); s.First != "" && root != "" {
			byCommit[s.Commit] = append(byCommit[s.Commit], relative(root, path))
		}
	}
	for commit, names := range byCommit {
		c := u.look(ctx, root)
		if c == nil {
			return nil
		}
		committed, err := c.Committed(ctx, commit, names)
		if err != nil {
			return fmt.Errorf("read what a command changed: %w", err)
		}
		for name, content := range committed {
			u.sheet(filepath.Join(root, name)).sort(linesOf(content))
		}
	}
	return nil
}
