package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// abstraction finds new layers with nothing to choose between: an interface
// with one implementation, and a private function that only forwards.
func abstraction(p *review.Pass) {
	p.Each(p.Edits(), func(e *repo.Edit) {
		f := e.After
		for _, d := range e.Added {
			if !f.InProduct(d.At) || d.Variant != "" || p.Err() != nil {
				continue
			}
			name := prose.Quote(d.FullName())
			if only := soleImplementation(p, f, d); only != "" {
				p.Report(review.AboutDef(f, d, fmt.Sprintf("%s has one implementation, %s, and no test double", name, only)), true)
			} else if callee := forwardsTo(f, d); callee != "" {
				p.Report(review.AboutDef(f, d, fmt.Sprintf("%s only forwards to %s", name, prose.Quote(callee))), true)
			}
		}
	})
}

// forwardsTo returns the function to which a private one hands its parameters, unchanged and in order, or "".
func forwardsTo(f *repo.File, d *syntax.Def) string {
	const call syntax.Pattern = `^(?:return )?(?:await )?(@self|\w+)(?: (\.|::) (\w+))? \( (.*) \)$`
	const maxTokens = 60
	if d.Reach == syntax.Public || d.World == syntax.Root || d.Kind == syntax.Closure || len(d.Body) > maxTokens {
		return ""
	}
	m := call.Find(d.Shape())
	if m == nil {
		return ""
	}
	head, member, args := strings.TrimPrefix(m[1], "@"), m[3], strings.ReplaceAll(m[4], "...", "")
	if !f.Lang.Static {
		args = strings.ReplaceAll(args, "*", "")
	}
	g, bound := f.Globals[head]
	isVariable := bound && g.From == ""
	if !bound && head != "self" { // another file of the package may have it
		isVariable = f.Lang.Packages
	}
	code := f.Source(d.Span)
	switch {
	case strings.Join(strings.Fields(args), "") != strings.Join(d.Params, ","):
	case member == "" && head == "self": // a function type's method
	case member != "" && isVariable: // it keeps that out of sight
	case f.Lang.IsBuiltin(head), f.Lang.Wraps.Matches(cmp.Or(member, head)): // a conversion or a constructor
	case strings.Contains(d.Signature, "="), strings.Contains(code, " is "), strings.HasPrefix(code, "@"): // it adds a default, a type guard or a decorator
	case isPassedAround(f, d):
	default:
		return head + m[2] + member
	}
	return ""
}

func isPassedAround(f *repo.File, d *syntax.Def) bool {
	for r := range f.Refs(strings.TrimPrefix(d.Name, "#")) {
		if in := f.DefAt(r.Start); !r.Called && (in == nil || in.Name != d.Name) {
			return true
		}
	}
	return false
}

// filesWith parses a language's files that have a text, and says whether that is all of them.
func filesWith(p *review.Pass, lang *syntax.Language, text string) (files []*repo.File, all bool) {
	for name := range p.Holders(text, lang.Reads) {
		f := p.Source(name)
		if f == nil || len(files) == repo.MaxParsed {
			return files, false
		}
		files = append(files, f)
	}
	return files, true
}

// An implementation is a class, a block of methods or, for an interface that types implement without saying so, one of the methods.
type implementation struct {
	file *repo.File
	*syntax.Def
}

// soleImplementation names the one type that implements an interface, or returns "" if there may be another.
func soleImplementation(p *review.Pass, f *repo.File, d *syntax.Def) string {
	// What an implicit interface embeds is not known here, and an extension is how some languages add a method.
	if d.Kind != syntax.Interface || d.Methods != nil && d.Bases != nil || strings.HasSuffix(d.Name, "Ext") {
		return ""
	}
	files, all := filesWith(p, f.Lang, d.Name)
	for _, method := range d.Methods {
		name, _, _ := strings.Cut(method, "(")
		more, complete := filesWith(p, f.Lang, name)
		files, all = append(files, slices.DeleteFunc(more, func(other *repo.File) bool { return slices.Contains(files, other) })...), all && complete
	}
	if !all || slices.ContainsFunc(files, func(other *repo.File) bool { return hintsAtMore(other, d.Name) }) {
		return ""
	}
	found := implementations(f, d, files)
	if len(found) != 1 || isDouble(found[0]) || hasUnnamedDouble(p, f, d) {
		return ""
	}
	only, name := found[0], cmp.Or(found[0].Owner, found[0].Name)
	if d.Methods != nil && only.file.Scope != f.Scope { // that is how imports are kept one-way
		return ""
	}
	line := only.Line
	if i := slices.IndexFunc(only.file.Defs, func(t *syntax.Def) bool { return t.Kind == syntax.Type && t.Name == name }); i >= 0 {
		line = only.file.Defs[i].Line
	} else if d.Methods == nil && !strings.HasPrefix(only.file.Globals[name].From, "crate") { // it is the only way to give another project's type a method
		return ""
	}
	return prose.Quote(name) + " (" + review.Place(only.file.Path, line) + ")"
}

func implementations(home *repo.File, of *syntax.Def, files []*repo.File) (found []implementation) {
	methods := map[string]int{} // by type
	for _, f := range files {
		for _, d := range f.Defs {
			if of.Methods == nil && slices.Contains(d.Bases, of.Name) {
				found = append(found, implementation{f, d})
			}
			// Another package spells the types in a signature differently.
			fits := func(m string) bool {
				return m == d.Name+d.Signature || f.Scope != home.Scope && strings.HasPrefix(m, d.Name+"(")
			}
			if d.Kind != syntax.Method || !slices.ContainsFunc(of.Methods, fits) {
				continue
			}
			if methods[f.Scope+d.Owner]++; methods[f.Scope+d.Owner] == len(of.Methods) {
				found = append(found, implementation{f, d})
			}
		}
	}
	return found
}

// isDouble reports whether an implementation is for tests, or is only another interface.
func isDouble(i implementation) bool {
	return i.Kind == syntax.Interface || i.file.InTest(i.At) || hasAny(cmp.Or(i.Owner, i.Name), "fake mock stub noop")
}

// hintsAtMore reports whether a file uses an interface in a way that suggests an implementation that no declaration shows.
func hintsAtMore(f *repo.File, name string) bool {
	for r := range f.Refs(name) {
		if f.InTest(r.Start) || f.IsSpoiled(r.Start) {
			return true
		}
	}
	return f.Count(name) > 0 && f.Lang.Realises.About(name).Matches(f.Code)
}

// hasUnnamedDouble reports whether a test defines one of an interface's methods. With no compiler to ask for more, that is all a double needs.
func hasUnnamedDouble(p *review.Pass, f *repo.File, of *syntax.Def) bool {
	i := slices.IndexFunc(f.Defs, func(d *syntax.Def) bool { return d.Owner == of.Name && d.Reach == syntax.Public })
	if i < 0 || f.Lang.Static {
		return false
	}
	method := f.Defs[i].Name
	for name := range p.Holders(method, func(name string) bool { return f.Lang.Reads(name) && repo.RoleOf(name).IsTest() }) {
		if test := p.Source(name); test != nil && slices.ContainsFunc(test.Defs, func(d *syntax.Def) bool { return d.Name == method }) {
			return true
		}
	}
	return false
}
