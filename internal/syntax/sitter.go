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

	sitter "github.com/tree-sitter/go-tree-sitter"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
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

var dialects = sync.OnceValue(func() (all []dialect) {
	// go-tree-sitter 0.25 sends every malloc and free through Go and back to C. Nil restores libc's own.
	C.ts_set_allocator(nil, nil, nil, nil)
	for _, tables := range []unsafe.Pointer{
		typescriptGrammar: typescript.LanguageTypescript(),
		tsxGrammar:        typescript.LanguageTSX(),
		pythonGrammar:     python.Language(),
		rustGrammar:       rust.Language(),
	} {
		d := dialect{language: sitter.NewLanguage(tables)}
		for id := range uint16(d.language.NodeKindCount()) {
			d.kinds = append(d.kinds, d.language.NodeKindForId(id))
		}
		for id := range uint16(d.language.FieldCount() + 1) {
			d.fields = append(d.fields, d.language.FieldNameForId(id))
		}
		all = append(all, d)
	}
	return all
})

// parse returns a file's tree and notes its comments and strings. With ErrSyntax the tree has gaps.
func parse(ctx context.Context, g grammar, f *File) (*node, error) {
	if len(f.Text) >= largeFile {
		parsingLarge.Lock()
		defer parsingLarge.Unlock()
	}
	ctx, cancel := context.WithTimeout(ctx, parseTimeout)
	defer cancel()
	d := dialects()[g]
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(d.language); err != nil {
		return nil, err
	}
	// The binding copies whatever it is given, on every read, and keeps the copies.
	read := func(at int, _ sitter.Point) []byte {
		return []byte(f.Text[min(at, len(f.Text)):min(at+4096, len(f.Text))])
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
	c := copier{ctx: ctx, dialect: d, file: f, cursor: tree.Walk()}
	defer c.cursor.Close()
	root := c.copy(0)
	if c.err == nil && tree.RootNode().HasError() {
		c.err = ErrSyntax
	}
	return root, c.err
}

// A copier turns tree-sitter's tree into nodes.
type copier struct {
	dialect
	ctx    context.Context
	file   *File
	cursor *sitter.TreeCursor
	err    error
}

// copy returns the node at the cursor, or nil for a comment.
func (c *copier) copy(depth int) *node {
	at := c.cursor.Node()
	n := &node{Span: Span{int(at.StartByte()), int(at.EndByte())}, kind: "ERROR", field: c.fields[c.cursor.FieldId()]}
	n.text = c.file.Text[n.Start:n.End]
	if id := int(at.KindId()); id < len(c.kinds) {
		n.kind = c.kinds[id]
	}
	switch n.kind {
	case "comment", "line_comment", "block_comment":
		c.file.Comments = append(c.file.Comments, n.Span)
		return nil
	case "string_fragment", "string_content", "escape_sequence", "regex_pattern", "jsx_text", "char_literal":
		c.file.strings = append(c.file.strings, n.Span)
		return n
	}
	if !c.cursor.GotoFirstChild() {
		return n
	}
	if c.err = c.ctx.Err(); depth > maxDepth {
		c.err = ErrComplex
	}
	for more := true; more && c.err == nil; more = c.cursor.GotoNextSibling() {
		if kid := c.copy(depth + 1); kid != nil {
			n.kids = append(n.kids, kid)
		}
	}
	c.cursor.GotoParent()
	return n
}
