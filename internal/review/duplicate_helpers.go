package review

import (
	"slices"

	"github.com/stile/stile/internal/syntax"
)

// testHelpers finds a long helper that was taken, name and all, from another file of tests. The tests themselves may repeat.
func (c copies) testHelpers() {
	const maxFiles = 8 // for each helper, the nearest
	for e := range c.covered() {
		if !e.now.Test || isUnder(e.now.Path, "bench", "benches", "benchmarks") { // each contender has the same work to do
			continue
		}
		tests := e.now.Tests()
		for _, d := range e.added {
			s := site{e.now, d}
			if d.Kind != syntax.Func || d.Hooked || weight(d.Tokens) < minSibling || slices.ContainsFunc(tests, func(t syntax.Test) bool { return t.Has(d.At) }) {
				continue
			}
			names := slices.DeleteFunc(slices.Collect(c.mayHold(d.Name)), func(name string) bool {
				// Of two that the change wrote, the first is the original.
				other := c.editOf(name)
				return !syntax.IsTest(name) || !e.now.Lang.Reads(name) || c.Ignores(name) || other != nil && other.before[d.Name] == nil && name >= e.now.Path
			})
			slices.SortStableFunc(names, func(a, b string) int { return distance(a, e.now.Path) - distance(b, e.now.Path) })
			for _, name := range names[:min(len(names), maxFiles)] {
				if twin, ok := c.sameHelper(s, c.source(name)); ok {
					c.tell(s, false, " is a copy of %s; share one of them", twin)
					break
				}
			}
		}
	}
}

func (c copies) sameHelper(s site, f *syntax.File) (site, bool) {
	if f == nil {
		return site{}, false
	}
	for _, d := range f.Defs {
		if twin := (site{f, d}); d.FullName() == s.Name && d.Shape() == s.Shape() && c.comparable(s, twin) {
			return twin, true
		}
	}
	return site{}, false
}
