package manifest

import (
	"cmp"
	"path"
	"strings"
)

func parseCargo(m *Manifest, text []byte) error {
	entries, err := tomlEntries(text)
	if err != nil {
		return err
	}
	tables := declarer{m, map[[maxKeyDepth]string]int{}}
	own, shared := map[string]string{}, map[string]string{}
	switched := map[string]bool{} // dependencies whose features the package turns on
	for _, e := range entries {
		if e.key[0] == "workspace" {
			m.shares = shared
		}
		switch {
		case e.is("package", "name"):
			m.Name = e.value
		case e.is("package", "publish"):
			m.Private = e.value == "false"
		case e.is("lib", "path"), e.is("bin", "path"), e.is("package", "build"):
			m.Entries = append(m.Entries, path.Clean(e.value))
		case e.is("lib", "crate-type"), e.is("lib", "proc-macro"): // for another language, or for the compiler
			m.Entries = append(m.Entries, "src/lib.rs")
		case e.is("features", "*"):
			if name, _, ok := strings.Cut(e.value, "/"); ok {
				switched[strings.TrimSuffix(name, "?")] = true
			}
		case e.is("package", "*"):
			own[e.key[1]] = cargoPlatform(e.key[1], e.value)
		case e.is("workspace", "package", "*"):
			shared[e.key[2]] = cargoPlatform(e.key[2], e.value)
		case e.is("package", "rust-version", "workspace"), e.is("package", "edition", "workspace") && m.inherits == "":
			m.inherits = e.key[1]
		}
		rest, role := cargoTable(e)
		if len(rest) == 0 {
			continue
		}
		d, field := tables.declare(e, rest, role)
		d.offered = e.key[0] == "workspace"
		switch field {
		case "package":
			d.Name = e.value
		case "path":
			d.Role = Indirect
		case "workspace":
			d.inherited = true
		}
	}
	for i, d := range m.Dependencies {
		m.Dependencies[i].Command = switched[d.Alias]
	}
	if m.Name == "" {
		own = shared
	}
	if m.Platform = cmp.Or(own["rust-version"], own["edition"]); own["rust-version"] != "" {
		m.inherits = ""
	}
	return nil
}

// cargoTable returns the part of e's key that follows a dependency table's name, if it has one.
func cargoTable(e entry) (rest []string, role Role) {
	if rest, ok := e.under("workspace", "dependencies"); ok {
		return rest, Optional
	}
	if rest, ok := e.under("target", "*"); ok {
		e.key = rest
	}
	if rest, ok := e.under("dependencies"); ok {
		return rest, Runtime
	}
	for _, table := range []string{"dev-dependencies", "build-dependencies", "dev_dependencies", "build_dependencies"} {
		if rest, ok := e.under(table); ok {
			return rest, Dev
		}
	}
	return nil, 0
}

// cargoPlatform is the oldest Rust that a package key allows. The editions
// before 2024 are too old to say anything about the compiler in use.
func cargoPlatform(key, value string) string {
	switch {
	case key == "rust-version":
		return oldest(value)
	case key == "edition" && value == "2024":
		return "1.85"
	}
	return ""
}

// crateName spells a crate one way: crates.io does not tell case or - from _.
func crateName(name string) string {
	return strings.ReplaceAll(strings.ToLower(name), "_", "-")
}
