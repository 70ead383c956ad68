package repo

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// MaxParsed bounds the files that are parsed to settle one question. Past it, the answer is the one that blames nobody.
const MaxParsed = 40

// Leads reports whether an import may be of a source file, or of something in it. whole says which.
func Leads(i syntax.Import, name string) (leads, whole bool) {
	module := syntax.LangOf(name).Module(name)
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
	_, unaliased, _ := strings.Cut(from, "/")
	if strings.HasSuffix("/"+module, "/"+from) || strings.HasSuffix("/"+module, "/"+unaliased) {
		return true
	}
	return strings.HasSuffix(from, "/"+path.Join(path.Base(path.Dir(module)), path.Base(module)))
}

// Resolve returns the files that one of a file's imports may lead to, nearest first.
func (r *Repo) Resolve(f *File, i syntax.Import) []string {
	if r.modules == nil {
		modules := map[string][]string{}
		for _, name := range r.Paths() {
			if syntax.IsSource(name, nil) {
				word := path.Base(syntax.LangOf(name).Module(name))
				modules[word] = append(modules[word], name)
			}
		}
		r.modules = modules
	}
	var found []string
	for _, word := range slices.Compact([]string{path.Base(i.From), i.Member}) {
		for _, name := range r.modules[word] {
			if leads, _ := Leads(i, name); leads && name != f.Path && f.Lang.Reads(name) {
				found = append(found, name)
			}
		}
	}
	return NearestFirst(found, f.Path)
}

// Home returns the file that an import surely leads to, or "". An import that only ends as a file's path does may be of a library.
func (r *Repo) Home(f *File, i syntax.Import) string {
	const aliased syntax.Pattern = `^(?:[@~#]|[$#]\w+|crate)(?:/|$)`
	project := r.Project(f.Path)
	for _, name := range r.Resolve(f, i) {
		module := syntax.LangOf(name).Module(name)
		if _, whole := Leads(i, name); whole && i.Member != "" {
			module = path.Dir(module)
		}
		switch {
		case strings.HasPrefix(i.From, "/"):
			return name
		case r.Project(name) != project:
		case f.Lang.Packages:
			if i.From == r.Audience(f.Path).Name+"/"+project.Rel(module) {
				return name
			}
		case aliased.Matches(i.From), strings.Contains(i.From, "/") && strings.HasSuffix("/"+module, "/"+i.From):
			return name
		case strings.TrimPrefix(project.Rel(module), "src/") == i.From, module == path.Join(path.Dir(f.Path), i.From):
			return name
		}
	}
	return ""
}

// Declarer returns the file that declares another as its module, and where, in a language whose files are Declared. It may be nil.
func (r *Repo) Declarer(f *File) (parent *File, at int) {
	module, project := f.Lang.Module(f.Path), r.Project(f.Path)
	dir := path.Dir(module)
	isRoot := func(name string) bool { return f.Lang.Reads(name) && f.Lang.Found.Matches(project.Rel(name)) }
	for _, name := range append(r.In(dir), dir+path.Ext(f.Path)) {
		standsForFolder := f.Lang.Reads(name) && f.Lang.Module(name) == dir
		if !standsForFolder && (!isRoot(name) || isRoot(f.Path)) {
			continue
		}
		if parent = r.Source(name); parent == nil || parent == f {
			continue
		}
		for _, i := range parent.Imports {
			if i.From == path.Base(module) && i.Member == "*" {
				return parent, i.Start
			}
		}
	}
	return nil, 0
}

// An Importer is an import of some module, and the file that has it. With no File, it stands for those that could not be looked at.
type Importer struct {
	File *File
	syntax.Import
	Whole bool // it takes the module, not a name from it
}

// Importers yields the imports of a source file, nearest first. With wide, it may leave out those of tests, and those that list their names.
func (r *Repo) Importers(name string, wide bool) iter.Seq[Importer] {
	return func(yield func(Importer) bool) {
		lang, parsed := syntax.LangOf(name), 0
		module := lang.Module(name)
		others := slices.DeleteFunc(slices.Collect(r.MayHold(path.Base(module))), func(other string) bool { return other == name || !lang.Reads(other) })
		for _, other := range NearestFirst(others, name) {
			if r.ctx.Err() != nil || parsed > MaxParsed {
				yield(Importer{})
				return
			}
			if !mayImport(other, r.Text(other), module, wide) || wide && RoleOf(other).IsTest() {
				continue
			}
			f := r.Source(other)
			if parsed++; f == nil {
				if !yield(Importer{}) {
					return
				}
				continue
			}
			for _, i := range f.Imports {
				if leads, whole := Leads(i, name); leads && !yield(Importer{f, i, whole}) {
					return
				}
			}
		}
	}
}

