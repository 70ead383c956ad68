package review

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/stile/stile/internal/syntax"
)

// What is worth sharing.
const (
	minCopy       = 14 // tokens in a function
	minBlock      = 36 // tokens in a run of statements
	minLongBlock  = 22 // in one of more than the fewest lines
	minBlockLines = 5
	linesPerEdit  = 4  // in a run that differs from its original, as each difference would take a parameter
	maxIdiom      = 80 // tokens in a run that a project may have a habit of
)

// A probe is a piece of the change's code to look for elsewhere: a new function, or new statements in an old one.
//
// Nothing is parsed for the search. Text is boiled down to a sketch, which keeps
// what renaming a local cannot change, and each three items of that make a gram.
type probe struct {
	site            // with no Def for statements
	hashes []uint32 // its grams
	lines  []int    // for each item of its sketch and for its end, how many lines of code come before
	need   int      // how many of its grams a near copy holds
}

// A probeSet holds the probes, and which of them have each gram.
type probeSet struct {
	list     []probe
	families map[string]bool
	grams    map[uint32]*gram
	maybe    [1 << 10]uint64 // a filter for grams
}

// maxSharers bounds the probes that answer to one gram, so that a change of many similar functions costs no more than others.
const maxSharers = 4

// A gram is one that the probes have.
type gram struct {
	postings []posting
	met      atomic.Int32 // how often the product's code has it, counted until it is common
}

// isCommon reports whether a gram is simply how the project's code is written. One that no probe has is nil, and is not.
func (g *gram) isCommon() bool {
	const seldom = 12
	return g != nil && g.met.Load() > seldom
}

func (g *gram) meet() {
	if g != nil && !g.isCommon() {
		g.met.Add(1)
	}
}

// A posting is where a probe first has a gram.
type posting struct{ probe, at int32 }

// An echo says that a text may repeat a probe, or some of it.
type echo struct {
	probe int32
	whole bool
	score float32 // the share of its grams that are close together, or in a row
}

// probes returns the change's probes.
func (p *Pass) probes() *probeSet {
	if p.index.probes != nil {
		return p.index.probes
	}
	set := &probeSet{families: map[string]bool{}, grams: map[uint32]*gram{}}
	p.index.probes = set
	sketcher := newSketcher()
	for e := range p.subjects() {
		var taken []syntax.Span
		for _, d := range e.added {
			if len(d.Body) >= minCopy && !d.Test {
				taken = append(taken, d.Span)
				set.add(sketcher, site{e.now, d}, spanOf(d.Stmts))
			}
		}
		for _, run := range e.writtenRuns() {
			if span := spanOf(run); !slices.ContainsFunc(taken, func(s syntax.Span) bool { return s.Has(span.Start) }) {
				taken = append(taken, span)
				set.add(sketcher, site{file: e.now}, span)
			}
		}
	}
	for _, e := range p.edits() { // the scan meets those of the other files
		if set.mayBeIn(e.now.Path) {
			for _, hash := range sketcher.grams(e.now.Lang, []byte(e.now.Text), nil) {
				set.grams[hash].meet()
			}
		}
	}
	return set
}

func (s *probeSet) add(sketcher *sketcher, at site, span syntax.Span) {
	p, id, own := probe{site: at}, int32(len(s.list)), 0
	line, before := at.file.Line(span.Start), 0
	note := func(offset int) {
		for last := at.file.Line(span.Start + offset); line < last; line++ {
			before += codeLines(at.file, at.file.LineSpan(line))
		}
		p.lines = append(p.lines, before)
	}
	p.hashes = slices.Clone(sketcher.grams(at.file.Lang, []byte(at.file.Text[span.Start:span.End]), note))
	note(span.End - span.Start)
	p.lines[len(p.lines)-1]++
	for i, hash := range p.hashes {
		if s.grams[hash] == nil {
			s.grams[hash] = &gram{}
		}
		if g := s.grams[hash]; len(g.postings) < maxSharers && (g.postings == nil || g.postings[len(g.postings)-1].probe != id) {
			g.postings, own = append(g.postings, posting{id, int32(i)}), own+1
			s.maybe[hash>>22] |= 1 << (hash >> 16 & 63)
		}
	}
	// Each difference costs a few grams.
	p.need = max(1, own-min(own*3/5, 9+own/6, own*own/max(1, len(p.hashes))))
	s.list, s.families[at.file.Lang.Family] = append(s.list, p), true
}

func spanOf(run []syntax.Stmt) syntax.Span {
	return syntax.Span{Start: run[0].Start, End: run[len(run)-1].End}
}

// codeLines counts the lines of a span that are not blank or comments.
func codeLines(f *syntax.File, s syntax.Span) (n int) {
	for line := range strings.Lines(f.Source(s)) {
		n += count(strings.TrimSpace(line) != "")
	}
	return n
}

// writtenRuns returns the runs of statements in product code that the change wrote and that are worth sharing, outermost first.
func (e *edit) writtenRuns() (runs [][]syntax.Stmt) {
	for _, b := range slices.Backward(e.now.Blocks) {
		for i := 0; i < len(b.Stmts); i++ {
			from := i
			for i < len(b.Stmts) && e.wrote(b.Stmts[i].Span) {
				i++
			}
			if run := b.Stmts[from:i]; len(run) > 0 && isSizeable(e.now, e.now.Through(run[0], run[len(run)-1])) && !e.now.InTest(run[0].Start) {
				runs = append(runs, run)
			}
		}
	}
	return runs
}

func isSizeable(f *syntax.File, code syntax.Stmt) bool {
	tokens := len(code.Tokens)
	return tokens >= minLongBlock && codeLines(f, code.Span) >= minBlockLines+count(tokens < minBlock)
}

// mayBeIn reports whether a file could hold the original of a probe.
func (s *probeSet) mayBeIn(name string) bool {
	l := syntax.LangOf(name)
	return l != nil && s.families[l.Family] && !syntax.IsTest(name)
}
