//go:build unix

package install

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const mine = "{\r\n\t\"big\": 12345678901234567890, // mine\r\n\t\"hooks\": { }\r\n}"

func TestUninstallGivesEverythingBack(t *testing.T) {
	for name, arrange := range map[string]func(*machine){
		"bare home":         func(*machine) {},
		"empty directories": func(m *machine) { m.must(os.MkdirAll(m.path("a/agents"), 0o700)) },
		"empty file":        func(m *machine) { m.write("a/settings.json", "") },
		"mode":              func(m *machine) { m.write("a/settings.json", mine); m.must(os.Chmod(m.path("a/settings.json"), 0o660)) },
		"owner": func(m *machine) {
			m.write("a/settings.json", mine)
			if os.Chown(m.path("a/settings.json"), 1234, 5678) != nil {
				m.Skip("needs root")
			}
		},
		"relative symlink": func(m *machine) { m.write("dot/s.json", mine); m.link("a/settings.json", "../dot/s.json") },
		"dangling symlink": func(m *machine) { m.link("a/settings.json", m.path("dot/s.json")) },
		"dangling symlink in a symlinked directory": func(m *machine) {
			m.link("a", "dot/deep/a")
			m.link("dot/deep/a/settings.json", "../s.json")
		},
		"dangling directory":        func(m *machine) { m.link("a", "dot/a") },
		"one file for two hosts":    func(m *machine) { m.write("a/settings.json", mine); m.link("b/settings.json", "../a/settings.json") },
		"one directory for agents":  func(m *machine) { m.write("a/agents/mine.md", "x"); m.link("b/agents", "../a/agents") },
		"their agent of that name":  func(m *machine) { m.write("a/agents/critic.md", "mine") },
		"their symlink of our name": func(m *machine) { m.write("src.ts", `const binary = "stile";`); m.link("c/shim.ts", "../src.ts") },
	} {
		for _, order := range [][]string{{"abc"}, {"a", "b", "c"}, {"c", "b", "a"}} {
			t.Run(name+" "+strings.Join(order, ","), func(t *testing.T) {
				m := newMachine(t)
				arrange(m)
				restored := m.remember(m.Place.Home)
				m.install("abc")
				m.equal(m.count("a/settings.json", "hook a"), 2)
				m.equal(m.count("b/settings.json", "hook b"), 2)
				unchanged := m.remember(filepath.Dir(m.State))
				m.install("abc")
				unchanged()
				for _, names := range order {
					m.uninstall(names)
				}
				restored()
				m.equal(len(m.tree(m.State)), 2) // itself and the lock
			})
		}
	}
}

