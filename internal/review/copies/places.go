package copies

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/syntax"
)

// mayShare reports whether the code of two files is one body of code, and is not kept apart on purpose.
func (c *finder) mayShare(a, b string) bool {
	if a == b {
		return true
	}
	if !syntax.LangOf(a).Reads(b) || c.Project(a) != c.Project(b) {
		return false
	}
	if isFrozen(a) || isFrozen(b) {
		return false
	}
	// One is built from the other, or they are the same thing for two platforms or module systems.
	isTwin := repo.Stem(a) == repo.Stem(b) && (path.Dir(a) == path.Dir(b) || isBuilt(a) != isBuilt(b))
	mine, theirs := platforms(a), platforms(b)
	return !isTwin && (mine == nil || theirs == nil || slices.Equal(mine, theirs))
}

// isFrozen reports whether a file is a step of history, which must not change with the rest of the code.
func isFrozen(name string) bool { return repo.IsUnder(name, "migrations", "versions") }

func isBuilt(name string) bool {
	return repo.IsUnder(name, "build", "out", "lib") && !repo.IsUnder(name, "src")
}

func platforms(name string) (found []string) {
	for _, word := range syntax.PathWords(name) {
		if syntax.Listed("unix posix linux darwin macos windows win32 ios android wasm browser native web node deno", word) {
			found = append(found, word)
		}
	}
	return found
}

// standsAlone reports whether a file is a program that takes nothing from the repository, and so may be unable to.
func (c *finder) standsAlone(f *repo.File) bool {
	if f.Lang.Scripts {
		return true
	}
	if !f.Runs || f.Lang.Packages || f.Lang.Linked {
		return false
	}
	return !slices.ContainsFunc(f.Imports, func(i syntax.Import) bool { return c.Home(f, i) != "" })
}

// areConnected reports whether something shows that two files are shipped together, so that one can import the other.
// A compiler takes along whatever is imported. Other code may be in a plugin, an image or a bundle of its own.
func (c *finder) areConnected(a, b *repo.File) bool {
	if c.standsAlone(a) || c.standsAlone(b) {
		return false
	}
	if dialect(a.Path) != dialect(b.Path) && !a.Lang.Markup { // one may need a compiler or a loader that the other does without
		return false
	}
	if a.Lang.Static || path.Dir(a.Path) == path.Dir(b.Path) {
		return true
	}
	common := commonFolder(a.Path, b.Path)
	if repo.IsUnder(common+"/file", "src") || syntax.Listed("lib app", path.Base(common)) {
		return true
	}
	isModule := slices.ContainsFunc(c.In(common), func(name string) bool { return a.Lang.Reads(name) && a.Lang.Module(name) == common })
	return isModule || c.importsAcross(a, common) || c.importsAcross(b, common)
}

// dialect is a file's extension, less the x that only allows markup.
func dialect(name string) string { return strings.TrimSuffix(path.Ext(name), "x") }

// importsAcross reports whether a file imports one that it can reach only through a folder above it.
func (c *finder) importsAcross(f *repo.File, folder string) bool {
	return slices.ContainsFunc(f.Imports, func(i syntax.Import) bool {
		home := c.Home(f, i)
		return home != "" && path.Dir(f.Path) != folder && commonFolder(f.Path, home) == folder
	})
}

func commonFolder(a, b string) string {
	folder := path.Dir(a)
	for folder != "." && !strings.HasPrefix(b, folder+"/") {
		folder = path.Dir(folder)
	}
	return folder
}

// areApart reports whether a program that stands alone has no reason to know of another file.
func (c *finder) areApart(a, b *repo.File) bool {
	return path.Dir(a.Path) != path.Dir(b.Path) && (c.standsAlone(a) || c.standsAlone(b))
}

// inOtherBuilds reports whether two definitions, either of which may be nil, are never built together.
func inOtherBuilds(mine, theirs *syntax.Def) bool {
	mine, theirs = cmp.Or(mine, &syntax.Def{}), cmp.Or(theirs, &syntax.Def{})
	if mine.Variant == theirs.Variant {
		return mine.Variant != "" && mine != theirs && mine.FullName() == theirs.FullName()
	}
	return theirs.Variant != "" || mine.Name == theirs.Name
}
