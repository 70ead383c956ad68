package repo

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/syntax"
)

// A Project is the code under one manifest: what a file can import from.
type Project struct {
	Dir  string
	Lang *syntax.Language // the first of its family

	audience *Audience
}

// Rel returns a path from the project's root.
func (p *Project) Rel(name string) string { return strings.TrimPrefix(name, p.Dir+"/") }

// Project returns the one that holds a source file.
func (r *Repo) Project(name string) *Project {
	return r.projectAt(syntax.LangOf(name).Head, path.Dir(name))
}

func (r *Repo) projectAt(lang *syntax.Language, dir string) *Project {
	key := lang.Family + " " + dir
	if r.projects[key] == nil {
		if dir == "." || len(r.Manifests(lang, dir)) > 0 {
			r.projects[key] = &Project{Dir: dir, Lang: lang}
		} else {
			r.projects[key] = r.projectAt(lang, path.Dir(dir))
		}
	}
	return r.projects[key]
}

// Manifests lists a language's manifests in a folder, the chief one first.
func (r *Repo) Manifests(lang *syntax.Language, dir string) (found []string) {
	for _, name := range lang.Manifests {
		if ext, wild := strings.CutPrefix(name, "*"); wild {
			found = append(found, slices.DeleteFunc(r.In(dir), func(file string) bool { return path.Ext(file) != ext })...)
		} else if r.Exists(path.Join(dir, name)) {
			found = append(found, path.Join(dir, name))
		}
	}
	return found
}

// An Audience says who a project is for.
type Audience struct {
	Name     string // what others import it by, or ""
	Platform string // the oldest version that it runs on, or ""
	Library  bool   // code outside the repository may import it

	application bool     // it says that it is no library, or has a main file and does not say that it is one
	entries     []string // the paths and globs by which it is imported or run
}

// Audience reads the manifests of a file's project. In doubt, it is a library that offers every file.
func (r *Repo) Audience(name string) *Audience {
	p := r.Project(name)
	if p.audience != nil {
		return p.audience
	}
	names := r.Manifests(p.Lang, p.Dir)
	m, isLibrary := &manifest.Manifest{}, false
	for _, name := range slices.Backward(names) {
		var err error
		if m, err = manifest.Parse(name, []byte(r.Text(name))); err != nil {
			m = &manifest.Manifest{Library: true, Entries: []string{"**"}}
		}
		m.Private = m.Private && !isLibrary
		isLibrary = isLibrary || m.Library
	}
	a := &Audience{Name: m.Name, Platform: m.Platform, entries: m.Entries, application: m.Private}
	if !isLibrary && (names != nil || !p.Lang.Static) {
		a.application = a.application || r.hasFile(p, p.Lang.Mains, p.Lang.Static)
	}
	if names == nil && !a.application {
		a.entries = []string{"**"}
	}
	if !a.application {
		a.Library = isLibrary || names == nil || p.Lang.Linked || r.hasFile(p, p.Lang.Fronts, false)
	}
	p.audience = a
	return a
}

// hasFile reports whether some of a project's code near its root matches a pattern and, if that is asked, is a program.
func (r *Repo) hasFile(p *Project, pattern syntax.Pattern, runs bool) bool {
	return slices.ContainsFunc(r.Under(p.Dir), func(name string) bool {
		if p.Lang.Roots == "" && strings.Count(p.Rel(name), "/") > 2 {
			return false
		}
		if !p.Lang.Reads(name) || !pattern.Matches(p.Rel(name)) || RoleOf(name) != Product {
			return false
		}
		return !runs || r.Source(name) != nil && r.Source(name).Runs
	})
}

// Publishes reports whether a file's project offers it to the world.
func (r *Repo) Publishes(f *File) bool {
	if f.Lang.Hidden.Matches(f.Path) {
		return false
	}
	if f.Runs && f.Lang.Static && !f.Lang.Linked {
		return !r.hasMain(f) // without one it is a plugin
	}
	a, rel := r.Audience(f.Path), r.Project(f.Path).Rel(f.Path)
	if !a.application && f.Lang.Fronts.Matches(rel) {
		return true
	}
	return slices.ContainsFunc(a.entries, func(entry string) bool { return isEntry(entry, rel, f.Lang) })
}

// hasMain reports whether a compiled program's file, or another of its package, has the function that starts it.
func (r *Repo) hasMain(f *File) bool {
	if !f.Lang.Packages {
		return true
	}
	return slices.ContainsFunc(r.In(path.Dir(f.Path)), func(name string) bool {
		if !f.Lang.Reads(name) || !strings.Contains(r.Text(name), " main(") || r.Source(name) == nil {
			return false
		}
		return slices.ContainsFunc(r.Source(name).Defs, func(d *syntax.Def) bool { return d.FullName() == "main" })
	})
}

// isEntry reports whether a manifest's entry is a file, or may be built from it: dist/esm/a/b from src/a/b.
func isEntry(entry, rel string, lang *syntax.Language) bool {
	if before, _, wild := strings.Cut(entry, "*"); wild {
		_, dir, _ := strings.Cut(before, "/")
		return strings.Contains(rel, dir) || doublestar.MatchUnvalidated(entry, rel)
	}
	entry = path.Join(path.Dir(entry), Stem(entry))
	_, inner, nested := strings.Cut(path.Join(path.Dir(rel), Stem(rel)), "/")
	if !nested {
		inner = Stem(rel)
	}
	return strings.HasSuffix("/"+entry, "/"+inner) || path.Base(entry) == path.Base(lang.Module(rel))
}
