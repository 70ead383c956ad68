package review

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// What is worth sharing.
const (
	minCopy        = 14 // tokens in a function
	minBlock       = 36 // tokens in a run of statements; each line past the fewest stands for some
	minBlockLines  = 5
	minWork        = 5  // statements, calls and conditions in a run
	linesPerEdit   = 4  // in a run that differs from its original, as each difference would take a parameter
	minEditedSteps = 5  // statements in such a run
	maxIdiom       = 80 // tokens in a run that a project may have a habit of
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
	grams    map[uint32][]posting
	maybe    [1 << 10]uint64 // a filter for grams
}

// maxSharers bounds the probes that answer to one gram, so that a change of many similar functions costs no more than others.
const maxSharers = 4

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
	set := &probeSet{families: map[string]bool{}, grams: map[uint32][]posting{}}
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
			if span := spanOf(run.Stmts); !slices.ContainsFunc(taken, func(s syntax.Span) bool { return s.Has(span.Start) }) {
				taken = append(taken, span)
				set.add(sketcher, site{file: e.now}, span)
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
		if list := s.grams[hash]; len(list) < maxSharers && (list == nil || list[len(list)-1].probe != id) {
			s.grams[hash], own = append(list, posting{id, int32(i)}), own+1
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
func (e *edit) writtenRuns() (runs []syntax.Block) {
	for _, b := range slices.Backward(e.now.Blocks) {
		for i := 0; i < len(b.Stmts); i++ {
			from := i
			for i < len(b.Stmts) && e.wrote(b.Stmts[i].Span) {
				i++
			}
			if run := b.Stmts[from:i]; isSizeable(e.now, run) && !e.now.InTest(run[0].Start) {
				runs = append(runs, syntax.Block{Stmts: run, Switch: b.Switch})
			}
		}
	}
	return runs
}

func isSizeable(f *syntax.File, run []syntax.Stmt) bool {
	tokens := 0
	for _, s := range run {
		tokens += len(s.Tokens)
	}
	return tokens >= minCopy && isEnough(tokens, codeLines(f, spanOf(run)))
}

func isEnough(tokens, lines int) bool {
	return lines >= minBlockLines && tokens >= minBlock-14*min(1, lines-minBlockLines)
}

// mayBeIn reports whether a file could hold the original of a probe.
func (s *probeSet) mayBeIn(name string) bool {
	l := syntax.LangOf(name)
	return l != nil && s.families[l.Family] && !syntax.IsTest(name)
}
