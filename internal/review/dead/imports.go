package dead

import (
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/syntax"
)

// isImportWanted reports whether an import whose name its file never uses may do some work all the same.
func (g *graph) isImportWanted(n *node) bool {
	return n.file.Lang.Borrows && (g.isForEffect(n) || g.isBorrowed(n))
}

// isForEffect reports whether an import may be there because one of the project's modules does something when it is loaded.
func (g *graph) isForEffect(n *node) bool {
	f, i := n.file, *n.imp
	if f.Lang.Static || i.World == syntax.Closed {
		return false
	}
	if repo.RoleOf(i.From+"/file").IsTest() && i.Name == strings.ToLower(i.Name) { // a fixture
		return true
	}
	isLoadedAnyway := slices.ContainsFunc(f.Imports, func(other syntax.Import) bool {
		return other.From == i.From && other.Name != i.Name && g.isUsed(importNode(f, &other))
	})
	return slices.ContainsFunc(g.Resolve(f, i), func(name string) bool {
		module := g.Source(name)
		if _, whole := repo.Leads(i, name); whole || module == nil {
			return true
		}
		for _, d := range module.Defs {
			// A root may register itself. A function that is one, as a fixture is, may have to be imported by name.
			isFixture := d.IsFunc() && d.Name == i.Member
			if d.World == syntax.Root && d.Owner == "" && (!isLoadedAnyway || isFixture) {
				return true
			}
		}
		return module.Runs && !isLoadedAnyway
	})
}

// isBorrowed reports whether another file may take an imported name from this one.
func (g *graph) isBorrowed(n *node) bool {
	f := n.file
	module := path.Base(f.Lang.Module(f.Path))
	for other, text := range g.Holders(n.name, func(other string) bool { return other != f.Path && f.Lang.Reads(other) }) {
		isBelow := f.Lang.Declared && strings.HasPrefix(other, path.Dir(f.Path)) // it need not know this module's name
		if !isBelow && !syntax.HasWord(text, module) {
			continue
		}
		theirs := g.Source(other)
		if theirs == nil || syntax.HasWord(text, module+"."+n.name) || isBelow && syntax.HasWord(text, "super::"+n.name) {
			return true
		}
		_, hasOwn := theirs.Globals[n.name]
		for _, i := range theirs.Imports {
			leads, _ := repo.Leads(i, f.Path)
			takes := i.Member == n.name && i.From != n.imp.From || i.Member == "*" && !hasOwn
			if takes && (leads || isBelow && !strings.Contains(i.From, "/")) {
				return true
			}
		}
	}
	return false
}
