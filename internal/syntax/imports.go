package syntax

import (
	"path"
	"slices"
	"strings"
)

// An Import is one name that a file takes from a module, or the module itself.
type Import struct {
	Span            // of the statement
	At       int    // of the name
	Name     string // what the file calls it, if anything
	Member   string // what the module calls it: "" for the whole module, * for each of its names
	From     string // the module, with slashes; a path from the root starts with one
	Within   int    // where the block or function that it is for starts; 0 for the whole file
	Exported bool   // the file passes it on
	Implicit bool   // it may do its work without being named: a side effect, a trait, a fixture
	Erased   bool   // it is of a type alone, and is gone when the code runs
	IfType   bool   // it is Implicit unless it is known to be a plain type
}

// add records an import that binds the name at a node, which may be nil.
func (f *File) add(i Import, name *node) {
	if i.At = i.Start; name != nil {
		i.At, i.Name = name.Start, name.text
	}
	f.Imports = append(f.Imports, i)
	if _, known := f.Globals[i.Name]; i.Name != "" && (i.Within == 0 || !known) {
		f.Globals[i.Name] = Global{From: i.From}
	}
}

// Takes reports whether the import is of this module, or of something in it. whole says which.
func (i Import) Takes(module string) (takes, whole bool) {
	if i.Member != "" && sameModule(path.Join(i.From, i.Member), module) {
		return true, true
	}
	return sameModule(i.From, module), i.Member == ""
}

// sameModule compares an import with a path from the root. Where an import does not
// say where it starts, as one through an alias or a package's name, the ends must agree.
func sameModule(from, module string) bool {
	if strings.HasPrefix(from, "/") {
		return from == path.Join("/", module)
	}
	if path.Base(from) != path.Base(module) {
		return false
	}
	_, rest, _ := strings.Cut(from, "/")
	return strings.HasSuffix("/"+module, "/"+from) || strings.HasSuffix("/"+module, "/"+rest) || strings.HasSuffix(from, "/"+module) ||
		strings.HasSuffix(from, "/"+path.Base(path.Dir(module))+"/"+path.Base(module))
}

// ImportAt returns the import whose name is at an offset, or else one whose statement holds it, or nil.
func (f *File) ImportAt(offset int) (found *Import) {
	for n := range f.Imports {
		if i := &f.Imports[n]; i.Has(offset) && (found == nil || i.At == offset) {
			found = i
		}
	}
	return found
}

// MayImport reports whether a line that has a module's name could be part of a file's import of it. It parses nothing.
func MayImport(name, line, module string) bool {
	const (
		says  Pattern = `\b(?:import|from|use|mod|require\w*|include|source)\b`
		alone Pattern = `^\s*(?:[\w:]+(?: as \w+|::\{.*)?|(?:\w+, )+\w+),?\s*$` // in a list of them
		quote Pattern = `^\s*(?:[\w.]+ )?["'][^"']+["']\s*(?:$|/)`              // likewise
	)
	lang := LangOf(name)
	if lang.quoted == nil {
		return says.Matches(line) || alone.Matches(line)
	}
	return (says.Matches(line) || quote.Matches(line)) && slices.ContainsFunc(strings.FieldsFunc(line, func(r rune) bool { return r == '"' || r == '\'' || r == '`' }), func(quoted string) bool {
		return sameModule(lang.quoted(name, quoted), module)
	})
}
