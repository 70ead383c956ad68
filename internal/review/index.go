package review

import (
	"errors"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// maxSearched is the size of the largest file that is searched.
const maxSearched = 16 << 20

// An index is what one reading of the repository keeps: enough to say which
// files may hold a word, and which may repeat some of the change's code.
type index struct {
	paths  []string
	words  []wordFilter // by path; nil until they are built
	unread []string     // the files that could not be read

	probes *probeSet // nil until they are looked for
	echoes [][]echo  // by path
}

// paths lists the work tree.
func (p *Pass) paths() []string {
	paths, err := p.Change.Paths(p.Context)
	if err != nil {
		p.failure = err
	}
	return paths
}

func (p *Pass) exists(name string) bool {
	_, ok := slices.BinarySearch(p.paths(), name)
	return ok && (p.changed(name).New != nil || p.changed(name).Old == nil)
}

// under lists the files at any depth in a directory.
func (p *Pass) under(dir string) []string {
	paths := p.paths()
	if dir == "." {
		return paths
	}
	from, _ := slices.BinarySearch(paths, dir+"/")
	to, _ := slices.BinarySearch(paths, dir+"0") // the byte after /
	return paths[from:to]
}

// changed returns a file's two sides, which are empty if it did not change.
func (p *Pass) changed(name string) change.File {
	if i, ok := slices.BinarySearchFunc(p.Change.Files, name, func(f change.File, name string) int { return strings.Compare(f.Path, name) }); ok {
		return p.Change.Files[i]
	}
	return change.File{}
}

// scan reads the repository for what is asked. A whole review will want both, so it gets both from the first reading.
func (p *Pass) scan(words, echoes bool) *index {
	x := &p.index
	x.paths = p.paths()
	words, echoes = (words || !p.Lasting) && x.words == nil, (echoes || !p.Lasting) && x.echoes == nil
	if !words && !echoes {
		return x
	}
	if words {
		x.words = make([]wordFilter, len(x.paths))
	}
	if echoes {
		x.echoes = make([][]echo, len(x.paths))
		p.probes()
	}
	failed, panicked := make([]bool, len(x.paths)), make([]bool, len(x.paths))
	parallel(len(x.paths), func() func(int) {
		var buf []byte
		var listener *listener
		splitter := newSplitter()
		if echoes {
			listener = x.probes.listener(true)
		}
		read := func(i int) {
			name := x.paths[i]
			listens := echoes && x.probes.mayBeIn(name) && p.editOf(name) == nil && !p.Ignores(name)
			if !listens && (!words || isOpaque(name)) || p.Context.Err() != nil {
				return
			}
			text, err := p.Change.ReadInto(buf, name, maxSearched)
			if failed[i] = errors.Is(err, change.TooLarge) || errors.Is(err, change.Unreadable); err != nil {
				return
			}
			if buf = text; words {
				x.words[i] = splitter.filter(text)
			}
			if listens && len(text) <= change.MaxFile {
				x.echoes[i] = listener.listen(syntax.LangOf(name), text)
			}
		}
		return func(i int) { panicked[i] = panics(func() { read(i) }) }
	})
	for i, name := range x.paths {
		if panicked[i] {
			p.Skip(name, syntax.ErrInternal.Error())
		}
		if failed[i] || panicked[i] {
			x.unread = append(x.unread, name)
		}
	}
	return x
}

// isOpaque reports whether a file is a picture or bulk data, which names nothing.
func isOpaque(name string) bool {
	return syntax.Listed(".png .jpg .jpeg .gif .webp .ico .svg .pdf .mp4 .woff .woff2 .ttf .zip .gz .map .csv .jsonl", strings.ToLower(path.Ext(name)))
}

// isProse reports whether a file only talks about code.
func isProse(name string) bool {
	return syntax.Listed(".md .markdown .mdc .rst .adoc .txt .log .snap .txtar .patch .diff", strings.ToLower(path.Ext(name)))
}

// holders yields, in order, each wanted file that may hold a text as whole words in any letter case, with its content.
// Every file may hold "".
func (p *Pass) holders(text string, want func(name string) bool) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for name := range p.mayHold(text) {
			if p.Context.Err() != nil {
				return
			}
			if want(name) && !yield(name, p.text(name)) {
				return
			}
		}
	}
}

// mayHold is holders without the reading.
func (p *Pass) mayHold(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		x, hashes := p.scan(true, false), newSplitter().split([]byte(text))
		for i, filter := range x.words {
			if filter != nil && filter.has(hashes) && !yield(x.paths[i]) {
				return
			}
		}
	}
}

// text returns a file's content, or "" if it cannot be read.
func (p *Pass) text(name string) string {
	if f := p.files[name]; f != nil {
		return f.Text
	}
	text, _ := p.Change.ReadInto(nil, name, maxSearched) // scan has noted the files that fail
	return string(text)
}

// sourceFor is source for a question about one language. It is nil for glue, and for any file whose strings and imports
// cannot be told from code by that language's rules. Each mention there counts.
func (p *Pass) sourceFor(lang *syntax.Language, name string) *syntax.File {
	if other := syntax.LangOf(name); other == nil || lang.Glues(name) || other.Linked && !lang.Reads(name) {
		return nil
	}
	return p.source(name)
}

// source returns a file of the work tree, parsed, or nil if that fails. It is safe for concurrent use.
func (p *Pass) source(name string) *syntax.File {
	p.mu.Lock()
	f, ok := p.files[name]
	p.mu.Unlock()
	if ok || syntax.LangOf(name) == nil {
		return f
	}
	text, err := p.Change.Read(name)
	if err == nil && syntax.IsSource(name, text) {
		f, err = p.parse(p.Context, name, text) // on an error, what it would hold is in doubt
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if errors.Is(err, syntax.ErrInternal) {
		p.Skip(name, err.Error())
	}
	p.files[name] = f
	return f
}
