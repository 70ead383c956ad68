package syntax

import (
	"context"
	"path"
	"slices"
	"strings"
)

// A pyReader fills in a File from a Python tree.
type pyReader struct{ *File }

func readPython(ctx context.Context, f *File) error {
	root, err := parse(ctx, pythonGrammar, f)
	root.walk(func(n *node) bool {
		if isDocstring(n) {
			f.docs = append(f.docs, n.Span)
		}
		return true
	})
	pyReader{f}.block(root, nil, "")
	return err
}

// isDocstring is true of any string that stands alone as a statement.
func isDocstring(n *node) bool {
	return n.is("expression_statement") && len(n.kids) == 1 && n.kids[0].is("string") && n.kids[0].child("interpolation") == nil
}

// block reads the statements of a module or, given outer, of that class or function.
func (r pyReader) block(block *node, outer *Def, variant string) {
	for _, n := range block.children() {
		switch n.kind {
		case "function_definition", "class_definition":
			r.definition(n, n, outer, variant)
		case "decorated_definition":
			if def := n.role("definition"); def != nil {
				r.definition(n, def, outer, variant)
			}
		case "if_statement", "elif_clause", "else_clause", "try_statement", "except_clause", "block":
			r.block(n, outer, "conditional")
		case "import_statement", "import_from_statement":
			r.imports(n)
		case "expression_statement":
			if assign := n.child("assignment"); outer == nil {
				for _, name := range assign.role("left").bound() {
					r.Globals[name] = Global{}
					if name == strings.ToUpper(name) {
						r.Globals[name] = constant(name, assign.role("right"))
					}
				}
			}
		}
	}
}

func (r pyReader) imports(n *node) {
	module := n.role("module_name").String()
	from := strings.ReplaceAll(strings.TrimLeft(module, "."), ".", "/")
	if dots := len(module) - len(from); dots > 0 {
		from = path.Join("/", r.Path, strings.Repeat("../", dots), from)
	}
	for _, k := range n.kids {
		if k.field != "name" {
			continue
		}
		name, _, _ := strings.Cut(k.text, ".")
		g := Global{From: from}
		if module == "" {
			g.From = name
		}
		if alias := k.role("alias"); alias != nil {
			name = alias.text
		}
		r.Globals[name] = g
	}
}

func (r pyReader) definition(whole, n *node, outer *Def, variant string) {
	d := r.def(whole, n.role("name"), Func)
	d.Variant, d.Private = variant, strings.HasPrefix(d.Name, "_")
	// __x__ and _x_ are the interpreter's and libraries' hooks.
	d.Hooked = d.Private && strings.HasSuffix(d.Name, "_")
	static := false
	for _, k := range whole.kids {
		if k.is("decorator") {
			name := baseName(strings.TrimSpace(k.text[1:]))
			static = static || name == "staticmethod"
			d.Hooked = d.Hooked || !slices.Contains([]string{
				"staticmethod", "classmethod", "property", "cached_property", "cache", "lru_cache", "dataclass", "contextmanager", "asynccontextmanager",
			}, name)
		}
	}
	switch {
	case n.is("class_definition"):
		if outer == nil {
			r.class(d, n)
		}
		return
	case outer == nil:
	case outer.Kind == Type || outer.Kind == Interface:
		d.Kind, d.Owner = Method, outer.Name
		d.Hooked = d.Hooked || (!plainBases(outer.Bases) || strings.HasSuffix(outer.Name, "Mixin")) && !strings.HasPrefix(d.Name, "__")
	default:
		d.Kind, d.Owner, d.Private, d.Local = Closure, outer.Name, true, true
	}
	r.function(d, n, static)
}

// plainBases reports whether no base class could register a subclass or call its private methods.
func plainBases(bases []string) bool {
	return !slices.ContainsFunc(bases, func(base string) bool {
		return !strings.HasSuffix(base, "Error") && !slices.Contains([]string{
			"object", "ABC", "ABCMeta", "Generic", "Protocol", "Exception", "NamedTuple", "TypedDict", "Enum", "IntEnum", "StrEnum", "BaseModel",
		}, base)
	})
}

func (r pyReader) class(d *Def, n *node) {
	d.Kind = Type
	for _, base := range inner(n.role("superclasses")) {
		if base.is("keyword_argument") {
			base = base.role("value")
		}
		if !base.is(",") {
			d.Bases = append(d.Bases, baseName(base.String()))
		}
	}
	if slices.Contains(d.Bases, "Protocol") || strings.Contains(n.text, "abstractmethod") {
		d.Kind = Interface
	}
	d.Hooked = d.Hooked || !plainBases(d.Bases)
	r.define(d)
	r.block(n.role("body"), d, d.Variant)
}

func (r pyReader) function(d *Def, fn *node, static bool) {
	d.Async = fn.child("async") != nil
	s, body := newShaper(d), fn.role("body")
	for i, p := range inner(fn.role("parameters")) {
		names := pyParam(p)
		if len(names) == 0 {
			continue
		}
		if i == 0 && d.Kind == Method && !static {
			s.locals[names[0]] = "@self"
		} else if value := p.role("value"); value != nil {
			s.param(p.role("type").String()+"="+value.text, names...)
		} else {
			s.param(p.role("type").String(), names...)
		}
	}
	var shared []string
	body.walk(func(n *node) bool {
		switch n.kind {
		case "assignment", "for_statement", "for_in_clause":
			s.local(n.role("left").bound()...)
		case "named_expression", "function_definition":
			s.local(n.role("name").bound()...)
		case "as_pattern_target":
			s.local(n.bound()...)
		case "parameters", "lambda_parameters":
			for _, p := range n.kids {
				s.local(pyParam(p)...)
			}
		case "global_statement", "nonlocal_statement":
			shared = append(shared, n.bound()...)
		}
		return true
	})
	for _, name := range shared {
		delete(s.locals, name)
	}
	for _, n := range body.children() {
		s.tree(n, pyToken)
	}
	s.finish(fn.role("return_type").String())
	r.define(d)
	if d.Kind != Closure {
		r.block(body, d, d.Variant)
	}
}

func pyParam(p *node) []string {
	if name := p.role("name"); name != nil {
		return name.bound()
	}
	return p.bound()
}

func pyToken(s *shaper, n *node) bool {
	switch {
	case isDocstring(n), n.is("string_end", "line_continuation"):
	case n.is("block"):
		s.token("@{")
		for _, k := range n.kids {
			s.tree(k, pyToken)
		}
		s.token("@}")
	case n.is("string_start"):
		s.token(strings.Trim(n.text, `"'`))
		if s.last() != `"` {
			s.token(`"`)
		}
	case n.is("string_content"):
		if s.last() == `"` {
			s.def.Body = s.def.Body[:len(s.def.Body)-1]
		}
		s.token(`"` + n.text)
	case n.is("format_specifier"):
		s.token(n.text)
	case n.is("keyword_argument"):
		s.token(n.role("name").String())
		s.token("=")
		s.tree(n.role("value"), pyToken)
	default:
		return false
	}
	return true
}
