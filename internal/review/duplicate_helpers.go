package review

import (
	"slices"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// helpers finds a nested function or a type that was taken, name and all, from somewhere else.
func (c copies) helpers() {
	key := func(f *syntax.File, d *syntax.Def) string {
		return d.FullName() + lineKey(f, syntax.Span{Start: d.Start, End: d.Start})
	}
	var fresh []site
	for e, d := range introduced(c.Pass, helpersOf, key) {
		if s := (site{e.now, d}); e.wrote(d.Span) && !c.isTold(e.now, d.At) && !c.pasted[e.now.DefAt(d.At)] && !isKept(c.Pass, e.now.Path) {
			fresh, c.fresh[d] = append(fresh, s), true
		}
	}
	for _, s := range fresh {
		if slices.ContainsFunc(s.file.Defs, func(d *syntax.Def) bool { return c.told[d] && (d.Has(s.At) || s.Has(d.At)) }) {
			continue
		}
		switch twin, diffs, ok := c.namesake(s); {
		case !ok || s.IsFunc() && !c.isWorthTelling(s, twin, diffs):
		case len(diffs) == 0:
			c.tell(s, false, " is a copy of %s; share one of them", twin)
		default:
			c.tell(s, false, " is a near copy of %s: %s; share one of them", twin, describe(s.file, diffs))
		}
	}
}

func helpersOf(f *syntax.File) []*syntax.Def {
	return slices.DeleteFunc(slices.Concat(f.Defs, f.Nested), func(d *syntax.Def) bool {
		return d.Kind != syntax.Closure && d.Kind != syntax.Type || f.InTest(d.At) || len(tokensOf(f, d)) < minLoop || codeLines(f, d.Span) <= minBlockLines || f.IsSpoiled(d.At)
	})
}

// tokensOf returns those of a function's body, or of a whole type.
func tokensOf(f *syntax.File, d *syntax.Def) []syntax.Token {
	if d.Kind == syntax.Type && !f.Lang.Linked {
		return f.Tokens(syntax.Span{Start: d.At, End: d.End})
	}
	return d.Tokens
}

// namesake returns the nearest function with a helper's name and about its body.
func (c copies) namesake(s site) (twin site, diffs []difference, ok bool) {
	const maxFiles = 8
	names := slices.DeleteFunc(slices.Collect(c.mayHold(s.Name)), func(name string) bool {
		return syntax.IsTest(name) || !s.file.Lang.Reads(name) || c.Ignores(name)
	})
	far := func(name string) int { return distance(name, s.file.Path) + count(name != s.file.Path) }
	slices.SortStableFunc(names, func(a, b string) int { return far(a) - far(b) })
	for _, name := range names[:min(len(names), maxFiles)] {
		f := c.source(name)
		if f == nil || change.Unauthored(name, []byte(f.Text)) != "" {
			continue
		}
		for _, d := range slices.Concat(f.Defs, f.Nested) {
			// Of two that the change wrote, the first is the original.
			twin := site{f, d}
			if d.Name != s.Name || d == s.Def || f.InTest(d.At) || c.fresh[d] && c.order(twin, s) > 0 || d.Async != s.Async || f != s.file && !c.comparable(s, twin) {
				continue
			}
			if l, near := compare(tokensOf(s.file, s.Def), tokensOf(f, d)); near && (len(l.diffs) == 0 || l.shared >= minBlock) {
				return twin, l.diffs, true
			}
		}
	}
	return site{}, nil, false
}
