package review

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// formerly returns what a file was before the change, in its place or where it was moved from.
func (p *Pass) formerly(e *edit) *syntax.File {
	if e.former == nil {
		if e.former = e.old; e.created {
			e.former = cmp.Or(p.editOf(p.movedFrom(p.changed(e.now.Path))), e).old
		}
	}
	return e.former
}

// movedFrom returns the path of the deleted file that a new one was, or "". The more alike their paths end, the less of the text need have stayed.
func (p *Pass) movedFrom(f change.File) string {
	gone := slices.DeleteFunc(slices.Clone(p.Change.Files), func(other change.File) bool { return other.New != nil || other.Old == nil })
	for tail := f.Path; tail != ""; _, tail, _ = strings.Cut(tail, "/") {
		for _, other := range gone {
			if strings.HasSuffix("/"+other.Path, "/"+tail) && (strings.Contains(tail, "/") || bytes.Equal(f.New, other.Old) ||
				max(overlapOf(string(f.New), string(other.Old)), overlapOf(string(other.Old), string(f.New))) >= 0.4) {
				return other.Path
			}
		}
	}
	for _, other := range gone {
		if a, b := f.New, other.Old; 4*max(len(a), len(b)) <= 5*min(len(a), len(b)) && syntax.LangOf(f.Path) != nil && syntax.LangOf(f.Path).Reads(other.Path) &&
			p.Context.Err() == nil && overlapOf(string(a), string(b)) >= 0.7 {
			return other.Path
		}
	}
	return ""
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
