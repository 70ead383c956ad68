package review

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// formerly returns what a file was before the change, in its place or where it was moved from.
func (p *Pass) formerly(e *edit) *syntax.File {
	if e.former == nil {
		if e.former = e.old; e.created {
			e.former = p.movedFrom(e)
		}
	}
	return e.former
}

// movedFrom picks, of the files that went, the one whose path ends most like a new file's, or else one with nearly its text.
func (p *Pass) movedFrom(e *edit) *syntax.File {
	gone := slices.DeleteFunc(slices.Clone(p.edits()), func(other *edit) bool { return other.now.Text != "" || other.old.Text == "" })
	for tail := e.now.Path; tail != ""; _, tail, _ = strings.Cut(tail, "/") {
		for _, other := range gone {
			if before, ok := strings.CutSuffix(other.old.Path, tail); ok && (before == "" || strings.HasSuffix(before, "/")) {
				return other.old
			}
		}
	}
	for _, other := range gone {
		if a, b := e.now.Text, other.old.Text; 4*max(len(a), len(b)) <= 5*min(len(a), len(b)) && p.Context.Err() == nil && overlapOf(a, b) >= 0.7 {
			return other.old
		}
	}
	return e.old
}

// successors gives, for each file as it was, the edit that has it now: where it moved, if it did.
func (p *Pass) successors() map[*syntax.File]*edit {
	next := map[*syntax.File]*edit{}
	for _, e := range p.edits() {
		if was := p.formerly(e); next[was] == nil || next[was].now.Text == "" {
			next[was] = e
		}
	}
	return next
}
