package review

import (
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/syntax"
)

// A project is the code under one manifest: what a file can import from.
type project struct {
	dir      string
	lang     *syntax.Language
	manifest *manifest.Manifest // nil until audience has run, and then empty if there is none
	closed   bool               // it is an application or private: the repository is its only consumer
	fronted  bool               // it has a file that a library's users import
}

// project returns the one that holds a source file.
func (p *Pass) project(name string) *project {
	return p.projectAt(syntax.LangOf(name).Head, path.Dir(name))
}

func (p *Pass) projectAt(lang *syntax.Language, dir string) *project {
	key := lang.Family + " " + dir
	if p.projects[key] == nil {
		if dir == "." || slices.ContainsFunc(lang.Manifests, func(m string) bool { return p.manifestIn(dir, m) != "" }) {
			p.projects[key] = &project{dir: dir, lang: lang}
		} else {
			p.projects[key] = p.projectAt(lang, path.Dir(dir))
		}
	}
	return p.projects[key]
}

// bundle returns the folder within a file's project that is shipped by itself, as a plugin or an image, or "".
// Compiled code has none: it takes along what it imports.
func (p *Pass) bundle(name string) string {
	j := p.project(name)
	for dir := path.Dir(name); dir != j.dir && !j.lang.Static; dir = path.Dir(dir) {
		if _, known := p.bundles[dir]; !known {
			m := p.manifestIn(dir, "manifest.json") // a web application has one too, with no version
			p.bundles[dir] = m != "" && strings.Contains(p.text(m), `"version"`) || p.manifestIn(dir, "Dockerfile") != ""
		}
		if p.bundles[dir] {
			return dir
		}
	}
	return ""
}

// manifestIn returns the path of a directory's manifest, given its name or *.extension, or "".
func (p *Pass) manifestIn(dir, name string) string {
	if ext, wild := strings.CutPrefix(name, "*"); wild {
		for _, file := range p.under(dir) {
			if strings.HasSuffix(file, ext) && path.Dir(file) == dir {
				return file
			}
		}
	} else if file := path.Join(dir, name); p.exists(file) {
		return file
	}
	return ""
}

// rel returns a path from the project's root.
func (j *project) rel(name string) string { return strings.TrimPrefix(name, j.dir+"/") }

// audience returns a file's project, having read who it is for.
func (p *Pass) audience(name string) *project {
	j := p.project(name)
	if j.manifest != nil {
		return j
	}
	j.manifest = &manifest.Manifest{}
	declared := false
	for _, base := range slices.Backward(j.lang.Manifests) {
		if file := p.manifestIn(j.dir, base); file != "" {
			m, err := manifest.Parse(file, []byte(p.text(file)))
			if declared = true; err != nil { // what stile cannot read may publish anything
				m = &manifest.Manifest{Library: true, Entries: []string{"**"}}
			}
			m.Library, m.Private = m.Library || j.manifest.Library, m.Private && !j.manifest.Library
			j.manifest = m
		}
	}
	has := func(pattern syntax.Pattern) bool {
		return slices.ContainsFunc(p.under(j.dir), func(file string) bool {
			return (j.lang.Roots != "" || strings.Count(j.rel(file), "/") < 3) && j.lang.Reads(file) && !syntax.IsTest(file) && !isExample(file) && pattern.Matches(j.rel(file)) &&
				(pattern != j.lang.Mains || !j.lang.Static || p.source(file) != nil && p.source(file).Runs)
		})
	}
	j.closed = j.manifest.Private || !j.manifest.Library && (declared || !j.lang.Static) && has(j.lang.Mains)
	if !declared && !j.closed {
		j.manifest.Entries = []string{"**"} // nothing says that it is not a library
	}
	j.fronted = !j.closed && (j.manifest.Library || j.lang.Linked || has(j.lang.Fronts))
	return j
}

// isExample reports whether a file is there to be read, copied or tried out, and is no part of the product.
func isExample(name string) bool {
	if lang := syntax.LangOf(name); lang != nil {
		if root := lang.Roots.Find(name); root != nil { // as in com/example/demo
			name = root[0]
		}
	}
	return stem(name) == "playground" || isUnder(name, "example", "examples", "sample", "samples", "demo", "demos", "docs", "docs_src", "template", "templates")
}

// isTestData reports whether a file is what tests are run on, or expect.
func isTestData(name string) bool {
	return isUnder(name, "testdata", "test_data", "test-data", "test_files", "fixtures", "testfixtures", "snapshots", "golden") ||
		isUnder(name, "artifacts", "repos", "samples") && syntax.IsTest(path.Join(path.Dir(name), "file")) ||
		isUnder(name, "data", "cases") && syntax.IsTest(name) && !syntax.IsTest(path.Base(name))
}

func isUnder(name string, dirs ...string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(path.Dir(name)), "/"), func(dir string) bool {
		return slices.Contains(dirs, strings.Trim(dir, "_"))
	})
}

// stem is a file's name up to the first dot.
func stem(name string) string {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return stem
}
