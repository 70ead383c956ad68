package syntax

import (
	"context"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strings"
)

// A goReader fills in a File from Go's own syntax tree.
type goReader struct {
	*File
	variant string
}

func readGo(_ context.Context, f *File) error {
	if err := scanGo(f); err != nil {
		return err
	}
	tree, err := parser.ParseFile(token.NewFileSet(), "", f.Text, parser.SkipObjectResolution)
	if err != nil {
		return ErrSyntax
	}
	f.Package = tree.Name.Name
	r := goReader{f, goVariant(f, int(tree.Package)-1)}
	for _, decl := range tree.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			r.function(decl)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				r.spec(spec, decl.Tok)
			}
		}
	}
	return nil
}

// goTokens calls visit with each token's offset, kind and text.
func goTokens(text string, mode scanner.Mode, visit func(int, token.Token, string)) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", 1, len(text)), []byte(text), nil, mode)
	for pos, tok, lit := s.Scan(); tok != token.EOF; pos, tok, lit = s.Scan() {
		visit(int(pos)-1, tok, lit)
	}
}

// scanGo finds the comments and strings, and refuses nesting that would cost the parser a huge stack.
func scanGo(f *File) (err error) {
	depth := 0
	goTokens(f.Text, scanner.ScanComments, func(at int, tok token.Token, lit string) {
		switch tok {
		case token.COMMENT:
			// What tools read is code: directives, and the types in swag's annotations.
			if !strings.HasPrefix(lit, "//go:") && !strings.Contains(lit, " {object} ") && !strings.Contains(lit, " {array} ") {
				f.Comments = append(f.Comments, Span{at, at + len(lit)})
			}
		case token.STRING, token.CHAR:
			f.strings = append(f.strings, Span{at, at + len(lit)})
		case token.LPAREN, token.LBRACE, token.LBRACK:
			if depth++; depth > maxDepth {
				err = ErrComplex
			}
		case token.RPAREN, token.RBRACE, token.RBRACK:
			depth--
		}
	})
	return err
}

// goVariant returns a file's build constraint, from its name and from the comments before its package clause.
func goVariant(f *File, clause int) string {
	const platforms = " aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows zos" +
		" 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm "
	var conditions []string
	for _, word := range slices.Backward(strings.Split(strings.TrimSuffix(path.Base(f.Path), ".go"), "_")[1:]) {
		if !strings.Contains(platforms, " "+word+" ") {
			break
		}
		conditions = append(conditions, word)
	}
	for line := range strings.Lines(f.Text[:clause]) {
		if strings.HasPrefix(line, "//go:build") || strings.HasPrefix(line, "// +build") {
			conditions = append(conditions, line)
		}
	}
	return strings.Join(conditions, " ")
}

func (r goReader) span(n ast.Node) Span { return Span{int(n.Pos()) - 1, int(n.End()) - 1} }

func (r goReader) text(n ast.Node) string { return r.Text[n.Pos()-1 : n.End()-1] }

func (r goReader) def(n ast.Node, name *ast.Ident, kind Kind) *Def {
	return &Def{
		Span: r.span(n), Line: r.Line(r.span(name).Start), Kind: kind, Name: name.Name, Variant: r.variant,
		Private: !name.IsExported() || kind != Method && strings.Contains("/"+r.Path, "/internal/"),
		Hooked:  name.Name == "_" || r.hasDirective(r.span(n).Start),
	}
}

// hasDirective reports whether the comment above an offset's line hands a definition to some tool.
func (r goReader) hasDirective(offset int) bool {
	for n := r.Line(offset) - 1; n > 0; n-- {
		comment, ok := strings.CutPrefix(strings.TrimSpace(r.Text[r.lineStarts[n-1]:r.lineStarts[n]]), "//")
		if !ok {
			break
		}
		for _, directive := range []string{"export ", "go:wasmexport ", "nolint:unused", "lint:ignore U1000", "swagger:", " swagger:", " @Router "} {
			if strings.HasPrefix(comment, directive) {
				return true
			}
		}
	}
	return false
}

