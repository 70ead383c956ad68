package review

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// copies is what duplicate knows as it goes.
type copies struct {
	*Pass
	files        []*syntax.File // the changed ones, and the others that a search by text could not rule out
	fresh        map[*syntax.Def]bool
	told, pasted map[*syntax.Def]bool // the functions that have a finding, and those with a block that has
	sketcher     *sketcher
	surplus      map[uint32]int // see claim
	enough       int            // what a copy has to count
}

// duplicate finds code that the change wrote again. Each function draws one finding, the surest.
func duplicate(p *Pass) {
	c := copies{Pass: p, fresh: map[*syntax.Def]bool{}, told: map[*syntax.Def]bool{}, pasted: map[*syntax.Def]bool{}, sketcher: newSketcher(), surplus: map[uint32]int{}, enough: p.bar()}
	var fresh []site
	for e := range p.subjects() {
		for _, d := range e.added {
			if len(d.Body) > 0 && !d.Test {
				fresh, c.fresh[d] = append(fresh, site{e.now, d}), true
			}
		}
	}
	if len(p.probes().list) > 0 {
		c.files = suspects(p)
	}
	c.overrides(fresh)
	c.exact(fresh)
	c.twinMethods(fresh)
	// What differs in many places is better told by the blocks that it has, if it has any.
	const few = 4
	near := c.near()
	c.tellNear(near, few)
	c.blocks()
	c.tellNear(near, math.MaxInt)
	if !p.Lasting {
		c.helpers()
	}
}

func (c copies) tell(s site, sure bool, format string, args ...any) {
	c.told[s.Def] = true
	c.Report(s.finding(s.name()+fmt.Sprintf(format, args...)), sure)
}

// order puts the best original first: an old one, then one that others can already call, then the first.
func (c copies) order(a, b site) int {
	rank := func(s site) int { return 2*count(c.fresh[s.Def]) + count(s.Reach != syntax.Public) }
	return cmp.Or(rank(a)-rank(b), cmp.Compare(a.file.Path, b.file.Path), a.Start-b.Start)
}

// suspects parses the files that echo each probe best.
func suspects(p *Pass) (files []*syntax.File) {
	const few, many, high = 2, 12, 0.7 // a few are parsed for a function and one for a block, or many of those that score high
	const linesPerFile = 50            // long code may have blocks from several
	type candidate struct {
		name  string
		score float32
	}
	x, byProbe := p.scan(false, true), map[echo][]candidate{}
	for i, echoes := range x.echoes {
		for _, e := range echoes {
			if from, key := x.probes.list[e.probe].file, (echo{probe: e.probe, whole: e.whole}); from.Lang.Reads(x.paths[i]) {
				byProbe[key] = append(byProbe[key], candidate{x.paths[i], e.score})
			}
		}
	}
	wanted := map[string]bool{}
	for key, candidates := range byProbe {
		probe, taken := x.probes.list[key.probe], 0
		from, least := probe.file.Path, few
		if !key.whole {
			least = 1 + probe.lines[len(probe.lines)-1]/linesPerFile
		}
		slices.SortStableFunc(candidates, func(a, b candidate) int {
			return cmp.Or(cmp.Compare(b.score, a.score), distance(a.name, from)-distance(b.name, from))
		})
		for _, c := range candidates {
			if taken == many || taken >= least && c.score < high {
				break
			}
			if !p.apart(from, c.name) && change.Unauthored(c.name, []byte(p.text(c.name))) == "" {
				wanted[c.name], taken = true, taken+1
			}
		}
	}
	for _, e := range p.edits() {
		if !e.now.Test && !p.Ignores(e.now.Path) {
			wanted[e.now.Path] = true
		}
	}
	names := slices.Sorted(maps.Keys(wanted))
	files = make([]*syntax.File, len(names))
	parallel(len(names), func() func(int) { return func(i int) { files[i] = p.source(names[i]) } })
	return slices.DeleteFunc(files, func(f *syntax.File) bool { return f == nil })
}

