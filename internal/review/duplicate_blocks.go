package review

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// A spot is where a run of statements starts, with the rest of its block.
type spot struct {
	file     *syntax.File
	stmts    []syntax.Stmt
	inSwitch int
}

// A ledger finds statements by their tokens, with any plain name for any other.
type ledger struct {
	seed   maphash.Seed
	spots  map[uint64][]spot
	growth map[uint64]int // how many more of each the changed files hold than they did
}

func (l ledger) key(s syntax.Stmt) (key uint64) {
	for _, t := range s.Tokens {
		if key *= 31; t.Class != syntax.Local && t.Class != syntax.Name { // what is local in one place may not be in the other
			key += maphash.String(l.seed, t.Text)
		}
	}
	return key
}

// head is the key under which a statement's like is looked for: its own if it is short, else that of its start.
func (l ledger) head(s syntax.Stmt) uint64 {
	if len(s.Tokens) >= minNear {
		s.Tokens = s.Tokens[:8]
	}
	return l.key(s)
}

func (l ledger) each(f *syntax.File, visit func(key uint64, at spot)) {
	for _, b := range f.Blocks {
		for i, s := range b.Stmts {
			visit(l.key(s), spot{f, b.Stmts[i:], b.Switch})
		}
	}
}

// blocks finds runs of statements that the change wrote and that stand somewhere else too.
func (c copies) blocks() {
	const maxSpots = 32 // for one statement, so that a file of repeated lines costs no more than another
	if c.files == nil {
		return
	}
	l := ledger{maphash.MakeSeed(), map[uint64][]spot{}, map[uint64]int{}}
	for _, e := range c.edits() {
		l.each(e.old, func(key uint64, _ spot) { l.growth[key]-- })
		l.each(e.now, func(key uint64, _ spot) { l.growth[key]++ })
	}
	wanted := map[uint64]bool{}
	for e := range c.subjects() {
		l.each(e.now, func(key uint64, at spot) {
			wanted[l.head(at.stmts[0])] = wanted[l.head(at.stmts[0])] || l.growth[key] > 0
		})
	}
	for _, f := range c.files {
		l.each(f, func(key uint64, at spot) {
			head := l.head(at.stmts[0])
			for _, key := range slices.Compact([]uint64{key, head}) {
				if wanted[head] && len(l.spots[key]) < maxSpots {
					l.spots[key] = append(l.spots[key], at)
				}
			}
		})
	}
	for e := range c.subjects() {
		if isExample(e.now.Path) {
			continue
		}
		var told []syntax.Span
		for _, run := range e.writtenRuns() {
			for i := 0; i < len(run.Stmts) && c.Context.Err() == nil; i++ {
				at := spot{e.now, run.Stmts[i:], run.Switch}
				if start := at.stmts[0].Start; c.isTold(e.now, start) || slices.ContainsFunc(told, func(s syntax.Span) bool { return s.Has(start) }) {
					continue
				}
				key, head := l.key(at.stmts[0]), l.head(at.stmts[0])
				if l.growth[key] <= 0 {
					continue
				}
				twin, n, diffs := c.original(at, l.spots[key], l.spots[head])
				if n == 0 {
					continue
				}
				mine, theirs := excerpt{e.now, syntax.Join(at.stmts[:n])}, excerpt{twin.file, syntax.Join(twin.stmts[:n])}
				places, added := l.places(at, n)
				if c.isWorthSharing(at, twin, n, places, added) && (diffs != nil || isRenaming(mine.Tokens, theirs.Tokens)) &&
					c.isWorthMoving(mine, theirs, len(diffs), places) && c.claim(e.now, mine.Span) {
					told, c.pasted[e.now.DefAt(mine.Start)] = append(told, mine.Span), true
					c.tellBlock(e.now, mine.Span, twin, diffs)
				}
				i += n - 1
			}
		}
	}
}

// original returns the spot that the most statements from at are a copy of, how many, and what was edited. It takes those that start the same, and alike.
func (c copies) original(at spot, same, alike []spot) (twin spot, n int, diffs []difference) {
	twin, n = c.longest(at, same, 0)
	for _, edited := range []int{4, 2} {
		other, more := c.longest(at, alike, edited)
		if more <= n || steps(at, more) < minEditedSteps {
			break
		}
		if like, near := compare(syntax.Join(at.stmts[:more]).Tokens, syntax.Join(other.stmts[:more]).Tokens); near &&
			like.shared >= minSibling-15*count(other.file == at.file)-9*count(at.file.DefAt(at.stmts[0].Start) == other.file.DefAt(other.stmts[0].Start)) &&
			max(2+count(len(like.diffs) > 1), like.edits())*linesPerEdit <= codeLines(at.file, spanOf(at.stmts[:more])) {
			return other, more, like.diffs
		}
	}
	return twin, n, nil
}

