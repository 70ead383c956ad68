package syntax

import (
	"context"
	"strings"
)

// cpp reads C's headers too, since their names do not say which language they are in.
func cpp() *Language {
	const catchAll = `catch\s*\((?:\.\.\.|(?:const )?std::exception[^()]*)\)\s*\{\s*`
	l := c()
	l.Name, l.exts, l.Overloads, l.nests, l.define = "C++", ".cc .cpp .cxx .h .hh .hpp .hxx", true, true, cppDefine
	l.Prints += `|^(?:std::)?c(?:out|err) <<|^qDebug\(\)`
	l.Stubs += `|^throw [\w:]+\("(?i:todo|not (?:yet )?implemented|unimplemented)`
	l.Wraps, l.Swallows = `_cast$|^make_`, catchAll+`\}`
	l.Idioms = func() []Idiom { return extremes("std::max", "std::min") }
	l.defs["class_specifier"], l.defs["struct_specifier"], l.defs["field_declaration"] = Type, Type, Value
	l.parse = func(ctx context.Context, f *File) (*node, error) {
		return parseWith(ctx, "c++", f, append(cMends(f),
			mend{pattern: `\b(Q_OBJECT|QT_\w+_NAMESPACE|Q_DECL_\w+|Q_GADGET|Q_INVOKABLE|Q_(?:PROPERTY|ENUM|CLASSINFO|DECLARE_\w+)\(.*\)|Q_EMIT|emit |(?:Q_SIGNALS|signals):)`, with: ' '},
			mend{pattern: `(?:public|protected|private) (slots|Q_SLOTS):`, with: ' '},
			mend{pattern: `\w\)?(?: const)?\s+((?:GUARDED_BY|\w*LOCKS_\w+)\([^()]*\))`, with: ' '})...)
	}
	return l
}

func cppDefine(f *File, n *node, d, outer *Def) bool {
	if d.Kind == Type {
		d.Bases = basesIn(n.child("base_class_clause"))
		return n.role("body") != nil && d.Name != ""
	}
	if d.Kind == Value { // of the members that a class only declares, a private method is the one that nothing outside can use
		if d.Kind = Method; outer == nil || !cppIsPrivate(f, n) || strings.Contains(n.text, "=") {
			return false
		}
	}
	if !cDefine(f, n, d, outer) {
		return false
	}
	name, function := cDeclared(n.role("declarator"))
	if name.is("qualified_identifier") { // a member that is defined outside its class
		for ; name.is("qualified_identifier") && name.role("name") != nil; name = name.role("name") {
			d.Kind, d.Owner = Method, baseName(name.role("scope").String())
		}
		d.name(name)
		f.offers = append(f.offers, name.Span)
		d.rootIf(d.Name == d.Owner)
	} else if d.Kind == Method {
		if d.Reach = Public; cppIsPrivate(f, n) {
			d.Reach = InProject
			d.rootIf(outer.Bases != nil && strings.HasSuffix(d.Name, "Event")) // a base's handler
		}
	} else if space := n.under("namespace_definition"); space != nil && space.role("name") == nil && !strings.HasPrefix(extension(f.Path), ".h") {
		d.Reach = InProject
	}
	// The compiler, a base class or a library finds these without their names.
	d.rootIf(n.role("type") == nil || !name.is("identifier", "field_identifier"))
	d.rootIf(n.says("virtual") || function.child("virtual_specifier") != nil)
	d.rootIf(Listed("begin end swap get hash_value to_json from_json PrintTo AbslHashValue AbslStringify qHash tag_invoke format_as serialize", d.Name))
	return true
}

// cppIsPrivate reports whether a member is in a private section. Qt connects a slot by its name, so slots are in none.
func cppIsPrivate(f *File, n *node) bool {
	if n.parent.is("template_declaration") {
		n = n.parent
	}
	for k := n.prev; k != nil; k = k.prev {
		if k.is("access_specifier") {
			section := f.Text[k.Start:n.Start]
			return strings.HasPrefix(section, "private:") && !strings.Contains(section, "signals:") && !strings.Contains(section, "Q_SIGNALS:") && !strings.Contains(section, "Q_INVOKABLE")
		}
	}
	return false
}
