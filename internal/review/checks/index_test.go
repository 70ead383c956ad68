package checks

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/review/reviewtest"
)

// A history is a repository with two worktrees, and what people do there.
type history struct {
	*rapid.T
	trees []string
	index string
}

func (h history) tree() string { return rapid.SampledFrom(h.trees).Draw(h.T, "tree") }

func (h history) file() string {
	return rapid.SampledFrom([]string{"a.go", "b.go", "c.go", "a_test.go", "d.yml"}).Draw(h.T, "file")
}

// write gives a file some of a few functions, which may call and copy each other.
func (h history) write(root string) {
	name := rapid.SampledFrom([]string{"one", "two", "six", "ten"})
	text := "package p\n"
	for _, own := range rapid.SliceOfNDistinct(name, 0, 2, rapid.ID).Draw(h.T, "functions") {
		text += fmt.Sprintf("\nfunc %s(s []string) int {\n\tif len(s) > 3 && s[0] == \"x\" {\n\t\treturn len(s[1:]) * 2\n\t}\n\treturn %s(s[2:]) + 1\n}\n", own, name.Draw(h.T, "callee"))
	}
	text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\n", "\x00\n"}).Draw(h.T, "line end"))
	if err := os.WriteFile(filepath.Join(root, h.file()), []byte(text), 0o600); err != nil {
		h.Fatal(err)
	}
}

func (h history) git(root string) {
	command := rapid.SampledFrom([]string{
		"add -A", "add FILE", "add -N FILE", "commit -qam more", "stash -q", "stash pop -q", "checkout -q HEAD~ -- .", "reset -q HEAD~", "reset -q --hard HEAD~",
		"mv FILE moved.go", "rm -qf FILE", "update-index --assume-unchanged FILE", "update-index --skip-worktree FILE",
	}).Draw(h.T, "git")
	_, _ = reviewtest.TryGit(root, strings.ReplaceAll(command, "FILE", h.file())) // it may refuse
}

func (h history) damage() {
	files, _ := filepath.Glob(filepath.Join(h.index, "*"))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		data[rapid.IntRange(0, 1<<20).Draw(h.T, "byte")%len(data)]++
		if err := os.WriteFile(file, data, 0o600); err != nil {
			h.Fatal(err)
		}
	}
}

// change is one of the kinds that are reviewed. The last is as a note has it, with no git status.
func (h history) change(root string, kind int) (*change.Change, error) {
	switch kind {
	case 0:
		return change.Staged(h.Context(), root, "")
	case 1:
		return change.Commits(h.Context(), root, "", "HEAD")
	case 2:
		return change.Against(h.Context(), root, "")
	}
	looked, err := change.Against(h.Context(), root, "")
	if err != nil {
		return nil, err
	}
	c, err := change.Unlooked(root)
	c.Files = looked.Files
	return c, err
}

func TestTheIndexChangesNoResult(t *testing.T) {
	if flag.Set("rapid.checks", "12") != nil {
		t.Fatal("rapid has no such flag")
	}
	findings := 0
	rapid.Check(t, func(r *rapid.T) {
		files := map[string]string{"go.mod": "module p\n"}
		h := history{r, []string{reviewtest.Change(t, files, files).Root, filepath.Join(t.TempDir(), "other")}, t.TempDir()}
		for range 5 {
			h.write(h.trees[0])
		}
		reviewtest.Git(t, h.trees[0], "add -A")
		reviewtest.Git(t, h.trees[0], "commit -qm more")
		reviewtest.Git(t, h.trees[0], "worktree add -q --detach", h.trees[1])
		cache := repo.NewCache(h.index)
		for range 12 {
			root := h.tree()
			if h.write(root); rapid.Bool().Draw(r, "runs git") {
				h.git(root)
			}
			if rapid.IntRange(0, 9).Draw(r, "damages") == 5 {
				h.damage()
			}
			c, err := h.change(root, rapid.IntRange(0, 4).Draw(r, "kind"))
			if err != nil {
				r.Fatal(err)
			}
			o := review.Options{Lasting: rapid.IntRange(0, 3).Draw(r, "lasting") == 2}
			without := review.Run(r.Context(), c, o, All())
			if findings += len(without.Findings); rapid.Bool().Draw(r, "is a new process") {
				cache = repo.NewCache(h.index)
			}
			o.Cache = cache
			if with := review.Run(r.Context(), c, o, All()); !reflect.DeepEqual(with, without) {
				r.Fatalf("with the index: %+v\nwithout: %+v", with, without)
			}
		}
	})
	if findings == 0 {
		t.Error("no review had a finding")
	}
}
