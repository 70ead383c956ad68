package review

import (
	"bytes"
	_ "embed" // for the table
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
	ecosystem manifest.Ecosystem
	implicit  bool           // it works without being imported
	names     []string       // in lower case; a line that uses it holds one
	line      *regexp.Regexp // matches such a line of source, in lower case
}

func usageOf(a addition) usage {
	u := usage{ecosystem: a.in.Ecosystem, names: []string{strings.ToLower(a.Alias)}}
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
	var before, after string
	switch u.ecosystem {
	case manifest.Go:
		before, after = "[\"`]", "[\"`/]"
	case manifest.Node:
		before, after = "[\"'`](?:npm:|~|[^\"'`]*node_modules/)?", "[\"'`/?@ ]"
	case manifest.Python:
		// Strings count: frameworks load packages by name. So do longer names: filters for django-filter.
		u.names = append(u.names, moduleGuesses(a.Name)...)
		before = `(?:\b(?:import|from)\s(?:.*[\s,._])?|["'+])`
	case manifest.Rust:
		u.names = moduleGuesses(u.names[0])
		before, after = `(?:\b(?:use|crate)\s+(?:::)?(?:NAMES)\b|\b`, `(?:::|!))`
	}
	quoted := make([]string, len(u.names))
	for i, name := range u.names {
		quoted[i] = regexp.QuoteMeta(name)
	}
	u.line = regexp.MustCompile(strings.ReplaceAll(before+"(?:NAMES)"+after, "NAMES", strings.Join(quoted, "|")))
	return u
}

// moduleGuesses returns the names that a Python or Rust package may be imported
// by: itself, run together, and each of its words less the language's own name.
func moduleGuesses(name string) []string {
	guesses := []string{strings.ReplaceAll(name, "-", "_"), strings.ReplaceAll(name, "-", "")}
	for word := range strings.SplitSeq(name, "-") {
		word = strings.TrimRight(word, "0123456789")
		for _, affix := range []string{"python", "py", "rust", "rs"} {
			word = strings.TrimSuffix(strings.TrimPrefix(word, affix), affix)
		}
		if len(word) > 1 {
			guesses = append(guesses, word)
		}
	}
	return guesses
}

// in reports whether a file uses the dependency. lower is its text in lower case.
func (u usage) in(file string, lower []byte) bool {
	if isNodeLock(file) {
		return u.ecosystem == manifest.Node && isPeer(lower, u.names[0])
	}
	source := sourceOf(file) == u.ecosystem
	// Node and Python packages are also named by configuration, scripts and templates.
	if !source && (u.ecosystem == manifest.Go || u.ecosystem == manifest.Rust || sourceOf(file) != "") {
		return false
	}
	if !source {
		return holdsWord(lower, u.names[0])
	}
	holdsName := func(text []byte) bool {
		return slices.ContainsFunc(u.names, func(name string) bool { return bytes.Contains(text, []byte(name)) })
	}
	if !holdsName(lower) {
		return false
	}
	comment := []byte("//")
	if u.ecosystem == manifest.Python {
		comment = []byte("#")
	}
	for line := range bytes.Lines(lower) {
		if holdsName(line) && !bytes.HasPrefix(bytes.TrimSpace(line), comment) && u.line.Match(line) {
			return true
		}
	}
	return false
}

func isNodeLock(file string) bool {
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
	lang := syntax.LangOf(file)
	if lang == syntax.TypeScript {
		return manifest.Node
	}
	return manifest.Ecosystem(lang) // the others share their language's name
}

// listsPackages reports whether a file names packages without using them: prose, data, a manifest or a lock file.
func listsPackages(file string) bool {
	base := strings.ToLower(path.Base(file))
	return manifest.Is(file) || strings.Contains(base, "lock.") && sourceOf(file) == "" || base == ".stile.toml" ||
		slices.Contains([]string{".adoc", ".csv", ".jsonl", ".lock", ".log", ".map", ".md", ".rst", ".snap", ".sum", ".svg", ".txt"}, path.Ext(base))
}

// searchUses shows visit each file that could use a dependency, the changed ones first, until it returns false.
func (p *Pass) searchUses(visit func(file string, text, lower []byte) bool) error {
	paths, err := p.Change.Paths(p.Context)
	if err != nil {
		return err
	}
	var order []string
	for _, f := range p.Change.Files {
		order = append(order, f.Path)
	}
	seen := map[string]bool{}
	var text []byte
	for _, file := range append(order, paths...) {
		if err := p.Context.Err(); err != nil {
			return err
		}
		if seen[file] || listsPackages(file) && !isNodeLock(file) || change.Unauthored(file, nil) == change.Vendored {
			continue
		}
		seen[file] = true
		// Generated code imports too, and may be large.
		if text, err = p.Change.ReadInto(text, file, 16*change.MaxFile); err == nil && !visit(file, text, bytes.ToLower(text)) {
			break
		}
	}
	return nil
}
