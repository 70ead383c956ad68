package review

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/stile/stile/internal/syntax"
)

// An importer is an import of some module, and the file that has it.
type importer struct {
	file *syntax.File
	syntax.Import
	whole bool
}

// published reports whether the project itself offers a file to the world.
func (p *Pass) published(f *syntax.File) bool {
	j := p.audience(f.Path)
	rel := j.rel(f.Path)
	if f.Lang.Hidden.Matches(f.Path) || f.Runs && f.Lang.Static && j.manifest.Path != "" {
		return false
	}
	return !j.closed && f.Lang.Fronts.Matches(rel) || slices.ContainsFunc(j.manifest.Entries, func(entry string) bool { return isEntry(entry, rel, f.Lang) })
}

// isEntry reports whether a manifest's entry is a file, or may be built from it: dist/esm/a/b.js from src/a/b.ts.
func isEntry(entry, rel string, lang *syntax.Language) bool {
	if before, _, wild := strings.Cut(entry, "*"); wild {
		_, dir, _ := strings.Cut(before, "/")
		return strings.Contains(rel, dir) || doublestar.MatchUnvalidated(entry, rel)
	}
	entry = path.Join(path.Dir(entry), stem(entry))
	_, inner, nested := strings.Cut(path.Join(path.Dir(rel), stem(rel)), "/")
	if !nested {
		inner = stem(rel)
	}
	return strings.HasSuffix("/"+entry, "/"+inner) || path.Base(entry) == path.Base(lang.Module(rel))
}

// exposed reports whether a file's public names may be used without being named: by a library's
// users, by code that takes the module whole, or by whatever finds the file.
func (p *Pass) exposed(f *syntax.File) bool {
	if answer, known := p.exposure[f]; known {
		return answer
	}
	p.exposure[f] = false // for a cycle of re-exports
	answer := p.published(f)
	if j := p.project(f.Path); f.Lang.Linked {
		answer = answer || j.lang.Found.Matches(j.rel(f.Path))
	} else if !answer && f.Scope == f.Path {
		for i := range p.importers(f.Path, true) {
			if i.file == nil {
				continue
			}
			if i.Exported && (i.whole || i.Member == "*") {
				answer = p.exposed(i.file) || i.whole && !f.Lang.Static
			} else {
				answer = i.whole && escapes(i)
			}
			if answer {
				break
			}
		}
		isMain := f.Runs && (f.Lang.Static || f.Lang.Mains.Matches(j.rel(f.Path)))
		answer = answer || !isMain && !p.isImported(f.Path) && p.found(f.Path)
	}
	p.exposure[f] = answer
	return answer
}

// escapes reports whether a module that is imported whole is used in any way but to name one of its members.
func escapes(i importer) bool {
	for r := range i.file.Refs(i.Name) {
		rest := i.file.Code[r.End:]
		if i.file.ImportAt(r.Start) == nil && !r.Member && !i.file.InString(r.Start) && !strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, "::") {
			return true
		}
	}
	return i.Name == "" || i.Name != path.Base(path.Join(i.From, i.Member)) && i.Implicit
}

// importers yields the imports of a file's module, nearest first. With wide, it may leave out those of tests, and those that list their names.
// One with no file stands for those that could not be looked at.
func (p *Pass) importers(name string, wide bool) iter.Seq[importer] {
	return func(yield func(importer) bool) {
		lang := syntax.LangOf(name)
		module, parsed := lang.Module(name), 0
		word := path.Base(module)
		names := slices.DeleteFunc(slices.Collect(p.mayHold(word)), func(other string) bool {
			return other == name || !lang.Reads(other) || wide && syntax.IsTest(other)
		})
		for _, other := range nearestFirst(names, name) {
			if p.Context.Err() != nil || !mayImport(other, p.text(other), module, wide) {
				continue
			}
			f := p.source(other)
			if parsed++; (f == nil || parsed > maxParsed) && !yield(importer{}) || parsed > maxParsed {
				return
			} else if f == nil {
				continue
			}
			for _, i := range f.Imports {
				if takes, whole := i.Takes(module); takes && !yield(importer{f, i, whole}) {
					return
				}
			}
		}
	}
}

// isImported reports whether anything may import a file.
func (p *Pass) isImported(name string) bool {
	for range p.importers(name, false) {
		return true
	}
	return false
}

func mayImport(name, text, module string, wide bool) bool {
	for at := range occurrences(text, path.Base(module)) {
		line := around(text, syntax.Span{Start: at, End: at}, 0)
		if (!wide || !strings.Contains(line, "} from")) && syntax.MayImport(name, line, module) {
			return true
		}
	}
	return false
}

// nearestFirst sorts files by their distance from one, and returns them.
func nearestFirst(names []string, from string) []string {
	far := make(map[string]int, len(names))
	for _, name := range names {
		far[name] = distance(name, from)
	}
	slices.SortStableFunc(names, func(a, b string) int { return far[a] - far[b] })
	return names
}

// distance counts the steps from one file's directory to another's.
func distance(a, b string) int {
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	for len(as) > 1 && len(bs) > 1 && as[0] == bs[0] {
		as, bs = as[1:], bs[1:]
	}
	return len(as) + len(bs) - 2
}

// onlyPassesOn reports whether an import gives a module's default export another name, which nothing uses.
func (p *Pass) onlyPassesOn(i importer) bool {
	if !i.Exported || i.Member != "default" || i.Name == "default" || i.file.Count(i.Name) > 2 || p.exposed(i.file) {
		return false
	}
	for name, text := range p.holders(i.Name, func(name string) bool { return name != i.file.Path && !isProse(name) }) {
		if takes, _ := i.Takes(i.file.Lang.Module(name)); !takes && holds(text, i.Name) {
			return false
		}
	}
	return true
}

// isLoose reports whether nothing imports, runs, finds or names a source file. With tested, the tests that are named after it may import it.
func (p *Pass) isLoose(f *syntax.File, tested bool) bool {
	if f.Lang.Linked || f.Runs || f.Test || f.Spoiled != nil || isExample(f.Path) || p.published(f) {
		return false
	}
	for i := range p.importers(f.Path, false) {
		if i.file == nil || !p.onlyPassesOn(i) && (!tested || !i.file.Test || !strings.Contains(path.Base(i.file.Path), stem(f.Path))) {
			return false
		}
	}
	// Where files share a scope, as a package's or a page's scripts do, they need no import.
	for _, d := range f.Defs {
		if f.Scope == f.Path && (d.Reach != syntax.InProject || f.Lang.Static) || d.Owner != "" {
			continue
		}
		for u := range p.uses(site{f, d}) {
			if u.file != f {
				return false
			}
		}
	}
	return !p.found(f.Path)
}
