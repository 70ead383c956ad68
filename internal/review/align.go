package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/syntax"
)

// A difference is where two bodies part: what the copy has there, and what the original has.
type difference struct{ mine, theirs []syntax.Token }

func (d difference) equal(other difference) bool {
	return slices.EqualFunc(d.mine, other.mine, sameToken) && slices.EqualFunc(d.theirs, other.theirs, sameToken)
}

// A likeness is how two runs of tokens compare.
type likeness struct {
	diffs           []difference // the distinct ones
	shared, changed int          // in tokens, not counting what all code shares
}

// compare reports whether two runs of tokens differ little beside what they share. The more they share, the more they may differ.
func compare(a, b []syntax.Token) (l likeness, near bool) {
	const maxEdits, long = 200, 120
	diffs, ok := align(a, b, min(maxEdits, (len(a)+len(b))/3))
	own := func(tokens []syntax.Token) int {
		return weight(tokens) - len(slices.DeleteFunc(slices.Clone(tokens), func(t syntax.Token) bool { return !t.Routine }))/2
	}
	l.shared = own(a)
	for _, d := range diffs {
		l.shared -= own(d.mine)
		if !slices.ContainsFunc(l.diffs, d.equal) {
			l.diffs, l.changed = append(l.diffs, d), l.changed+max(len(d.mine), len(d.theirs))
		}
	}
	if l.shared >= long {
		return l, ok && l.edits() <= l.shared/12 && 5*l.changed <= 3*l.shared
	}
	return l, ok && l.edits() <= max(1, l.shared/(18-4*count(l.shared >= minSibling))) && 5*l.changed <= 2*l.shared
}

// edits counts the differences. Past the first few, those of one string for another count half, since a name often runs through them all.
func (l likeness) edits() int {
	texts := 0
	for _, d := range l.diffs {
		texts += count(len(d.mine) == 1 && len(d.theirs) == 1 && isLiteral(d.mine[0]) && isLiteral(d.theirs[0]))
	}
	return len(l.diffs) - max(0, texts-1)/2
}

// weight counts the tokens that do something. Those of a table count for little.
func weight(tokens []syntax.Token) int {
	data := 0
	for _, t := range tokens {
		data += count(t.Data)
	}
	return len(tokens) - data*3/4
}

// sameToken takes any local name for any other.
func sameToken(a, b syntax.Token) bool {
	return a.Text == b.Text || a.Class == syntax.Local && b.Class == syntax.Local
}

// align returns the differences of two bodies, if it takes at most limit insertions and deletions to make them equal.
// It is Myers's algorithm, and takes time in proportion to the limit.
func align(a, b []syntax.Token, limit int) (diffs []difference, ok bool) {
	type step struct {
		x, y   int // where it ends, having run on past equal tokens
		fromX  int // where that run starts
		before *step
	}
	reach := make([]*step, 2*limit+3) // the furthest step on each diagonal
	for d := 0; d <= limit; d++ {
		for k := limit + 1 - d; k <= limit+1+d; k += 2 {
			s := &step{}
			if left, up := reach[k-1], reach[k+1]; up != nil && (left == nil || left.x < up.x) {
				s.x, s.y, s.before = up.x, up.y+1, up
			} else if left != nil {
				s.x, s.y, s.before = left.x+1, left.y, left
			}
			for s.fromX = s.x; s.x < len(a) && s.y < len(b) && sameToken(a[s.x], b[s.y]); {
				s.x, s.y = s.x+1, s.y+1
			}
			if reach[k] = s; s.x != len(a) || s.y != len(b) {
				continue
			}
			for s.before != nil {
				x, y := s.fromX, s.y-(s.x-s.fromX)
				// Differences with next to nothing between them are one.
				for s = s.before; s.before != nil && s.x-s.fromX < 3; {
					s = s.before
				}
				diffs = append(diffs, difference{a[s.x:x], b[s.y:y]})
			}
			slices.Reverse(diffs)
			return diffs, true
		}
	}
	return nil, false
}

// describe says what the first differences are.
func describe(f *syntax.File, diffs []difference) string {
	const shown = 3
	var parts []string
	for _, d := range diffs[:min(len(diffs), shown)] {
		switch {
		case isWithin(d.mine, d.theirs):
			parts = append(parts, "lacks "+gist(d.theirs))
		case isWithin(d.theirs, d.mine):
			parts = append(parts, fmt.Sprintf("adds %s on line %d", gist(d.mine), f.Line(int(d.mine[len(d.mine)/2].At))))
		case gist(d.mine) == gist(d.theirs):
			parts = append(parts, fmt.Sprintf("differs in %s on line %d", gist(d.mine), f.Line(int(d.mine[0].At))))
		default:
			parts = append(parts, fmt.Sprintf("has %s for %s on line %d", gist(d.mine), gist(d.theirs), f.Line(int(d.mine[0].At))))
		}
	}
	if len(diffs) > shown {
		parts = append(parts, fmt.Sprintf("differs in %d more", len(diffs)-shown))
	}
	return "it " + strings.Join(parts, ", ")
}

// isWithin reports whether a longer run of tokens has all those of another, in order.
func isWithin(short, long []syntax.Token) bool {
	for _, t := range long {
		if len(short) > 0 && sameToken(short[0], t) {
			short = short[1:]
		}
	}
	return len(short) == 0
}

// gist names some tokens by the most telling of them. It shows no string but a single word.
func gist(tokens []syntax.Token) string {
	t := slices.MaxFunc(tokens, func(a, b syntax.Token) int { return telling(a) - telling(b) })
	text, quoted := strings.CutPrefix(t.Text, `"`)
	switch {
	case t.Class == syntax.Sign && len(text) <= 3 && strings.Trim(text, "<>=!&|+-*/%?") == "":
	case t.Class != syntax.Sign && t.Class != syntax.Literal && syntax.IsWord(t.Text[0]): // a name
		text = prose.Quote(text)
	case !isPlainWord(text) || !quoted && !syntax.IsWord(text[0]):
		text = []string{"other code", "a string"}[count(quoted)]
	}
	if len(tokens) > 2 && text != "other code" {
		return "code with " + text
	}
	return text
}

func telling(t syntax.Token) int {
	return 2*count(t.Class != syntax.Sign && t.Class != syntax.Local) + count(syntax.IsWord(t.Text[0]))
}
