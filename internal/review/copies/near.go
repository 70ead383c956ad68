package copies

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// A start is a statement at which a copy may begin.
type start struct {
	file *repo.File
	syntax.Stmt
	rest     []syntax.Token // from here to the end of the outermost function
	inSwitch int
}

// A match is some new code, and the code that it repeats.
type match struct {
	from, original  start
	mine, theirs    syntax.Span
	shared, changed int
	isWhole         bool // it is all of one function's body, and most of another's
}

// size is what a match has to have enough of. In part of a function, each difference would take a parameter, and so counts against it.
func (m match) size() int {
	const head = 10 // tokens in the head of a function, which would go with its body
	if m.isWhole {
		return m.shared + head
	}
	return score(m.shared, m.changed)
}

// extent is the new code, with its function's head if it is whole.
func (m match) extent() syntax.Span {
	if m.isWhole {
		return m.from.function().Span
	}
	return m.mine
}

// function returns the one whose first statement a start is, or nil.
func (s start) function() *syntax.Def {
	if d := s.file.DefAt(s.Start); d != nil && len(d.Stmts) > 0 && d.Stmts[0].Index == s.Index {
		return d
	}
	return nil
}

// near finds new code, a whole function or part of one, that repeats other code with few differences or none.
func (c *finder) near() {
	const maxAlike = 32 // so that a file of like lines costs no more than another
	seed, alike := maphash.MakeSeed(), map[uint64][]start{}
	if c.files == nil {
		return
	}
	c.Each(c.edits, func(e *repo.Edit) {
		for _, s := range startsOf(e.After) {
			if e.Gained(s.file.Line(s.Start)) {
				alike[s.key(seed)] = nil
			}
		}
	})
	for _, f := range c.files {
		c.Try(f.Path, func() {
			for _, s := range startsOf(f) {
				key := s.key(seed)
				if list, wanted := alike[key]; wanted && len(list) < maxAlike && len(s.rest) >= minExact {
					alike[key] = append(list, s)
				}
			}
		})
	}
	c.Each(c.edits, func(e *repo.Edit) {
		starts, done, tries := startsOf(e.After), 0, map[uint64]int{}
		for i, s := range starts {
			if s.Start < done || !e.Gained(s.file.Line(s.Start)) || c.isReported(s) || c.Err() != nil {
				continue
			}
			key := s.key(seed)
			if tries[key] == maxAlike {
				continue
			}
			if m, ok := c.bestMatch(e, starts[i:], alike[key]); ok {
				done = m.mine.End
				c.reportNear(m)
			} else {
				tries[key]++
			}
		}
	})
}

// startsOf returns the statements of a file's product code, at any depth, in order.
func startsOf(f *repo.File) (starts []start) {
	add := func(s syntax.Stmt, inSwitch int) {
		i, _ := slices.BinarySearchFunc(f.Bodies, s.Index+1, func(b syntax.Stmt, index int) int { return b.Index - index })
		if i == 0 || !f.InProduct(s.Start) {
			return
		}
		if body := f.Bodies[i-1]; s.Index < body.Index+len(body.Tokens) {
			starts = append(starts, start{f, s, body.Tokens[s.Index-body.Index:], inSwitch})
		}
	}
	for _, b := range f.Blocks {
		for _, s := range b.Stmts {
			add(s, b.Switch)
		}
	}
	slices.SortFunc(starts, func(a, b start) int { return cmp.Or(a.Index-b.Index, len(b.Tokens)-len(a.Tokens)) })
	return starts
}

// key is equal for code that begins alike, with any plain name for any other: what is local in one place may not be in the other.
func (s start) key(seed maphash.Seed) (key uint64) {
	const lead = 8
	for _, t := range s.rest[:min(len(s.rest), lead)] {
		if key *= 31; t.Class != syntax.Local && t.Class != syntax.Name {
			key += maphash.String(seed, t.Text)
		}
	}
	return key
}

// isReported reports whether code is in a function that has its finding.
func (c *finder) isReported(s start) bool {
	for d := s.file.DefAt(s.Start); d != nil; d = d.Outer {
		if c.reported[d] {
			return true
		}
	}
	return false
}

// bestMatch returns the longest copy that begins at the first of some starts, which go on from it.
func (c *finder) bestMatch(e *repo.Edit, from []start, originals []start) (best match, ok bool) {
	if len(from[0].rest) < minExact {
		return best, false
	}
	for _, original := range originals {
		m := extend(from, original)
		if m.size() < minNear || m.size() <= best.size() {
			continue
		}
		if distinctLines(e.After, m.extent()) >= minLines && e.Wrote(m.mine) && c.isOriginal(m) {
			best, ok = m, true
		}
	}
	return best, ok
}

