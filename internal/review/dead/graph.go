// Package dead finds code that nothing can reach. It has one graph, whose nodes
// are definitions, imports, parameters, variables, fields and files, and whose
// edges are uses. The graph is never built whole. It starts from a few suspects,
// takes all other code to be live, and follows each suspect's uses back until one
// leads out of the suspects. Those with no way out are dead.
//
// A node is live if:
//
//  1. its language makes it a root (syntax.World), or its file takes in code that was not read: isSuspect;
//  2. live code uses it, where any mention that may be a use is one: uses.go and reads.go;
//  3. code outside the repository is meant to use it, or something may find it without its name: outside.go;
//  4. a file that could not be read may use it: outside.go.
//
// A dead node is reported as sure only in a closed world: sure.go.
package dead

import (
	"sync"

	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
)

// A graph holds the suspects, and what is known of them.
type graph struct {
	*review.Pass
	suspects map[place]*node
	exposed  map[*repo.File]bool
	wholes   map[place]bool  // by the type's place: see isUsedWhole
	ignored  func() []string // the files that git ignores

	// seesThroughDiscards says that a line such as _ = name is no use if the change wrote it.
	seesThroughDiscards bool
}

// A place is where a node's name stands. A file's is at -1.
type place struct {
	file *repo.File
	at   int
}

func newGraph(p *review.Pass) *graph {
	return &graph{
		Pass: p, suspects: map[place]*node{}, exposed: map[*repo.File]bool{}, wholes: map[place]bool{},
		ignored: sync.OnceValue(p.Change.Unlisted),
	}
}

// solve adds suspects to those that were found dead before, and returns the new ones that are dead too.
func (g *graph) solve(nodes []*node) (dead []*node) {
	var added []*node
	for _, n := range nodes {
		if g.suspects[n.place] == nil {
			g.suspects[n.place], added = n, append(added, n)
		}
	}
	for _, n := range added {
		g.visit(n)
	}
	for _, n := range added {
		if n.live {
			delete(g.suspects, n.place) // it may be suspected again, if what uses it dies
		} else {
			dead = append(dead, n)
		}
	}
	return dead
}

// visit looks for a way out from a node. In a cycle the answer may come later, from revive.
func (g *graph) visit(n *node) {
	if n.visited {
		return
	}
	n.visited = true
	live := true // unless the search ends well
	g.Try(n.file.Path, func() { live = g.hasLiveUse(n) || g.isUsedOutside(n) })
	if live {
		revive(n)
	}
}

func (g *graph) hasLiveUse(n *node) bool {
	for u := range g.uses(n) {
		if n.mayGoWithTests && isOwnTest(u, n) {
			n.tests++
			continue
		}
		user := g.suspectAt(u)
		if user == nil {
			return true
		}
		if user == n {
			continue
		}
		if g.visit(user); user.live {
			return true
		}
		user.uses, n.users = append(user.uses, n), append(n.users, user)
	}
	return false
}

func revive(n *node) {
	if n.live {
		return
	}
	n.live = true
	for _, used := range n.uses {
		revive(used)
	}
}

// suspectAt returns the innermost suspect that holds a use, or nil.
func (g *graph) suspectAt(u use) *node {
	if u.file == nil {
		return nil
	}
	if i := u.file.ImportAt(u.Start); i != nil && g.suspects[place{u.file, i.At}] != nil {
		return g.suspects[place{u.file, i.At}]
	}
	for d := u.file.DefAt(u.Start); d != nil; d = d.Outer {
		if n := g.suspects[place{u.file, d.At}]; n != nil {
			return n
		}
	}
	return g.suspects[place{u.file, -1}]
}

// goesWithAnother reports whether a dead node is part of another, and so needs no finding of its own.
func (g *graph) goesWithAnother(n *node) bool {
	isDead := func(at int) bool {
		other := g.suspects[place{n.file, at}]
		return at != n.at && other != nil && !other.live
	}
	for d := n.file.DefAt(n.at); d != nil; d = d.Outer {
		if isDead(d.At) {
			return true
		}
	}
	if n.kind == definition && n.def.Owner != "" { // a method may be written apart from its type
		for _, d := range n.file.Defs {
			if d.Name == n.def.Owner && isDead(d.At) {
				return true
			}
		}
	}
	// What a file keeps to itself is dead even if something does find the file.
	return isDead(-1) && (n.isPublic() || len(n.users) > 0)
}
