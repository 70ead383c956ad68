package review

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/manifest"
)

// An addition is a direct dependency that no manifest of the repository had before the change.
type addition struct {
	manifest.Dependency
	in     *manifest.Manifest
	beside []manifest.Dependency // what the same manifest declares that is not new
}

func (a addition) finding(message string) Finding {
	return Finding{Path: a.in.Path, Line: a.Line, Message: message, Subject: a.Name, shown: a.Alias, about: a.Name}
}

type packageID struct {
	ecosystem manifest.Ecosystem
	name      string
}

// A revision is a changed manifest. Either side may be empty.
type revision struct{ before, after *manifest.Manifest }

// DependencyChanges names the direct dependencies that a change adds and removes, in order.
func DependencyChanges(c *change.Change) (added, removed []string) {
	before, after := map[packageID]bool{}, map[packageID]bool{}
	note := func(direct map[packageID]bool, m *manifest.Manifest) {
		for _, d := range m.Dependencies {
			id := packageID{m.Ecosystem, d.Name}
			direct[id] = direct[id] || d.Role != manifest.Indirect
		}
	}
	for _, r := range revisions(c, func(string, string) {}) {
		promote(c, r)
		note(before, r.before)
		note(after, r.after)
	}
	only := func(in, notIn map[packageID]bool) (names []string) {
		for id, direct := range in {
			if _, both := notIn[id]; direct && !both {
				names = append(names, id.name)
			}
		}
		slices.Sort(names)
		return names
	}
	return only(after, before), only(before, after)
}

// revisions parses the changed manifests, and passes those that it cannot to skip.
func revisions(c *change.Change, skip func(path, reason string)) []revision {
	var all []revision
	for _, f := range c.Files {
		if !isManifest(f.Path) {
			continue
		}
		switch f.Skip {
		case "", change.Generated:
		case change.Binary: // PowerShell's > writes UTF-16
			skip(f.Path, "not UTF-8 text")
		default:
			skip(f.Path, string(f.Skip))
		}
		before, errBefore := manifest.Parse(f.Path, f.Old)
		after, err := manifest.Parse(f.Path, f.New)
		switch {
		case err != nil:
			skip(f.Path, err.Error())
		case errBefore != nil:
			skip(f.Path, "before the change, "+errBefore.Error())
		default:
			all = append(all, revision{before, after})
		}
	}
	return all
}

// isManifest leaves out the manifests that are other people's, or input for tests.
func isManifest(name string) bool {
	if !manifest.Is(name) || change.Unauthored(name, nil) != "" {
		return false
	}
	// tests/e2e/package.json is how the tests run; anything deeper is what they run on.
	dirs := strings.Split(strings.ToLower(path.Dir(name)), "/")
	for i, dir := range dirs {
		dir = strings.Trim(dir, "_")
		if dir == "testdata" || dir == "test_data" || dir == "test-data" || strings.HasSuffix(dir, "fixtures") ||
			(dir == "test" || dir == "tests") && i+2 < len(dirs) {
			return false
		}
	}
	return true
}

// additions lists the dependencies that the change introduced and the user has not allowed.
func (p *Pass) additions() []addition {
	if p.added != nil {
		return p.added
	}
	changed := revisions(p.Change, p.Skip)
	known := map[packageID]bool{}
	for _, r := range changed {
		learn(known, r.before)
		promote(p.Change, r)
	}
	added := p.unknown(changed, known)
	// Most changes end here, without a look at the rest of the repository.
	if len(added) > 0 {
		all := p.otherManifests(changed)
		for _, m := range all {
			learn(known, m)
		}
		for _, r := range changed {
			known[packageID{r.after.Ecosystem, r.after.Name}] = true
			all = append(all, r.after)
		}
		manifest.Inherit(all)
		added = p.unknown(changed, known)
	}
	p.added = added
	return added
}

// learn notes the package that a manifest describes and those that it declares.
func learn(known map[packageID]bool, m *manifest.Manifest) {
	known[packageID{m.Ecosystem, m.Name}] = true
	for _, d := range m.Dependencies {
		known[packageID{m.Ecosystem, d.Name}] = true
	}
}

// promote takes a new dependency that a tool marked as indirect for a direct one if the change's code imports it.
func promote(c *change.Change, r revision) {
	had := tally(r.before.Dependencies, func(d manifest.Dependency) string { return d.Name })
	for i, d := range r.after.Dependencies {
		if !d.Untidy || had[d.Name] > 0 {
			continue
		}
		u := usageOf(addition{Dependency: d, in: r.after})
		if slices.ContainsFunc(c.Files, func(f change.File) bool {
			return bytes.Contains(f.New, []byte(d.Alias)) && u.in(f.Path, bytes.ToLower(f.New))
		}) {
			r.after.Dependencies[i].Role = manifest.Runtime
		}
	}
}

func (p *Pass) otherManifests(changed []revision) (all []*manifest.Manifest) {
	for _, name := range p.paths() {
		if !isManifest(name) || p.Context.Err() != nil {
			continue
		}
		if _, ok := slices.BinarySearchFunc(changed, name, func(r revision, name string) int { return cmp.Compare(r.after.Path, name) }); ok {
			continue
		}
		// One that cannot be read is not this change's fault, and declares nothing.
		if text, err := p.Change.Read(name); err == nil {
			if m, err := manifest.Parse(name, text); err == nil {
				all = append(all, m)
			}
		}
	}
	return all
}

// unknown lists the packages that are not known, once for each manifest that declares them. It is never nil.
func (p *Pass) unknown(changed []revision, known map[packageID]bool) []addition {
	added := []addition{}
	for _, r := range changed {
		var kept []manifest.Dependency
		chosen := map[string]manifest.Dependency{}
		for _, d := range r.after.Dependencies {
			if known[packageID{r.after.Ecosystem, d.Name}] {
				kept = append(kept, d)
				continue
			}
			// A peer dependency stays indirect though the tests install it too.
			if first, ok := chosen[d.Name]; !ok || d.Role == manifest.Indirect || d.Role < first.Role && first.Role != manifest.Indirect {
				chosen[d.Name] = d
			}
		}
		for _, name := range slices.Sorted(maps.Keys(chosen)) {
			if d := chosen[name]; d.Role != manifest.Indirect && !p.allows(r.after, d) && p.covers(r.after.Path) {
				added = append(added, addition{Dependency: d, in: r.after, beside: kept})
			}
		}
	}
	return added
}

func (p *Pass) allows(m *manifest.Manifest, d manifest.Dependency) bool {
	return slices.ContainsFunc(p.Allow, func(name string) bool {
		return strings.EqualFold(m.Ecosystem.Canonical(name), d.Name) || name == d.Alias
	})
}
