package review

import "github.com/stile/stile/internal/syntax"

// A listener finds echoes. It is for one goroutine.
type listener struct {
	*probeSet
	counts   bool // it counts each gram that it meets
	sketcher *sketcher
	heard    []hearing // by probe
	touched  []int32
	seen     map[uint32]int32
}

type hearing struct {
	hits         []int32 // where in the text's grams
	end, longest int     // of the runs of grams that are the probe's own: where the last ends, and the longest that could be a block
}

func (s *probeSet) listener(counts bool) *listener {
	return &listener{probeSet: s, counts: counts, sketcher: newSketcher(), heard: make([]hearing, len(s.list)), seen: map[uint32]int32{}}
}

func (l *listener) listen(lang *syntax.Language, text []byte) (echoes []echo) {
	hashes := l.sketcher.grams(lang, text, nil)
	for at, hash := range hashes {
		if l.maybe[hash>>22]&(1<<(hash>>16&63)) == 0 {
			continue
		}
		g := l.grams[hash]
		if g == nil {
			continue
		} else if l.counts {
			g.meet()
		}
		for _, hit := range g.postings {
			h := &l.heard[hit.probe]
			if len(h.hits) == 0 {
				l.touched = append(l.touched, hit.probe)
			}
			if h.hits = append(h.hits, int32(at)); at >= h.end {
				h.follow(hashes, at, &l.list[hit.probe], int(hit.at))
			}
		}
	}
	for _, i := range l.touched {
		h, p, near := &l.heard[i], &l.list[i], 0
		if p.Def != nil && len(h.hits) >= p.need {
			near = l.densest(hashes, h.hits, p)
		}
		if near >= p.need {
			echoes = append(echoes, echo{i, true, float32(near) / float32(len(p.hashes))})
		}
		if h.longest > 0 {
			echoes = append(echoes, echo{i, false, float32(h.longest) / float32(len(p.hashes))})
		}
		*h = hearing{hits: h.hits[:0]}
	}
	l.touched = l.touched[:0]
	return echoes
}

// follow measures how far the text and a probe agree on each side of a gram that they share.
func (h *hearing) follow(hashes []uint32, at int, p *probe, own int) {
	const minRun = 5
	back, on := 0, 1
	for back < min(at-h.end, own) && hashes[at-back-1] == p.hashes[own-back-1] {
		back++
	}
	for at+on < len(hashes) && own+on < len(p.hashes) && hashes[at+on] == p.hashes[own+on] {
		on++
	}
	if h.end = at + on; back+on >= minRun && p.lines[own+on+2]-p.lines[own-back] >= minBlockLines-1 {
		h.longest = max(h.longest, back+on)
	}
}

// densest returns the most distinct grams that hit within about the probe's own length, or 0 if that is too few.
func (l *listener) densest(hashes []uint32, hits []int32, p *probe) (most int) {
	width, dense := int32(len(p.hashes)*5/4+6), false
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
