package syntax

import "strings"

// A Var is a local variable or, with an Owner, a field. A name that is bound again is listed once.
type Var struct {
	Def
	Within Span // the function that a local variable belongs to
}

// variables notes the local variables and the fields that a node declares.
func (w *walker) variables(n *node, at position) {
	if w.Lang.fields != nil {
		for _, v := range w.Lang.fields(n, at.outer) {
			w.declared(v, 0)
		}
	}
	if !n.has(isVariable) || at.scope == nil {
		return
	}
	declare := func(name *node) {
		w.declared(Var{Def: Def{Span: n.Span, At: name.Start, Kind: Value, Name: name.text}, Within: at.scope.Span}, at.scope.Start)
	}
	for _, pattern := range n.roles(w.Lang.binds[n.kind]) {
		if pattern.has(isName) {
			declare(pattern)
		}
		// A record that is taken apart has a variable for each bare name, unless that is there to keep it out of the rest.
		for _, name := range pattern.kids {
			if name.has(isShorthand) && !strings.Contains(pattern.text, "..") {
				declare(name)
			}
		}
	}
}

func (w *walker) declared(v Var, scope int) {
	if key := (varKey{scope, v.Owner, v.Name}); !w.seen[key] && !strings.HasPrefix(v.Name, "__") && v.Name != "_" {
		v.Line, w.seen[key] = w.Line(v.At), true
		w.Vars = append(w.Vars, v)
	}
}

type varKey struct {
	scope       int
	owner, name string
}

// fieldOf makes the field that a node declares, under the name at another.
func fieldOf(owner string, n, name *node, reach Reach) Var {
	return Var{Def: Def{Span: n.Span, At: name.Start, Kind: Value, Name: name.text, Owner: owner, Reach: reach}}
}

// isOptions reports whether a type's name says that its fields are there to be read by the project itself, however they are filled.
func isOptions(name string) bool { return Pattern(`(?:Config|Settings|Options|Opts)$`).Matches(name) }
