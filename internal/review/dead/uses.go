package dead

import (
	"iter"
	"path"
	"strings"

	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/syntax"
)

// A use is a place that may refer to a node. Its file is nil where all that is known is that there may be one.
type use struct {
	file *repo.File
	syntax.Ref
}

// uses yields a node's uses, those in its own file first (rule 2).
func (g *graph) uses(n *node) iter.Seq[use] {
	if n.kind == wholeFile {
		return g.importsOf(n.file)
	}
	return func(yield func(use) bool) {
		in := func(f *repo.File) bool {
			for r := range g.usesIn(f, n) {
				if !yield(use{f, r}) {
					return false
				}
			}
			return true
		}
		if !in(n.file) || n.kind != definition && n.kind != field || n.def.Reach == syntax.InFile {
			return
		}
		parsed := 0
		for name, text := range g.Holders(n.word(), func(name string) bool { return name != n.file.Path && canName(name, n) }) {
			if g.isRuledOut(name, text, n) {
				continue
			}
			if !g.IsParsed(name) {
				parsed++
			}
			if parsed > repo.MaxParsed || !canTellUses(name, n.file.Lang) || g.Source(name) == nil {
				yield(use{})
				return
			}
			if !in(g.Source(name)) {
				return
			}
		}
	}
}

// importsOf yields the imports of a file. A package's files need none of each other.
func (g *graph) importsOf(f *repo.File) iter.Seq[use] {
	return func(yield func(use) bool) {
		if f.Lang.Packages && len(g.siblings(f.Path)) > 0 && !yield(use{}) {
			return
		}
		for i := range g.Importers(f.Path, false) {
			if !yield(use{i.File, syntax.Ref{Span: syntax.Span{Start: i.At}}}) {
				return
			}
		}
	}
}

// canName reports whether a file is code that could refer to a definition or a field.
func canName(name string, n *node) bool {
	lang := n.file.Lang
	switch {
	case n.def.Reach == syntax.InFile:
		return name == n.file.Path
	case n.def.Reach == syntax.InScope && path.Dir(name) != path.Dir(n.file.Path):
		return false
	case repo.IsProse(name):
		return false
	case repo.IsUnder(name, "dist") && repo.RoleOf(name) == repo.Unauthored: // built from the code, perhaps before the change
		return false
	case lang.Reads(name), lang.Glues(name), n.def.Reach == syntax.Public:
		return true
	}
	// A program in another language may look it up by name.
	return !lang.Static && (syntax.IsSource(name, nil) || syntax.Unread(name) != "")
}

// isRuledOut reports, without parsing it, that a file which has a node's name cannot mean the node.
func (g *graph) isRuledOut(name, text string, n *node) bool {
	if !n.file.Lang.Reads(name) {
		return false
	}
	if n.def.Reach == syntax.Reflected { // only a string can
		for at := range syntax.Occurrences(text, n.word()) {
			if strings.ContainsAny(repo.LineAt(text, at), `"'`) {
				return false
			}
		}
		return true
	}
	dir := path.Dir(n.file.Path)
	if !n.file.Lang.Packages || n.def.Owner != "" || dir == path.Dir(name) || dir == g.Project(n.file.Path).Dir {
		return false
	}
	// Another package has to import it.
	return !strings.Contains(text, "/"+path.Base(dir)+`"`) && !strings.Contains(text, path.Base(dir)+"."+n.name)
}

// canTellUses reports whether a file's strings and imports can be told from its code by another language's rules. If not, each mention counts.
func canTellUses(name string, lang *syntax.Language) bool {
	other := syntax.LangOf(name)
	return other != nil && !lang.Glues(name) && (lang.Reads(name) || !other.Linked)
}

// usesIn yields a node's uses in one file.
func (g *graph) usesIn(f *repo.File, n *node) iter.Seq[syntax.Ref] {
	return func(yield func(syntax.Ref) bool) {
		in := f.Whole()
		if n.within != (syntax.Span{}) {
			in = n.within
		}
		for r := range f.RefsIn(n.word(), in) {
			isOwnName := f == n.file && r.End == n.at+len(n.name)
			if !isOwnName && !g.isDiscard(f, r) && g.isUse(f, r, n) && !yield(r) {
				return
			}
		}
	}
}

func (g *graph) isDiscard(f *repo.File, r syntax.Ref) bool {
	if !r.Discarded || !g.seesThroughDiscards {
		return false
	}
	e := g.EditOf(f.Path)
	return e != nil && e.After == f && e.Wrote(r.Span)
}

func (g *graph) isUse(f *repo.File, r syntax.Ref, n *node) bool {
	switch n.kind {
	case definition:
		return g.usesDefinition(f, r, n)
	case imported:
		return usesImport(f, r)
	case parameter:
		return readsParameter(f, r, n)
	case variable:
		return readsVariable(f, r)
	}
	return readsField(f, r) && g.usesDefinition(f, r, n)
}

