package review

import (
	"errors"
	"path"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// source returns a file of the work tree, parsed, or nil if that fails. It is safe for concurrent use.
func (p *Pass) source(name string, text []byte) *syntax.File {
	p.mu.Lock()
	f, ok := p.files[name]
	p.mu.Unlock()
	if ok || syntax.LangOf(name) == "" || len(text) > change.MaxFile {
		return f
	}
	f, err := syntax.Parse(p.Context, name, text)
	if err != nil {
		f = nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.files[name] = f
	return f
}

// maxSearched is the size of the largest file that is searched for a name.
const maxSearched = 16 << 20

// search calls visit, concurrently, with each wanted text file of the work
// tree. The text is only good during the call. It returns the files it could not read.
func (p *Pass) search(want func(name string) bool, visit func(name string, text []byte)) (unread []string, err error) {
	paths, err := p.Change.Paths(p.Context)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	parallel(len(paths), func(i int, buf *[]byte) {
		if !want(paths[i]) || p.Context.Err() != nil {
			return
		}
		text, err := p.Change.ReadInto(*buf, paths[i], maxSearched)
		if err == nil {
			*buf = text
			visit(paths[i], text)
		} else if errors.Is(err, change.TooLarge) || errors.Is(err, change.Unreadable) {
			mu.Lock()
			defer mu.Unlock()
			unread = append(unread, paths[i])
		}
	})
	return unread, p.Context.Err()
}

// parallel calls work for 0 to n-1 on a few goroutines, each with a buffer of
// its own. A panic comes out on the caller's goroutine, where a hook can catch it.
func parallel(n int, work func(i int, buf *[]byte)) {
	const maxWorkers = 4 // each may hold a whole syntax tree
	var next atomic.Int64
	var wg sync.WaitGroup
	panics := make(chan any, maxWorkers)
	for range min(n, maxWorkers, runtime.GOMAXPROCS(0)) {
		wg.Go(func() {
			defer func() {
				if r := recover(); r != nil {
					panics <- r
				}
			}()
			var buf []byte
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i, &buf)
			}
		})
	}
	wg.Wait()
	if len(panics) > 0 {
		panic(<-panics)
	}
}

// project returns the directory of the nearest manifest above a source file: what it can import from.
func (p *Pass) project(name string) string {
	paths, _ := p.Change.Paths(p.Context) // search reports the error
	manifests := map[syntax.Lang][]string{
		syntax.Go:         {"go.mod"},
		syntax.TypeScript: {"package.json", "deno.json"},
		syntax.Python:     {"pyproject.toml", "setup.py", "requirements.txt"},
		syntax.Rust:       {"Cargo.toml"},
	}[syntax.LangOf(name)]
	dir := path.Dir(name)
	for ; dir != "."; dir = path.Dir(dir) {
		for _, manifest := range manifests {
			if _, ok := slices.BinarySearch(paths, dir+"/"+manifest); ok {
				return dir
			}
		}
	}
	return dir
}
