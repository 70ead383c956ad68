package review

import "github.com/stile/stile/internal/syntax"

// A surplus knows how many more of each gram the changed files hold than they did.
// It tells new code from old code that was moved, renamed, wrapped or laid out anew, and edited on the way.
type surplus struct {
	sketcher *sketcher
	grams    map[uint32]int // nil until it is first asked
}

// claim reports whether most of the code in a span is more than the project had. No other span can claim the same.
func (c copies) claim(f *syntax.File, span syntax.Span) bool {
	s := c.surplus
	if s.grams == nil {
		s.sketcher, s.grams = newSketcher(), map[uint32]int{}
		for _, e := range c.edits() {
			s.add(e.old, e.old.Whole(), -1)
			s.add(e.now, e.now.Whole(), 1)
		}
	}
	if all, spare := s.add(f, span, -1); 5*spare >= 3*all {
		return true
	}
	s.add(f, span, 1)
	return false
}

// add counts a span's grams n times. It returns how many there are, and how many of them leave no debt.
func (s *surplus) add(f *syntax.File, span syntax.Span, n int) (all, spare int) {
	for _, gram := range s.sketcher.grams(f.Lang, []byte(f.Source(span)), nil) {
		s.grams[gram] += n
		all, spare = all+1, spare+count(s.grams[gram] >= 0)
	}
	return all, spare
}
