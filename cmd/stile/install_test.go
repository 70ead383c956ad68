//go:build unix

// These tests need signals and mounts.

package main

import (
	"bytes"
	"flag"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/stile/stile/internal/host"
)

var installKills = flag.Int("install-kills", 30, "how many times TestInstallSurvivesSIGKILL kills stile")

// userHome is a home with settings of the user's own, and a state directory outside it.
type userHome struct {
	*testing.T
	home, state string
}

func newUserHome(t *testing.T) userHome {
	h := userHome{t, t.TempDir(), t.TempDir()}
	for name, content := range map[string]string{
		".claude/settings.json": "{\n\t\"model\": \"opus\",\n\t\"hooks\": { }\n}",
		".gemini/settings.json": "// mine\r\n{\"n\": 12345678901234567890}\r\n",
	} {
		path := filepath.Join(h.home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return h
}

func (h userHome) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = []string{"HOME=" + h.home, "XDG_STATE_HOME=" + h.state, "PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0"}
	return cmd
}

func (h userHome) everyHost(verb string) *exec.Cmd {
	args := []string{verb}
	for _, each := range host.All() {
		args = append(args, each.Name)
	}
	return h.command("stile", args...)
}

func (h userHome) run(cmd *exec.Cmd) {
	if out, err := cmd.CombinedOutput(); err != nil {
		h.Errorf("%v: %v\n%s", cmd.Args, err, out)
	}
}

// files maps every path in the home to its content, or for a directory to "/".
func (h userHome) files() map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(h.home, func(path string, entry fs.DirEntry, err error) error {
		if files[path] = "/"; err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		files[path] = string(data)
		return err
	})
	if err != nil {
		h.Fatal(err)
	}
	return files
}

func (h userHome) expect(when string, want map[string]string) {
	h.Helper()
	got := h.files()
	both := maps.Clone(got)
	maps.Copy(both, want)
	for path := range both {
		if got[path] != want[path] {
			h.Errorf("%s, %s holds %.60q, want %.60q", when, path, got[path], want[path])
		}
	}
	if h.Failed() {
		h.FailNow()
	}
}

func TestInstallSurvivesSIGKILL(t *testing.T) {
	h := newUserHome(t)
	verbs := []string{"install", "uninstall"}
	finish := func(verb string) { h.run(h.everyHost(verb)) }
	// Most of a run is planning, so the moment of the kill drifts to where the files change.
	states, aim := map[string]map[string]string{"uninstall": h.files()}, map[string]time.Duration{}
	for _, verb := range verbs {
		start := time.Now()
		finish(verb)
		if aim[verb] = time.Since(start); verb == "install" {
			states[verb] = h.files()
		}
	}
	next, midway := "install", 0
	for kills := 0; kills < *installKills; {
		before, cmd := h.files(), h.everyHost(next)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(aim[next]*3/4 + rand.N(aim[next]/2))
		_ = cmd.Process.Kill() // it may have finished
		if _ = cmd.Wait(); !cmd.ProcessState.Exited() {
			kills++
		}
		now := h.files()
		for path := range states["install"] {
			if now[path] != states["install"][path] && now[path] != states["uninstall"][path] {
				t.Fatalf("after killing %s, %s holds %q", next, path, now[path])
			}
		}
		switch {
		case maps.Equal(now, states[next]):
			aim[next] -= aim[next] / 8
		case maps.Equal(now, before):
			aim[next] += aim[next] / 8
		default:
			midway++
		}
		lock := flock.New(filepath.Join(h.state, "stile", "install.lock"))
		if free, err := lock.TryLock(); !free || lock.Close() != nil {
			t.Fatalf("after killing %s, the lock is held: %v", next, err)
		}
		// One time in three the next kill lands on the wreck of this one.
		killed := next
		if next = verbs[rand.N(2)]; rand.N(3) > 0 {
			finish(next)
			h.expect("after a killed "+killed+" and a whole "+next, states[next])
			next = map[string]string{"install": "uninstall", "uninstall": "install"}[next]
		}
	}
	finish("uninstall")
	h.expect("at the end", states["uninstall"])
	if left, _ := os.ReadDir(filepath.Join(h.state, "stile")); len(left) != 1 {
		t.Errorf("the state directory holds %v, want only the lock", left)
	}
	t.Logf("%d kills, %d of them with the home half changed", *installKills, midway)
}

