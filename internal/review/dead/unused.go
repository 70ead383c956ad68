package dead

import (
	"fmt"
	"slices"

	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// Unused finds what the change added and nothing reaches.
func Unused(p *review.Pass) {
	g := newGraph(p)
	var suspects []*node
	p.Each(p.Edits(), func(e *repo.Edit) { suspects = append(suspects, g.additions(e)...) })
	dead := g.solve(suspects)

	// What only dead code uses goes with that. The rest is in a cycle, or behind one.
	explained := map[*node]bool{}
	for _, n := range dead {
		if len(n.users) == 0 {
			explain(n, explained)
			g.report(n, unusedMessage(n), g.isSurelyUnused(n))
		}
	}
	cycles := slices.DeleteFunc(dead, func(n *node) bool { return explained[n] || n.kind == imported || g.goesWithAnother(n) })
	sure := !slices.ContainsFunc(cycles, func(n *node) bool { return !g.isSurelyUnused(n) })
	for _, n := range cycles {
		g.report(n, onlyDeadCodeUses(n), sure)
	}
}

// isSurelyUnused leaves out a value, which may be there to complete a list of its like.
func (g *graph) isSurelyUnused(n *node) bool {
	isValue := n.kind == definition && n.def.Kind == syntax.Value
	return !isValue && g.Err() == nil && g.isSure(n)
}

// additions returns the suspects that an edit added.
func (g *graph) additions(e *repo.Edit) (added []*node) {
	if file := fileNode(e.After); e.Created && len(e.Added) > 0 && file.isSuspect() {
		added = append(added, file)
	}
	all, growth := nodesOf(e.After), map[string]int{}
	for _, n := range all {
		growth[n.id()]++
	}
	for _, n := range nodesOf(e.Before) {
		growth[n.id()]--
	}
	overloads := map[string]bool{}
	for _, n := range all {
		if !isNew(e, n, growth[n.id()] > 0) || n.isExcused() {
			continue
		}
		if !n.isSuspect() {
			if n.isPublic() && n.file.Count(n.word()) == 1 { // to make a root of a dead function does not pass for a fix
				g.Spare(n.finding(""))
			}
			continue
		}
		switch n.kind {
		case definition:
			if overloads[n.def.FullName()] {
				continue
			}
			overloads[n.def.FullName()] = true
		case parameter, variable: // most are read, and need no place in the graph
			if g.isUsed(n) {
				continue
			}
		}
		added = append(added, n)
	}
	return added
}

// isNew reports whether the change added a node, given whether its file has more with its id than it had.
func isNew(e *repo.Edit, n *node, more bool) bool {
	switch n.kind {
	case definition:
		return e.IsAdded(n.def)
	case parameter:
		was := e.Was(n.def)
		return e.IsAdded(n.def) || more && was != nil && len(was.Inputs) < len(n.def.Inputs)
	}
	return more && e.Gained(n.file.Line(n.at))
}

// explain marks a node and all that it uses.
func explain(n *node, explained map[*node]bool) {
	if explained[n] {
		return
	}
	explained[n] = true
	for _, used := range n.uses {
		explain(used, explained)
	}
}

// report tells of a dead node, unless it is part of another, and reports whether that finding stands.
func (g *graph) report(n *node, message string, sure bool) bool {
	return g.Err() == nil && !g.goesWithAnother(n) && g.Report(n.finding(message), sure)
}

func unusedMessage(n *node) string {
	switch {
	case n.kind == wholeFile:
		return "nothing in this repository imports this file or has its path"
	case n.kind == imported:
		return fmt.Sprintf("nothing uses %s", n)
	case n.kind != definition, n.def.Kind == syntax.Value && n.file.Count(n.word()) > 1:
		return fmt.Sprintf("nothing reads %s", n)
	case n.isExported:
		return fmt.Sprintf("nothing in this repository names %s, except to export it", n)
	}
	return fmt.Sprintf("nothing in this repository names %s", n)
}

func onlyDeadCodeUses(n *node) string {
	user := n.users[0]
	return fmt.Sprintf("nothing names %s but dead code, such as %s (%s)", n, user, review.Place(user.file.Path, user.file.Line(max(0, user.at))))
}
