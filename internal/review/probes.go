package review

import (
	"slices"

	"github.com/stile/stile/internal/syntax"
)

// What is worth sharing.
const (
	minCopy       = 14 // tokens in a function
	minBlock      = 36 // tokens in a run of statements; each line past the fewest stands for some
	minBlockLines = 5
)

// A probe is a piece of the change's code to look for elsewhere: a new function, or new statements in an old one.
//
// Nothing is parsed for the search. Text is boiled down to a sketch, which keeps
// what renaming a local cannot change, and each three items of that make a gram.
type probe struct {
	site        // with no Def for statements
	size    int // in grams
	need    int // how many of its grams a near copy holds
	needRun int // how many in a row a pasted block does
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

type gram struct {
	probes []int32
	common bool // more probes have it
}

// An echo says that a text may repeat a probe, or some of it.
type echo struct {
	probe int32
	score float32 // the share of its grams that are close together
	whole bool
}

// probes returns the change's probes.
func (p *Pass) probes() *probeSet {
	if p.index.probes != nil {
		return p.index.probes
	}
	set := &probeSet{families: map[string]bool{}, grams: map[uint32]*gram{}}
	p.index.probes = set
	var spans []syntax.Span
	for e := range p.subjects() {
		var whole []syntax.Span
		for _, d := range e.added {
			if len(d.Body) >= minCopy && !d.Test {
				set.list, whole = append(set.list, probe{site: site{e.now, d}}), append(whole, syntax.Span{Start: d.Stmts[0].Start, End: d.End})
			}
		}
		spans = append(spans, whole...)
		for _, run := range e.writtenRuns() {
			span := syntax.Span{Start: run.Stmts[0].Start, End: run.Stmts[len(run.Stmts)-1].End}
			if !slices.ContainsFunc(whole, func(s syntax.Span) bool { return s.Has(span.Start) }) {
				set.list, spans, whole = append(set.list, probe{site: site{file: e.now}}), append(spans, span), append(whole, span)
			}
		}
	}
	sketcher, sketches := newSketcher(), make([][]uint32, len(spans))
	for i, probe := range set.list {
		sketches[i] = slices.Clone(sketcher.grams(probe.file.Lang, []byte(probe.file.Text[spans[i].Start:spans[i].End])))
		set.add(i, sketches[i])
	}
	for i := range set.list {
		rare := 0
		for _, hash := range sketches[i] {
			rare += count(!set.grams[hash].common)
		}
		set.list[i].needRun = max(5, rare*minBlockLines/set.list[i].file.Lines(spans[i])*2/3-2)
	}
	return set
}

func (s *probeSet) add(i int, hashes []uint32) {
	probe, own := &s.list[i], 0
	for _, hash := range hashes {
		if s.grams[hash] == nil {
			s.grams[hash] = &gram{}
			s.maybe[hash>>22] |= 1 << (hash >> 16 & 63)
		}
		switch g := s.grams[hash]; {
		case slices.Contains(g.probes, int32(i)):
		case len(g.probes) == maxSharers:
			g.common = true
		default:
			g.probes, own = append(g.probes, int32(i)), own+1
		}
	}
	probe.size, probe.need = len(hashes), max(1, own-min(own*3/5, 8+own/3))
	s.families[probe.file.Lang.Family] = true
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
	return len(run) > 0 && isEnough(tokens, f.Lines(syntax.Span{Start: run[0].Start, End: run[len(run)-1].End}))
}

func isEnough(tokens, lines int) bool {
	return lines >= minBlockLines && tokens >= minBlock-12*min(1, lines-minBlockLines)
}

// mayBeIn reports whether a file could hold the original of a probe.
func (s *probeSet) mayBeIn(name string) bool {
	l := syntax.LangOf(name)
	return l != nil && s.families[l.Family] && !syntax.IsTest(name)
}

// A listener finds echoes. It is for one goroutine.
type listener struct {
	*probeSet
	*sketcher
	heard   []hearing // by probe
	touched []int32
	seen    map[uint32]int32
}

type hearing struct {
	hits               []int32 // where in the text's grams
	last, run, longest int
}

func (s *probeSet) listener() *listener {
	return &listener{probeSet: s, sketcher: newSketcher(), heard: make([]hearing, len(s.list)), seen: map[uint32]int32{}}
}

func (l *listener) listen(lang *syntax.Language, text []byte) (echoes []echo) {
	hashes, clock := l.sketcher.grams(lang, text), 0 // common grams do not move the clock, so they break no run
	for at, hash := range hashes {
		var g *gram
		if l.maybe[hash>>22]&(1<<(hash>>16&63)) != 0 {
			g = l.probeSet.grams[hash]
		}
		if clock += count(g == nil || !g.common); g == nil {
			continue
		}
		for _, i := range g.probes {
			h := &l.heard[i]
			if len(h.hits) == 0 {
				l.touched = append(l.touched, i)
			}
			if h.hits = append(h.hits, int32(at)); !g.common {
				h.run = 1 + h.run*count(h.last == clock-1)
				h.last, h.longest = clock, max(h.longest, h.run)
			}
		}
	}
	for _, i := range l.touched {
		h, probe, near := &l.heard[i], l.list[i], 0
		if probe.Def != nil && len(h.hits) >= probe.need {
			near = l.densest(hashes, h.hits, probe)
		}
		if near >= probe.need || h.longest >= probe.needRun {
			echoes = append(echoes, echo{i, float32(max(near, min(h.longest, probe.size))) / float32(probe.size), near >= probe.need})
		}
		*h = hearing{hits: h.hits[:0]}
	}
	l.touched = l.touched[:0]
	return echoes
}

// densest returns the most distinct grams that hit within about the probe's own length, or 0 if that is too few.
func (l *listener) densest(hashes []uint32, hits []int32, p probe) (most int) {
	width, dense := int32(p.size+p.size/4+6), false
	for i := p.need - 1; i < len(hits) && !dense; i++ {
		dense = hits[i]-hits[i+1-p.need] < width
	}
	if !dense {
		return 0
	}
	clear(l.seen)
	from, distinct := 0, 0
	for _, at := range hits {
		l.seen[hashes[at]]++
		for distinct += count(l.seen[hashes[at]] == 1); at-hits[from] >= width; from++ {
			l.seen[hashes[hits[from]]]--
			distinct -= count(l.seen[hashes[hits[from]]] == 0)
		}
		most = max(most, distinct)
	}
	return most
}