// usesDefinition reports whether a mention of a definition's name may be a use. Comments have no mentions.
func (g *graph) usesDefinition(f *repo.File, r syntax.Ref, n *node) bool {
	d, i := n.def, f.ImportAt(r.Start)
	switch {
	case f == n.file && d.Has(r.Start): // recursion
		return false
	case r.Offered && (f == n.file || f.Lang.Linked): // a list of exports, or a declaration
		n.isExported = n.isExported || !f.Lang.Linked
		return false
	case r.Written && n.kind == definition && isPrivateValue(n):
		return holdsOpen(f, r.Start)
	case f.IsSpoiled(r.Start) && f.DefAt(r.Start) == nil:
		return true
	case f.InString(r.Start):
		return i == nil && mayLookUp(f, r, n)
	case f.Lang.Family != n.file.Lang.Family:
		return false
	case d.Reach == syntax.Reflected && f.Scope != n.file.Scope:
		return false
	case i != nil && i.Member == "*" && d.IsFunc(): // a module of the same name
		return false
	case i != nil && i.Exported && i.Member == i.Name && d.Reach == syntax.Public: // it is only passed on
		n.isExported = true
		return g.isExposed(f)
	case isInOwnPart(f, r, n):
		return false
	}
	return d.Owner != "" && d.Kind != syntax.Closure || meansTopLevel(f, r, n)
}

func isPrivateValue(n *node) bool {
	return n.def.Kind == syntax.Value && n.def.Reach != syntax.Public && !n.file.Lang.Linked
}

// mayLookUp reports whether a name in a string may be there for something to find a definition by.
func mayLookUp(f *repo.File, r syntax.Ref, n *node) bool {
	const message syntax.Pattern = `^(?:\(\))?:? [a-z%{]`
	if n.def.Reach == syntax.InScope || inSentence(f.Code, r.Span) {
		return false
	}
	// Where a compiler resolves names, a message that starts with one is only about it.
	isMessage := strings.HasSuffix(f.Code[:r.Start], `"`) && message.Matches(f.Code[r.End:])
	return !isMessage || !n.file.Lang.Static || n.file.Lang.Linked
}

// inSentence reports whether a word has another on each side, one space away.
func inSentence(text string, s syntax.Span) bool {
	if s.Start < 2 || s.End+1 >= len(text) {
		return false
	}
	return text[s.Start-1] == ' ' && text[s.End] == ' ' && syntax.IsWord(text[s.Start-2]) && syntax.IsWord(text[s.End+1])
}

// isInOwnPart reports whether a mention is in one of a type's own methods, or in a definition's twin for another platform.
func isInOwnPart(f *repo.File, r syntax.Ref, n *node) bool {
	in, d := f.DefAt(r.Start), n.def
	if in == nil || f.Scope != n.file.Scope {
		return false
	}
	if in.Owner == d.Name && (d.Kind == syntax.Type || d.Kind == syntax.Interface) {
		return true
	}
	isTwin := in.FullName() == d.FullName() && !f.Lang.Overloads
	return isTwin && (!r.Qualified || d.Kind == syntax.Method)
}

// meansTopLevel reports whether a mention may be of a top-level definition, and not of a member or of the file's own by that name.
func meansTopLevel(f *repo.File, r syntax.Ref, n *node) bool {
	const ownMember syntax.Pattern = `[^\w.](?:this|self)\.$`
	if in := f.DefAt(r.Start); n.isPublic() && in != nil && in.Kind == syntax.Method {
		isMethod := in.At == r.Start || ownMember.Matches(f.Code[max(0, r.Start-6):r.Start])
		if isMethod && !f.Lang.Linked && !f.Lang.Markup {
			return false
		}
	}
	if f.Scope == n.file.Scope { // x.name is something else, except where the top level is an object too
		return !r.Member || !f.Lang.Static && n.def.Reach != syntax.InFile
	}
	own, defined := f.Globals[n.name]
	return r.Qualified || !defined || own.From != "" || f.ImportAt(r.Start) != nil
}

// usesImport reports whether a mention of an imported name may need the import.
func usesImport(f *repo.File, r syntax.Ref) bool {
	const longPath syntax.Pattern = `[^\w:](\w+)(?:::\w+)*::$`
	if f.ImportAt(r.Start) != nil || r.Member {
		return false
	}
	if f.InString(r.Start) {
		return !f.Lang.Sealed && !inSentence(f.Code, r.Span)
	}
	if !r.Qualified || !f.Lang.Declared {
		return true
	}
	// The end of a path that starts in another project needs no import.
	start := longPath.Find(f.Code[max(0, r.Start-80):r.Start])
	return start == nil || syntax.Listed("crate self super", start[1])
}

// isOwnTest reports whether a use is in a test that may be there only for the node. With many, the node is how tests reach other code.
func isOwnTest(u use, n *node) bool {
	const few = 6
	if u.file == nil || !u.file.InTest(u.Start) {
		return false
	}
	if n.kind == wholeFile {
		return strings.Contains(path.Base(u.file.Path), repo.Stem(n.name))
	}
	return n.tests < few
}
