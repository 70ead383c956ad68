package deps

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// Unimported finds a runtime dependency that nothing uses: a new one, or one whose last import the change removed.
func Unimported(p *review.Pass) {
	for _, d := range additions(p, func(packageID) bool { return true }) {
		p.Try(d.in.Path, func() {
			if isUnimported(p, d) {
				p.Report(d.finding("nothing in this repository imports "+prose.Quote(d.Alias)), true)
			}
		})
	}
	for _, d := range abandoned(p) {
		p.Try(d.in.Path, func() {
			if isUnimported(p, d) && !mayBeNeeded(p, d) {
				p.Report(d.finding("the last import of "+prose.Quote(d.Alias)+" was removed"), false)
			}
		})
	}
}

func isUnimported(p *review.Pass, d declared) bool {
	u := usageOf(d)
	if d.Role != manifest.Runtime || d.Command || u.implicit || repo.RoleOf(d.in.Path).IsTest() {
		return false
	}
	for range u.users(p) {
		return false
	}
	return !hasUnreadCode(p, d)
}

// hasUnreadCode reports whether a dependency's project has code that stile could not read, or takes in some that its build makes.
func hasUnreadCode(p *review.Pass, d declared) bool {
	for name := range p.Unread() {
		if ecosystemOf(name) == d.in.Ecosystem {
			return true
		}
	}
	for _, word := range []string{"include", "include_proto"} {
		for name, text := range p.Holders(word, func(name string) bool { return isOwnCode(p, d, name) }) {
			if syntax.LangOf(name).Includes.Matches(text) {
				return true
			}
		}
	}
	return false
}

// mayBeNeeded reports whether another dependency is named after one, and so may be built on it, or a command names its path.
func mayBeNeeded(p *review.Pass, d declared) bool {
	for _, text := range p.Holders(d.Alias, func(name string) bool { return strings.Contains(d.Alias, "/") && !listsPackages(name) }) {
		if strings.Contains(text, " "+d.Alias) {
			return true
		}
	}
	return slices.ContainsFunc(d.in.Dependencies, func(other manifest.Dependency) bool {
		words := strings.FieldsFunc(other.Name, func(r rune) bool { return r == '-' || r == '/' })
		return other.Name != d.Name && other.Role == manifest.Runtime && slices.Contains(words, d.Name)
	})
}

// abandoned lists the dependencies that some file imported before the change and does not after it.
func abandoned(p *review.Pass) (found []declared) {
	lost := map[string]string{} // by manifest, the lines of the imports that went
	sample := map[string]string{}
	var names []string
	for _, e := range p.Edits() {
		lines := lostImports(e)
		if lines == "" || e.Before.Lang.Linked || p.Err() != nil {
			continue
		}
		project := p.Project(e.Path)
		for _, name := range p.Manifests(project.Lang, project.Dir) {
			if lost[name] == "" {
				names, sample[name] = append(names, name), e.Path
			}
			lost[name] += lines
		}
	}
	for _, name := range names {
		m, err := manifest.Parse(name, []byte(p.Text(name)))
		if err != nil || !isManifest(name) || !p.Covers(name) { // one that cannot be read declares nothing
			continue
		}
		seen := map[string]bool{}
		for _, dependency := range m.Dependencies {
			d := declared{Dependency: dependency, in: m}
			if !seen[d.Name] && !isAllowed(p, d) && usageOf(d).isIn(sample[name], lost[name]) {
				seen[d.Name], found = true, append(found, d)
			}
		}
	}
	return found
}

// lostImports returns the lines on which a file imported modules that it no longer does.
func lostImports(e *repo.Edit) (lines string) {
	kept := map[string]bool{}
	for _, i := range e.After.Imports {
		kept[i.From] = true
	}
	for _, i := range e.Before.Imports {
		if !kept[i.From] {
			lines += repo.LineAt(e.Before.Code, i.Start) + "\n" + e.Before.Source(i.Span) + "\n"
		}
	}
	return lines
}
