// Package copies finds code that a change wrote and that stands elsewhere too, in three steps:
//
//  1. A search by text picks the few files that are worth parsing: search.go.
//  2. Among those, a new function is matched exactly, by what its names are bound to: exact.go.
//  3. All other new code is aligned with code that starts alike: near.go and align.go.
//
// Only an exact match can be sure. Each threshold is fixed, so the same copy is reported in a small change and a large one.
package copies

import (
	"fmt"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// The thresholds.
const (
	minExact = 14 // tokens in a function. Below that, two come out the same by chance
	minSure  = 28 // tokens in one that another module keeps to itself. To share less saves next to nothing
	minNear  = 45 // tokens of logic that a near copy shares with its original
	minLines = 6  // distinct lines of it. To share fewer takes as many as it saves
	likeness = 4  // shared tokens for each that differs
)

// A finder holds what the steps share.
type finder struct {
	*review.Pass
	edits    []*repo.Edit          // of the product, in which findings are wanted
	files    []*repo.File          // where originals may be
	byPath   map[string]*repo.File // the same
	reported map[*syntax.Def]bool
}

// Duplicate is the check.
func Duplicate(p *review.Pass) {
	c := &finder{Pass: p, reported: map[*syntax.Def]bool{}}
	p.Each(p.Edits(), func(e *repo.Edit) {
		if e.After.Role == repo.Product {
			c.edits = append(c.edits, e)
		}
	})
	c.files, c.byPath = c.search(), map[string]*repo.File{}
	for _, f := range c.files {
		c.byPath[f.Path] = f
	}
	c.exact()
	c.near()
}

// A function is a definition and its file.
type function struct {
	file *repo.File
	*syntax.Def
}

// String gives the name and the lines.
func (f function) String() string {
	return fmt.Sprintf("%s (%s)", prose.Quote(f.FullName()), lineRange(f.file, f.Span))
}

func lineRange(f *repo.File, s syntax.Span) string {
	return review.Place(f.Path, f.Line(s.Start)) + fmt.Sprintf("-%d", f.Line(s.End-1))
}

func (f function) body() syntax.Span {
	return syntax.Span{Start: f.Stmts[0].Start, End: f.Stmts[len(f.Stmts)-1].End}
}

// isComparable reports whether a function is the product's, and does enough to be worth sharing.
func (f function) isComparable() bool {
	return len(f.Body) >= minExact && !f.OnlyFails() && f.file.InProduct(f.At)
}

// written returns the comparable functions that an edit added, less those whose bodies only moved there.
func written(e *repo.Edit) (found []function) {
	for _, d := range e.Added {
		if f := (function{e.After, d}); f.isComparable() && e.Wrote(f.body()) {
			found = append(found, f)
		}
	}
	return found
}
