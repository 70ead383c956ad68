// Package repo is the repository as the checks see it: its files, parsed on
// demand, what a change did to them, which of them hold a word, the projects
// that they belong to, and where their imports lead.
package repo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// Limits on a file's size.
const (
	maxSearched = 16 << 20
	MaxBrief    = 256 << 10 // for a Brief Repo to parse it
)

// A Repo is a work tree and a change to it. Once its context ends its answers
// may be partial, so nothing may be concluded from them: see Err.
type Repo struct {
	Change *change.Change
	// Brief says that somebody is waiting, and that few questions will follow.
	Brief bool
	// Progress is told how far a long step has got, from any goroutine.
	Progress func(step string, done, total int)
	// Parse is the cache's, unless a test needs one that fails.
	Parse func(context.Context, string, []byte) (*syntax.File, error)

	ctx      context.Context
	unlisted error   // why git could not list the files
	entries  []entry // one for each of Paths
	indexed  bool    // all are known
	cache    *Cache
	moves    map[string]change.File
	changed  []*Edit
	edits    []*Edit
	projects map[string]*Project
	modules  map[string][]string // paths, by the last word of their module

	mu      sync.Mutex
	files   map[string]*File
	skipped map[string]error
}

// New returns the repository that a change is in. It reads nothing yet. The cache may be nil.
func New(ctx context.Context, c *change.Change, cache *Cache) *Repo {
	cache = cmp.Or(cache, NewCache(""))
	return &Repo{
		Change: c, Parse: cache.parse, cache: cache, Progress: func(string, int, int) {}, ctx: ctx,
		projects: map[string]*Project{}, files: map[string]*File{}, skipped: map[string]error{},
	}
}

// Err says why answers can no longer be trusted, or is nil.
func (r *Repo) Err() error {
	if r.unlisted != nil {
		return r.unlisted
	}
	return r.ctx.Err()
}

// Skipped returns the files that should have been examined and could not be, with reasons that quote nothing from them.
func (r *Repo) Skipped() map[string]error { return r.skipped }

// Skip adds a file to those.
func (r *Repo) Skip(name string, reason error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.skipped[name] = reason
}

// Paths lists the work tree, in order.
func (r *Repo) Paths() []string {
	paths, err := r.Change.Paths(r.ctx)
	if err != nil && r.ctx.Err() == nil {
		r.unlisted = err
	}
	return paths
}

// Exists reports whether the work tree has a file.
func (r *Repo) Exists(name string) bool {
	_, listed := slices.BinarySearch(r.Paths(), name)
	sides := r.Sides(name)
	return listed && !sides.Deleted
}

// Under lists the files at any depth in a folder.
func (r *Repo) Under(dir string) []string {
	paths := r.Paths()
	if dir == "." {
		return paths
	}
	from, _ := slices.BinarySearch(paths, dir+"/")
	to, _ := slices.BinarySearch(paths, dir+"0") // the byte after /
	return paths[from:to]
}

// In lists the files that are directly in a folder.
func (r *Repo) In(dir string) (names []string) {
	for rest := r.Under(dir); len(rest) > 0; {
		inner, _, deeper := strings.Cut(strings.TrimPrefix(rest[0], dir+"/"), "/")
		if deeper {
			rest = rest[max(1, len(r.Under(path.Join(dir, inner)))):]
		} else {
			names, rest = append(names, rest[0]), rest[1:]
		}
	}
	return names
}

// Sides returns a file before and after the change, or the zero File if it did not change.
func (r *Repo) Sides(name string) change.File {
	i, ok := slices.BinarySearchFunc(r.Change.Files, name, func(f change.File, name string) int { return strings.Compare(f.Path, name) })
	if !ok {
		return change.File{}
	}
	return r.Change.Files[i]
}

// Text returns a file's content, or "" if it cannot be read. The index notes those that cannot: see Unread.
func (r *Repo) Text(name string) string {
	if f, _ := r.parsed(name); f != nil {
		return f.Text
	}
	raw, _ := r.Change.Raw(nil, name, maxSearched)
	text, _ := searchable(name, raw)
	return string(text)
}

// searchable returns a file's text, for a search. Code in UTF-16, or with a NUL in a string, has its names once the NULs are gone.
func searchable(name string, raw []byte) ([]byte, error) {
	text, err := change.Text(raw)
	isUTF16 := bytes.HasPrefix(raw, []byte("\xff\xfe")) || bytes.HasPrefix(raw, []byte("\xfe\xff"))
	if err != nil && (isUTF16 || syntax.IsSource(name, raw)) {
		return bytes.ReplaceAll(raw, []byte{0}, nil), nil
	}
	return text, err
}

// A File is a parsed source file, and what it is for.
type File struct {
	*syntax.File
	Role Role
}

// InTest reports whether what is at an offset is test code.
func (f *File) InTest(offset int) bool {
	d := f.DefAt(offset)
	return f.Role.IsTest() || d != nil && d.Test
}

// InProduct reports whether what is at an offset is the product's own code, and parsed.
func (f *File) InProduct(offset int) bool {
	return f.Role == Product && !f.InTest(offset) && !f.IsSpoiled(offset)
}

// Tests returns the tests that a runner finds in the file.
func (f *File) Tests() []syntax.Test {
	if !f.Role.IsTest() && !slices.ContainsFunc(f.Defs, func(d *syntax.Def) bool { return d.Test }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.File.Tests()), func(t syntax.Test) bool { return !f.InTest(t.Start) })
}

// Source returns a file of the work tree, parsed, or nil if that fails: what it holds is then in doubt. It is safe for concurrent use.
func (r *Repo) Source(name string) *File {
	if f, tried := r.parsed(name); tried || syntax.LangOf(name) == nil {
		return f
	}
	var f *File
	text, err := r.Change.Read(name)
	if tooLong := r.Brief && len(text) > MaxBrief; err == nil && !tooLong && syntax.IsSource(name, text) {
		f, err = r.parse(name, text)
	}
	if errors.Is(err, syntax.ErrInternal) {
		r.Skip(name, err)
	}
	return r.keep(name, f)
}

// Sources parses several files at once, and leaves out those that fail.
func (r *Repo) Sources(names []string) []*File {
	files := make([]*File, len(names))
	r.parallel(len(names), func() func(int) {
		return func(i int) { files[i] = r.Source(names[i]) }
	})
	return slices.DeleteFunc(files, func(f *File) bool { return f == nil })
}

// IsParsed reports whether Source would cost nothing.
func (r *Repo) IsParsed(name string) bool {
	_, tried := r.parsed(name)
	return tried
}

func (r *Repo) parsed(name string) (f *File, tried bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f, tried = r.files[name]
	return f, tried
}

// keep stores a parsed file, and returns the one that everybody will get.
func (r *Repo) keep(name string, f *File) *File {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.files[name] == nil {
		r.files[name] = f
	}
	return r.files[name]
}

// parse takes no text for a file that is absent.
func (r *Repo) parse(name string, text []byte) (*File, error) {
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	if len(text) == 0 {
		return &File{syntax.Empty(name), RoleOf(name)}, nil
	}
	f, err := r.Parse(r.ctx, name, text)
	if err != nil {
		return nil, err
	}
	return &File{f, roleOfSource(f, text)}, nil
}
