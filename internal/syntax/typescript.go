package syntax

import (
	"context"
	"path"
	"slices"
	"strings"
)

// A tsReader fills in a File from a TypeScript or JavaScript tree.
type tsReader struct {
	*File
	module bool // a script's top-level names are global; a module's are its own
}

func readTypeScript(ctx context.Context, f *File) error {
	ext, g := strings.ToLower(path.Ext(f.Path)), tsxGrammar
	if strings.HasSuffix(ext, "ts") {
		g = typescriptGrammar // where <T>x is a cast
	}
	root, err := parse(ctx, g, f)
	r := tsReader{f, len(ext) > 3 || root.child("import_statement") != nil || root.child("export_statement") != nil ||
		strings.Contains(f.Text, "module.exports")}
	for _, n := range root.children() {
		r.statement(n, nil)
	}
	if strings.Contains(f.Path, ".d.") { // declarations of what is defined elsewhere
		f.Defs = nil
	}
	return err
}

func isFunctionValue(n *node) bool {
	return n.is("arrow_function", "function_expression", "generator_function")
}

// statement reads a statement at the top level or, given outer, in that function's body.
func (r tsReader) statement(whole *node, outer *Def) {
	n := whole
	if whole.is("export_statement") {
		n = whole.role("declaration")
	}
	start := func(name *node, kind Kind) *Def {
		d := r.def(whole, name, kind)
		d.Private, d.Local = n == whole, n == whole && (r.module || outer != nil)
		d.Hooked = whole.child("decorator") != nil || n.child("decorator") != nil
		if outer != nil {
			d.Kind, d.Owner = Closure, outer.Name
		}
		return d
	}
	switch {
	case n.is("function_declaration", "generator_function_declaration"):
		r.function(start(n.role("name"), Func), n)
	case n.is("lexical_declaration", "variable_declaration"):
		for _, v := range n.kids {
			name, value := v.role("name"), v.role("value")
			if name.is("identifier") && isFunctionValue(value) {
				d := start(name, Func)
				if len(n.kids) > 3 { // one of several
					d.Span = v.Span
				}
				r.function(d, value)
			} else if outer == nil {
				r.variable(name, value, n.child("const") != nil)
			}
		}
	case outer != nil:
	case n.is("import_statement"):
		for _, name := range n.child("import_clause").bound() {
			r.Globals[name] = r.imported(n.role("source"))
		}
	case n.is("class_declaration", "abstract_class_declaration"):
		r.class(start(n.role("name"), Type), n)
	case n.is("interface_declaration", "type_alias_declaration", "enum_declaration"):
		d := start(n.role("name"), Type)
		if n.is("interface_declaration") && slices.ContainsFunc(n.role("body").children(), func(m *node) bool {
			return m.is("method_signature") || m.role("type").child("function_type") != nil
		}) {
			d.Kind = Interface
		}
		// In a script, an interface adds to the global one. A type named _x is an assertion for the compiler.
		d.Hooked = !r.module && n.is("interface_declaration") || strings.HasPrefix(d.Name, "_")
		d.Bases = tsBases(n.child("extends_type_clause"))
		r.define(d)
		// A type has no state, so two that read the same are the same.
		r.Globals[d.Name] = Global{Value: squeeze(n.text)}
	}
}

func (r tsReader) imported(source *node) Global {
	from := strings.Trim(source.String(), "\"'`")
	if strings.HasPrefix(from, ".") {
		from = path.Join("/", path.Dir(r.Path), strings.TrimSuffix(strings.TrimSuffix(from, ".js"), ".ts"))
	}
	return Global{From: strings.TrimSuffix(strings.TrimPrefix(from, "node:"), "/index")}
}

func (r tsReader) variable(name, value *node, isConst bool) {
	var g Global
	if value.role("function").String() == "require" {
		g = r.imported(value.role("arguments").child("string"))
	} else if isConst {
		g = constant(name.String(), value)
	}
	for _, name := range name.bound() {
		r.Globals[name] = g
	}
}

func tsBases(clause *node) (bases []string) {
	clause.walk(func(n *node) bool {
		if n.is("identifier", "type_identifier", "member_expression", "nested_type_identifier") {
			bases = append(bases, baseName(n.text))
			return false
		}
		return !n.is("type_arguments")
	})
	return bases
}

