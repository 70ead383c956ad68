package repo

import (
	"errors"
	"iter"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// An index is what one reading of the repository keeps: enough to say which files may hold a word.
type index struct {
	paths   []string
	filters []wordFilter // by path; nil for a file that has no text
	errs    []error      // by path
}

// A Visitor is shown files' texts, which it must not keep.
type Visitor func(name string, text []byte)

// Search shows each wanted file to one of a few visitors, which start makes and which run at once.
// Unless the Repo is Brief, the same reading builds the index.
func (r *Repo) Search(want func(name string) bool, start func() Visitor) {
	r.scan(r.index == nil && !r.Brief, want, start)
}

func (r *Repo) scan(indexes bool, want func(string) bool, start func() Visitor) {
	paths := r.Paths()
	x := &index{paths, make([]wordFilter, len(paths)), make([]error, len(paths))}
	r.parallel(len(paths), func() func(int) {
		var buf []byte
		splitter, visit := new(splitter), start()
		read := func(i int) {
			wanted := want(paths[i])
			if !wanted && (!indexes || isOpaque(paths[i])) {
				return
			}
			text, err := r.read(buf, paths[i])
			if x.errs[i] = err; err != nil {
				return
			}
			if buf = text; indexes {
				x.filters[i] = splitter.filter(text)
			}
			if wanted && len(text) <= change.MaxFile {
				visit(paths[i], text)
			}
		}
		return func(i int) {
			if Panics(func() { read(i) }) {
				x.errs[i] = syntax.ErrInternal
				r.Skip(paths[i], syntax.ErrInternal)
			}
		}
	})
	if indexes {
		r.index = x
	}
}

func (r *Repo) indexed() *index {
	if r.index == nil {
		r.scan(true, func(string) bool { return false }, func() Visitor { return nil })
	}
	return r.index
}

// MayHold yields, in order, the files that may have each word of a text, in any letter case. Every file may hold "".
func (r *Repo) MayHold(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		x, hashes := r.indexed(), new(splitter).split([]byte(text))
		for i, filter := range x.filters {
			if filter == nil || !filter.has(hashes) {
				continue
			}
			if r.ctx.Err() != nil || !yield(x.paths[i]) {
				return
			}
		}
	}
}

// Holders yields, in order, each wanted file that has a word, and its text.
func (r *Repo) Holders(word string, want func(name string) bool) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for name := range r.MayHold(word) {
			if !want(name) {
				continue
			}
			if text := r.Text(name); syntax.HasWord(text, word) && !yield(name, text) {
				return
			}
		}
	}
}

// Unread yields the project's own files that may hold anything, since they could not be searched, and why.
func (r *Repo) Unread() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		x := r.indexed()
		for i, err := range x.errs {
			if err == nil || !hidesText(err) || RoleOf(x.paths[i]) == Unauthored {
				continue
			}
			reason := err.Error()
			if errors.Is(err, change.TooLarge) { // a search's limit is its own
				reason = "larger than 16 MiB"
			}
			if !yield(x.paths[i], reason) {
				return
			}
		}
	}
}

func hidesText(err error) bool {
	for _, reason := range []error{change.TooLarge, change.Unreadable, change.Sparse, syntax.ErrInternal} {
		if errors.Is(err, reason) {
			return true
		}
	}
	return false
}
