package dead

import (
	"slices"

	"github.com/stile/stile/internal/syntax"
)

// isSure reports whether a dead node is in a closed world: by its language's own rules, nothing that stile has not read can reach it.
func (g *graph) isSure(n *node) bool {
	f := n.file
	switch {
	case n.kind != definition && n.kind != imported: // reflection, an encoder or a loader may want any of the others
		return false
	case !f.InProduct(n.at):
		return false
	case f.Lang.Evals.Matches(f.Code):
		return false
	case f.Lang.Declared && !g.isBuilt(n):
		return false
	case n.kind == imported:
		return n.imp.World == syntax.Closed
	case n.def.World != syntax.Closed, g.isInIgnored(n):
		return false
	case n.def.Reach != syntax.Public:
		return true
	}
	// Only a compiler that sees the whole program can keep others from a public name, and only where it builds no library.
	if !f.Lang.Static || f.Lang.Linked || n.def.Kind == syntax.Method {
		return false
	}
	return f.Runs || f.Lang.Hidden.Matches(f.Path) || !g.Audience(f.Path).Library
}

// isBuilt reports whether a file is the root of a build, or a module that another declares.
func (g *graph) isBuilt(n *node) bool {
	parent, _ := g.Declarer(n.file)
	return parent != nil || n.file.Runs || g.isByConvention(n.file.Path) || g.Publishes(n.file)
}

// isInIgnored reports whether source that git ignores, as it may what a generator writes, has a definition's name.
// That may as well be an old copy, so it counts as a doubt and not as a use.
func (g *graph) isInIgnored(n *node) bool {
	if n.def.Reach == syntax.InFile || n.def.Reach == syntax.Reflected {
		return false
	}
	return slices.ContainsFunc(g.ignored(), func(name string) bool {
		return n.file.Lang.Reads(name) && canName(name, n) && g.Err() == nil && syntax.HasWord(g.Text(name), n.word())
	})
}