func (r goReader) spec(spec ast.Spec, keyword token.Token) {
	switch spec := spec.(type) {
	case *ast.ImportSpec:
		from := strings.Trim(spec.Path.Value, "\"`")
		name := path.Base(from)
		if len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" {
			name = path.Base(path.Dir(from))
		}
		name, _, _ = strings.Cut(strings.TrimPrefix(name, "go-"), ".")
		if spec.Name != nil {
			name = spec.Name.Name
		}
		r.Globals[name] = Global{From: "/" + from}
	case *ast.ValueSpec:
		for i, name := range spec.Names {
			var g Global
			if i < len(spec.Values) {
				if value := r.text(spec.Values[i]); keyword == token.CONST || strings.HasPrefix(value, "regexp.MustCompile(") {
					g.Value = value
				}
			}
			r.Globals[name.Name] = g
		}
	case *ast.TypeSpec:
		d := r.def(spec, spec.Name, Type)
		if iface, ok := spec.Type.(*ast.InterfaceType); ok {
			for _, m := range iface.Methods.List {
				if fn, ok := m.Type.(*ast.FuncType); ok {
					d.Kind = Interface
					d.Methods = append(d.Methods, m.Names[0].Name+signature(r.types(fn.Params), strings.Join(r.types(fn.Results), ",")))
				} else {
					d.Bases = append(d.Bases, r.text(m.Type))
				}
			}
		}
		r.define(d)
	}
}

// types lists the type of each parameter or result.
func (r goReader) types(list *ast.FieldList) (types []string) {
	if list != nil {
		for _, field := range list.List {
			types = append(types, slices.Repeat([]string{squeeze(r.text(field.Type))}, max(1, len(field.Names)))...)
		}
	}
	return types
}

func (r goReader) function(fn *ast.FuncDecl) {
	kind := Func
	if fn.Recv.NumFields() > 0 {
		kind = Method
	}
	d := r.def(fn, fn.Name, kind)
	if kind == Func && (d.Name == "main" || d.Name == "init") || fn.Body == nil {
		d.Hooked = true
	}
	s := newShaper(d)
	if kind == Method {
		recv := fn.Recv.List[0]
		d.Owner, _, _ = strings.Cut(strings.Trim(r.text(recv.Type), "(* )"), "[")
		for _, name := range recv.Names {
			s.locals[name.Name] = "@self"
		}
	}
	for _, field := range fn.Type.Params.List {
		for _, name := range field.Names {
			s.param(r.text(field.Type), name.Name)
		}
		if field.Names == nil {
			s.param(r.text(field.Type))
		}
	}
	if fn.Type.TypeParams != nil {
		for _, field := range fn.Type.TypeParams.List {
			for _, name := range field.Names {
				s.typeParam(name.Name)
			}
		}
	}
	if fn.Body != nil {
		r.shape(s, fn)
	}
	s.finish(strings.Join(r.types(fn.Type.Results), ","))
	d.Free = slices.DeleteFunc(d.Free, func(name string) bool { return strings.Contains(goBuiltins, " "+name+" ") })
	r.define(d)
}

const goBuiltins = " any append bool byte cap chan clear close comparable complex complex64 complex128 copy delete error false" +
	" float32 float64 func imag int int8 int16 int32 int64 interface len make map max min new nil panic print println" +
	" real recover rune string struct true uint uint8 uint16 uint32 uint64 uintptr "

func (r goReader) shape(s *shaper, fn *ast.FuncDecl) {
	bind := func(exprs ...ast.Expr) {
		for _, e := range exprs {
			if name, ok := e.(*ast.Ident); ok {
				s.local(name.Name)
			}
		}
	}
	fields := map[int]bool{} // offsets of the names of struct fields
	ast.Inspect(fn, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			if n.Tok == token.DEFINE {
				bind(n.Lhs...)
			}
		case *ast.RangeStmt:
			if n.Tok == token.DEFINE {
				bind(n.Key, n.Value)
			}
		case *ast.ValueSpec:
			for _, name := range n.Names {
				bind(name)
			}
		case *ast.TypeSpec:
			bind(n.Name)
		case *ast.LabeledStmt:
			bind(n.Label)
		case *ast.StructType:
			for _, field := range n.Fields.List {
				for _, name := range field.Names {
					fields[r.span(name).Start] = true
				}
			}
			return false
		case *ast.Field:
			for _, name := range n.Names {
				bind(name)
			}
		case *ast.CompositeLit:
			_, isMap := n.Type.(*ast.MapType)
			for _, e := range n.Elts {
				if pair, ok := e.(*ast.KeyValueExpr); ok && !isMap {
					fields[r.span(pair.Key).Start] = true
				}
			}
		}
		return true
	})
	start := int(fn.Body.Lbrace)
	goTokens(r.Text[start:fn.Body.Rbrace-1], 0, func(at int, tok token.Token, lit string) {
		switch {
		case tok == token.IDENT && !fields[start+at]:
			s.name(lit)
		case tok == token.STRING:
			s.token(`"` + lit[1:len(lit)-1])
		case tok.IsLiteral():
			s.token(lit)
		default:
			s.token(tok.String())
		}
	})
}
