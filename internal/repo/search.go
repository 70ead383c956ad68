package repo

import (
	"errors"
	"iter"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// A Visitor is shown files' grams, which it must not keep.
type Visitor func(name string, grams []uint32)

// Search shows the product's source, in some families of language, to a few visitors, which start makes and which run at once.
func (r *Repo) Search(families map[string]bool, start func() Visitor) {
	isKin := func(name string) bool {
		lang := syntax.LangOf(name)
		return lang != nil && families[lang.Family]
	}
	if r.Brief {
		r.summarise(func(name string) bool { return isKin(name) && RoleOf(name) == Product })
	} else {
		r.Index()
	}
	r.parallel(len(r.entries), func() func(int) {
		var grams []uint32
		visit := start()
		return func(i int) {
			if e := &r.entries[i]; len(e.summary) > 0 && isKin(e.path) {
				grams = e.summary.appendGrams(grams[:0])
				visit(e.path, grams)
			}
		}
	})
}

// MayHold yields, in order, the files that may have each word of a text, in any letter case. Every file may hold "".
func (r *Repo) MayHold(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		r.Index()
		hashes := new(splitter).split([]byte(text))
		for i := range r.entries {
			e := &r.entries[i]
			if len(e.summary) == 0 || !e.summary.words().has(hashes) {
				continue
			}
			if r.ctx.Err() != nil || !yield(e.path) {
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
		r.Index()
		for i := range r.entries {
			e := &r.entries[i]
			if e.err == nil || !hidesText(e.err) || RoleOf(e.path) == Unauthored {
				continue
			}
			reason := e.err.Error()
			if errors.Is(e.err, change.TooLarge) { // a search's limit is its own
				reason = "larger than 16 MiB"
			}
			if !yield(e.path, reason) {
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
