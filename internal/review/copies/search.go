package copies

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/syntax"
)

// A query is a piece of the change's code to look for: a new function, or what it wrote in an old one.
type query struct {
	file  *repo.File
	span  syntax.Span
	grams []uint32
}

// A candidate is a file that has many of a query's grams in a row, or nearly so.
type candidate struct {
	path  string
	score int
}

// search returns the files in which the change's code may have an original: the changed ones, and the best candidates of each query.
func (c *finder) search() []*repo.File {
	queries, families := c.queries(), map[string]bool{}
	if queries == nil {
		return nil
	}
	for _, q := range queries {
		families[q.file.Lang.Family] = true
	}
	var mu sync.Mutex
	candidates, index := make([][]candidate, len(queries)), newGramIndex(queries)
	c.Search(families, func() repo.Visitor {
		var m matcher
		return func(name string, grams []uint32) {
			m.match(index, grams, func(query, score int) {
				mu.Lock()
				defer mu.Unlock()
				candidates[query] = append(candidates[query], candidate{name, score})
			})
		}
	})
	wanted := map[string]bool{}
	for i, q := range queries {
		for _, name := range c.best(q, candidates[i]) {
			wanted[name] = true
		}
	}
	for _, e := range c.Edits() {
		if !c.Ignores(e.Path) {
			wanted[e.Path] = true
		}
	}
	return slices.DeleteFunc(c.Sources(slices.Sorted(maps.Keys(wanted))), func(f *repo.File) bool { return f.Role != repo.Product })
}

func (c *finder) queries() (all []query) {
	c.Each(c.edits, func(e *repo.Edit) {
		f, functions := e.After, map[int]bool{}
		for _, fn := range written(e) {
			all, functions[fn.At] = append(all, query{file: f, span: fn.body()}), true
		}
		for _, body := range f.Bodies {
			if d := f.DefAt(body.Start); d != nil && functions[d.At] || !f.InProduct(body.Start) {
				continue
			}
			if span, lines := gainedPart(e, body.Span); lines >= minLines {
				all = append(all, query{file: f, span: span})
			}
		}
	})
	return all
}

// gainedPart returns what is from the first line that an edit wrote in a span to the last, and how many it wrote.
func gainedPart(e *repo.Edit, in syntax.Span) (part syntax.Span, lines int) {
	for n, last := e.After.Line(in.Start), e.After.Line(in.End-1); n <= last; n++ {
		if !e.Gained(n) {
			continue
		}
		if lines++; lines == 1 {
			part.Start = e.After.LineSpan(n).Start
		}
		part.End = e.After.LineSpan(n).End
	}
	return part, lines
}

// best picks the files to parse for a query: a few, more for long code, and many if they have nearly all of it.
func (c *finder) best(q query, candidates []candidate) (names []string) {
	const few, many, linesPerFile = 2, 12, 50
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(b.score-a.score, repo.Distance(a.path, q.file.Path)-repo.Distance(b.path, q.file.Path), cmp.Compare(a.path, b.path))
	})
	least := few + q.file.Lines(q.span)/linesPerFile
	for _, found := range candidates {
		isWhole := 10*found.score >= 9*len(q.grams)
		if len(names) == many || len(names) >= least && !isWhole || c.Err() != nil {
			break
		}
		if c.mayHoldOriginal(found.path) && c.mayShare(q.file.Path, found.path) {
			names = append(names, found.path)
		}
	}
	return names
}

// mayHoldOriginal leaves out the changed files, which are all compared anyway.
func (c *finder) mayHoldOriginal(name string) bool {
	return c.EditOf(name) == nil && !c.Ignores(name)
}

// A gramIndex says which queries have each gram.
type gramIndex struct {
	queries  []query
	postings map[uint32][]posting
	maybe    [1 << 16]bool // by a gram's high bits; it saves most lookups
}

// A posting is where a query first has a gram.
type posting struct{ query, at int }

func newGramIndex(queries []query) *gramIndex {
	const maxPostings = 4 // so that a change of many similar functions costs no more than another
	x := &gramIndex{queries: queries, postings: map[uint32][]posting{}}
	for i := range queries {
		q := &queries[i]
		q.grams = repo.AppendGrams(nil, q.file.Lang, []byte(q.file.Text[q.span.Start:q.span.End]))
		for at, gram := range q.grams {
			list := x.postings[gram]
			if len(list) == 0 || len(list) < maxPostings && list[len(list)-1].query != i {
				x.postings[gram], x.maybe[gram>>16] = append(list, posting{i, at}), true
			}
		}
	}
	return x
}

// A matcher scores texts against the queries. It is for one goroutine.
type matcher struct {
	trails  []trail // by query
	touched []int
}

// A trail follows one query through a text: runs of its grams with short gaps between them.
type trail struct{ end, length, longest int }

// match tells found of each query that a text may repeat.
func (m *matcher) match(x *gramIndex, grams []uint32, found func(query, score int)) {
	const enough = 12 // grams, which is about minLines of code
	if m.trails == nil {
		m.trails = make([]trail, len(x.queries))
	}
	for at, gram := range grams {
		if !x.maybe[gram>>16] {
			continue
		}
		for _, p := range x.postings[gram] {
			t := &m.trails[p.query]
			if t.end == 0 {
				m.touched = append(m.touched, p.query)
			}
			if at >= t.end {
				t.follow(grams, at, x.queries[p.query].grams, p.at)
			}
		}
	}
	for _, i := range m.touched {
		if score := m.trails[i].longest; score > 0 && score >= min(enough, len(x.queries[i].grams)*2/3) {
			found(i, score)
		}
		m.trails[i] = trail{}
	}
	m.touched = m.touched[:0]
}

// follow adds the run in which a text and a query agree around a gram that they share.
func (t *trail) follow(text []uint32, at int, own []uint32, ownAt int) {
	const maxGap, minRun = 8, 3
	back, on := 0, 1
	for back < min(at-t.end, ownAt) && text[at-back-1] == own[ownAt-back-1] {
		back++
	}
	for on < min(len(text)-at, len(own)-ownAt) && text[at+on] == own[ownAt+on] {
		on++
	}
	run := back + on
	if run < min(minRun, len(own)) {
		run = 0
	}
	if at-back-t.end > maxGap || run == 0 {
		t.length = 0
	}
	t.end, t.length = at+on, min(len(own), t.length+run)
	t.longest = max(t.longest, t.length)
}
