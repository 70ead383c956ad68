package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// tsFields lists a class's private fields, and those of a type for settings or for a component's props.
func tsFields(n *node, outer *Def) []Var {
	name := n.role("name")
	if outer == nil || outer.IsFunc() || name == nil {
		return nil
	}
	if tsIsPrivateField(n) {
		return []Var{fieldOf(outer.Name, n, name, InFile)}
	}
	if !n.is("property_signature") || !name.is("property_identifier") || n.parent.parent.role("name").String() != outer.Name {
		return nil
	}
	if isOptions(outer.Name) {
		return []Var{fieldOf(outer.Name, n, name, InProject)}
	}
	if strings.HasSuffix(outer.Name, "Props") && !Listed("children key ref", name.text) { // JSX has a use for those
		return []Var{fieldOf(outer.Name, n, name, outer.Reach)}
	}
	return nil
}

func tsIsPrivateField(n *node) bool {
	if !n.is("public_field_definition") || n.function() != nil {
		return false
	}
	if cmp.Or(n.child("decorator"), n.child("declare"), n.child("override_modifier")) != nil {
		return false
	}
	return n.child("accessibility_modifier").String() == "private" || strings.HasPrefix(n.role("name").text, "#")
}

// tsDropPassedProps forgets a file's props if it may hand them on without naming them.
func tsDropPassedProps(f *File) {
	const passes Pattern = `\bprops\b[^.:]|\{\.\.\.\w+\}|\.\.\.\w+,?\s*\}\s*[:,)]`
	if slices.ContainsFunc(f.Vars, isProp) && passes.Matches(f.Code) {
		f.Vars = slices.DeleteFunc(f.Vars, isProp)
	}
}

func isProp(v Var) bool { return strings.HasSuffix(v.Owner, "Props") }
