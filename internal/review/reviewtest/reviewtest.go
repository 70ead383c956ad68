// Package reviewtest makes changes for the tests of the review.
package reviewtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stile/stile/internal/change"
)

// Change commits the files before in a new repository and leaves after in its work tree.
func Change(t testing.TB, before, after map[string]string) *change.Change {
	t.Helper()
	dir := t.TempDir()
	write := func(files map[string]string) {
		for name, text := range files {
			name = filepath.Join(dir, name)
			if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	write(before)
	for _, command := range []string{"init -q", "add -A", "commit -q --allow-empty -m before"} {
		Git(t, dir, command)
	}
	for name := range before {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	write(after)
	c, err := change.Against(t.Context(), dir, "")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// Git is TryGit for a command that must succeed.
func Git(t testing.TB, dir, command string, paths ...string) {
	t.Helper()
	if out, err := TryGit(dir, command, paths...); err != nil {
		t.Fatalf("git %s: %v\n%s", command, err, out)
	}
}

// TryGit runs git with none of the user's settings. Only the paths may hold spaces.
func TryGit(dir, command string, paths ...string) ([]byte, error) {
	git := exec.Command("git", append(strings.Fields("-c user.name=test -c user.email=test@example.com "+command), paths...)...)
	git.Dir, git.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	return git.CombinedOutput()
}
