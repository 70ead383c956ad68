// Package manifest reads what a project declares: its dependencies and the
// oldest platform it runs on. Manifests are untrusted, so the names and versions
// it returns are validated, and its errors quote nothing from the file.
package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Ecosystem is a family of packages with one registry and one platform.
type Ecosystem string

// The ecosystems, named as a person would name the platform.
const (
	Go     Ecosystem = "Go"
	Node   Ecosystem = "Node"
	Python Ecosystem = "Python"
	Rust   Ecosystem = "Rust"
	Java   Ecosystem = "Java"
	DotNet Ecosystem = ".NET"
	Ruby   Ecosystem = "Ruby"
	PHP    Ecosystem = "PHP"
)

// Canonical spells a package's name as Dependency.Name does.
func (e Ecosystem) Canonical(name string) string {
	switch e {
	case Go:
		return withoutMajor(name)
	case Python:
		return pythonName(name)
	case Rust:
		return crateName(name)
	case DotNet, PHP:
		return strings.ToLower(name)
	}
	return name
}

// Role is why a dependency is declared.
type Role int

// The roles, from the most chosen to the least.
const (
	// Runtime is needed by the product's own code.
	Runtime Role = iota
	// Optional is installed on request or on some systems only.
	Optional
	// Dev is for tests, builds and tools.
	Dev
	// Indirect is not the project's choice of library: it is pinned or supplied
	// for another package's sake, lives in this repository, or is a backport
	// that only older platforms get.
	Indirect
)

// Dependency is one declaration.
type Dependency struct {
	// Name identifies the package whatever its version, alias or spelling.
	Name string
	// Alias is the name as declared: what Go, JavaScript and Rust code calls it.
	Alias string
	Line  int
	Role  Role
	// Command says that the manifest itself runs or configures the package.
	Command bool
	// Spec is the version and the options that are asked for, with no spaces. It is untrusted text.
	Spec string
	// Untidy says that it is Indirect only by a mark that tools also leave on what was just added.
	Untidy bool

	inherited bool // Cargo's workspace = true
	offered   bool // listed in Cargo's [workspace.dependencies]
}

// Manifest is one parsed file.
type Manifest struct {
	Path      string
	Ecosystem Ecosystem
	// Name is the package that the file describes, if it describes one.
	Name string
	// Platform is the oldest platform version declared, such as "1.21", or "" when unknown.
	Platform     string
	Dependencies []Dependency
	// Private says that nothing outside the repository imports the package, and Library that something may.
	Private, Library bool
	// Entries are the paths and globs, from the manifest's directory, by which it is imported or run. They are untrusted text.
	Entries []string

	shares   map[string]string // for a workspace root, the platform that each of its keys implies
	inherits string            // which of those keys gives this manifest its Platform
	local    []string          // the packages that it takes from a folder and not from the registry, for itself and its members
}

const (
	maxName         = 214 // npm's limit on a name's length, and ample for the others
	maxDependencies = 5000
)

var errInternal = errors.New("internal error")

type format struct {
	ecosystem Ecosystem
	parse     func(m *Manifest, text []byte) error
}

func formatOf(file string) (format, bool) {
	file = strings.ToLower(file)
	switch path.Base(file) {
	case "go.mod":
		return format{Go, parseGoMod}, true
	case "package.json":
		return format{Node, parsePackageJSON}, true
	case "pnpm-workspace.yaml": // its catalogs only hold versions: a package.json must still declare the package
		return format{Node, func(*Manifest, []byte) error { return nil }}, true
	case "pyproject.toml":
		return format{Python, parsePyproject}, true
	case "cargo.toml":
		return format{Rust, parseCargo}, true
	case "pom.xml":
		return format{Java, parsePom}, true
	case "build.gradle", "build.gradle.kts":
		return format{Java, parseGradle}, true
	case "libs.versions.toml":
		return format{Java, parseCatalog}, true
	case "gemfile":
		return format{Ruby, parseGemfile}, true
	case "composer.json":
		return format{PHP, parseComposer}, true
	}
	if path.Ext(file) == ".csproj" {
		return format{DotNet, parseCsproj}, true
	}
	return format{Python, parseRequirements}, isRequirements(file)
}

// Is reports whether a slash-separated path names a manifest.
func Is(file string) bool {
	_, ok := formatOf(file)
	return ok
}

// Unread reports whether a slash-separated path names a file that declares dependencies in a form that Parse does not read.
func Unread(file string) bool {
	name := strings.ToLower(path.Base(file))
	others := []string{"pipfile", "setup.py", "setup.cfg", "environment.yml", "environment.yaml", "deno.json", "deno.jsonc", "packages.config"}
	return slices.Contains(others, name) || slices.Contains([]string{".gemspec", ".fsproj", ".vbproj"}, path.Ext(name))
}

// Parse reads the manifest at a slash-separated path. A declaration whose name
// its registry would refuse is left out. Empty text declares nothing.
func Parse(file string, text []byte) (m *Manifest, err error) {
	defer func() {
		if recover() != nil { // its value may quote the file
			m, err = nil, errInternal
		}
	}()
	f, ok := formatOf(file)
	if !ok {
		return nil, errors.New("not a manifest")
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("not UTF-8 text")
	}
	m = &Manifest{Path: file, Ecosystem: f.ecosystem}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if len(bytes.TrimSpace(text)) == 0 {
		return m, nil
	}
	if err := f.parse(m, text); err != nil {
		return nil, err
	}
	if len(m.Dependencies) > maxDependencies {
		return nil, fmt.Errorf("more than %d dependencies", maxDependencies)
	}
	m.Name = m.Ecosystem.Canonical(m.Name)
	for i, d := range m.Dependencies {
		m.Dependencies[i].Name = m.Ecosystem.Canonical(d.Name)
	}
	m.Dependencies = slices.DeleteFunc(m.Dependencies, func(d Dependency) bool {
		return !validName(d.Name) || !validName(d.Alias)
	})
	m.takeLocally(m.local)
	if !validName(m.Name) {
		m.Name = ""
	}
	return m, nil
}

func validName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@/._~-:"
	return name != "" && len(name) <= maxName && strings.Trim(name, allowed) == ""
}

// declare adds a dependency that has one name.
func (m *Manifest) declare(name string, line int, role Role) {
	m.Dependencies = append(m.Dependencies, Dependency{Name: name, Alias: name, Line: line, Role: role})
}

// takeLocally marks the dependencies on some packages as not the registry's.
func (m *Manifest) takeLocally(names []string) {
	for i, d := range m.Dependencies {
		if slices.Contains(names, d.Name) {
			m.Dependencies[i].Role = Indirect
		}
	}
}

// lineFinder returns a function from a byte offset in text to its line number.
func lineFinder(text []byte) func(offset int) int {
	var ends []int
	for i, b := range text {
		if b == '\n' {
			ends = append(ends, i)
		}
	}
	return func(offset int) int {
		before, _ := slices.BinarySearch(ends, offset)
		return before + 1
	}
}
