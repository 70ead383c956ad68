package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/stile/stile/internal/change"
)

// IsNote reports whether a file is one in which a host keeps its own notes, memory or to-do lists.
// The path is absolute, and passes through no symbolic link.
func IsNote(path string) bool {
	home, _ := os.UserHomeDir()
	return slices.ContainsFunc(All(), func(h Host) bool {
		return h.notes(Place{Home: home, Getenv: os.Getenv}, filepath.ToSlash(path))
	})
}

// anywhere reports whether the end of a slash path matches a glob.
func anywhere(glob, path string) bool {
	return doublestar.MatchUnvalidated("**/"+change.Fold(glob), strings.TrimPrefix(change.Fold(path), "/"))
}

// inside reports whether a slash path is in dir and, from there, matches a glob.
func inside(dir, glob, path string) bool {
	if dir == "" || !anywhere(glob, path) { // so that few paths cost a look at the disk
		return false
	}
	rest, ok := strings.CutPrefix(change.Fold(path), change.Fold(filepath.ToSlash(change.Resolve(dir)))+"/")
	return ok && doublestar.MatchUnvalidated(change.Fold(glob), rest)
}
