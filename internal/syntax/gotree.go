package syntax

import (
	"context"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"reflect"
	"strings"
)

// parseGo uses Go's own parser, which needs no cgo, and gives its tree the form of tree-sitter's.
func parseGo(_ context.Context, f *File) (*node, error) {
	c := goCopier{File: f}
	if c.scan(f.Text); c.err != nil {
		return nil, c.err
	}
	tree, err := goTree(f.Text)
	if err != nil {
		text := soundGo(f)
		if tree, err = goTree(text); err != nil {
			f.errors = []Span{{0, len(f.Text)}}
			return &node{}, nil
		}
		c.scan(text)
	}
	root := &node{Span: Span{0, len(f.Text)}, kind: "File"}
	c.fill(root, reflect.ValueOf(struct {
		Name  *ast.Ident
		Decls []ast.Decl
	}{tree.Name, tree.Decls}), 0)
	return root, c.err
}

func goTree(text string) (*ast.File, error) {
	return parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
}

// soundGo returns a file's text less the declarations that do not parse by themselves, which it notes.
func soundGo(f *File) string {
	text := []byte(f.Text)
	starts := Pattern(`(?m)^(?:func|type|var|const|import)\b`).spans(f.Text, Span{0, len(text)})
	for i, s := range starts[:min(len(starts), maxDefs)] {
		if s.End = len(text); i+1 < len(starts) {
			s.End = starts[i+1].Start
		}
		if _, err := goTree("package p;" + f.Text[s.Start:s.End]); err != nil {
			f.errors = append(f.errors, s)
			blank(text[s.Start:s.End])
		}
	}
	return string(text)
}

// A goCopier makes nodes of Go's tree, with the scanner's tokens as leaves.
type goCopier struct {
	*File
	leaves []node
	err    error
}

// scan finds the tokens, and refuses nesting that would cost the parser a huge stack.
func (c *goCopier) scan(text string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", 1, len(text)), []byte(text), nil, scanner.ScanComments)
	c.leaves, c.Comments, c.strings = nil, nil, nil
	depth, prefixes := 0, 0
	for pos, tok, lit := s.Scan(); tok != token.EOF && c.err == nil; pos, tok, lit = s.Scan() {
		if lit == "" {
			lit = tok.String()
		}
		n := node{Span: Span{int(pos) - 1, min(len(text), int(pos)-1+len(lit))}, kind: lit, text: lit}
		switch tok {
		case token.COMMENT:
			c.Comments = append(c.Comments, n.Span)
			continue
		case token.SEMICOLON:
			continue
		case token.STRING, token.CHAR:
			c.strings = append(c.strings, n.Span)
			n.kind, n.class, n.text = "string", isText, lit[1:max(1, len(lit)-1)]
		case token.IDENT:
			n.kind, n.class = "identifier", isName
		case token.LPAREN, token.LBRACE, token.LBRACK:
			depth++
		case token.RPAREN, token.RBRACE, token.RBRACK:
			depth--
		}
		if prefixes++; tok.IsLiteral() || tok == token.COMMA { // as in ***T or [][]T, each nests
			prefixes = 0
		}
		if max(depth, prefixes/3) > maxDepth {
			c.err = ErrComplex
		}
		c.leaves = append(c.leaves, n)
	}
}

// take gives a node the tokens before an offset.
func (c *goCopier) take(n *node, end int) {
	for ; len(c.leaves) > 0 && c.leaves[0].Start < end; c.leaves = c.leaves[1:] {
		n.adopt(&c.leaves[0])
	}
}

// fill gives n a child for each node in a struct's fields, with the field's name as its role.
func (c *goCopier) fill(n *node, v reflect.Value, depth int) {
	for i := range v.NumField() {
		switch field := v.Field(i); field.Kind() {
		case reflect.Slice:
			for j := range field.Len() {
				c.copy(n, v.Type().Field(i).Name, field.Index(j).Interface(), depth)
			}
		case reflect.Pointer, reflect.Interface:
			if !field.IsNil() {
				c.copy(n, v.Type().Field(i).Name, field.Interface(), depth)
			}
		}
	}
}

func (c *goCopier) copy(parent *node, field string, value any, depth int) {
	from, ok := value.(ast.Node)
	if depth > maxDepth {
		c.err = ErrComplex
	}
	if !ok || c.err != nil {
		return
	}
	v := reflect.ValueOf(from).Elem()
	if _, ok := from.(*ast.FuncType); ok && parent.has(isFunction) { // a declaration's name is in the middle of its type
		c.fill(parent, v, depth)
		return
	}
	n := &node{Span: Span{int(from.Pos()) - 1, min(len(c.Text), int(from.End())-1)}, kind: v.Type().Name(), field: strings.ToLower(field)}
	n.text, n.class = c.Text[n.Start:n.End], c.Lang.classes[n.kind]
	c.take(parent, n.Start)
	c.fill(n, v, depth+1)
	if c.take(n, n.End); n.is("Ident", "BasicLit") && len(n.kids) == 1 {
		n.kids[0].field, n = n.field, n.kids[0]
	}
	parent.adopt(n)
}
