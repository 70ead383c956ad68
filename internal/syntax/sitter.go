//go:build cgo

package syntax

// #include <stdlib.h>
// #ifdef __GLIBC__
// #include <malloc.h>
// /* With an arena for each thread, glibc would keep the largest parse's memory several times over. */
// __attribute__((constructor)) static void one_arena(void) { mallopt(M_ARENA_MAX, 1); }
// #endif
// void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
import "C"

import (
	"cmp"
	"context"
	"sync"
	"time"
	"unsafe"

	tskotlin "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"
	sitter "github.com/tree-sitter/go-tree-sitter"
	tscsharp "github.com/tree-sitter/tree-sitter-c-sharp/bindings/go"
	tsc "github.com/tree-sitter/tree-sitter-c/bindings/go"
	tscpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
	tsjava "github.com/tree-sitter/tree-sitter-java/bindings/go"
	tsphp "github.com/tree-sitter/tree-sitter-php/bindings/go"
	tspython "github.com/tree-sitter/tree-sitter-python/bindings/go"
	tsruby "github.com/tree-sitter/tree-sitter-ruby/bindings/go"
	tsrust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	tstypescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

const (
	// parseTimeout bounds one file when the caller sets no earlier deadline:
	// recovering from errors can take tree-sitter quadratic time.
	parseTimeout = 5 * time.Second
	// maxTicks bounds its memory. The parser ticks every 100 steps, and a step can cost 400 bytes.
	maxTicks = 5000
	// largeFile is the size from which files are parsed one at a time, for the same reason.
	largeFile = 128 << 10
)

var parsingLarge sync.Mutex

// A dialect is a loaded grammar, with the names of its kinds and fields by number.
type dialect struct {
	language      *sitter.Language
	kinds, fields []string
}

var dialects = sync.OnceValue(func() map[string]func() dialect {
	// go-tree-sitter 0.25 sends every malloc and free through Go and back to C. Nil restores libc's own.
	C.ts_set_allocator(nil, nil, nil, nil)
	return map[string]func() dialect{
		"typescript": load(tstypescript.LanguageTypescript),
		"tsx":        load(tstypescript.LanguageTSX),
		"python":     load(tspython.Language),
		"rust":       load(tsrust.Language),
		"java":       load(tsjava.Language),
		"kotlin":     load(tskotlin.Language),
		"c#":         load(tscsharp.Language),
		"c":          load(tsc.Language),
		"c++":        load(tscpp.Language),
		"ruby":       load(tsruby.Language),
		"php":        load(tsphp.LanguagePHP),
	}
})

func load(tables func() unsafe.Pointer) func() dialect {
	return sync.OnceValue(func() dialect {
		d := dialect{language: sitter.NewLanguage(tables())}
		for id := range uint16(d.language.NodeKindCount()) {
			d.kinds = append(d.kinds, d.language.NodeKindForId(id))
		}
		for id := range uint16(d.language.FieldCount() + 1) {
			d.fields = append(d.fields, d.language.FieldNameForId(id))
		}
		return d
	})
}

// parseTree returns the tree of a text that lines up with the file's own, and notes its comments, strings and errors.
func parseTree(ctx context.Context, grammar string, f *File, text string) (*node, error) {
	if len(text) >= largeFile {
		parsingLarge.Lock()
		defer parsingLarge.Unlock()
	}
	ctx, cancel := context.WithTimeout(ctx, parseTimeout)
	defer cancel()
	d := dialects()[grammar]()
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(d.language); err != nil {
		return nil, err
	}
	// The binding copies whatever it is given, on every read, and keeps the copies.
	read := func(at int, _ sitter.Point) []byte {
		return []byte(text[min(at, len(text)):min(at+4096, len(text))])
	}
	ticks := 0
	tree := parser.ParseWithOptions(read, nil, &sitter.ParseOptions{ProgressCallback: func(sitter.ParseState) bool {
		ticks++
		return ticks > maxTicks || ctx.Err() != nil
	}})
	if tree == nil {
		return nil, cmp.Or(ctx.Err(), ErrComplex)
	}
	defer tree.Close()
	c := copier{ctx: ctx, dialect: d, file: f, cursor: tree.Walk(), flawed: tree.RootNode().HasError()}
	defer c.cursor.Close()
	root := c.copy(0)
	return root, c.err
}

// A copier turns tree-sitter's tree into nodes, so that reading it makes no call into C.
type copier struct {
	dialect
	ctx    context.Context
	file   *File
	cursor *sitter.TreeCursor
	flawed bool
	err    error
}

// copy returns the node at the cursor, or nil for a comment and for a name or value that the parser made up to get past an error.
func (c *copier) copy(depth int) *node {
	at := c.cursor.Node()
	n := &node{Span: Span{int(at.StartByte()), int(at.EndByte())}, kind: "ERROR", field: c.fields[c.cursor.FieldId()]}
	n.text = c.file.Text[n.Start:n.End]
	if id := int(at.KindId()); id < len(c.kinds) {
		n.kind = c.kinds[id]
	}
	switch n.class = c.file.Lang.classes[n.kind]; {
	case n.text == "" && at.IsMissing() && at.IsNamed():
		c.file.flaw(n)
		return nil
	case n.has(isComment):
		c.file.Comments = append(c.file.Comments, n.Span)
		return nil
	case n.has(isText):
		c.file.strings = append(c.file.strings, n.Span)
		return n
	}
	if c.cursor.GotoFirstChild() {
		if c.err = c.ctx.Err(); depth > maxDepth {
			c.err = ErrComplex
		}
		for more := true; more && c.err == nil; more = c.cursor.GotoNextSibling() {
			if kid := c.copy(depth + 1); kid != nil {
				n.adopt(kid)
			}
		}
		c.cursor.GotoParent()
	}
	if c.flawed && (n.is("ERROR") || n.text == "" && at.IsMissing()) {
		c.file.flaw(n)
	}
	return n
}

// flaw notes a node that is a syntax error, less the whole statements in it that start a line.
func (f *File) flaw(n *node) {
	if len(n.kids) == 0 {
		f.errors = append(f.errors, Span{max(0, min(n.Start, n.End-1)), n.End})
	}
	for _, k := range n.kids {
		if len(k.kids) == 0 || k.Start > 0 && f.Text[k.Start-1] != '\n' {
			f.errors = append(f.errors, k.Span)
		}
	}
}
