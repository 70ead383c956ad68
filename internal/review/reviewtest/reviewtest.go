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
	for _, args := range []string{"init -q", "add -A", "-c user.name=test -c user.email=test@example.com commit -q --allow-empty -m before"} {
		git := exec.Command("git", strings.Fields(args)...)
		git.Dir, git.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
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
