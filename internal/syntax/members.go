package syntax

import (
	"slices"
	"strings"
)

// What the languages with classes, modifiers and braces have in common.

// says reports whether a declaration has one of these modifiers.
func (n *node) says(words string) bool {
	return slices.ContainsFunc(n.children(), func(k *node) bool {
		return k.is("modifiers") && k.says(words) || k.field != "name" && Listed(words, k.text)
	})
}

// marked reports whether a declaration has an annotation or attribute, other than the plain ones, which no framework looks for.
func (n *node) marked(plain string) bool {
	return slices.ContainsFunc(n.children(), func(k *node) bool {
		if k.is("annotation", "marker_annotation", "attribute") {
			return !Listed(plain, baseName(strings.TrimPrefix(k.text, "@")))
		}
		return k.is("modifiers", "attribute_list", "attribute_group") && k.marked(plain)
	})
}

// declare notes what a name stands for, unless the file has said so already. See Global.Value.
func (f *File) declare(name, value string) {
	if _, known := f.Globals[name]; !known {
		f.Globals[name] = Global{Value: value}
	}
}

// member notes a method, which its class calls by its bare name. A static one is a function, whatever class holds it.
func (f *File) member(d *Def, static bool) {
	switch {
	case d.Kind != Method:
	case static:
		d.Kind = Func
		f.declare(d.Name, "")
	default:
		f.declare(d.Name, "method")
	}
}

// field notes a field, and reports whether it is a constant. Each object has its own of one that is not static, so its type is all that it means.
func (f *File) field(name, typ, value string, static, fixed bool) bool {
	constant := static && fixed && value != "" && !strings.Contains(value, "(")
	switch {
	case constant:
		f.declare(name, value)
	case static:
		f.declare(name, "")
	default:
		f.declare(name, "field "+typ)
	}
	return constant
}

// name gives a definition the name at a node, if there is one.
func (d *Def) name(n *node) {
	if n != nil {
		d.Name, d.At = n.text, n.Start
	}
}

// basesIn lists the types that some clauses name.
func basesIn(clauses ...*node) (bases []string) {
	for _, clause := range clauses {
		clause.walk(func(n *node) bool {
			if n.has(isName) || n.is("scoped_type_identifier", "qualified_name", "qualified_identifier", "user_type", "scope_resolution") {
				bases = append(bases, baseName(strings.ReplaceAll(n.text, `\`, ".")))
				return false
			}
			return !strings.Contains(n.kind, "argument")
		})
	}
	return bases
}

// tidyBraces drops the braces around one statement, which are a matter of style, and marks the statements of a switch's arm.
func tidyBraces(n *node) {
	if n.has(isBlock) && len(n.kids) == 3 && n.kids[0].is("{") {
		n.kids = n.inner()
	}
	if n.has(isArm) {
		for _, k := range n.kids[slices.IndexFunc(n.kids, func(k *node) bool { return k.is(":") })+1:] {
			k.field = "body"
		}
	}
}

// typedParams reads parameters that have the children "name" and "type", or end in = and a default.
func typedParams(list *node) (params []param) {
	for _, k := range list.children() {
		if name := k.role("name"); name != nil {
			_, value, _ := strings.Cut(k.text[name.End-k.Start:], "=")
			params = append(params, param{names: []*node{name}, typ: strings.TrimSuffix(k.role("type").String()+"="+value, "=")})
		}
	}
	return params
}

// condition returns the preprocessor's conditions under which a node is built. A header's guard is none.
func condition(n *node) (variant string) {
	for k := n.parent; k != nil; k = k.parent {
		test := k.role("condition").String() + k.role("name").String()
		isGuard := k.is("preproc_ifdef") && k.child("#ifndef") != nil && k.child("preproc_def").role("name").String() == test
		if strings.HasPrefix(k.kind, "preproc_") && !isGuard {
			variant += k.kids[0].text + test
		}
	}
	return variant
}

// extremes returns the idioms for the greater and the lesser of two numbers, in a language that writes conditions as C does.
func extremes(greater, lesser string) []Idiom {
	pick := func(test, a, b string) string {
		return "{{ return {{ " + test + " ; ( " + test + " ) }} ? " + a + " : " + b + " ; if ( " + test + " ) return " + a + " {{ else ; }} return " + b + " }}"
	}
	return []Idiom{{Use: greater, Pattern: choice(">", "<", pick)}, {Use: lesser, Pattern: choice("<", ">", pick)}}
}
