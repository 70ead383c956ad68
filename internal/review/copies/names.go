package copies

import (
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/syntax"
)

// A resolver says what the names in one file are bound to, in words that are equal wherever they mean the same.
type resolver struct {
	*finder
	file  *repo.File
	known map[string]string
}

// body returns a function's tokens, with its locals numbered and its other names resolved.
func (r resolver) body(d *syntax.Def) string {
	words := d.Body[len(d.Body)-len(d.Tokens):]
	resolved := slices.Clone(d.Body[:len(d.Body)-len(d.Tokens)]) // a return that the language implies
	for i := 0; i < len(words); i++ {
		t, member := d.Tokens[i], ""
		if i+2 < len(words) && (words[i+1] == "." || words[i+1] == "::") {
			member = words[i+2]
		}
		switch {
		case r.file.Lang.Located.Matches(words[i]):
			resolved = append(resolved, r.file.Scope+"#"+words[i])
		case words[i] != t.Text, t.Class != syntax.Name && t.Class != syntax.Callee:
			resolved = append(resolved, words[i])
		case member != "" && r.isModule(t.Text):
			resolved, i = append(resolved, r.member(r.file.Globals[t.Text].From, member)), i+2
		default:
			resolved = append(resolved, r.name(t.Text))
		}
	}
	return strings.Join(resolved, " ")
}

// signature returns a function's types and defaults, with their names resolved, in an order that spelling does not change.
func (r resolver) signature(d *syntax.Def) string {
	var parts []string
	done := 0
	for at, word := range syntax.Words(d.Signature) {
		before := d.Signature[done:at]
		switch last := len(parts) - 1; {
		case before != "." || last < 0:
			parts = append(parts, before, word)
		case r.isModule(parts[last]):
			parts[last] = r.member(r.file.Globals[parts[last]].From, word)
		default:
			parts = append(parts, before+word)
		}
		done = at + len(word)
	}
	for i, part := range parts {
		if part != "" && syntax.HasWord(d.Signature, part) && syntax.IsWord(part[0]) {
			parts[i] = r.name(part)
		}
	}
	params, result, _ := strings.Cut(strings.TrimPrefix(strings.Join(parts, "")+d.Signature[done:], "("), ")")
	return strings.Join(slices.Sorted(strings.SplitSeq(params, ",")), ",") + ")" + result
}

func (r resolver) isModule(name string) bool {
	g := r.file.Globals[name]
	return g.From != "" && g.Member == ""
}

func (r resolver) name(name string) string {
	if _, ok := r.known[name]; !ok {
		r.known[name] = r.lookUp(name)
	}
	return r.known[name]
}

func (r resolver) lookUp(name string) string {
	g, bound := r.file.Globals[name]
	switch {
	case g.From != "":
		return r.member(g.From, g.Member)
	case r.file.Lang.Packages && !r.file.Lang.IsBuiltin(name): // any file of the package may define it
		return path.Dir(r.file.Path) + "#" + name
	case bound:
		return definedIn(r.file, name)
	}
	return name
}

// definedIn names a file's own definition: by its value if that is a constant, and otherwise by its place.
func definedIn(f *repo.File, name string) string {
	if value := f.Globals[name].Value; value != "" {
		return name + "=" + value
	}
	return f.Path + "#" + name
}

// member names what a module calls member, or the module itself.
func (r resolver) member(from, member string) string {
	i := syntax.Import{From: from, Member: member}
	home := r.Home(r.file, i)
	first, _, _ := strings.Cut(from, "/")
	switch {
	case home != "" && r.file.Lang.Packages:
		return path.Dir(home) + "#" + member
	case home != "":
		if _, whole := repo.Leads(i, home); whole {
			return home
		}
		// Only a file that is parsed already can be the one that a copy is compared with.
		if f, ok := r.byPath[home]; ok && f.Globals[member].From == "" {
			return definedIn(f, member)
		}
		return home + "#" + member
	case r.file.Lang.Packages && r.isRoot(from):
		return r.Project(r.file.Path).Dir + "#" + member
	case r.file.Lang.Declared && (first == "super" || first == "self"):
		return r.file.Path + "#" + from + "#" + member
	}
	return from + "#" + member
}

// isRoot reports whether an import is of the package at a project's root, which has no folder to be known by.
func (r resolver) isRoot(from string) bool {
	return r.Audience(r.file.Path).Name == from
}

// hasUnboundNames reports whether a file may get names from places that its imports do not spell out.
func hasUnboundNames(f *repo.File) bool {
	return f.Splices || slices.ContainsFunc(f.Imports, func(i syntax.Import) bool {
		return i.Member == "*" && i.World != syntax.Root && f.Lang.Borrows && !f.InTest(i.Start)
	})
}