func (c copies) tellBlock(f *syntax.File, block syntax.Span, twin spot, diffs []difference) {
	in := func(f *syntax.File, offset int) string {
		if d := f.DefAt(offset); d != nil {
			return " in " + safe(d.FullName())
		}
		return ""
	}
	from, kind, how := twin.stmts[0].Start, "copy", ""
	if len(diffs) > 0 {
		kind, how = "near copy", ": "+describe(f, diffs)
	}
	finding := aboutCode(f, block, fmt.Sprintf("this block of %d lines%s is a %s of one%s (%s)%s; share it",
		f.Lines(block), in(f, block.Start), kind, in(twin.file, from), place(twin.file.Path, twin.file.Line(from)), how))
	finding.Cut = f.Lines(block)
	c.Report(finding, false)
}

// longest returns the spot that could be the original of the most statements from at, and how many.
// So many of them may have been edited.
func (c copies) longest(at spot, spots []spot, edited int) (best spot, most int) {
	const maxStmts = 200
	start := at.stmts[0].Start
	for _, twin := range spots {
		from, n, slack := twin.stmts[0].Start, 0, edited
		for n < min(len(at.stmts), len(twin.stmts), maxStmts) && (twin.file != at.file || twin.stmts[n].End <= start || at.stmts[n].End <= from) {
			if a, b := at.stmts[n].Tokens, twin.stmts[n].Tokens; !slices.EqualFunc(a, b, sameToken) {
				if slack--; slack < 0 || !resembles(a, b) {
					break
				}
			}
			n++
		}
		if n <= most || !isSizeable(at.file, at.stmts[:n]) || twin.file.InTest(from) || c.isTold(twin.file, from) || twin.file == at.file && at.inSwitch != 0 && twin.inSwitch == at.inSwitch {
			continue
		}
		// Of two that the change wrote, the first is the original.
		if e := c.editOf(twin.file.Path); e != nil && c.covers(e.now.Path) && e.wrote(syntax.Span{Start: from, End: twin.stmts[n-1].End}) &&
			cmp.Or(cmp.Compare(twin.file.Path, at.file.Path), from-start) > 0 {
			continue
		}
		mine, theirs := site{at.file, cmp.Or(at.file.DefAt(start), &syntax.Def{})}, site{twin.file, cmp.Or(twin.file.DefAt(from), &syntax.Def{})}
		if mine.Def == theirs.Def || mine.Name+theirs.Name == "" && at.file == twin.file || c.mayShare(mine, theirs) && (mine.Async == theirs.Async || !areVariants(mine.Name, theirs.Name)) && !opposed(mine.FullName(), theirs.FullName()) {
			best, most = twin, n
		}
	}
	return best, most
}

// isRenaming takes equal runs of tokens, and reports whether each local name of one stands for the same one of the other throughout.
func isRenaming(a, b []syntax.Token) bool {
	names := map[string]string{}
	for i, t := range a {
		if t.Class == syntax.Local && names[t.Text] == "" {
			names[t.Text] = b[i].Text
		} else if t.Class == syntax.Local && names[t.Text] != b[i].Text {
			return false
		}
	}
	return true
}

// resembles reports whether one statement could be another after a small edit.
func resembles(a, b []syntax.Token) bool {
	const maxEdits = 24
	limit := min(maxEdits, max(2*count(len(a) > 5), len(a)/3))
	if max(len(a)-len(b), len(b)-len(a)) > limit {
		return false
	}
	_, ok := align(a, b, limit)
	return ok
}

// areVariants reports whether two names are those of one function, written with and without waiting.
func areVariants(a, b string) bool {
	plain := strings.NewReplacer("async", "", "sync", "", "_", "")
	a, b = plain.Replace(strings.ToLower(a)), plain.Replace(strings.ToLower(b))
	return strings.TrimPrefix(a, "a") == strings.TrimPrefix(b, "a")
}
