package review

import (
	"bytes"
	_ "embed" // for the table
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/syntax"
)

//go:embed tables/imports.tsv
var importsTable string

// A usage recognises the files that use one dependency. It leans towards yes.
type usage struct {
	manifest.Habits
	ecosystem manifest.Ecosystem
	implicit  bool           // it works without being imported
	names     []string       // in lower case; a line that uses it holds one
	line      *regexp.Regexp // matches such a line of source, in lower case
}

func usageOf(a addition) usage {
	u := usage{Habits: a.in.Ecosystem.Habits(), ecosystem: a.in.Ecosystem, names: []string{strings.ToLower(a.Alias)}}
	u.implicit = u.Line == "" // in this ecosystem, a package's name does not say how code refers to it
	for row := range rows(importsTable) {
		if row[0] == string(u.ecosystem) && slices.ContainsFunc(strings.Fields(row[2]), func(glob string) bool {
			ok, _ := path.Match(glob, a.Name) // the test of the tables checks the globs
			return ok
		}) {
			if u.implicit = u.implicit || row[1] == "-"; row[1] != "-" {
				u.names = append(u.names, row[1])
			}
		}
	}
	if u.Partial {
		u.names = append(u.names, manifest.Guesses(a.Name)...)
	} else if u.Guessed {
		u.names = append(u.names, slices.DeleteFunc(manifest.Guesses(u.names[0]), func(guess string) bool { // tokio is no use of tokio-util
			return slices.ContainsFunc(a.in.Dependencies, func(d manifest.Dependency) bool { return d.Name != a.Name && d.Alias == guess })
		})...)
	}
	quoted := make([]string, len(u.names))
	for i, name := range u.names {
		quoted[i] = regexp.QuoteMeta(name)
	}
	u.line = regexp.MustCompile(strings.ReplaceAll(u.Line, "NAMES", strings.Join(quoted, "|")))
	return u
}

// in reports whether a file uses the dependency. lower is its text in lower case.
func (u usage) in(file string, lower []byte) bool {
	if isLock(file) {
		return u.Peers && isPeer(lower, u.names[0])
	}
	if source := sourceOf(file); source != u.ecosystem {
		return (source == "" || syntax.LangOf(file).Linked) && u.Configured && holdsWord(lower, u.names[0])
	}
	holdsName := func(text []byte) bool {
		return slices.ContainsFunc(u.names, func(name string) bool { return bytes.Contains(text, []byte(name)) })
	}
	if !holdsName(lower) {
		return false
	}
	comment := []byte(syntax.LangOf(file).Comment)
	for line := range bytes.Lines(lower) {
		if holdsName(line) && !bytes.HasPrefix(bytes.TrimSpace(line), comment) && u.line.Match(line) {
			return true
		}
	}
	return false
}

func isLock(file string) bool {
	return slices.Contains([]string{"bun.lock", "npm-shrinkwrap.json", "package-lock.json", "pnpm-lock.yaml"}, path.Base(file))
}

// isPeer reports whether a lock file, in lower case, shows that another package expects the project to supply this one.
func isPeer(lock []byte, name string) bool {
	for _, rest := range bytes.Split(lock, []byte(`"peerdependencies"`))[1:] {
		if peers, _, _ := bytes.Cut(rest, []byte("}")); bytes.Contains(peers, []byte(`"`+name+`"`)) {
			return true
		}
	}
	return bytes.Contains(lock, []byte("("+name+"@")) // pnpm's notation
}

func holdsWord(text []byte, word string) bool {
	joins := func(b byte) bool { return b == '-' || b == '_' || 'a' <= b && b <= 'z' || '0' <= b && b <= '9' }
	for at := 0; ; at++ {
		i := bytes.Index(text[at:], []byte(word))
		if i < 0 {
			return false
		}
		at += i
		if end := at + len(word); (at == 0 || !joins(text[at-1])) && (end == len(text) || !joins(text[end])) {
			return true
		}
	}
}

// sourceOf is the ecosystem whose language a file is in, if any.
func sourceOf(file string) manifest.Ecosystem {
	if lang := syntax.LangOf(file); lang != nil {
		return manifest.Ecosystem(lang.Family)
	}
	return ""
}

// listsPackages reports whether a file names packages without using them: prose, data, a manifest or a lock file.
func listsPackages(file string) bool {
	base := strings.ToLower(path.Base(file))
	return manifest.Is(file) || strings.Contains(base, "lock.") && sourceOf(file) == "" || base == ".stile.toml" ||
		slices.Contains([]string{".adoc", ".csv", ".jsonl", ".lock", ".log", ".map", ".md", ".rst", ".snap", ".sum", ".svg", ".txt"}, path.Ext(base))
}

// users yields each file that uses a dependency, with its text. The changed ones come first, and often settle it.
func (p *Pass) users(u usage) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		seen := map[string]bool{}
		want := func(file string) bool {
			fresh := !seen[file]
			seen[file] = true
			return fresh && (!listsPackages(file) || isLock(file)) && change.Unauthored(file, nil) != change.Vendored
		}
		for _, f := range p.Change.Files {
			if f.New != nil && want(f.Path) && u.in(f.Path, bytes.ToLower(f.New)) && !yield(f.Path, string(f.New)) {
				return
			}
		}
		words := u.names
		if u.Partial {
			words = []string{""}
		}
		for _, word := range words {
			for file, text := range p.holders(word, want) {
				if u.in(file, []byte(strings.ToLower(text))) && !yield(file, text) {
					return
				}
			}
		}
	}
}

// withoutLibrary returns the prefix of the standard library that a dependency's project does without, if it does.
func withoutLibrary(p *Pass, a addition) string {
	h := a.in.Ecosystem.Habits()
	if h.Library == "" || a.Role == manifest.Dev {
		return ""
	}
	if syntax.Pattern(h.BareSpec).Matches(a.Spec) {
		return h.Library
	}
	for _, text := range p.holders(h.Bare, func(file string) bool {
		return sourceOf(file) == a.in.Ecosystem && !syntax.IsTest(file) && p.project(file).dir == path.Dir(a.in.Path)
	}) {
		if syntax.Pattern(h.BareCode).Matches(text) {
			return h.Library
		}
	}
	return ""
}
