package dead

import (
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

type kind int

const (
	definition kind = iota
	imported
	parameter
	variable
	field
	wholeFile
)

// A node is something that code can use.
type node struct {
	place
	kind   kind
	name   string
	def    *syntax.Def    // the definition, variable or field; for a parameter, its function
	imp    *syntax.Import // the import
	within syntax.Span    // where an import, a parameter or a variable can be used

	// For an orphan.
	remover        string // the file in which it lost a use, if it did
	mayGoWithTests bool   // a few uses in tests do not keep it alive
	tests          int    // how many of those it has

	isExported    bool // some code names it only to pass it on
	visited, live bool
	users, uses   []*node // among the suspects
}

func fileNode(f *repo.File) *node { return &node{place: place{f, -1}, kind: wholeFile, name: f.Path} }

func defNode(f *repo.File, d *syntax.Def) *node {
	return &node{place: place{f, d.At}, kind: definition, name: d.Name, def: d}
}

func importNode(f *repo.File, i *syntax.Import) *node {
	n := &node{place: place{f, i.At}, kind: imported, name: i.Name, imp: i, within: f.Whole()}
	if d := f.DefAt(i.Start); d != nil && d.IsFunc() && !strings.Contains(f.Source(d.Span), "global ") {
		n.within = d.Span
	}
	return n
}

func varNode(f *repo.File, v *syntax.Var) *node {
	if v.Owner != "" {
		return &node{place: place{f, v.At}, kind: field, name: v.Name, def: &v.Def}
	}
	return &node{place: place{f, v.At}, kind: variable, name: v.Name, def: &v.Def, within: v.Within}
}

// nodesOf returns all that a file holds.
func nodesOf(f *repo.File) (all []*node) {
	for _, d := range f.Defs {
		all = append(all, defNode(f, d))
		for _, t := range d.Inputs {
			at := int(t.At)
			all = append(all, &node{place: place{f, at}, kind: parameter, name: t.Text, def: d, within: syntax.Span{Start: at, End: d.End}})
		}
	}
	for i := range f.Imports {
		all = append(all, importNode(f, &f.Imports[i]))
	}
	for i := range f.Vars {
		all = append(all, varNode(f, &f.Vars[i]))
	}
	return all
}

// word is the name as a search finds it.
func (n *node) word() string { return strings.TrimPrefix(n.name, "#") }

func (n *node) isPublic() bool { return n.kind == definition && n.def.Reach == syntax.Public }

// isExcused reports whether its name says that it may go unused.
func (n *node) isExcused() bool {
	switch n.kind {
	case definition:
		return n.def.Excused
	case parameter, variable:
		return strings.HasPrefix(n.name, "_")
	}
	return false
}

// isSuspect reports whether a node is of no use unless some code names it (rule 1).
func (n *node) isSuspect() bool {
	f := n.file
	if f.Splices || f.Role == repo.TestData || f.Role == repo.Unauthored {
		return false
	}
	if n.kind == wholeFile {
		return f.Role == repo.Product && f.Spoiled == nil && !f.Runs && !f.Lang.Linked
	}
	if f.Count(n.word()) == 0 || n.name == "_" || f.IsSpoiled(n.at) { // a name of several words cannot be searched for
		return false
	}
	const maxMentions = 50 // past that a member is taken for used, so that many types with one name cost no more than others
	if n.kind != parameter && n.def != nil && n.def.Owner != "" && f.Count(n.word()) > maxMentions {
		return false
	}
	switch n.kind {
	case definition:
		return n.def.World != syntax.Root && n.def.Kind != syntax.Impl && (!f.InTest(n.at) || n.isTestHelper())
	case imported:
		return n.imp.World != syntax.Root && !n.imp.Exported && f.Spoiled == nil
	case variable:
		return f.Spoiled == nil && f.ImportAt(n.at) == nil && (f.Role == repo.Product || runsTests(f))
	}
	return f.Spoiled == nil && f.InProduct(n.at)
}

// isTestHelper reports whether a definition in test code is one that no runner looks for.
func (n *node) isTestHelper() bool {
	return n.def.Reach != syntax.Public && n.def.Owner == "" && !n.file.Lang.Linked && runsTests(n.file)
}

// runsTests reports whether a file is run as tests, and is not what tests or a type checker are run on.
func runsTests(f *repo.File) bool {
	return f.Lang.Static || f.Role == repo.Test && len(f.File.Tests()) > 0
}

// id is the same for a node before and after it moves in its file, is exported, or is hidden behind _.
func (n *node) id() string {
	switch n.kind {
	case definition:
		return repo.Identity(n.def.FullName())
	case imported:
		return "import " + repo.Identity(n.inFunction()+n.name)
	case parameter:
		return repo.Identity(n.def.FullName() + " " + n.name)
	case variable:
		return "var " + repo.Identity(n.inFunction()+n.name)
	case field:
		return "var " + repo.Identity(n.def.FullName())
	}
	return ""
}

func (n *node) inFunction() string {
	if d := n.file.DefAt(n.at); d != nil {
		return d.FullName() + " "
	}
	return ""
}

// String is how a message names the node.
func (n *node) String() string {
	switch n.kind {
	case imported:
		return "the import of " + prose.Quote(n.name)
	case parameter:
		return "the parameter " + prose.Quote(n.name) + " of " + prose.Quote(n.def.FullName())
	case variable:
		return "the variable " + prose.Quote(n.name)
	case field:
		return "the field " + prose.Quote(n.def.FullName())
	case wholeFile:
		return "the file " + prose.Quote(n.name)
	}
	return prose.Quote(n.def.FullName())
}

func (n *node) finding(message string) review.Finding {
	switch n.kind {
	case definition:
		return review.AboutDef(n.file, n.def, message)
	case wholeFile:
		return review.AboutFile(n.name, n.file.Text, message+defining(n.file))
	}
	f := review.Finding{Path: n.file.Path, Line: n.file.Line(n.at), Message: message, Subject: n.name, ID: n.id()}
	if n.kind == field {
		f.Shown = n.def.FullName()
	}
	return f
}

// defining names a file's first public definitions.
func defining(f *repo.File) string {
	var names []string
	for _, d := range f.Defs {
		if d.Reach == syntax.Public && d.Owner == "" && len(names) < 3 {
			names = append(names, prose.Quote(d.Name))
		}
	}
	if names == nil {
		return ""
	}
	return "; it defines " + strings.Join(names, ", ")
}
