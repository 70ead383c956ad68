package review

import "github.com/stile/stile/internal/syntax"

// claim reports whether most of the code in a span is more than the project had. No other span can claim the same.
//
// It keeps in surplus how many more of each gram the changed files hold than they did, which tells
// new code from old code that was moved, renamed, wrapped or laid out anew, and edited on the way.
func (c copies) claim(f *syntax.File, span syntax.Span) bool {
	if len(c.surplus) == 0 {
		for _, e := range c.edits() {
			c.add(e.old, e.old.Whole(), -1)
			c.add(e.now, e.now.Whole(), 1)
		}
	}
	if all, spare := c.add(f, span, -1); 5*spare >= 3*all {
		return true
	}
	c.add(f, span, 1)
	return false
}

// add counts a span's grams n times. It returns how many there are, and how many of them leave no debt.
func (c copies) add(f *syntax.File, span syntax.Span, n int) (all, spare int) {
	for _, gram := range c.sketcher.grams(f.Lang, []byte(f.Source(span)), nil) {
		c.surplus[gram] += n
		all, spare = all+1, spare+count(c.surplus[gram] >= 0)
	}
	return all, spare
}