// exact finds new functions with the body of one that they could call or share.
func (c copies) exact(fresh []site) {
	const maxTwins = 50
	byShape := map[string][]site{}
	for _, f := range c.files {
		for _, d := range f.Defs {
			if shareable(d) && !d.Hooked && d.Kind != syntax.Closure && !f.IsSpoiled(d.At) {
				key := twinKey(site{f, d}, d.Kind)
				byShape[key] = append(byShape[key], site{f, d})
			}
		}
	}
	for _, twins := range byShape {
		slices.SortFunc(twins, c.order)
	}
	growth := sync.OnceValue(c.bodyGrowth)
	for _, s := range fresh {
		if !shareable(s.Def) || s.Hooked || c.told[s.Def] || c.Context.Err() != nil {
			continue
		}
		twins := byShape[twinKey(s, syntax.Func)]
		if s.Kind == syntax.Method {
			twins = slices.Concat(twins, byShape[twinKey(s, syntax.Method)])
		}
		best, fit := site{}, unfit
		for _, twin := range twins[:min(len(twins), maxTwins)] {
			if twin.Def == s.Def || fit == sure {
				break
			}
			if f := c.fitness(s, twin); f > fit {
				best, fit = twin, f
			}
		}
		if fit != unfit && growth()[s.Shape()] > 0 { // a function that gave its body to a new one made no copy
			c.tellCopy(s, best, fit)
		}
	}
}

// bodyGrowth counts how many more functions of the changed files have each body than had it.
func (c copies) bodyGrowth() map[string]int {
	growth := map[string]int{}
	for _, e := range c.edits() {
		for _, d := range e.old.Defs {
			growth[d.Shape()]--
		}
		for _, d := range e.now.Defs {
			growth[d.Shape()]++
		}
	}
	return growth
}

func (c copies) tellCopy(s, twin site, f fit) {
	advice := "call that"
	if (twin.Reach != syntax.Public || twin.file.Runs && twin.file.Lang.Static) && s.file.Scope != twin.file.Scope || twin.Kind == syntax.Closure ||
		twin.Kind == syntax.Method && twin.Owner != s.Owner || isHiddenFrom(twin.file, s.file) {
		advice = "share one of them"
	}
	if f == sure || s.Name == twin.Name && twin.Reach == syntax.Public || c.isWorthTelling(s, twin, nil) {
		c.tell(s, f == sure, " is a copy of %s; %s", twin, advice)
	}
}

// isHiddenFrom reports whether a compiler would keep another file from importing one: it is for those near it, or that would make a cycle.
func isHiddenFrom(f, other *syntax.File) bool {
	m := f.Lang.Hidden.Find(f.Path)
	return f.Lang.Static && (m != nil && !strings.HasPrefix(other.Path, f.Path[:strings.LastIndex(f.Path, m[0])]) ||
		f.Scope != f.Path && slices.ContainsFunc(f.Imports, func(i syntax.Import) bool {
			takes, _ := i.Takes(other.Lang.Module(other.Path))
			return takes
		}))
}

// twinKey is equal for functions with one body and, if they are methods, one type.
// Small methods of sibling types are alike for good reasons.
func twinKey(s site, kind syntax.Kind) string {
	if kind == syntax.Method {
		return s.file.Lang.Family + " " + s.Owner + "." + s.Shape()
	}
	return s.file.Lang.Family + s.Shape()
}

func shareable(d *syntax.Def) bool { return len(d.Body) >= minCopy && !d.Test && !onlyFails(d) }

// onlyFails reports whether a function starts by failing, as one does that is there to be overridden.
func onlyFails(d *syntax.Def) bool {
	return len(d.Body) > 0 && syntax.Listed("throw raise panic todo unimplemented unreachable", d.Body[0])
}
