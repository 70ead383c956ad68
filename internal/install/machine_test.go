//go:build unix

// The tests that use this file need owners, modes, FIFOs and symbolic links. e2e/windows installs on Windows.

package install

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stile/stile/internal/host"
)

// machine is a scratch home with made-up hosts: a and b run commands and share a skill, c loads a shim.
type machine struct {
	*testing.T
	Installer
	version string // of the made-up stile, whose files and commands differ by it
}

func newMachine(t *testing.T) *machine {
	dir := realPath(t.TempDir())
	m := &machine{T: t, version: "1"}
	m.Place = host.Place{Home: filepath.Join(dir, "home"), Binary: "/bin/stile"}
	m.State = filepath.Join(dir, "state")
	m.must(os.Mkdir(m.Place.Home, 0o755))
	for _, name := range []string{"a", "b", "c"} {
		m.Hosts = append(m.Hosts, host.Host{Name: name, Setup: func(p host.Place) host.Setup { return m.setup(name, p) }})
	}
	return m
}

func (m *machine) setup(name string, p host.Place) host.Setup {
	root := p.Home
	if p.Project != "" {
		root = p.Project
	}
	s := host.Setup{Dir: filepath.Join(root, name)}
	file := func(path, content string) {
		s.Files = append(s.Files, host.File{Path: filepath.Join(root, path), Content: []byte(content + "\n")})
	}
	file(name+"/agents/critic.md", "critic for "+name+" v"+m.version)
	file(name+"/agents/review.md", name+" runs "+p.Binary)
	file(name+"/agents/only-v"+m.version+".md", "short-lived")
	if name == "c" {
		file("c/shim.ts", "// v"+m.version+"\nconst binary = "+strconv.Quote(p.Binary)+";")
		s.Shim = filepath.Join(s.Dir, "shim.ts")
		return s
	}
	file("shared/skills/plan/SKILL.md", "plan v"+m.version)
	s.Settings = filepath.Join(s.Dir, "settings.json")
	for _, event := range []string{"Start", "Stop"} {
		command := fmt.Sprintf("'%s' hook %s --v%s || true", strings.ReplaceAll(p.Binary, "'", `'\''`), name, m.version)
		s.Hooks = append(s.Hooks, host.Hook{Event: event, Command: command, Timeout: 5})
	}
	return s
}

func (m *machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) path(name string) string { return filepath.Join(m.Place.Home, name) }

func (m *machine) write(name, content string) {
	m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o755))
	m.must(os.WriteFile(m.path(name), []byte(content), 0o644))
}

func (m *machine) link(name, target string) {
	m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o755))
	m.must(os.Symlink(target, m.path(name)))
}

func (m *machine) read(name string) string {
	m.Helper()
	data, err := os.ReadFile(m.path(name))
	m.must(err)
	return string(data)
}

func (m *machine) hosts(names string) []host.Host {
	return slices.DeleteFunc(slices.Clone(m.Hosts), func(h host.Host) bool { return !strings.Contains(names, h.Name) })
}

// install and uninstall take one letter a host, and return what was kept and why.
func (m *machine) install(names string) string { m.Helper(); return m.kept(m.Install(m.hosts(names))) }

func (m *machine) uninstall(names string) string {
	m.Helper()
	return m.kept(m.Uninstall(m.hosts(names)))
}

func (m *machine) kept(report Report, err error) string {
	m.Helper()
	m.must(err)
	var kept []string
	for _, out := range report.Outcomes {
		for _, k := range out.Kept {
			kept = append(kept, strings.TrimPrefix(k.Path, m.Place.Home+"/")+": "+k.Why)
		}
	}
	return strings.Join(kept, "; ")
}

// tree describes everything under dir: modes, owners, contents and link targets.
func (m *machine) tree(dir string) map[string]string {
	tree := map[string]string{}
	m.must(filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			data, _ := os.ReadFile(path)
			content = string(data)
		}
		stat := info.Sys().(*syscall.Stat_t)
		tree[strings.TrimPrefix(path, dir)] = fmt.Sprintf("%v %d:%d %q", info.Mode(), stat.Uid, stat.Gid, content)
		return nil
	}))
	return tree
}

// remember returns a check that dir is as it is now.
func (m *machine) remember(dir string) func() {
	want := m.tree(dir)
	return func() {
		m.Helper()
		got := m.tree(dir)
		both := maps.Clone(got)
		maps.Copy(both, want)
		for path := range both {
			if got[path] != want[path] {
				m.Errorf("%s is %s, want %s", path, got[path], want[path])
			}
		}
	}
}

func (m *machine) equal(got, want any) {
	m.Helper()
	if got != want {
		m.Errorf("got %v\nwant %v", got, want)
	}
}

func (m *machine) count(name, text string) int { m.Helper(); return strings.Count(m.read(name), text) }