// IsImported reports whether anything may import a source file.
func (r *Repo) IsImported(name string) bool {
	for range r.Importers(name, false) {
		return true
	}
	return false
}

// mayImport reports, without parsing, whether a line of a file's text could be part of an import of a module.
func mayImport(name, text, module string, wide bool) bool {
	const (
		says     syntax.Pattern = `\b(?:import|from|use|mod|require\w*|include|source)\b`
		listed   syntax.Pattern = `^\s*(?:[\w:]+(?: as \w+|::\{.*)?|(?:\w+, )+\w+|(?:[\w.]+ )?["'][^"']+["']),?\s*(?:$|/)`
		relative syntax.Pattern = `from ["'](\.\.?/[^"']*)["'];?$`
	)
	for at := range syntax.Occurrences(text, path.Base(module)) {
		line := LineAt(text, at)
		if wide && strings.Contains(line, "} from") {
			continue
		}
		if m := relative.Find(line); m != nil && !strings.Contains(m[1], "/dist/") {
			if strings.HasPrefix(path.Join(path.Dir(name), m[1]), module) {
				return true
			}
		} else if says.Matches(line) || listed.Matches(line) {
			return true
		}
	}
	return false
}

// LineAt returns the line of a text that holds an offset, or the part of a very long one that is near it.
func LineAt(text string, offset int) string {
	const reach = 1000 // or else each of many matches on one line would cost the whole of it
	before, after := text[max(0, offset-reach):offset], text[offset:min(len(text), offset+reach)]
	rest, _, _ := strings.Cut(after, "\n")
	return text[offset-len(before)+strings.LastIndexByte(before, '\n')+1 : offset+len(rest)]
}

// NearestFirst sorts files by their Distance from one, and returns them.
func NearestFirst(names []string, from string) []string {
	far := make(map[string]int, len(names))
	for _, name := range names {
		far[name] = Distance(name, from)
	}
	slices.SortStableFunc(names, func(a, b string) int { return far[a] - far[b] })
	return names
}

// Distance counts the steps from one file's folder to another's.
func Distance(a, b string) int {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return strings.Count(a[shared:], "/") + strings.Count(b[shared:], "/")
}

// IsNamed reports whether code or configuration has a source file's path, or its module's, in a string or a command.
func (r *Repo) IsNamed(name string) bool {
	lang := syntax.LangOf(name)
	word := path.Base(lang.Module(name))
	for other, text := range r.Holders(word, func(other string) bool { return other != name && !IsProse(other) }) {
		for at := range syntax.Occurrences(text, word) {
			if !r.spellsPath(text, at, name) || strings.Contains(LineAt(text, at), "} from ") { // an import, known without parsing
				continue
			}
			if !lang.Reads(other) || lang.Glues(other) {
				return true
			}
			if f := r.Source(other); f == nil || f.InString(at) && f.ImportAt(at) == nil {
				return true
			}
		}
	}
	return false
}

// spellsPath reports whether the last word of a file's module, at an offset in a text, is part of a path to it. A bare word may be anything.
func (r *Repo) spellsPath(text string, at int, name string) bool {
	const opens, closes syntax.Pattern = "[\"'` ]$", "^(?:[.:?\"'` \n]|$)"
	module := syntax.LangOf(name).Module(name)
	folder, before, after := path.Base(path.Dir(module)), text[max(0, at-200):at], text[at+len(path.Base(module)):]
	switch {
	case strings.HasSuffix(before, "-"):
		return false
	case strings.HasPrefix(text[at:], path.Base(name)), strings.HasPrefix(after, "/"+path.Base(name)):
		return true
	case !closes.Matches(after) && !strings.HasPrefix(after, "/"+Stem(name)):
		return false
	case strings.HasSuffix(before, "./"), strings.HasSuffix(before, folder+"/"), strings.HasSuffix(before, folder+"."):
		return true
	}
	return path.Dir(name) == r.Project(name).Dir && opens.Matches(text[max(0, at-1):at])
}
