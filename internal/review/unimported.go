package review

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/syntax"
)

// unimported finds a runtime dependency that nothing uses: a new one, or one whose last import the change removed.
func unimported(p *Pass) {
	for _, a := range p.additions() {
		if p.isUnimported(a) {
			p.Report(a.finding("nothing imports "+prose.Quote(a.Alias)+"; remove it"), true)
		}
	}
	for _, a := range p.abandoned() {
		if p.isUnimported(a) && !p.mayBeNeeded(a) {
			p.Report(a.finding("the last import of "+prose.Quote(a.Alias)+" was removed; remove the dependency"), false)
		}
	}
}

func (p *Pass) isUnimported(a addition) bool {
	if a.Role != manifest.Runtime || a.Command || syntax.IsTest(a.in.Path) {
		return false
	}
	u := usageOf(a)
	if u.implicit {
		return false
	}
	for range p.users(u) {
		return false
	}
	return true
}

// mayBeNeeded reports whether another dependency is named after one, and so may be built on it, or a command names its path.
func (p *Pass) mayBeNeeded(a addition) bool {
	for _, text := range p.holders(a.Alias, func(name string) bool { return strings.Contains(a.Alias, "/") && !listsPackages(name) }) {
		if strings.Contains(text, " "+a.Alias) {
			return true
		}
	}
	return slices.ContainsFunc(a.in.Dependencies, func(d manifest.Dependency) bool {
		return d.Name != a.Name && d.Role == manifest.Runtime && slices.Contains(strings.FieldsFunc(d.Name, func(r rune) bool { return r == '-' || r == '/' }), a.Name)
	})
}

// abandoned lists the dependencies that some file imported before the change and does not after it.
func (p *Pass) abandoned() (found []addition) {
	manifests, seen := map[string]*manifest.Manifest{}, map[string]bool{}
	for _, e := range p.edits() {
		from := func(i syntax.Import) string { return i.From }
		var lost []byte
		for _, i := range unmatched(e.old.Imports, from, tally(e.now.Imports, from)) {
			lost = append(lost, around(e.old.Code, i.Span, 0)+"\n"...)
		}
		if lost = bytes.ToLower(lost); len(lost) == 0 || e.old.Lang.Linked {
			continue
		}
		j := p.project(e.old.Path)
		for _, base := range j.lang.Manifests {
			name := path.Join(j.dir, base)
			if _, known := manifests[name]; !known && p.exists(name) && isManifest(name) && p.covers(name) {
				manifests[name], _ = manifest.Parse(name, []byte(p.text(name))) // one that cannot be read declares nothing
			}
			if m := manifests[name]; m != nil {
				for _, d := range m.Dependencies {
					if a := (addition{Dependency: d, in: m}); !seen[name+" "+d.Name] && !p.allows(m, d) && usageOf(a).in(e.old.Path, lost) {
						seen[name+" "+d.Name], found = true, append(found, a)
					}
				}
			}
		}
	}
	return found
}
