package manifest

import (
	"cmp"
	"path"
)

// Inherit completes each manifest of a repository from the nearest root at or
// above it: a Cargo member from its workspace, a requirements file from its pyproject.toml.
// The local packages of every root above it are local to it too.
func Inherit(all []*Manifest) {
	type place struct {
		ecosystem Ecosystem
		dir       string
	}
	type offer struct {
		root  *Manifest
		alias string
	}
	roots, offers := map[place]*Manifest{}, map[offer]*Dependency{}
	for _, m := range all {
		if m.shares != nil {
			roots[place{m.Ecosystem, path.Dir(m.Path)}] = m
		}
		for i, d := range m.Dependencies {
			if d.offered {
				offers[offer{m, d.Alias}] = &m.Dependencies[i]
			}
		}
	}
	var taken []*Dependency
	for _, m := range all {
		var root *Manifest
		for dir := m.Path; dir != path.Dir(dir); {
			dir = path.Dir(dir)
			if above := roots[place{m.Ecosystem, dir}]; above != nil {
				root = cmp.Or(root, above)
				m.takeLocally(above.local)
			}
		}
		if root == nil {
			continue
		}
		m.Platform = cmp.Or(root.shares[m.inherits], m.Platform)
		for i := range m.Dependencies {
			d := &m.Dependencies[i]
			if source := offers[offer{root, d.Alias}]; d.inherited && source != nil {
				d.Name = source.Name
				if source.Role == Indirect {
					d.Role = Indirect
				}
				taken = append(taken, source)
			}
		}
	}
	// Once a member takes it up, the choice is the member's and the root only holds the version.
	for _, source := range taken {
		source.Role = Indirect
	}
}
