package ledger

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stile/stile/internal/change"
)

func now() int64 { return time.Now().UnixNano() }

// A tree is what a work tree held at the last look: the commit, but for the files that have a sheet or are Unknown.
type tree struct {
	Head    string      `json:"head,omitempty"`
	Seen    int64       `json:"seen,omitempty"`
	Unknown []string    `json:"unknown,omitempty"` // in order; a directory ends in "/"
	Memo    change.Memo `json:"memo"`
	Slow    int         `json:"slow,omitempty"` // looks that ran out of time, one after the other

	ignored []string // at this process's look, in order
}

func treeName(root string) string { return digest(root) + ".json" }

func (l *Ledger) tree(root string) *tree {
	if l.trees[root] == nil {
		if l.trees == nil {
			l.trees = map[string]*tree{}
		}
		l.trees[root] = &tree{}
		l.readJSON(treeName(root), l.trees[root])
	}
	return l.trees[root]
}

// under reports whether a name, or a directory above it, is in a sorted list.
func under(list []string, name string) bool {
	name = strings.ToValidUTF8(name, "?") // as JSON can hold it
	for end := len(name); end > 0; end = strings.LastIndex(name[:end-1], "/") + 1 {
		if _, found := slices.BinarySearch(list, name[:end]); found {
			return true
		}
	}
	return false
}

// relative is a slash path from root.
func relative(root, path string) string {
	rel, _ := filepath.Rel(root, path) // both are absolute
	return filepath.ToSlash(rel)
}

// lookBefore looks at the trees in which a command is about to run, if it may write unnamed files there, or
// git may disturb those that an earlier command wrote.
func (l *Ledger) lookBefore(ctx context.Context, w *window, c Call) {
	const maxSlow = 2 // after which no command waits for the tree again
	for _, root := range treesOf(c) {
		looked, unsettled := false, false
		for _, other := range l.Windows {
			_, here := other.Trees[root]
			unsettled = unsettled || here && other.End != 0
			other.Doubt = other.Doubt || here && other.End == 0 && c.Brings
		}
		if t := l.tree(root); (c.Open || unsettled) && t.Slow < maxSlow {
			_, err := l.look(ctx, root)
			if looked = err == nil; errors.Is(err, context.DeadlineExceeded) {
				t.Slow++
			}
			l.writeJSON(treeName(root), t)
		}
		if c.Open {
			w.cover(root, looked)
		}
	}
}

const maxTrees = 8

// treesOf lists the work trees that a command runs in or names a folder of. With none, it is those just below it.
func treesOf(c Call) (roots []string) {
	add := func(dir string) {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return
		}
		if root := change.RootOf(change.Resolve(dir)); root != "" && len(roots) < maxTrees && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	for _, dir := range slices.Concat(c.Dirs, c.Named) {
		add(dir)
	}
	if roots == nil {
		entries, _ := os.ReadDir(c.Dirs[0]) // a folder that cannot be read has none
		for _, entry := range entries[:min(len(entries), 200)] {
			if !strings.HasPrefix(entry.Name(), ".") {
				add(filepath.Join(c.Dirs[0], entry.Name()))
			}
		}
	}
	return roots
}

// look settles what has changed in a tree since the last look, and notes what it holds now.
func (l *Ledger) look(ctx context.Context, root string) (*change.Change, error) {
	t, began := l.tree(root), now()
	c, status, err := change.Look(ctx, root, &t.Memo)
	if err != nil {
		return nil, err
	}
	differs := map[string]bool{} // each path to see, and whether it differs from HEAD
	for _, path := range l.paths() {
		if within(root, path) {
			differs[path] = false
		}
	}
	sheets := maps.Clone(differs)
	if t.Seen != 0 && slices.ContainsFunc(l.Windows, func(w *window) bool { return w.Trees[root] }) {
		moved, err := c.Moved(ctx, t.Head, status.Head)
		if err != nil {
			return nil, err
		}
		for _, name := range moved {
			differs[filepath.Join(root, name)] = false
		}
	}
	for _, name := range slices.Concat(status.Dirty(), t.Memo.Hidden) {
		differs[filepath.Join(root, name)] = true
	}
	unknown := status.Closed
	t.ignored = slices.Sorted(slices.Values(append(unknown, ".git/")))
	moves := slices.ContainsFunc(l.Windows, func(w *window) bool { return w.Moved != nil })
	for path, dirty := range differs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		_, kept := sheets[path]
		if at, there := changedAt(path); !kept || !there || at > t.Seen || moves {
			// A copy is for the sake of commands to come, and a review has none.
			l.see(path, dirty && l.scratch == nil && l.Source(path))
		}
		if dirty && !kept {
			if _, there := changedAt(filepath.Join(l.Dir, sheetName(path))); !there {
				unknown = append(unknown, relative(root, path))
			}
		}
	}
	for i, name := range unknown {
		unknown[i] = strings.ToValidUTF8(name, "?")
	}
	slices.Sort(unknown)
	t.Head, t.Seen, t.Unknown, t.Slow = status.Head, began, unknown, 0
	for _, w := range l.Windows {
		if w.End != 0 {
			delete(w.Trees, root)
		}
	}
	l.Windows = slices.DeleteFunc(l.Windows, (*window).settled)
	return c, nil
}

