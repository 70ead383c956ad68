package ledger

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/shell"
)

// Limits on the search for the files that a call names. One that is not found is unclaimed.
const (
	maxFolders = 8
	maxEntries = 10_000
	maxAlike   = 32 // files whose paths end with one word
)

// direct lists the files, there or not, and the folders whose paths from where a call starts are among its words.
func direct(c Call) (files, folders []string) {
	for _, file := range c.Files {
		files = append(files, change.Resolve(file))
	}
	home, _ := os.UserHomeDir()
	for _, word := range c.Words {
		path := shell.Abs(word, c.Dir, home)
		switch info, err := os.Stat(path); {
		case err == nil && info.IsDir():
			folders = append(folders, change.Resolve(path))
		case err == nil, shell.HasExtension(word) && isThere(filepath.Dir(path)):
			files = append(files, change.Resolve(path))
		}
	}
	return files, folders[:min(len(folders), maxFolders)]
}

// alike finds, for each of a call's words, the files whose paths end with it. The nearest come first.
func (l *Ledger) alike(c Call, folders []string) map[string][]string {
	found, byName := map[string][]string{}, map[string][]string{}
	add := func(word, path string) {
		if !among(found[word], path) {
			found[word] = append(found[word], path)
		}
	}
	folders = slices.Concat([]string{c.Dir}, folders)
	for _, word := range c.Words {
		if word = filepath.Clean(word); filepath.IsAbs(word) {
			continue
		}
		for _, folder := range slices.Concat(folders, c.Places) {
			if info, err := os.Stat(filepath.Join(folder, word)); err == nil && !info.IsDir() {
				add(word, change.Resolve(filepath.Join(folder, word)))
			}
		}
		// A file tool stays where it is, and looks further only for a file that is not there.
		if name := change.Fold(filepath.Base(word)); shell.HasExtension(word) && (c.Writes || found[word] == nil) {
			byName[name] = append(byName[name], word)
		}
	}
	if len(byName) == 0 {
		return found
	}
	for _, path := range l.walk(slices.Concat(folders, l.Roots), byName) {
		for _, word := range byName[change.Fold(filepath.Base(path))] {
			if strings.HasSuffix(change.Fold(path), change.Fold(string(filepath.Separator)+word)) {
				add(word, path)
			}
		}
	}
	return found
}

// walk lists the files with some names in the turn's work trees, outward from some folders.
func (l *Ledger) walk(folders []string, names map[string][]string) (paths []string) {
	type place struct{ root, dir string }
	var queue []place
	for _, dir := range folders {
		queue = append(queue, place{change.RootOf(dir), dir})
	}
	visited := map[string]bool{}
	for left := maxEntries; len(queue) > 0 && left > 0; queue = queue[1:] {
		root, dir := queue[0].root, queue[0].dir
		name := relative(root, dir) + "/"
		if t := l.tree(root); !t.seen() || visited[dir] || under(t.Ignored, name) || change.Unauthored(name, nil) != "" {
			continue
		}
		entries, _ := os.ReadDir(dir) // what cannot be read is not found
		visited[dir], left = true, left-len(entries)
		for _, entry := range entries {
			if entry.IsDir() {
				queue = append(queue, place{root, filepath.Join(dir, entry.Name())})
			} else if names[change.Fold(entry.Name())] != nil {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths
}

// treesOf lists the work trees that hold a call, its session, or what it names. With none, it is those just below it.
func (l *Ledger) treesOf(c Call, files, folders []string) (roots []string) {
	add := func(dir string) {
		if root := change.RootOf(dir); root != "" && len(roots) < maxFolders && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	dirs := slices.Concat([]string{c.Dir, c.Home}, folders)
	for _, file := range files {
		if dir := filepath.Dir(file); !slices.Contains(dirs, dir) && !l.Spared(file) {
			dirs = append(dirs, dir)
		}
	}
	for _, dir := range dirs {
		add(dir)
	}
	if roots == nil && c.Writes {
		entries, _ := os.ReadDir(c.Dir) // a folder that cannot be read has none
		for _, entry := range entries[:min(len(entries), 200)] {
			if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				add(filepath.Join(c.Dir, entry.Name()))
			}
		}
	}
	return roots
}

func same(a, b string) bool { return change.Fold(a) == change.Fold(b) }

func among(paths []string, path string) bool {
	return slices.ContainsFunc(paths, func(other string) bool { return same(other, path) })
}

// relative is a slash path from root.
func relative(root, path string) string {
	rel, _ := filepath.Rel(root, path) // both are absolute
	return filepath.ToSlash(rel)
}

// under reports whether a name, or a directory above it, is in a sorted list. A directory ends in "/".
func under(list []string, name string) bool {
	name = strings.ToValidUTF8(name, "?")
	for end := len(name); end > 0; end = strings.LastIndex(name[:end-1], "/") + 1 {
		if _, found := slices.BinarySearch(list, name[:end]); found {
			return true
		}
	}
	return false
}

// storable makes names fit for JSON, and for under.
func storable(names []string) []string {
	for i, name := range names {
		names[i] = strings.ToValidUTF8(name, "?")
	}
	slices.Sort(names)
	return names
}
