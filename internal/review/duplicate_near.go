package review

import (
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// The fewest tokens that a near copy shares with its original.
const (
	minLoop    = 20 // over several lines
	minNear    = 28
	minSibling = 60 // where code is alike for good reasons: among methods, in a family of functions, and in part of a function
)

// A nearCopy is a new function, and the one that it differs from least.
type nearCopy struct {
	site
	twin site
	likeness
}

// near returns the new functions that differ from another in a few places.
func (c copies) near() (found []nearCopy) {
	const maxPairs = 8
	probes := c.probes()
	listener, pairs := probes.listener(false), map[*syntax.Def][]site{}
	for _, f := range c.files {
		for _, d := range f.Defs {
			if !shareable(d) || f.IsSpoiled(d.At) || c.Context.Err() != nil {
				continue
			}
			for _, e := range listener.listen(f.Lang, []byte(f.Text[d.Stmts[0].Start:d.End])) {
				s, twin := probes.list[e.probe].site, site{f, d}
				if !e.whole || 2*len(s.Body) > 3*len(d.Body)+30 || 2*len(d.Body) > 3*len(s.Body)+30 || f == s.file && (d.Has(s.At) || s.Has(d.At)) {
					continue
				}
				if c.fresh[d] && c.covers(f.Path) && c.order(s, twin) < 0 {
					s, twin = twin, s
				}
				if !slices.Contains(pairs[s.Def], twin) && (len(pairs[s.Def]) < maxPairs || !c.fresh[twin.Def]) {
					pairs[s.Def] = append(pairs[s.Def], twin)
				}
			}
		}
	}
	for _, probe := range probes.list {
		if s := probe.site; s.Def != nil && shareable(s.Def) && !c.isTold(s.file, s.At) && c.Context.Err() == nil {
			slices.SortFunc(pairs[s.Def], c.order)
			if n := c.nearest(s, pairs[s.Def]); n.twin.Def != nil {
				found = append(found, n)
			}
		}
	}
	return found
}

// tellNear reports the near copies that have no finding yet, and at most so many differences.
func (c copies) tellNear(found []nearCopy, most int) {
	for _, n := range found {
		switch {
		case len(n.diffs) > most || c.isTold(n.file, n.At) || c.pasted[n.Def] || !c.isWorthTelling(n.site, n.twin, n.diffs) || !c.claim(n.file, spanOf(n.Stmts)):
		case len(n.diffs) == 0:
			c.tellCopy(n.site, n.twin, likely)
		default:
			c.tell(n.site, false, " is a near copy of %s: %s; share one of them", n.twin, describe(n.file, n.diffs))
		}
	}
}

// isTold reports whether an offset is in a function that has its finding.
func (c copies) isTold(f *syntax.File, offset int) bool {
	d := f.DefAt(offset)
	return d != nil && (c.told[d] || d.Kind == syntax.Closure && c.told[f.DefAt(d.Start-1)])
}

// nearest picks the twin that s differs from least. One that differs only in how it qualifies names, it reports at once.
func (c copies) nearest(s site, twins []site) (best nearCopy) {
	family := 0
	for _, twin := range twins {
		if !c.comparable(s, twin) {
			continue
		}
		if fit := c.qualifiedFitness(s, twin); fit != unfit {
			c.tellCopy(s, twin, fit)
			return nearCopy{}
		}
		if l, ok := c.closeEnough(s, twin); ok {
			if family += count(twin.Name != s.Name); best.Def == nil || l.changed < best.changed {
				best = nearCopy{s, twin, l}
			}
		}
	}
	if family > 3 && best.shared < minSibling && len(best.diffs) > 0 {
		return nearCopy{}
	}
	return best
}

// closeEnough reports whether two functions are near copies.
func (c copies) closeEnough(s, twin site) (likeness, bool) {
	if s.file.Lines(s.Span) < 4-count(s.Kind == syntax.Func) || opposed(s.FullName(), twin.FullName()) {
		return likeness{}, false
	}
	l, near := compare(s.Tokens, twin.Tokens)
	switch {
	case !near:
		return l, false
	case len(l.diffs) == 1 && len(s.Tokens) >= minLoop && !s.Hooked && c.isTakenFromBeside(s, twin):
		return l, true
	case s.Kind == syntax.Method && onlyAssigns(s) || onlyLists(s):
		return l, false
	case len(l.diffs) == 0:
		return l, l.shared >= minNear && (!s.Hooked || l.shared >= minBlock) && !mirrors(s.Def, twin.Def) &&
			(!s.file.Lang.Static || s.Signature == twin.Signature) && sameMeaning(s, twin, nil)
	case s.Kind == syntax.Func && s.Name == twin.Name: // the name came with it, unless a runtime asks for that name
		return l, l.shared >= minCopy && (!s.Hooked || l.shared >= minBlock)
	case areSiblings(s, twin, l) || isGlue(s, twin, l):
		return l, false
	case s.Kind == syntax.Method && l.shared < minSibling: // short methods that each call something else are a facade
		return l, l.shared >= minBlock && (steps(bodyOf(s)) >= 5 || !slices.ContainsFunc(l.diffs, func(d difference) bool {
			return slices.ContainsFunc(d.mine, func(t syntax.Token) bool { return t.Class == syntax.Member })
		}))
	}
	// Short lines hold few tokens.
	return l, l.shared >= minNear || s.Kind == syntax.Func && l.changed <= 6 && l.shared >= minLoop && codeLines(s.file, s.Span) >= 6
}

// isTakenFromBeside reports whether a function of some lines has an old twin in its own folder, which its author will have seen.
func (c copies) isTakenFromBeside(s, twin site) bool {
	e := c.editOf(twin.file.Path)
	return (e == nil || !e.wrote(spanOf(twin.Stmts))) && path.Dir(s.file.Path) == path.Dir(twin.file.Path) && codeLines(s.file, spanOf(s.Stmts)) > minBlockLines
}

// onlyLists reports whether a function does no more than give a table.
func onlyLists(s site) bool {
	return len(s.Stmts) <= 2 && isTable(s.Tokens) && s.file.Lines(spanOf(s.Stmts)) > 2
}

// opposed reports whether two names are those of counterparts, which are alike and do not do the same.
func opposed(a, b string) bool {
	const pairs = "enable:disable push:pull push:pop min:max start:stop start:end begin:end first:last next:prev left:right up:down top:bottom " +
		"get:set set:clear add:remove read:write open:close width:height before:after encode:decode encrypt:decrypt show:hide increment:decrement " +
		"forward:backward horizontal:vertical client:server send:receive import:export load:save ascending:descending prefix:suffix"
	a, b = strings.ToLower(a), strings.ToLower(b)
	for pair := range strings.FieldsSeq(pairs) {
		x, y, _ := strings.Cut(pair, ":")
		if a != b && (strings.ReplaceAll(a, x, y) == b || strings.ReplaceAll(b, x, y) == a) {
			return true
		}
	}
	return a != b && strings.ReplaceAll(a, "un", "") == strings.ReplaceAll(b, "un", "")
}
