package syntax

import (
	"slices"
	"strings"
)

// A grammar names one of tree-sitter's parsers.
type grammar int

const (
	typescriptGrammar grammar = iota
	tsxGrammar
	pythonGrammar
	rustGrammar
)

// A node is a copy of a tree-sitter node, so that reading it makes no call into
// C. Comments are not in the tree. Its methods take nil for an absent node.
type node struct {
	Span
	kind  string
	field string // its role in its parent
	text  string
	kids  []*node
}

// child returns the first child with this role or of this kind.
func (n *node) child(fieldOrKind string) *node {
	for _, k := range n.children() {
		if k.field == fieldOrKind || k.kind == fieldOrKind {
			return k
		}
	}
	return nil
}

// role returns the first child with this role, for roles that are also keywords.
func (n *node) role(field string) *node {
	for _, k := range n.children() {
		if k.field == field {
			return k
		}
	}
	return nil
}

func (n *node) children() []*node {
	if n == nil {
		return nil
	}
	return n.kids
}

func (n *node) String() string {
	if n == nil {
		return ""
	}
	return n.text
}

func (n *node) is(kinds ...string) bool { return n != nil && slices.Contains(kinds, n.kind) }

// walk visits n and, wherever visit returns true, what is below.
func (n *node) walk(visit func(*node) bool) {
	if n != nil && visit(n) {
		for _, k := range n.kids {
			k.walk(visit)
		}
	}
}

// bound lists the names that a pattern binds.
func (n *node) bound() (names []string) {
	n.walk(func(k *node) bool {
		if k != n && slices.Contains([]string{"type", "right", "key", "condition"}, k.field) {
			return false
		}
		if k.is("identifier", "shorthand_property_identifier_pattern", "shorthand_field_identifier") {
			names = append(names, k.text)
		}
		return !k.is("attribute", "subscript", "scoped_identifier", "member_expression")
	})
	return names
}

// def starts a definition that spans n and takes its name from name.
func (f *File) def(n, name *node, kind Kind) *Def {
	d := &Def{Span: n.Span, Line: f.Line(n.Start), Kind: kind, Name: name.String()}
	if name != nil {
		d.Line = f.Line(name.Start)
	}
	return d
}

// tree adds the tokens under n. A language's own function sees each node first,
// and returns true if it has dealt with it.
func (s *shaper) tree(n *node, own func(*shaper, *node) bool) {
	n.walk(func(n *node) bool {
		switch {
		case own(s, n):
		case n.is("identifier", "type_identifier"):
			s.name(n.text)
		case n.is("shorthand_property_identifier", "shorthand_property_identifier_pattern", "shorthand_field_identifier", "shorthand_field_initializer"):
			if _, ok := s.locals[n.text]; ok {
				s.token(n.text)
				s.token(":")
			}
			s.name(n.text)
		case len(n.kids) == 0:
			s.token(n.text)
		default:
			return true
		}
		return false
	})
}

// constant returns a Global with a Value if that is a literal or, going by a
// name in capitals, is built of literals. Anything else may hold state.
func constant(name string, value *node) (g Global) {
	value.walk(func(n *node) bool {
		if n.is("string", "number", "regex", "integer", "float") {
			g.Value = strings.ReplaceAll(value.text, "'", `"`)
		}
		return g.Value == "" && name == strings.ToUpper(name) && !n.is("type_arguments")
	})
	return g
}

// baseName returns the last name of a type: T for a.b.T[X], a::T<X> or &T.
func baseName(typ string) string {
	if i := strings.IndexAny(typ, "<[("); i >= 0 {
		typ = typ[:i]
	}
	return typ[strings.LastIndexAny(typ, ".: &")+1:]
}
