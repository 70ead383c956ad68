package syntax

import (
	"slices"
	"strconv"
	"strings"
)

// A param is a parameter, which a pattern may spread over several names.
type param struct {
	names    []*node
	typ      string // with its default, after =
	receiver bool   // no caller passes it; its typ, if any, is still part of the signature
}

// Shape is the body as one string: equal for two functions that differ only in
// layout, comments and local names. Tokens are as they were, except:
//
//	@p1 @p2   parameters, numbered as they are first used
//	@v1 @v2   other local names and its own, likewise
//	@t1 @t2   type parameters, likewise
//	@self     a receiver that has a name of its author's choice
func (d *Def) Shape() string { return strings.Join(d.Body, " ") }

func rolesOf(bound []binding) map[string]string {
	roles := map[string]string{}
	for _, b := range bound {
		if role, ok := roles[b.name]; !ok || role != "" && b.role != "@v" {
			roles[b.name] = b.role
		}
	}
	return roles
}

// number writes each name that has a role as that role and a number, which it notes in roles.
func number(tokens []Token, roles map[string]string) []string {
	counts := map[string]int{}
	body := make([]string, len(tokens))
	for i, t := range tokens {
		role := roles[t.Text]
		if role == "" || t.Class != Name && t.Class != Local {
			body[i] = t.Text
			continue
		}
		if role == "@p" || role == "@v" || role == "@t" {
			counts[role]++
			roles[t.Text] = role + strconv.Itoa(counts[role])
		}
		body[i] = roles[t.Text]
	}
	return body
}

// function completes the definition of the function fn, given the names that it binds.
func (w *walker) function(d *Def, fn *node, bound []binding) {
	roles := rolesOf(bound)
	if slices.ContainsFunc(w.Imports, func(i Import) bool { return i.Member == d.Name && d.Has(i.At) }) { // its name is another module's too
		delete(roles, d.Name)
	} else if d.Kind != Method && !w.Lang.Overloads {
		roles[d.Name] = "@v"
	}
	params, result := w.Lang.params(fn, d)
	var types []string
	for _, p := range params {
		if !p.receiver || p.typ != "" {
			types = append(types, squeeze(p.typ))
		}
		for _, name := range p.names {
			if roles[name.text] = "@self"; !p.receiver {
				roles[name.text] = "@p"
				d.Inputs = append(d.Inputs, Token{Text: name.text, At: int32(name.Start), Class: Local})
			}
		}
	}
	body := fn.role("body")
	if body != nil {
		d.Stmts = w.statements(body)
	}
	if len(d.Stmts) > 0 {
		size := 0
		for _, s := range d.Stmts {
			size += len(s.Tokens)
		}
		d.Tokens = w.tokens[d.Stmts[0].Index:body.to][:size]
	}
	d.Body = number(d.Tokens, roles)
	if body != nil && !body.has(isBlock) {
		d.Body = slices.Insert(d.Body, 0, "return")
	}
	for _, p := range params {
		if !p.receiver && len(p.names) == 1 {
			d.Params = append(d.Params, roles[p.names[0].text])
		} else if !p.receiver {
			d.Params = append(d.Params, "")
		}
	}
	d.Signature = signature(types, result)
	d.Alike = len(slices.Compact(slices.Sorted(slices.Values(types)))) < len(types)
}

// IsBuiltin reports whether a name means the same in every file.
func (l *Language) IsBuiltin(name string) bool { return l.builtins != "" && Listed(l.builtins, name) }

// signature sorts the parameters, since a caller can pass them in any order.
func signature(types []string, result string) string {
	return "(" + strings.Join(slices.Sorted(slices.Values(types)), ",") + ")" + squeeze(result)
}
