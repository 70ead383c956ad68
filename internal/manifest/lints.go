package manifest

// A Lint is a rule that a manifest switches off for all of its code.
type Lint struct {
	Name string
	Line int
}

// AllowedLints returns those of a Cargo.toml: its package's own or, if shared, those that its workspace offers.
// inherits says that the package takes its workspace's. A manifest that does not parse allows none.
func AllowedLints(text []byte, shared bool) (lints []Lint, inherits bool) {
	entries, _ := tomlEntries(text)
	table := []string{"lints", "*"}
	if shared {
		table = []string{"workspace", "lints", "*"}
	}
	for _, e := range entries {
		inherits = inherits || e.is("lints", "workspace") && e.value == "true"
		if rest, ok := e.under(table...); ok && len(rest) > 0 && e.value == "allow" {
			lints = append(lints, Lint{rest[0], e.line})
		}
	}
	return lints, inherits
}