func TestInstallsAtOnce(t *testing.T) {
	h := newUserHome(t)
	before := h.files()
	h.run(h.everyHost("install"))
	installed := h.files()
	record, _ := os.ReadFile(filepath.Join(h.state, "stile", "install.json"))
	h.run(h.everyHost("uninstall"))
	race := func(verb string) {
		var group sync.WaitGroup
		for _, each := range append(host.All(), host.All()...) {
			group.Go(func() { h.run(h.command("stile", verb, each.Name)) })
		}
		group.Wait()
	}
	race("install")
	h.expect("after racing installs", installed)
	raced, _ := os.ReadFile(filepath.Join(h.state, "stile", "install.json"))
	if got, want := bytes.Count(raced, []byte("\n")), bytes.Count(record, []byte("\n")); got != want || want == 0 {
		t.Errorf("the record has %d lines, want %d", got, want)
	}
	race("uninstall")
	h.expect("after racing uninstalls", before)
}

// Modes do not bind root, so the disk is made full or read-only by a mount that only this test sees.
func TestInstallOnAFullOrReadOnlyDisk(t *testing.T) {
	const (
		full     = `mount -o remount,size=$(( $(df -k --output=used "$HOME" | tail -1) + $1 ))k "$HOME"`
		readOnly = `mount -o remount,ro "$HOME"`
		inHome   = `export XDG_STATE_HOME="$HOME/.claude/state"; mkdir -p "$XDG_STATE_HOME/stile"; : >"$XDG_STATE_HOME/stile/install.lock"; `
		both     = `stile install claude gemini >/dev/null; `
	)
	for _, tt := range []struct{ name, arrange, spare, verb, want string }{
		{"full", full, "0", "install", "no space left on device"},
		{"full halfway", full, "24", "install", "no space left on device"},
		{"full with the state on it", inHome + full, "0", "install", "no space left on device"},
		{"full halfway with the state on it", inHome + full, "32", "install", "no space left on device"},
		{"full at uninstall", both + full, "0", "uninstall", "no space left on device"},
		{"read-only", readOnly, "", "install", "read-only file system"},
		{"read-only with the state on it", inHome + readOnly, "", "install", "read-only file system"},
		{"read-only at uninstall", both + readOnly, "", "uninstall", "read-only file system"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			h := newUserHome(t)
			if out, err := h.command("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", h.home).CombinedOutput(); err != nil {
				t.Skipf("cannot mount in a private namespace: %v: %s", err, out)
			}
			script := `set -e; cd "$HOME"; mount -t tmpfs tmpfs "$HOME"; cp -a --no-preserve=ownership ./. "$HOME"; cd /; ` + tt.arrange + `
				look() { find "$HOME" "$XDG_STATE_HOME/stile" \( -type f ! -name install.lock -exec cksum {} + \) -o \( -type d -path "$HOME/*" -print \) 2>/dev/null | sort; }
				before=$(look)
				stile $2 claude gemini || echo "exit $?"
				test "$before" = "$(look)" && echo "all as before"`
			out, _ := h.command("unshare", "-rm", "sh", "-c", script, "sh", tt.spare, tt.verb).CombinedOutput()
			for _, want := range []string{tt.want, "Nothing was changed", "exit 2", "all as before"} {
				if !strings.Contains(string(out), want) {
					t.Errorf("no %q in:\n%s", want, out)
				}
			}
		})
	}
}
