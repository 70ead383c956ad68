// Package deps has the three checks on dependencies. They read files only: no registry, and no package manager.
package deps

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
)

// A declared dependency is one in its manifest.
type declared struct {
	manifest.Dependency
	in     *manifest.Manifest
	beside []manifest.Dependency // for a new one, what the same manifest declares that is not new
}

func (d declared) finding(message string) review.Finding {
	return review.Finding{Path: d.in.Path, Line: d.Line, Message: message, Subject: d.Name, Shown: d.Alias, ID: d.Name}
}

type packageID struct {
	ecosystem manifest.Ecosystem
	name      string
}

// A revision is a changed manifest. Either side may be empty.
type revision struct{ before, after *manifest.Manifest }

// gained returns what the manifest declares and did not.
func (r revision) gained() (gained []*manifest.Dependency) {
	had := map[string]bool{}
	for _, d := range r.before.Dependencies {
		had[d.Name] = true
	}
	for i, d := range r.after.Dependencies {
		if !had[d.Name] {
			gained = append(gained, &r.after.Dependencies[i])
		}
	}
	return gained
}

// Changes names the direct dependencies that a change adds and removes, in order.
func Changes(c *change.Change) (added, removed []string) {
	before, after := map[packageID]bool{}, map[packageID]bool{}
	note := func(direct map[packageID]bool, m *manifest.Manifest) {
		for _, d := range m.Dependencies {
			id := packageID{m.Ecosystem, d.Name}
			direct[id] = direct[id] || d.Role != manifest.Indirect
		}
	}
	for _, r := range revisions(c, func(string, string) {}) {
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
func revisions(c *change.Change, skip func(path, reason string)) (all []revision) {
	imported := map[string]bool{}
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
			promote(c, revision{before, after}, imported)
		}
	}
	return all
}

// isManifest leaves out the manifests that are other people's, or input for tests.
func isManifest(name string) bool {
	if !manifest.Is(name) {
		return false
	}
	if role := repo.RoleOf(name); role == repo.Unauthored || role == repo.TestData {
		return false
	}
	// tests/e2e/package.json is how the tests run; anything deeper is what they run on.
	return !repo.IsUnder(path.Dir(path.Dir(name)), "test", "tests")
}

// promote takes a new dependency that a tool marked as indirect for a direct one if the change's code imports it.
// imported holds the answers so far, since the manifests of one repository declare much the same.
func promote(c *change.Change, r revision, imported map[string]bool) {
	for _, d := range r.gained() {
		if _, known := imported[d.Name]; d.Untidy && !known {
			u, name := usageOf(declared{Dependency: *d, in: r.after}), []byte(d.Alias)
			imported[d.Name] = slices.ContainsFunc(c.Files, func(f change.File) bool {
				return bytes.Contains(f.New, name) && u.isIn(f.Path, string(f.New))
			})
		}
		if d.Untidy && imported[d.Name] {
			d.Role = manifest.Runtime
		}
	}
}

// additions lists the direct dependencies that no manifest of the repository had before the change, less those that the user allows.
// It looks at the rest of the repository only if a changed manifest gained one that is wanted.
func additions(p *review.Pass, wanted func(packageID) bool) (added []declared) {
	changed := revisions(p.Change, p.Skip)
	if !slices.ContainsFunc(changed, func(r revision) bool {
		return slices.ContainsFunc(r.gained(), func(d *manifest.Dependency) bool { return wanted(packageID{r.after.Ecosystem, d.Name}) })
	}) {
		return nil
	}
	known, all := map[packageID]bool{}, unchangedManifests(p)
	for _, m := range all {
		learn(known, m)
	}
	for _, r := range changed {
		learn(known, r.before)
		known[packageID{r.after.Ecosystem, r.after.Name}] = true
		all = append(all, r.after)
	}
	manifest.Inherit(all)
	for _, r := range changed {
		if p.Covers(r.after.Path) {
			added = append(added, unknown(r.after, known)...)
		}
	}
	return slices.DeleteFunc(added, func(d declared) bool { return isAllowed(p, d) || !wanted(packageID{d.in.Ecosystem, d.Name}) })
}

// learn notes the package that a manifest describes and those that it declares.
func learn(known map[packageID]bool, m *manifest.Manifest) {
	known[packageID{m.Ecosystem, m.Name}] = true
	for _, d := range m.Dependencies {
		known[packageID{m.Ecosystem, d.Name}] = true
	}
}

func unchangedManifests(p *review.Pass) (all []*manifest.Manifest) {
	for _, name := range p.Paths() {
		if !isManifest(name) || p.Sides(name).Path != "" || p.Err() != nil {
			continue
		}
		// One that cannot be read is not this change's fault, and declares nothing.
		if m, err := manifest.Parse(name, []byte(p.Text(name))); err == nil {
			all = append(all, m)
		}
	}
	return all
}

// unknown lists a manifest's direct dependencies that are not known, each once, in its weightiest role.
func unknown(m *manifest.Manifest, known map[packageID]bool) (found []declared) {
	var kept []manifest.Dependency
	chosen, indirect := map[string]manifest.Dependency{}, map[string]bool{}
	for _, d := range m.Dependencies {
		first, seen := chosen[d.Name]
		switch {
		case known[packageID{m.Ecosystem, d.Name}]:
			kept = append(kept, d)
		case d.Role == manifest.Indirect: // a peer dependency stays so though the tests install it too
			indirect[d.Name] = true
		case !seen || d.Role < first.Role:
			chosen[d.Name] = d
		}
	}
	for _, name := range slices.Sorted(maps.Keys(chosen)) {
		if !indirect[name] {
			found = append(found, declared{chosen[name], m, kept})
		}
	}
	return found
}

func isAllowed(p *review.Pass, d declared) bool {
	return slices.ContainsFunc(p.Allow, func(name string) bool {
		return strings.EqualFold(d.in.Ecosystem.Canonical(name), d.Name) || name == d.Alias
	})
}
