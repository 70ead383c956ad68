package syntax

import (
	"context"
	"slices"
	"strings"
)

// A rustReader fills in a File from a Rust tree.
type rustReader struct{ *File }

func readRust(ctx context.Context, f *File) error {
	root, err := parse(ctx, rustGrammar, f)
	rustReader{f}.items(root, Def{})
	return err
}

// items reads a module or an impl block. Each item inherits from outer what its
// attributes said, and an impl block's type as Owner and, with its arguments, as Signature.
func (r rustReader) items(list *node, outer Def) {
	marks, start := outer, -1
	for _, n := range list.children() {
		switch n.kind {
		case "inner_attribute_item":
			mark(&marks, n)
			marks.Hooked = outer.Hooked // an attribute of the whole module is no macro
			outer = marks
			continue
		case "attribute_item":
			if mark(&marks, n); start < 0 {
				start = n.Start
			}
			continue
		}
		d := r.def(n, n.role("name"), Type)
		if start >= 0 {
			d.Start = start
		}
		d.Owner, d.Signature, d.Test, d.Variant = marks.Owner, marks.Signature, marks.Test, marks.Variant
		d.Private = n.child("visibility_modifier").String() != "pub"
		d.Hooked, d.Spare = marks.Hooked, marks.Spare || strings.HasPrefix(d.Name, "_")
		r.item(d, n)
		marks, start = outer, -1
	}
}

// mark notes what an attribute says about the item that it is on.
func mark(d *Def, item *node) {
	attr := squeeze(item.child("attribute").String())
	name, args, _ := strings.Cut(attr, "(")
	name, _, _ = strings.Cut(name, "=")
	switch {
	case strings.HasSuffix(name, "test") || name == "bench" || name == "cfg" && (args == "test)" || strings.Contains(args, "(test,") || strings.Contains(args, ",test)")):
		d.Test = true
	case name == "cfg":
		d.Variant += args
	case name == "allow" || name == "expect" || name == "cfg_attr" && strings.Contains(args, ",allow("):
		d.Spare = d.Spare || strings.Contains(args, "dead_code") || strings.Contains(args, "unused)")
	default:
		d.Hooked = d.Hooked || !slices.Contains([]string{
			"inline", "must_use", "cold", "track_caller", "doc", "derive", "repr", "serde", "warn", "deny", "forbid", "non_exhaustive",
			"no_std", "feature", "async_trait", "async_trait::async_trait", "rustfmt::skip",
		}, name)
	}
}

func (r rustReader) item(d *Def, n *node) {
	switch n.kind {
	case "function_item":
		r.function(d, n)
	case "struct_item", "enum_item", "union_item", "type_item":
		if d.Owner == "" {
			r.define(d)
		}
	case "trait_item":
		d.Kind = Interface
		r.define(d)
	case "mod_item":
		r.items(n.role("body"), *d)
	case "impl_item":
		d.Kind, d.Owner = Impl, baseName(n.role("type").String())
		if trait := n.role("trait"); trait != nil {
			d.Bases, d.Hooked = []string{baseName(trait.text)}, true
		}
		d.Signature = n.role("type").String()
		r.define(d)
		r.items(n.role("body"), *d)
	case "const_item":
		r.Globals[d.Name] = Global{Value: n.role("value").String()}
	case "static_item", "macro_definition":
		r.Globals[d.Name] = Global{}
	case "use_declaration":
		if !d.Test {
			r.use(n.role("argument"), "")
		}
	}
}

func (r rustReader) use(n *node, from string) {
	if p := n.role("path"); p != nil {
		from += "/" + strings.ReplaceAll(p.text, "::", "/")
	}
	switch {
	case n.is("scoped_use_list"):
		r.use(n.role("list"), from)
	case n.is("use_list"):
		for _, k := range n.kids {
			r.use(k, from)
		}
	case n.is("use_as_clause"):
		r.Globals[n.role("alias").String()] = Global{From: from}
	case n.is("identifier", "scoped_identifier"):
		r.Globals[baseName(n.text)] = Global{From: "/" + strings.TrimPrefix(from, "/")}
	}
}

func (r rustReader) function(d *Def, fn *node) {
	if d.Kind = Func; d.Owner != "" {
		d.Kind = Method
	}
	modifiers := fn.child("function_modifiers").String()
	d.Async = strings.Contains(modifiers, "async")
	d.Hooked = d.Hooked || strings.Contains(modifiers, "extern") || d.Kind == Func && d.Name == "main"
	s := newShaper(d)
	if strings.Contains(d.Signature, "<") { // Self is another type in impl T<A> than in impl T<B>
		s.types = append(s.types, squeeze(d.Signature))
	}
	for _, p := range fn.role("parameters").children() {
		if p.is("parameter") {
			s.param(p.role("type").String(), p.role("pattern").bound()...)
		} else if p.is("self_parameter") {
			s.types = append(s.types, squeeze(p.text))
		}
	}
	fn.role("body").walk(func(n *node) bool {
		if n.field == "pattern" || n.is("closure_parameters") {
			// A capital letter starts a variant or a constant, not a binding.
			s.local(slices.DeleteFunc(n.bound(), func(name string) bool { return name == "" || name[0]-'A' < 26 })...)
		}
		return n.field != "pattern"
	})
	for _, n := range inner(fn.role("body")) {
		s.tree(n, rustToken)
	}
	s.finish(fn.role("return_type").String() + " " + fn.role("type_parameters").String() + fn.child("where_clause").String())
	r.define(d)
}

func rustToken(s *shaper, n *node) bool {
	switch n.kind {
	case "string_literal":
		// A format string names locals: "{name}".
		prefix, text, _ := strings.Cut(strings.TrimSuffix(n.text, `"`), `"`)
		s.token(prefix)
		done := 0
		for at, word := range Words(text) {
			if _, ok := s.locals[word]; ok && at > 0 && text[at-1] == '{' {
				s.token(`"` + text[done:at])
				s.name(word)
				done = at + len(word)
			}
		}
		s.token(`"` + text[done:])
	case "raw_string_literal", "lifetime", "label":
		s.token(n.text)
	default:
		return false
	}
	return true
}
