package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/syntax"
)

// abstraction finds new layers with nothing to choose between: an interface
// with one implementation, and a private function that only forwards.
func abstraction(p *Pass) {
	for e := range p.subjects() {
		for _, d := range e.added {
			s := site{e.now, d}
			if d.Test || d.Hooked || d.Variant != "" {
				continue
			}
			// What an implicit interface embeds is not known here, and an extension is how some languages add a method.
			if d.Kind == syntax.Interface && (d.Methods == nil || d.Bases == nil) && !strings.HasSuffix(d.Name, "Ext") {
				if only, ok := soleImplementation(s, mentioners(p, s)); ok && !hasUnnamedDouble(p, s) {
					p.Report(s.finding(fmt.Sprintf("%s has one implementation, %s, and no test double; use that", s.name(), only)), true)
				}
			} else if callee := forwardsTo(s); callee != "" && !isAdapter(s) {
				p.Report(s.finding(fmt.Sprintf("%s only forwards to %s; call that", s.name(), prose.Quote(callee))), true)
			}
		}
	}
}

// hasUnnamedDouble reports whether a test defines one of an interface's methods. With no compiler to ask for more, that is all a double needs.
func hasUnnamedDouble(p *Pass, s site) bool {
	i := slices.IndexFunc(s.file.Defs, func(d *syntax.Def) bool { return d.Owner == s.Name && d.Reach == syntax.Public })
	if i < 0 || s.file.Lang.Static {
		return false
	}
	method := s.file.Defs[i].Name
	for name, text := range p.holders(method, func(name string) bool { return syntax.IsTest(name) && s.file.Lang.Reads(name) }) {
		if holds(text, method) && p.source(name) != nil && slices.ContainsFunc(p.source(name).Defs, func(d *syntax.Def) bool { return d.Name == method }) {
			return true
		}
	}
	return false
}

// forwardsTo returns the function to which a private one hands its parameters, unchanged and in order, or "".
func forwardsTo(s site) string {
	lang, body := s.file.Lang, s.Body
	for len(body) > 0 && (body[0] == "return" || body[0] == "await") {
		body = body[1:]
	}
	open := slices.Index(body, "(")
	if open != 1 && (open != 3 || body[1] != "." && body[1] != "::") || s.Reach == syntax.Public || s.Kind == syntax.Closure || len(s.Params) == 0 {
		return ""
	}
	args := slices.DeleteFunc(slices.Clone(body[open:]), func(t string) bool { return t == "..." || !lang.Static && t[0] == '*' })
	head, name, code := strings.Replace(body[0], "@self", "self", 1), body[open-1], s.file.Source(s.Span)
	g, known := s.file.Globals[head]
	isState := known && g.From == "" || s.file.Scope != s.file.Path && !known && head != "self"
	switch {
	case strings.Join(args, "") != "("+strings.Join(s.Params, ",")+")",
		!syntax.IsWord(head[0]),                        // a parameter or a literal
		open == 1 && head == "self",                    // a function type's method
		open == 3 && isState,                           // keeps a variable out of sight
		lang.IsBuiltin(head), lang.Wraps.Matches(name), // a conversion or a constructor
		strings.Contains(s.Signature, "="),                           // adds a default
		strings.Contains(code, " is "), strings.HasPrefix(code, "@"): // adds a type guard or a decorator
		return ""
	}
	return head + strings.Join(body[1:open], "")
}

// isAdapter reports whether a function's file passes it around, or exports it by name.
func isAdapter(s site) bool {
	for r := range s.file.Refs(strings.TrimPrefix(s.Name, "#")) {
		if in := s.file.DefAt(r.Start); !r.Called && (in == nil || in.Name != s.Name) {
			return true
		}
	}
	return false
}

// mentioners returns the files that name an interface or, if types implement it without saying so, may define
// its methods. A file that did not parse is nil.
func mentioners(p *Pass, s site) (files []*syntax.File) {
	words := []string{s.Name}
	for _, method := range s.Methods {
		name, _, _ := strings.Cut(method, "(")
		words = append(words, ") "+name)
	}
	for _, word := range words {
		for name, text := range p.holders(word, s.file.Lang.Reads) {
			if !holds(text, s.Name) && !strings.Contains(text, word+"(") {
				continue
			}
			if f := p.source(name); !slices.Contains(files, f) {
				files = append(files, f)
			}
		}
	}
	return files
}

// soleImplementation returns the one type that implements an interface, if it
// is sure that there is no other.
func soleImplementation(s site, files []*syntax.File) (site, bool) {
	if slices.ContainsFunc(files, func(f *syntax.File) bool { return f == nil || hintsAtMore(f, s.Name) }) {
		return site{}, false
	}
	found := implementations(s, files)
	if len(found) != 1 {
		return site{}, false
	}
	only := found[0]
	name := cmp.Or(only.Owner, only.Name)
	isDouble := only.Test || only.file.Test || slices.ContainsFunc([]string{"fake", "mock", "stub", "noop"}, func(word string) bool {
		return strings.Contains(strings.ToLower(name), word)
	})
	// An implicit interface for another package's type is how imports are kept one-way.
	if isDouble || only.Kind == syntax.Interface || s.Methods != nil && only.file.Scope != s.file.Scope {
		return site{}, false
	}
	if i := slices.IndexFunc(only.file.Defs, func(d *syntax.Def) bool { return d.Kind == syntax.Type && d.Name == name }); i >= 0 {
		return site{only.file, only.file.Defs[i]}, true
	}
	// An interface may be the only way to give a method to another project's type.
	ours := s.Methods != nil || strings.HasPrefix(only.file.Globals[name].From, "crate")
	return site{only.file, &syntax.Def{Name: name, Line: only.Line}}, ours
}

// implementations returns a definition for each: the class, the impl block or, for an implicit interface, one of the methods.
func implementations(s site, files []*syntax.File) (found []site) {
	methods := map[string]int{} // by type
	for _, f := range files {
		for _, d := range f.Defs {
			// Another package spells the types in a signature differently.
			fits := d.Kind == syntax.Method && slices.ContainsFunc(s.Methods, func(m string) bool {
				return m == d.Name+d.Signature || f.Scope != s.file.Scope && strings.HasPrefix(m, d.Name+"(")
			})
			owner := f.Scope + " " + d.Owner
			if methods[owner] += count(fits); fits && methods[owner] == len(s.Methods) || s.Methods == nil && slices.Contains(d.Bases, s.Name) {
				found = append(found, site{f, d})
			}
		}
	}
	return found
}

// hintsAtMore reports whether a file uses an interface in a way that suggests an implementation that no declaration shows.
func hintsAtMore(f *syntax.File, name string) bool {
	for r := range f.Refs(name) {
		if f.InTest(r.Start) || f.IsSpoiled(r.Start) {
			return true
		}
	}
	return f.Count(name) > 0 && f.Lang.Realises.About(name).Matches(f.Code)
}
