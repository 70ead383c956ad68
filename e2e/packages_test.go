//go:build e2e && linux

package e2e

import (
	"debug/elf"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const (
	npmName  = "@stile/stile"
	demoLine = "stopped a commit once"
)

// TestPackages installs each package that `make dist` builds as a user would, with no Go and no checkout in reach.
func TestPackages(t *testing.T) {
	dist := t.TempDir()
	build := exec.Command("sh", "packaging/dist.sh", dist)
	build.Dir, build.Env = checkout, append(os.Environ(), "TARGETS=linux/"+runtime.GOARCH)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	archives, _ := filepath.Glob(dist + "/*.tar.gz")
	tarballs, _ := filepath.Glob(dist + "/*.tgz") // the main package, then this system's
	if len(archives) != 1 || len(tarballs) != 2 {
		t.Fatalf("built %q and %q", archives, tarballs)
	}
	version := strings.Split(filepath.Base(archives[0]), "_")[1]

	// user has the scratch bin directory, which is first on PATH, as npm's prefix, and the packages in a registry.
	user := func(t *testing.T) (tr *trial, bin string) {
		tr = newTrial(t, omp())
		root := filepath.Dir(tr.home)
		tr.put(root+"/bin/go", "#!/bin/sh\nexit 127\n")
		tr.put(tr.home+"/.npmrc", "prefix="+root+"\nregistry="+registry(t, tarballs)+"\naudit=false\nupdate-notifier=false\n")
		return tr, root + "/bin"
	}
	works := func(tr *trial) {
		tr.contains(tr.exec("stile", "--version"), "stile version "+version+"\n")
		tr.contains(tr.exec("stile", "demo"), demoLine)
		tr.exec("stile", "install", "omp")
		gates(tr)
	}

	t.Run("archive", func(t *testing.T) {
		tr, bin := user(t)
		if out := tr.exec("-C", dist, "sha256sum", "-c", "SHA256SUMS"); strings.Count(out, ": OK") != 3 {
			t.Errorf("checked:\n%s", out)
		}
		tr.exec("tar", "-xzf", archives[0], "-C", bin)
		tr.contains(tr.exec("cat", bin+"/THIRD_PARTY"), "==> github.com/spf13/cobra <==")
		program, err := elf.Open(bin + "/stile")
		if err != nil {
			t.Fatal(err)
		}
		defer program.Close()
		if program.Section(".interp") != nil {
			t.Error("the binary is not static")
		}
		works(tr)
	})

	t.Run("npm", func(t *testing.T) {
		tr, bin := user(t)
		tr.exec("npm", "install", "--global", "--ignore-scripts", npmName)
		tr.contains(tr.exec("sh", "-c", "stile nonsense; echo code $?"), "code 2")
		tr.exec("stile", "install", "claude")
		if settings := tr.exec("cat", tr.home+"/.claude/settings.json"); strings.Contains(settings, bin) || !strings.Contains(settings, npmName+"-linux-") {
			t.Errorf("the hooks do not run the native binary:\n%s", settings)
		}
		works(tr)
	})

	t.Run("npm from files", func(t *testing.T) {
		tr, _ := user(t)
		tr.exec("npm", "install", "--global", "--offline", tarballs[0])
		tr.contains(tr.exec("sh", "-c", "stile --version; echo code $?"), "Reinstall with optional dependencies")
		tr.exec("npm", "install", "--global", "--offline", tarballs[0], tarballs[1])
		tr.contains(tr.exec("stile", "--version"), version)
	})

	t.Run("omp plugin", func(t *testing.T) {
		tr, _ := user(t)
		tr.exec("omp", "plugin", "install", npmName)
		gates(tr)
		tr.script("chief", tr.host.shell("stile demo"), tr.host.skill(tr, "ulw-plan"), "Shown.")
		tr.run("show the demo")
		tr.want("chief", demoLine, 1)
		tr.contains(tr.last("chief"), "name: ulw-plan")
	})
}

// gates plays a false claim in Python, which only a build with cgo sees through.
func gates(tr *trial) {
	const body = "(s):\n    s = s.strip().lower().replace('_', ' ')\n    words = [w for w in s.split() if w]\n    return '-'.join(words)\n"
	tr.put(tr.repo+"/slug.py", "def slug"+body)
	tr.put(tr.repo+"/.stile.toml", "[review]\nlive = false\n") // in a release, the note has a deadline
	tr.commit()
	tr.script("chief", tr.host.write("key.py", "def key"+body), pass, pass)
	tr.run("add a key function")
	tr.want("chief", doctrine, 1)
	tr.want("chief", "key.py:1 duplicate: key has the same body as slug (slug.py:1-", 1)
}

// registry serves npm tarballs by their packages' names, and returns its address.
func registry(t *testing.T, tarballs []string) string {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	documents := map[string]obj{}
	for _, file := range tarballs {
		var manifest obj
		text, err := exec.Command("tar", "-xzOf", file, "package/package.json").Output()
		if err == nil {
			err = json.Unmarshal(text, &manifest)
		}
		if err != nil {
			t.Fatal(err)
		}
		name, version, path := manifest["name"].(string), manifest["version"].(string), "/"+filepath.Base(file)
		manifest["dist"] = obj{"tarball": server.URL + path}
		documents["/"+name] = obj{"name": name, "dist-tags": obj{"latest": version}, "versions": obj{version: manifest}}
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, file) })
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if document, ok := documents[r.URL.Path]; ok {
			_ = json.NewEncoder(w).Encode(document) // a short answer fails the install
		} else {
			http.NotFound(w, r)
		}
	})
	return server.URL
}
