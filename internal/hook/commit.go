package hook

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/ledger"
	"github.com/stile/stile/internal/shell"
)

// leftOut reports whether some commits plainly leave a file out.
// A finding in a file that has not changed, as when its last use went, goes with any file that has.
func leftOut(commits []shell.Commit, tree ledger.Changed, name string) bool {
	if tree.Status == nil {
		return false
	}
	names := []string{name}
	if !tree.Status.IsDirty(name) {
		for _, f := range cmp.Or(tree.Earlier, tree.Own).Files {
			names = append(names, f.Path)
		}
	}
	return !slices.ContainsFunc(commits, func(c shell.Commit) bool {
		return slices.ContainsFunc(names, func(name string) bool { return takes(c, tree, name) })
	})
}

func takes(c shell.Commit, tree ledger.Changed, name string) bool {
	root, status := tree.Own.Root, tree.Status
	file := filepath.Join(root, name)
	switch {
	case !status.IsDirty(name), c.Dir != "" && change.RootOf(change.Resolve(c.Dir)) != root:
		return false
	case slices.ContainsFunc(c.Except, func(path string) bool { return change.Within(change.Resolve(path), file) }):
		return false
	case c.All, c.Tracked && status.IsTracked(name), c.Staged && status.IsStaged(name):
		return true
	}
	return slices.ContainsFunc(c.Paths, func(pathspec string) bool { return mayMatch(change.Resolve(pathspec), file) })
}

// mayMatch takes a path that is not there for one that was misread, unless it is a plain glob.
func mayMatch(pathspec, file string) bool {
	if _, err := os.Lstat(pathspec); err == nil {
		return change.Within(pathspec, file)
	}
	glob := filepath.Base(pathspec)
	matches, _ := filepath.Match(glob, filepath.Base(file))
	return matches || !strings.HasPrefix(glob, "*")
}
