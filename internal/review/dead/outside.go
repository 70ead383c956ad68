package dead

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/syntax"
)

// isUsedOutside reports whether a node that no live code names may have a use all the same (rules 3 and 4).
func (g *graph) isUsedOutside(n *node) bool {
	switch n.kind {
	case wholeFile:
		return g.Publishes(n.file) || g.isFound(n) || g.mayBeInUnread(n)
	case imported:
		return g.isImportWanted(n)
	case parameter:
		return g.isRequired(n)
	case variable:
		return g.mayBeReadUnnamed(n)
	case field:
		return g.mayBeReadUnnamed(n) || g.isOffered(n) || g.hasOtherName(n) || g.mayBeInUnread(n)
	}
	if g.isOffered(n) {
		if len(n.users) == 0 { // so that to export a dead function does not pass for a fix
			g.Spare(n.finding(""))
		}
		return true
	}
	return g.hasOtherName(n) || g.mayBeInUnread(n)
}

// mayBeInUnread reports, and tells the user, that code which was not read could name a node.
func (g *graph) mayBeInUnread(n *node) bool {
	if n.kind != wholeFile && n.def.Reach == syntax.InFile {
		return false
	}
	for name, reason := range g.Unread() {
		isCode := n.file.Lang.Reads(name) || n.file.Lang.Glues(name)
		if isCode && (n.kind == wholeFile || canName(name, n)) {
			g.Skip(n.file.Path, fmt.Sprintf("%s might use %s, and was not read: %s", prose.Quote(name), n, reason))
			return true
		}
	}
	return false
}

// isOffered reports whether a public definition or field is there for code outside the repository.
func (g *graph) isOffered(n *node) bool {
	f, d := n.file, n.def
	if d.Reach != syntax.Public {
		return false
	}
	switch {
	case f.Role != repo.Product, g.isInstalled(f.Path):
		return true
	case d.Kind == syntax.Method && f.Lang.Packages: // one that came with its type may be there to fit an interface
		return g.Publishes(f) || g.isNewType(f, d.Owner)
	case d.Kind == syntax.Method: // its type may reach a library's users without its name
		return g.Audience(f.Path).Library || g.isByConvention(f.Path) || g.isExposed(f)
	case d.Kind == syntax.Value && !f.Lang.Static && g.isByConvention(f.Path): // a setting
		return true
	}
	return g.isExposed(f)
}

// isFound reports whether something may find a file without an import. A new one is taken to be found unless
// it is where files are imported: a tool or a loader that stile does not know may read any other folder.
func (g *graph) isFound(n *node) bool {
	return g.isByConvention(n.name) || g.IsNamed(n.name) || n.remover == "" && !g.isAmongImported(n.name)
}

// isByConvention reports whether a file is where tools look for one.
func (g *graph) isByConvention(name string) bool {
	return syntax.LangOf(name).Found.Matches(g.Project(name).Rel(name))
}

// isAmongImported reports whether a compiler has to be told of a file, it is at the root of its sources, or one of a few beside it is imported.
func (g *graph) isAmongImported(name string) bool {
	const sample = 4
	p, dir := g.Project(name), path.Dir(name)
	if p.Lang.Static || dir == p.Dir || syntax.Listed("src lib source", p.Rel(dir)) {
		return true
	}
	others := slices.DeleteFunc(g.siblings(name), func(other string) bool { return repo.RoleOf(other) != repo.Product })
	return slices.ContainsFunc(others[:min(len(others), sample)], func(other string) bool {
		return p.Lang.Module(other) != dir && g.IsImported(other)
	})
}

// siblings lists the other files of a language in a file's folder.
func (g *graph) siblings(name string) []string {
	return slices.DeleteFunc(g.In(path.Dir(name)), func(other string) bool {
		return other == name || !syntax.LangOf(name).Reads(other) || !g.Exists(other)
	})
}

// isInstalled reports whether a file is among the components that a tool copies into a project, which are kept whole.
func (g *graph) isInstalled(name string) bool {
	p := g.Project(name)
	isStock := repo.IsUnder(p.Rel(name), "ui") || strings.HasSuffix(path.Dir(name), "/components") && path.Base(p.Dir) == "ui"
	return isStock && g.Exists(path.Join(p.Dir, "components.json"))
}

func (g *graph) isNewType(f *repo.File, name string) bool {
	return slices.ContainsFunc(g.In(path.Dir(f.Path)), func(other string) bool {
		e := g.EditOf(other)
		return e != nil && slices.ContainsFunc(e.Added, func(d *syntax.Def) bool { return d.FullName() == name })
	})
}

