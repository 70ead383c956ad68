package repo

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/review/reviewtest"
)

// indexing indexes a work tree until it has come to read a number of files, and returns how many it did.
func indexing(t *testing.T, root, dir string, most int) (r *Repo, read int) {
	c, err := change.Against(t.Context(), root, "")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	r = New(ctx, c, NewCache(dir))
	reads := make(chan bool, 1000)
	r.Progress = func(string, int, int) {
		if reads <- true; len(reads) >= most {
			cancel()
		}
	}
	r.Index()
	return r, len(reads)
}

func hundredFiles(t *testing.T) (root string) {
	files := map[string]string{}
	for i := range 100 {
		files[strconv.Itoa(i)+".py"] = []string{"", "\ufeff"}[i%2] + "def secret_name():" + []string{"\n", "\n", "\r\n"}[i%3] + "    return 'secret text'"
	}
	return reviewtest.Change(t, files, files).Root
}

func TestAnIndexThatRunsOutOfTimeKeepsItsProgress(t *testing.T) {
	root, dir := hundredFiles(t), t.TempDir()
	_, first := indexing(t, root, dir, 40)
	_, second := indexing(t, root, dir, 1000)
	r, third := indexing(t, root, dir, 1000)
	if first >= 100 || first+second != 100 || third != 0 {
		t.Errorf("read %d, %d and %d files", first, second, third)
	}
	if holders := slices.Collect(r.MayHold("secret_name")); len(holders) != 100 {
		t.Errorf("found %d files", len(holders))
	}
}

func TestWorktreesShareAnIndexThatHoldsNoText(t *testing.T) {
	root, dir, other := hundredFiles(t), t.TempDir(), filepath.Join(t.TempDir(), "other")
	reviewtest.Git(t, root, "-c core.autocrlf=true worktree add -q --detach", other)
	reviewtest.Git(t, root, "config core.autocrlf true")
	indexing(t, other, dir, 1000)
	if _, read := indexing(t, root, dir, 1000); read > 0 {
		t.Errorf("the second worktree read %d files", read)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	if data, _ := os.ReadFile(files[0]); len(files) != 1 || bytes.Contains(data, []byte("secret")) || bytes.Contains(data, []byte(".py")) {
		t.Errorf("%v hold %q", files, data)
	}
}

func TestAFileThatChangesAfterGitLookedIsNotStored(t *testing.T) {
	files := map[string]string{"a.py": "first"}
	c, dir := reviewtest.Change(t, files, files), t.TempDir()
	if err := os.WriteFile(filepath.Join(c.Root, "a.py"), []byte("second"), 0o600); err != nil {
		t.Fatal(err)
	}
	r := New(t.Context(), c, NewCache(dir))
	r.Index()
	reviewtest.Git(t, c.Root, "checkout -q a.py")
	if r, _ = indexing(t, c.Root, dir, 1000); len(slices.Collect(r.MayHold("first"))) != 1 {
		t.Error("the second text stands for the first")
	}
}

// As git-crypt and Git LFS do, a filter later puts other text in the place of what is committed.
func TestAStandInForAFilteredFileIsNotStored(t *testing.T) {
	files := map[string]string{".gitattributes": "*.py filter=x", "a.py": "pointer"}
	root, dir := reviewtest.Change(t, files, files).Root, t.TempDir()
	indexing(t, root, dir, 1000)
	if r, read := indexing(t, root, dir, 1000); read != 1 || strings.Join(slices.Collect(r.MayHold("pointer")), "") != "a.py" {
		t.Errorf("read %d files", read)
	}
}

func TestAFileThatGitIsToldToOverlookIsRead(t *testing.T) {
	for _, mark := range []string{"--assume-unchanged", "--skip-worktree"} {
		files := map[string]string{"a.py": "first"}
		root, dir := reviewtest.Change(t, files, files).Root, t.TempDir()
		indexing(t, root, dir, 1000)
		reviewtest.Git(t, root, "update-index "+mark, "a.py")
		if err := os.WriteFile(filepath.Join(root, "a.py"), []byte("second"), 0o600); err != nil {
			t.Fatal(err)
		}
		if r, _ := indexing(t, root, dir, 1000); len(slices.Collect(r.MayHold("second"))) != 1 {
			t.Errorf("with %s, the first text stands for the second", mark)
		}
	}
}
