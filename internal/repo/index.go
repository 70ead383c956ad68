package repo

import (
	"context"
	"time"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/index"
	"github.com/stile/stile/internal/syntax"
)

// An entry is what is known of a file without parsing it.
type entry struct {
	path    string
	id      string // of its content, if git vouches for that
	known   bool   // it has its summary, or err
	summary summary
	err     error
	cost    int // of reading it, in bytes; 0 if the stored index had it
}

func (e *entry) key() index.Key { return index.KeyOf(e.id + e.path) }

// Index summarises every file that may name something, unless that is done, and stores what the next review could use.
func (r *Repo) Index() {
	if !r.indexed {
		r.summarise(func(name string) bool { return !isOpaque(name) })
		r.indexed = true
	}
}

// summarise reads the wanted files that the stored index lacks, until time is up.
func (r *Repo) summarise(want func(name string) bool) {
	if r.entries == nil {
		r.recall()
	}
	r.parallel(len(r.entries), func() func(int) {
		var s summariser
		var buf []byte
		return func(i int) {
			e := &r.entries[i]
			if e.known || !want(e.path) {
				return
			}
			r.Progress("Indexing", i+1, len(r.entries))
			if e.known = true; Panics(func() { buf = r.fill(e, &s, buf) }) {
				e.id, e.err = "", syntax.ErrInternal
				r.Skip(e.path, e.err)
			}
		}
	})
	r.store()
}

// recall lists the files, each with its summary if the stored index has that.
func (r *Repo) recall() {
	opened := make(chan *index.Index, 1)
	go func() { opened <- r.cache.index(r.Change.Root) }()
	paths, stored := r.Paths(), <-opened
	r.entries = make([]entry, len(paths))
	for i, name := range paths {
		e := &r.entries[i]
		if e.path = name; stored != nil {
			e.id = r.Change.ID(name)
		}
		if e.id != "" {
			e.summary, e.known = stored.Get(e.key())
		}
	}
}

// fill reads an entry's file into buf, which it returns for the next.
func (r *Repo) fill(e *entry, s *summariser, buf []byte) []byte {
	const opening = 4096 // a file costs about as much to open as this many bytes do to read
	raw, err := r.Change.Raw(buf, e.path, maxSearched)
	if err != nil {
		e.id, e.err = "", err
		return buf
	}
	if e.cost = opening + len(raw); e.id != "" && !change.IsBlob(e.id, raw) { // it has changed since git looked
		e.id = ""
	}
	if text, err := searchable(e.path, raw); err == nil {
		e.summary = s.summarise(e.path, text)
	}
	return raw
}

// store adds what was read to the stored index, unless that is so little that it is quicker to read again.
// It goes on when time is up, so that the next review gets further.
func (r *Repo) store() {
	const worthwhile = 16 // the index's size, over the least cost of what is added
	var fresh []string
	cost := 0
	for i := range r.entries {
		if e := &r.entries[i]; e.id != "" && e.cost > 0 {
			fresh, cost = append(fresh, e.path), cost+e.cost
		}
	}
	if cost == 0 || cost*worthwhile <= r.cache.index(r.Change.Root).Size() {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), time.Second)
	defer cancel()
	// Such a file may be a stand-in now, and its real text later, under the same ID.
	filtered, err := r.Change.Filtered(ctx, fresh)
	if err != nil {
		return
	}
	var entries []index.Entry
	for i := range r.entries {
		e := &r.entries[i]
		if e.cost = 0; filtered[e.path] {
			e.id = ""
		}
		if e.id != "" && e.known {
			entries = append(entries, index.Entry{Key: e.key(), Value: e.summary})
		}
	}
	r.cache.save(r.Change.Root, entries)
}