func TestRefusalWritesNothing(t *testing.T) {
	for want, arrange := range map[string]func(*machine){
		"b/settings.json: line 2, column 1":   func(m *machine) { m.write("b/settings.json", "{\n]") },
		"b/settings.json is read-only":        func(m *machine) { m.write("b/settings.json", "{}"); m.must(os.Chmod(m.path("b/settings.json"), 0o444)) },
		"b/settings.json: not a regular file": func(m *machine) { m.write("b/x", ""); m.must(syscall.Mkfifo(m.path("b/settings.json"), 0o600)) },
		"b/settings.json: larger than 4 MiB":  func(m *machine) { m.write("b/settings.json", strings.Repeat(" ", maxText+1)) },
		"too many levels of symbolic links":   func(m *machine) { m.link("b/settings.json", "settings.json") },
		"not a directory":                     func(m *machine) { m.write("b", "") },
		"c/shim.ts is not stile's":            func(m *machine) { m.write("c/shim.ts", "mine") },
		"written by a newer stile":            func(m *machine) { m.write("../state/install.json", `{"version": 2, "installs": {}}`) },
		"would be your home":                  func(m *machine) { m.Place.Project = m.Place.Home },
		"stile needs that name":               func(m *machine) { m.link("c/shim.ts", "gone") },
		"state/install.json": func(m *machine) {
			m.Place.Project = m.path("repo")
			m.link("repo/b/settings.json", filepath.Join(m.State, "install.json"))
		},
		"leads out of the repository": func(m *machine) {
			m.Place.Project = m.path("repo")
			m.link("repo/b", "../elsewhere")
		},
	} {
		t.Run(want, func(t *testing.T) {
			m := newMachine(t)
			arrange(m)
			defer m.remember(filepath.Dir(m.State))()
			if _, err := m.Install(m.Hosts); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestUpgradeAndMove(t *testing.T) {
	m := newMachine(t)
	m.write("a/settings.json", mine)
	restored := m.remember(m.Place.Home)
	m.install("abc")
	before := m.read("a/settings.json")
	m.version, m.Place.Binary = "2", `/it's $HOME/"stile-next"`
	m.equal(m.install("ac"), "")
	m.equal(m.read("a/settings.json"), strings.ReplaceAll(before, `'/bin/stile' hook a --v1`, `'/it'\\''s $HOME/\"stile-next\"' hook a --v2`))
	m.equal(m.read("a/agents/critic.md"), "critic for a v2\n")
	m.equal(shimBinary([]byte(m.read("c/shim.ts"))), m.Place.Binary)
	m.equal(len(missing(m.path("a/agents/only-v1.md"))), 1)
	m.version = "3"
	m.uninstall("a")
	m.equal(m.uninstall("bc"), "")
	restored()
}

func TestEditedFilesStay(t *testing.T) {
	m := newMachine(t)
	m.write("b/agents/critic.md", "mine")
	m.equal(m.install("ab"), "b/agents/critic.md: it is yours, not stile's")
	m.write("a/agents/critic.md", "edited")
	m.write("shared/skills/plan/SKILL.md", "plan v1\r\n") // as git checks it out on Windows
	m.write("a/settings.json", strings.Replace(m.read("a/settings.json"), "{\n", "{\n  \"theme\": 1,\n", 1))
	m.version = "2"
	m.equal(m.install("a"), "a/agents/critic.md: you have edited it")
	m.equal(m.uninstall("ab"), "a/agents/critic.md: you have edited it; b/agents/critic.md: it is yours, not stile's")
	m.equal(m.read("a/agents/critic.md")+m.read("b/agents/critic.md"), "editedmine")
	m.equal(m.read("a/settings.json"), "{\n  \"theme\": 1\n}\n")
	m.equal(len(missing(m.path("shared"))), 1)
}

func TestFirstHostKeepsAContestedFile(t *testing.T) {
	m := newMachine(t)
	m.link("b/agents", "../a/agents")
	const contested = "a/agents/critic.md: a uses it; a/agents/review.md: a uses it"
	m.equal(m.install("ab"), contested)
	m.version = "2"
	m.equal(strings.HasPrefix(m.install("b"), contested), true)
	m.equal(m.read("a/agents/critic.md"), "critic for a v1\n")
}

func TestOtherHostsDoNotBlockUninstall(t *testing.T) {
	m := newMachine(t)
	defer m.remember(m.Place.Home)()
	m.install("ab")
	m.must(os.RemoveAll(m.path("b"))) // by hand, so the record still has it
	m.equal(m.uninstall("a"), "")
	m.uninstall("b")

	m.install("a")
	m.write("b/settings.json", "{broken")
	m.uninstall("abc")
	m.must(os.RemoveAll(m.path("b")))
}

func TestMovedIntoDotfilesAfterInstall(t *testing.T) {
	m := newMachine(t)
	m.write("a/settings.json", mine)
	m.install("a")
	m.must(os.Rename(m.path("a"), m.path("dot")))
	m.link("a", "dot")
	m.version = "2"
	m.equal(m.uninstall("a"), "")
	m.equal(m.read("a/settings.json"), mine)
	m.equal(len(m.tree(m.path("dot"))), 2)
}

func TestSharedFileStaysForTheLastHost(t *testing.T) {
	for _, loseRecord := range []bool{false, true} {
		m := newMachine(t)
		m.install("ab")
		if loseRecord {
			m.must(os.RemoveAll(m.State))
		}
		m.equal(m.uninstall("a"), "shared/skills/plan/SKILL.md: b uses it")
		m.equal(m.read("shared/skills/plan/SKILL.md"), "plan v1\n")
		m.equal(m.uninstall("b"), "")
		m.equal(len(missing(m.path("shared/skills/plan"))) > 0, true)
	}
}

func TestWithoutARecordOnlyOursGo(t *testing.T) {
	var groups []string
	for _, command := range []string{
		`'/bin/stile' hook a --v1 || true; say done`, `time '/bin/stile' hook a --v1 || true`, `'/bin/not-stile' hook a --v1 || true`,
		`'/bin/stile' hook b --v1 || true`, `$(touch x)/stile hook a --v1 || true`, `<(touch x)/stile hook a --v1 || true`, `'`, ``,
		`{1..99999999}/stile hook a --v1 || true`,
	} {
		groups = append(groups, fmt.Sprintf(`{"hooks": [{"type": "command", "command": %q}]}`, command))
	}
	settings := "{\"hooks\": {\"Stop\": [\n  " + strings.Join(groups, ",\n  ") + "\n]}}"
	for _, record := range []string{"", "{"} {
		m := newMachine(t)
		m.write("a/settings.json", settings)
		m.write("c/config", "mine")
		restored := m.remember(m.path("c"))
		m.Place.Binary = `/old's "place"/stile`
		m.install("ac")
		m.must(os.RemoveAll(m.State))
		if record != "" {
			m.write("../state/install.json", record)
		}
		m.Place.Binary = "/new/stile"
		m.equal(m.uninstall("ac"), "")
		m.equal(m.read("a/settings.json"), settings)
		restored()
		if record != "" {
			m.equal(m.read("../state/install.json.damaged"), record)
		}
	}
}

func TestTemporaryBinaryIsCopied(t *testing.T) {
	for path, want := range map[string]bool{
		"/tmp/go-build2791/b001/exe/stile":                            true,
		"/cache/4f/" + strings.Repeat("4f", 32) + "-d/stile":          true,
		"/home/u/.npm/_npx/9a/node_modules/stile-linux-x64/bin/stile": true,
		"/home/u/go-build/bin/stile":                                  false,
		"/tmp/stile":                                                  false,
	} {
		if temporary(path) != want {
			t.Errorf("temporary(%s) is %v", path, !want)
		}
	}
	m := newMachine(t)
	m.write("temporary", strings.Repeat("x", maxText+1))
	m.Copy, m.Place.Binary = m.path("temporary"), m.copyPath()
	m.install("ac")
	m.Copy = "" // now the copy itself is run
	m.install("a")
	m.uninstall("a")
	if info, err := os.Stat(m.copyPath()); err != nil || info.Mode()&0o100 == 0 || info.Size() != maxText+1 {
		t.Fatalf("the copy is %v, %v", info, err)
	}
	m.uninstall("c")
	m.equal(len(m.tree(m.State)), 2)
}

func TestHostWritesBetweenPlanAndApply(t *testing.T) {
	m := newMachine(t)
	m.write("a/settings.json", "{}")
	p, err := m.plan()
	m.must(err)
	m.must(p.add(m.Hosts[0]))
	m.write("a/settings.json", mine)
	defer m.remember(m.Place.Home)()
	if err := p.apply(); err == nil || !strings.Contains(err.Error(), "changed by another program") {
		t.Errorf("got %v", err)
	}
}

// The sample is frozen: every later stile must be able to undo the install that it records.
func TestRecordVersion1(t *testing.T) {
	m := newMachine(t)
	sample, err := os.ReadFile("testdata/install-v1.json")
	m.must(err)
	restored := m.remember(m.Place.Home)
	m.write("../state/install.json", strings.ReplaceAll(string(sample), "/home/user", m.Place.Home))
	m.write("a/settings.json", `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"/opt/old-name hook"}]}]}}`+"\n")
	m.write("a/retired.md", "")
	m.uninstall("a")
	restored()
}
