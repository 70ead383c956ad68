package review

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/stile/stile/internal/syntax"
)

// A spot is a statement at which a pasted block may start.
type spot struct {
	file *syntax.File
	syntax.Stmt
	rest     []syntax.Token // from its start to the end of the outermost block that holds it
	inSwitch int
}

// spotsOf returns a file's statements, at any depth, in order.
func spotsOf(f *syntax.File) (spots []spot) {
	for _, b := range f.Blocks {
		for _, s := range b.Stmts {
			spots = append(spots, spot{f, s, f.Through(s, b.Stmts[len(b.Stmts)-1]).Tokens, b.Switch})
		}
	}
	slices.SortFunc(spots, func(a, b spot) int { return cmp.Or(a.Index-b.Index, len(b.Tokens)-len(a.Tokens)) })
	end := 0
	for i, s := range spots {
		end = max(end, s.Index+len(s.rest))
		spots[i].rest = s.rest[:end-s.Index]
	}
	return spots
}

// lead is how many tokens a block and its original start with, before they may differ.
const lead = 8

// key is equal for spots that start alike, with any plain name for any other: what is local in one place may not be in the other.
func (s spot) key(seed maphash.Seed) (key uint64) {
	for _, t := range s.rest[:min(len(s.rest), lead)] {
		if key *= 31; t.Class != syntax.Local && t.Class != syntax.Name {
			key += maphash.String(seed, t.Text)
		}
	}
	return key
}

// writtenSpots returns the spots in the runs that a change wrote. Each goes on only to the end of its run.
func writtenSpots(e *edit) (written []spot) {
	runs := e.writtenRuns()
	slices.SortStableFunc(runs, func(a, b []syntax.Stmt) int { return a[0].Index - b[0].Index })
	end := 0
	for _, at := range spotsOf(e.now) {
		for ; len(runs) > 0 && runs[0][0].Index <= at.Index; runs = runs[1:] {
			last := runs[0][len(runs[0])-1]
			end = max(end, last.Index+len(last.Tokens))
		}
		if at.Index < end {
			at.rest = at.rest[:end-at.Index]
			written = append(written, at)
		}
	}
	return written
}

// follow returns the code from the first of some spots to the end of the statement at which it has repeated the most of a twin's.
func follow(from []spot, twin spot, mine, theirs []syntax.Token) (best pair, most int) {
	at, stretches := from[0], agreements(mine, theirs)
	for _, s := range from {
		if stretches == nil || s.Index-at.Index >= stretches[len(stretches)-1].end {
			break
		}
		end := s.Index + len(s.Tokens) - at.Index
		i, _ := slices.BinarySearchFunc(stretches, end, func(a agreement, end int) int { return a.end - end })
		if i == len(stretches) || stretches[i].start >= end {
			continue
		}
		if in := stretches[i]; in.score-(in.end-end) > most {
			best, most = pair{mine: excerpt{at.file, at.file.Through(at.Stmt, s.Stmt)}, diffs: in.diffs}, in.score-(in.end-end)
			best.theirs.Tokens = theirs[:end+in.shift]
		}
	}
	best.theirs.file, best.theirs.Start = twin.file, twin.Start
	for _, t := range best.theirs.Tokens { // one that closes an indented block stands at its start
		best.theirs.End = max(best.theirs.End, int(t.At)+1)
	}
	return best, most
}

// An agreement is a stretch in which two runs of tokens are equal.
type agreement struct {
	start, end int          // in the first run
	shift      int          // how much further on it is in the second
	score      int          // the tokens that are equal up to its end, less a price for each difference
	diffs      []difference // the distinct ones before it
}

// agreements follows two runs of tokens from their start, past small differences, for as long as they are mostly equal.
func agreements(a, b []syntax.Token) (found []agreement) {
	const maxTokens, maxDiffs, perDiff, maxLoss = 2000, 12, 6, 40
	a = a[:min(len(a), maxTokens)]
	var now agreement
	for most := 0; now.score > most-maxLoss && len(now.diffs) <= maxDiffs; {
		for now.end = now.start; now.end < min(len(a), len(b)-now.shift) && sameToken(a[now.end], b[now.end+now.shift]); {
			now.end++
		}
		if now.end < lead {
			break
		}
		now.score += now.end - now.start
		found, most = append(found, now), max(most, now.score)
		d, ok := rejoin(a[now.end:], b[now.end+now.shift:])
		if !ok {
			break
		}
		if !slices.ContainsFunc(now.diffs, d.equal) {
			now.diffs, now.score = append(slices.Clip(now.diffs), d), now.score-perDiff-max(len(d.mine), len(d.theirs))
		}
		now.start, now.shift = now.end+len(d.mine), now.shift+len(d.theirs)-len(d.mine)
	}
	return found
}

// rejoin returns the least that two runs of tokens start with before they agree again.
func rejoin(a, b []syntax.Token) (difference, bool) {
	const maxGap, again = 24, 6
	for gap := 1; gap <= maxGap; gap++ {
		for x := max(0, gap+again-len(b)); x <= min(gap, len(a)-again); x++ {
			if y := gap - x; slices.EqualFunc(a[x:x+again], b[y:y+again], sameToken) {
				return difference{a[:x], b[:y]}, true
			}
		}
	}
	return difference{}, false
}
