package syntax

import (
	"cmp"
	"slices"
	"strings"
)

func tsFields(n *node, outer *Def) []Var {
	switch name := n.role("name"); {
	case outer == nil:
	case n.is("object"):
		return tsRecordFunctions(n, outer)
	case outer.IsFunc() || name == nil:
	case n.is("public_field_definition") && n.function() == nil && n.child("decorator") == nil && n.child("declare") == nil && n.child("override_modifier") == nil &&
		(n.child("accessibility_modifier").String() == "private" || name.text[0] == '#'):
		return []Var{fieldOf(outer.Name, n, name, InFile)}
	case !n.is("property_signature") || !name.is("property_identifier") || n.parent.parent.role("name").String() != outer.Name:
	case isOptions(outer.Name):
		return []Var{fieldOf(outer.Name, n, name, InProject)}
	case strings.HasSuffix(outer.Name, "Props") && !Listed("children key ref", name.text): // JSX has a use for those
		return []Var{fieldOf(outer.Name, n, name, outer.Reach)}
	}
	return nil
}

// tsRecordFunctions returns the functions of a record that is kept or returned, as a client or a store is.
// One that is passed to something is for that to call, and so is a name of one word, or a listener's.
func tsRecordFunctions(record *node, outer *Def) (fields []Var) {
	const own Pattern = `^[a-z]+[A-Z]`
	holder, owner := record.parent, ""
	for ; holder.is("pair", "object", "parenthesized_expression", "as_expression", "satisfies_expression"); holder = holder.parent {
		if owner == "" && holder.is("pair") {
			owner = holder.role("key").String()
		}
	}
	if !holder.is("variable_declarator", "public_field_definition", "return_statement", "arrow_function") {
		return nil
	}
	for _, n := range record.kids {
		if name := cmp.Or(n.role("key"), n.role("name")); n.function() != nil && name.is("property_identifier") &&
			own.Matches(name.text) && !strings.HasPrefix(name.text, "on") && !tsAskedFor.Matches(name.text) {
			v := fieldOf(cmp.Or(owner, holder.role("name").String(), outer.Name), n, name, Public)
			v.Kind = Method
			fields = append(fields, v)
		}
	}
	return fields
}

// tsDropPassedProps forgets a file's props if it may hand them on without naming them.
func tsDropPassedProps(f *File) {
	const passes Pattern = `\bprops\b[^.:]|\{\.\.\.\w+\}|\.\.\.\w+,?\s*\}\s*[:,)]`
	if slices.ContainsFunc(f.Vars, isProp) && passes.Matches(f.Code) {
		f.Vars = slices.DeleteFunc(f.Vars, isProp)
	}
}

func isProp(v Var) bool { return strings.HasSuffix(v.Owner, "Props") }
