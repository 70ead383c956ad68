package review

import (
	"path"

	"github.com/stile/stile/internal/syntax"
)

// An excerpt is one side of a copy: a function's body or a run of code.
type excerpt struct {
	file *syntax.File
	syntax.Stmt
}

func bodyOf(s site) excerpt { return excerpt{s.file, syntax.Join(s.Stmts)} }

// A pair is a copy and its original.
type pair struct {
	mine, theirs excerpt
	diffs        []difference
	others       int  // how many more places have it
	whole        bool // the copy is a function
}

// What a copy has to count: in the smallest change, if it is a block that was edited, in a change of about 100 lines, and at most.
const lowBar, editedBar, usualBar, highBar = 6, 24, 38, 58

// bar is what a copy in this change has to count. A few lines stand out in a small change, and are beneath notice in a large one.
func (p *Pass) bar() int {
	const steep, gentle = 3, 25 // lines for each step of the bar, up to the usual one and past it
	const small = (usualBar - lowBar) * steep
	lines := 0
	for e := range p.subjects() {
		for _, d := range e.now.Defs {
			if d.IsFunc() && d.Kind != syntax.Closure && !d.Test {
				for _, gained := range e.gained[e.now.Line(d.Start) : e.now.Line(d.End-1)+1] {
					lines += count(gained)
				}
			}
		}
	}
	return min(lowBar+lines/steep, usualBar+max(0, lines-small)/gentle, highBar)
}

// pays reports whether a copy counts enough to tell of. An exact copy of a function need not in a small change.
// One that only a smaller change would be told of is spared.
func (c copies) pays(about Finding, found pair) bool {
	gain, least := c.gain(found), lowBar
	switch {
	case found.whole && found.diffs == nil && c.enough < usualBar:
		return true
	case !found.whole && found.diffs != nil:
		least = editedBar
	}
	if least <= gain && gain < c.enough {
		c.spare(about)
	}
	return gain >= max(least, c.enough)
}

// gain counts the signs that a copy is worth sharing. Tokens and logic are what that saves, and each difference takes a parameter.
// The weights are fitted to verdicts on real findings: see bench/labels.
func (c copies) gain(found pair) int {
	loops, conditions, _ := logicOf(found.mine.Tokens)
	near := path.Dir(found.mine.file.Path) == path.Dir(found.theirs.file.Path)
	return min(c.rareGrams(found), 30) + min(len(found.mine.Tokens)/5, 40) + 3*min(loops+conditions, 3) +
		3*min(found.others, 2) + 3*count(near) + 8*count(found.whole) - 5*min(len(found.diffs), 6)
}

// rareGrams counts those that a pair has in common and the product has seldom. They show that it was pasted, and is not how anyone there would write that.
func (c copies) rareGrams(found pair) (rare int) {
	gramsOf := func(code excerpt) []uint32 {
		return c.sketcher.grams(code.file.Lang, []byte(code.file.Text[code.Start:code.End]), nil)
	}
	theirs := map[uint32]bool{}
	for _, hash := range gramsOf(found.theirs) {
		theirs[hash] = true
	}
	for _, hash := range gramsOf(found.mine) {
		rare += count(theirs[hash] && !c.probes().grams[hash].isCommon())
		delete(theirs, hash)
	}
	return rare
}

// isWorthTelling reports whether a function that is not surely a copy is enough of one to advise on.
func (c copies) isWorthTelling(s, twin site, diffs []difference) bool {
	return c.pays(s.finding(""), pair{mine: bodyOf(s), theirs: bodyOf(twin), diffs: diffs, whole: true})
}