// sweep finds, with no git, source that changed in a window among the files nearest to where its command ran.
// The rest waits for the next look, by when a later edit to the same file would hide the command's.
func (l *Ledger) sweep(w *window, dirs []string) (paths []string) {
	const maxEntries, maxFound = 400, 40
	var queue []string
	for _, dir := range slices.Backward(dirs) {
		queue = append(queue, change.Resolve(dir))
	}
	for left := maxEntries; len(queue) > 0 && left > 0; queue = queue[1:] {
		root := change.RootOf(queue[0])
		if !w.Trees[root] {
			continue
		}
		dir, err := os.Open(queue[0])
		if err != nil {
			continue
		}
		entries, _ := dir.ReadDir(left) // what cannot be read waits too
		dir.Close()
		left -= len(entries) + 4
		for _, entry := range entries {
			path := filepath.Join(queue[0], entry.Name())
			if name := relative(root, path) + "/"; entry.IsDir() && entry.Name() != ".git" && !under(l.tree(root).Unknown, name) && change.Unauthored(name, nil) == "" {
				queue = append(queue, path)
			} else if entry.Type().IsRegular() && len(paths) < maxFound && l.Source(path) && !under(l.tree(root).Unknown, name[:len(name)-1]) {
				if at, _ := changedAt(path); at > w.Start {
					paths = append(paths, path)
				}
			}
		}
	}
	return paths
}

func newSheet(path string) *sheet {
	return &sheet{header: header{Root: change.RootOf(filepath.Dir(path))}}
}

// see brings a file's sheet up to date, and reports whether a window accounts for a change to it.
// With wanted set, it starts a sheet even if none does.
func (l *Ledger) see(path string, wanted bool) (own bool) {
	s := l.sheet(path)
	fresh := s == nil
	if fresh {
		s = newSheet(path)
	}
	var h hand
	w, rival := l.whose(path, s.Root)
	if w != nil && (s.Root != "" || w.Tool) {
		h = w.hand(rival)
	}
	missed := ""
	if h.sure != "" && !among(w.Targets, path) && !among(w.Named, path) {
		switch t := l.tree(s.Root); {
		case h.by == "":
		case !w.Trees[s.Root]:
			missed = "git could not say in time what it held before a command"
		case fresh && under(t.Unknown, relative(s.Root, path)):
			missed = notSeen
		case fresh:
			s.Commit, s.First, h.by = t.Head, h.by, unsorted
		}
		h.spelled = nil
	}
	by := h.by
	if missed != "" {
		h = hand{}
	}
	own = h.by != "" || h.spelled != nil
	changed := (own || wanted || !fresh) && l.step(path, s, h)
	if _, there := changedAt(path); missed != "" && (fresh && there || changed) {
		l.miss(by, path, missed)
	}
	return own && changed
}

const notSeen = "its earlier text was not seen"

// step takes a sheet to the file's present text, and reports whether that is a change.
func (l *Ledger) step(path string, s *sheet, h hand) bool {
	by := h.by
	if by == unsorted {
		by = s.First
	}
	vendored := s.Root != "" && change.Unauthored(relative(s.Root, path), nil) != ""
	if s.size == 0 && s.lines == nil && (vendored || l.Sheets >= maxSheets) {
		if by != "" && vendored {
			l.gap(gap{By: by})
		} else if by != "" {
			l.miss(by, path, "past the limit of 10,000 files for one turn")
		}
		return by != ""
	}
	made := !slices.ContainsFunc(s.lines, func(l line) bool { return !l.gone })
	changed := s.advance(l.text(path, s), h)
	if changed || h.by == unsorted {
		l.keep(path, s)
	}
	if changed && h.sure != "" {
		l.Writes = append(l.Writes, Write{path, made, s.words})
	}
	return changed
}
