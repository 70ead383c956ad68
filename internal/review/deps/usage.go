package deps

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// A usage recognises the files that use one dependency. It leans towards yes.
type usage struct {
	manifest.Habits
	ecosystem manifest.Ecosystem
	implicit  bool           // it works without being imported
	names     []string       // in lower case; a line that uses it holds one
	line      syntax.Pattern // matches such a line of source, in lower case
}

func usageOf(d declared) usage {
	u := usage{Habits: d.in.Ecosystem.Habits(), ecosystem: d.in.Ecosystem, names: []string{strings.ToLower(d.Alias)}}
	u.implicit = u.Line == "" // in this ecosystem, a package's name does not say how code refers to it
	isNamed := func(glob string) bool {
		ok, _ := path.Match(glob, d.Name) // the test of the tables checks the globs
		return ok
	}
	for row := range rows("imports") {
		switch {
		case row[0] != string(u.ecosystem) || !slices.ContainsFunc(strings.Fields(row[2]), isNamed):
		case row[1] == "-":
			u.implicit = true
		default:
			u.names = append(u.names, row[1])
		}
	}
	if u.Partial {
		u.names = append(u.names, manifest.Guesses(d.Name)...)
	} else if u.Guessed {
		u.names = append(u.names, slices.DeleteFunc(manifest.Guesses(u.names[0]), func(guess string) bool { // tokio is no use of tokio-util
			return slices.ContainsFunc(d.in.Dependencies, func(other manifest.Dependency) bool { return other.Name != d.Name && other.Alias == guess })
		})...)
	}
	quoted := make([]string, len(u.names))
	for i, name := range u.names {
		quoted[i] = regexp.QuoteMeta(name)
	}
	u.line = syntax.Pattern(strings.ReplaceAll(u.Line, "NAMES", strings.Join(quoted, "|")))
	return u
}

// isIn reports whether a file uses the dependency.
func (u usage) isIn(file, text string) bool {
	text = strings.ToLower(text)
	if isLock(file) {
		return u.Peers && isPeer(text, u.names[0])
	}
	if source := ecosystemOf(file); source != u.ecosystem {
		isConfiguration := source == "" || syntax.LangOf(file).Linked
		return isConfiguration && u.Configured && hasPackageName(text, u.names[0])
	}
	hasName := func(text string) bool {
		return slices.ContainsFunc(u.names, func(name string) bool { return strings.Contains(text, name) })
	}
	if !hasName(text) {
		return false
	}
	for line := range strings.Lines(text) {
		if hasName(line) && !strings.HasPrefix(strings.TrimSpace(line), syntax.LangOf(file).Comment) && u.line.Matches(line) {
			return true
		}
	}
	return false
}

func isLock(file string) bool {
	return syntax.Listed("bun.lock npm-shrinkwrap.json package-lock.json pnpm-lock.yaml", path.Base(file))
}

// isPeer reports whether a lock file, in lower case, shows that another package expects the project to supply this one.
func isPeer(lock, name string) bool {
	for _, rest := range strings.Split(lock, `"peerdependencies"`)[1:] {
		if peers, _, _ := strings.Cut(rest, "}"); strings.Contains(peers, `"`+name+`"`) {
			return true
		}
	}
	return strings.Contains(lock, "("+name+"@") // pnpm's notation
}

// hasPackageName is syntax.HasWord for names in which a dash joins words.
func hasPackageName(text, name string) bool {
	for at := range syntax.Occurrences(text, name) {
		if !strings.HasSuffix(text[:at], "-") && !strings.HasPrefix(text[at+len(name):], "-") {
			return true
		}
	}
	return false
}

// ecosystemOf is the one whose language a file is in, if any.
func ecosystemOf(file string) manifest.Ecosystem {
	if lang := syntax.LangOf(file); lang != nil {
		return manifest.Ecosystem(lang.Family)
	}
	return ""
}

// listsPackages reports whether a file names packages without using them: prose, data, a manifest or a lock file.
func listsPackages(file string) bool {
	base := strings.ToLower(path.Base(file))
	if manifest.Is(file) || base == ".stile.toml" || strings.Contains(base, "lock.") && ecosystemOf(file) == "" {
		return true
	}
	return syntax.Listed(".adoc .csv .jsonl .lock .log .map .md .rst .snap .sum .svg .txt", path.Ext(base))
}

// users yields each file that uses the dependency, with its text. A few changed ones come first, and often settle it.
func (u usage) users(p *review.Pass) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		seen := map[string]bool{}
		visit := func(name string) (more bool) {
			if seen[name] || listsPackages(name) && !isLock(name) || change.Unauthored(name, nil) == change.Vendored {
				return true
			}
			seen[name] = true
			text := p.Text(name)
			return !u.isIn(name, text) || yield(name, text)
		}
		const few = 20
		for _, f := range p.Change.Files[:min(len(p.Change.Files), few)] {
			if p.Err() != nil || f.New != nil && !visit(f.Path) {
				return
			}
		}
		words := u.names
		if u.Partial { // its name may be part of a longer word, which the index cannot find
			words = []string{""}
		}
		for _, word := range words {
			for name := range p.MayHold(word) {
				if !visit(name) {
					return
				}
			}
		}
	}
}