// isExposed reports whether a file's public names may be used without being named: by a library's
// users, by code that takes the module whole, or by whatever finds the file.
func (g *graph) isExposed(f *repo.File) bool {
	if answer, known := g.exposed[f]; known {
		return answer
	}
	answer := true       // if the search fails
	g.exposed[f] = false // for a cycle of re-exports
	defer func() { g.exposed[f] = answer }()
	switch {
	case g.Publishes(f):
	case f.Lang.Linked:
		answer = g.isByConvention(f.Path)
	case f.Lang.Packages:
		answer = false
	default:
		answer = g.isTakenWhole(f) || g.isLoaded(f)
	}
	return answer
}

// isLoaded reports whether a file that nothing imports is there for a loader, which may take any name that it offers.
func (g *graph) isLoaded(f *repo.File) bool {
	if g.isMain(f) || g.IsImported(f.Path) {
		return false
	}
	return f.Runs && f.Lang.Exports || g.isFound(fileNode(f))
}

func (g *graph) isMain(f *repo.File) bool {
	return f.Runs && (f.Lang.Static || f.Lang.Mains.Matches(g.Project(f.Path).Rel(f.Path)))
}

// isTakenWhole reports whether a module is passed on by one that is exposed, or is used as a value.
func (g *graph) isTakenWhole(f *repo.File) bool {
	for i := range g.Importers(f.Path, true) {
		switch {
		case i.File == nil:
		case i.Exported && i.Whole && !f.Lang.Static:
			return true
		case i.Exported && (i.Whole || i.Member == "*"):
			if g.isExposed(i.File) {
				return true
			}
		case i.Whole && escapes(i):
			return true
		}
	}
	return false
}

// escapes reports whether a module that is imported whole is used in any way but to name one of its members.
func escapes(i repo.Importer) bool {
	const member syntax.Pattern = `^(?:\.|::)`
	for r := range i.File.Refs(i.Name) {
		if usesImport(i.File, r) && !i.File.InString(r.Start) && !member.Matches(i.File.Code[r.End:]) {
			return true
		}
	}
	return i.Name == "" || i.World == syntax.Root && i.Name != path.Base(path.Join(i.From, i.Member))
}

// hasOtherName reports whether code may refer to a definition by its alias, through its module, or by putting its name together.
func (g *graph) hasOtherName(n *node) bool {
	d, lang := n.def, n.file.Lang
	if d.Alias != "" {
		for name := range g.Holders(d.Alias, func(name string) bool { return syntax.IsSource(name, nil) }) {
			if n.kind != field || !lang.Reads(name) { // a field has its alias for programs in other languages
				return true
			}
		}
	}
	if d.Module != "" {
		inAttribute := syntax.Pattern(`= *"(?:\w+::)*NAME"`).About(d.Module)
		for _, text := range g.Holders(d.Module, lang.Reads) {
			if inAttribute.Matches(text) {
				return true
			}
		}
	}
	return d.Reach != syntax.InScope && g.isPutTogether(n)
}

// isPutTogether reports whether code has the start or the end of a name with something joined on, as getattr(self, "_on_" + event) does.
// A part that stops at a capital, or is only _, is too common to be a sign outside the name's own file.
func (g *graph) isPutTogether(n *node) bool {
	const (
		starts syntax.Pattern = "[\"'`<] ?NAME(?:[\"'] *[+.]|[$#]?\\{|%| ?\\$)|NAME(?: *##|\\$)"
		ends   syntax.Pattern = "(?:[+.] *[\"']|\\}|%s|## *)NAME\\b"
	)
	has := func(pattern syntax.Pattern, part string, anywhere bool) bool {
		mayJoin := func(name string) bool {
			return name == n.file.Path || anywhere && n.file.Lang.Reads(name) && canName(name, n)
		}
		for _, text := range g.Holders(part, mayJoin) {
			if pattern.About(part).Matches(text) {
				return true
			}
		}
		return false
	}
	for i := 1; i < len(n.name); i++ {
		isCapital := n.name[i]-'A' < 26 && n.name[i-1]-'a' < 26
		endsPart, startsPart := strings.ContainsAny(n.name[i-1:i], "_-:"), strings.ContainsAny(n.name[i:i+1], "_-:")
		if (isCapital || endsPart) && has(starts, n.name[:i], endsPart && i > 2) {
			return true
		}
		if (isCapital || startsPart) && has(ends, n.name[i:], startsPart) {
			return true
		}
	}
	return false
}
