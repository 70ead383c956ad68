package copies

import (
	"slices"

	"github.com/stile/stile/internal/syntax"
)

// A run is a stretch in which two lists of tokens are equal.
type run struct {
	start, end int // in the first list
	shift      int // how much further on it is in the second
	shared     int // the weight of the equal tokens before it
	changed    int // the tokens that differ before it
}

// score is positive for code that is alike enough.
func score(shared, changed int) int { return shared - likeness*changed }

// align follows two lists of tokens from their start, past small differences, for as long as they are mostly equal.
func align(a, b []syntax.Token) (runs []run) {
	const maxTokens, maxLoss = 4000, 150
	a = a[:min(len(a), maxTokens)]
	var r run
	for best := 0; score(r.shared, r.changed) > best-maxLoss; {
		r.end = r.start
		for r.end < min(len(a), len(b)-r.shift) && same(a[r.end], b[r.end+r.shift]) {
			r.end++
		}
		runs = append(runs, r)
		r.shared += weight(a[r.start:r.end])
		best = max(best, score(r.shared, r.changed))
		mine, theirs, ok := rejoin(a[r.end:], b[r.end+r.shift:])
		if !ok {
			break
		}
		r.changed += max(bulk(a[r.end:][:mine]), bulk(b[r.end+r.shift:][:theirs]))
		r.start, r.shift = r.end+mine, r.shift+theirs-mine
	}
	return runs
}

// rejoin returns the fewest tokens to skip in each list for the two to agree again: for a few tokens, or up to where both end.
func rejoin(a, b []syntax.Token) (inA, inB int, ok bool) {
	const maxGap, again = 24, 5
	for gap := 1; gap <= maxGap; gap++ {
		for x := max(0, gap-len(b)); x <= min(gap, len(a)); x++ {
			y := gap - x
			if x < len(a) && y < len(b) && !same(a[x], b[y]) { // most end here, for much less than a call
				continue
			}
			if slices.EqualFunc(a[x:min(len(a), x+again)], b[y:min(len(b), y+again)], same) {
				return x, y, true
			}
		}
	}
	return 0, 0, false
}

// same takes any local name for any other.
func same(a, b syntax.Token) bool {
	return a.Class == syntax.Local && b.Class == syntax.Local || a.Text == b.Text
}

// bulk counts tokens that differ. A long string, such as a query, is one token and holds as much as many.
func bulk(tokens []syntax.Token) (n int) {
	const bytesPerToken = 16
	for _, t := range tokens {
		if n++; t.Class == syntax.Literal {
			n += len(t.Text) / bytesPerToken
		}
	}
	return n
}

// weight counts the tokens of logic. Those of a table count for a quarter, and those that pass an error on for nothing.
func weight(tokens []syntax.Token) int {
	logic, data := 0, 0
	for _, t := range tokens {
		switch {
		case t.Routine:
		case t.Data:
			data++
		default:
			logic++
		}
	}
	return logic + data/4
}