func (r tsReader) class(class *Def, n *node) {
	if n.is("abstract_class_declaration") {
		class.Kind = Interface
	}
	class.Bases = tsBases(n.child("class_heritage"))
	r.define(class)
	var decorator *node
	computes := strings.Contains(n.text, "this[") || strings.Contains(n.text, "(this as any)[") // a method's name, perhaps
	for _, m := range n.role("body").children() {
		if m.is("decorator") {
			if decorator == nil {
				decorator = m
			}
			continue
		}
		fn := m
		if m.is("public_field_definition") {
			fn = m.role("value")
		}
		if m.is("method_definition") || isFunctionValue(fn) {
			d := r.def(m, m.role("name"), Method)
			d.Owner, d.Local = class.Name, strings.HasPrefix(d.Name, "#")
			d.Private = d.Local || m.child("accessibility_modifier").String() == "private"
			d.Hooked = decorator != nil || m.child("decorator") != nil || d.Name == "constructor" ||
				m.role("name").is("computed_property_name", "string") || !d.Private && class.Bases != nil || computes && !d.Local
			if decorator != nil {
				d.Start = decorator.Start
			}
			r.function(d, fn)
		}
		decorator = nil
	}
}

func (r tsReader) function(d *Def, fn *node) {
	d.Async = fn.child("async") != nil
	s, body := newShaper(d), fn.role("body")
	if p := fn.role("parameter"); p != nil {
		s.param("", p.text)
	}
	for _, p := range fn.role("parameters").children() {
		if pattern := p.role("pattern"); pattern != nil {
			typ := strings.TrimPrefix(p.role("type").String(), ":")
			if value := p.role("value"); value != nil {
				typ += "=" + value.text
			}
			if !pattern.is("identifier", "rest_pattern") {
				typ += "=" + pattern.text // which properties it takes is part of what it does
			}
			s.param(typ, pattern.bound()...)
		}
	}
	fn.walk(func(n *node) bool {
		switch n.kind {
		case "variable_declarator", "function_declaration", "function_expression":
			s.local(n.role("name").bound()...)
		case "required_parameter", "optional_parameter":
			s.local(n.role("pattern").bound()...)
		case "arrow_function", "catch_clause":
			s.local(n.role("parameter").bound()...)
		case "for_in_statement":
			s.local(n.role("left").bound()...)
		case "type_parameter":
			s.typeParam(n.role("name").String())
		}
		return true
	})
	if body.is("statement_block") {
		for _, n := range inner(body) {
			s.tree(n, tsToken)
			if d.Kind != Closure {
				r.statement(n, d)
			}
		}
	} else {
		if body.is("parenthesized_expression") && len(inner(body)) == 1 {
			body = inner(body)[0]
		}
		s.token("return")
		s.tree(body, tsToken)
	}
	s.finish(strings.TrimPrefix(fn.role("return_type").String(), ":"))
	r.define(d)
}

// inner returns what is between a node's brackets.
func inner(n *node) []*node {
	if len(n.children()) < 2 {
		return nil
	}
	return n.kids[1 : len(n.kids)-1]
}

// tsToken evens out what formatters disagree on: quotes, and brackets that may be left out.
func tsToken(s *shaper, n *node) bool {
	switch {
	case n.is("string") && len(n.text) >= 2 && n.kids != nil:
		s.token(`"` + n.text[1:len(n.text)-1])
	case n.is("string_fragment", "escape_sequence"):
		s.token(`"` + n.text)
	case n.is("regex"):
		s.token(n.text)
	case n.is("jsx_text"):
		for word := range strings.FieldsSeq(n.text) {
			s.token(`"` + word)
		}
	case n.is("statement_block") && len(inner(n)) == 1 && s.last() != "=>",
		n.is("formal_parameters") && len(inner(n)) == 1,
		n.is("parenthesized_expression") && s.last() == "return" && len(inner(n)) == 1 && strings.HasPrefix(inner(n)[0].kind, "jsx"):
		s.tree(inner(n)[0], tsToken)
	default:
		return false
	}
	return true
}