// extend aligns the code at two starts, and ends the match with its function, or else with the statement at which it scores best.
func extend(from []start, original start) (best match) {
	first := from[0]
	mine, theirs := first.rest, original.rest
	if original.file == first.file {
		switch apart := first.Index - original.Index; {
		case first.inSwitch != 0 && first.inSwitch == original.inSwitch: // its arms are alike for good reasons
			return best
		case apart > 0:
			theirs = theirs[:min(len(theirs), apart)]
		default:
			mine = mine[:min(len(mine), -apart)]
		}
	}
	runs, wholeEnd := align(mine, theirs), 0
	if d := first.function(); d != nil && original.function() != nil {
		wholeEnd = d.Stmts[len(d.Stmts)-1].End
	}
	for _, s := range from {
		if s.Index-first.Index >= runs[len(runs)-1].end {
			break
		}
		end := s.Index + len(s.Tokens) - first.Index
		i, _ := slices.BinarySearchFunc(runs, end, func(r run, end int) int { return r.end - end })
		if i == len(runs) || runs[i].start > end {
			continue
		}
		r := runs[i]
		m := match{from: first, original: original, mine: syntax.Span{Start: first.Start, End: s.End}, changed: r.changed}
		m.shared = r.shared + weight(mine[r.start:end])
		m.isWhole = s.End == wholeEnd && score(m.shared, m.changed) > 0 && 4*(end+r.shift) >= 3*len(original.function().Tokens)
		if m.size() > best.size() {
			m.theirs = spanOf(theirs[:end+r.shift])
			best = m
		}
	}
	return best
}

func spanOf(tokens []syntax.Token) syntax.Span {
	s := syntax.Span{Start: int(tokens[0].At)}
	for _, t := range tokens[max(0, len(tokens)-20):] { // one that closes an indented block stands at its start
		s.End = max(s.End, int(t.At)+1)
	}
	return s
}

// distinctLines counts the lines of code in a span that are more than brackets, each once.
func distinctLines(f *repo.File, s syntax.Span) int {
	lines := map[string]bool{}
	for line := range strings.Lines(f.Source(s)) {
		if line = strings.TrimSpace(line); strings.Trim(line, "()[]{},;") != "" {
			lines[line] = true
		}
	}
	return len(lines)
}

// isOriginal reports whether the other side of a match came first, and could serve both.
func (c *finder) isOriginal(m match) bool {
	mine, theirs := m.from.file, m.original.file
	if e := c.EditOf(theirs.Path); e != nil && c.Covers(e.Path) && e.Wrote(m.theirs) { // of two that the change wrote, the first is
		if cmp.Or(cmp.Compare(theirs.Path, mine.Path), m.theirs.Start-m.mine.Start) > 0 {
			return false
		}
	}
	if c.isReported(m.original) || inOtherBuilds(mine.DefAt(m.mine.Start), theirs.DefAt(m.theirs.Start)) {
		return false
	}
	return c.mayShare(mine.Path, theirs.Path) && !c.areApart(mine, theirs)
}

func (c *finder) reportNear(m match) {
	finding := c.aboutNear(m)
	finding.Original = review.Spot{Path: m.original.file.Path, Line: m.original.file.Line(m.theirs.Start)}
	c.Report(finding, false)
}

func (c *finder) aboutNear(m match) review.Finding {
	f, theirs := m.from.file, m.original.file
	if m.isWhole {
		d := m.from.function()
		c.reported[d] = true
		return review.AboutDef(f, d, fmt.Sprintf("%s is a near copy of %s", function{f, d}, function{theirs, m.original.function()}))
	}
	verb := "repeat"
	if m.changed > 0 {
		verb = "nearly repeat"
	}
	finding := review.AboutCode(f, m.mine, fmt.Sprintf("lines %d-%d%s %s %s%s",
		f.Line(m.mine.Start), f.Line(m.mine.End-1), inFunction(f, m.mine), verb, lineRange(theirs, m.theirs), inFunction(theirs, m.theirs)))
	finding.Cut = f.Lines(m.mine)
	return finding
}

func inFunction(f *repo.File, s syntax.Span) string {
	if d := f.DefAt(s.Start); d != nil {
		return " in " + prose.Quote(d.FullName())
	}
	return ""
}
