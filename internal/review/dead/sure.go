package dead

import (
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
	case n.def.World != syntax.Closed:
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
