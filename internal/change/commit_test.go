//go:build unix

package change

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestCommits(t *testing.T) {
	dir := repository(t, `echo a >a; echo b >b; save; git tag root
		git checkout -qb topic; echo x >>a; save; rm b; echo n >n; save
		git checkout -q main; echo m >m; save; git tag -am before before; git merge -q topic
		echo dirty >a; echo untracked >u`)
	for _, tt := range []struct{ base, head, want string }{
		{"", "root", "a +a; b +b"},
		{"", "topic", "b -b; n +n"},
		{"", "before", "m +m"},
		{"", "main", "a +x; b -b; n +n"},
		{"before", "topic", "a +x; b -b; n +n"},
		{"main", "topic", ""},
	} {
		c, err := Commits(t.Context(), dir, tt.base, tt.head)
		if err != nil {
			t.Fatal(err)
		}
		if got := describe(c); got != tt.want {
			t.Errorf("%s..%s: got %q, want %q", tt.base, tt.head, got, tt.want)
		}
	}
}

func TestCommitIsReadInPlaceOfTheWorkTree(t *testing.T) {
	dir := repository(t, `printf 'a\r\n' >a; : >empty; printf 'b\0' >binary; seq 300000 >large; ln -s a link; ln -s ../out out; save
		git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),module"; git commit -qm module; git tag old
		git rm -q empty; echo later >a; echo later >later; save`)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c, err := Commits(ctx, dir, "", "old")
	if err != nil {
		t.Fatal(err)
	}
	if paths, _ := c.Paths(ctx); !slices.Equal(paths, []string{"a", "binary", "empty", "large", "link", "out"}) {
		t.Errorf("paths: %q", paths)
	}
	var readers sync.WaitGroup
	for name, want := range map[string]error{"empty": nil, "binary": Binary, "large": TooLarge, "link": NotAFile, "later": fs.ErrNotExist} {
		readers.Go(func() {
			if _, err := c.Read(name); !errors.Is(err, want) {
				t.Errorf("Read(%s): got %v, want %v", name, err, want)
			}
			if text, err := c.Read("a"); string(text) != "a\n" {
				t.Errorf("Read(a) = %q, %v", text, err)
			}
		})
	}
	readers.Wait()
	if text, err := c.Raw(nil, "large", 4*MaxFile); !strings.HasSuffix(string(text), "\n300000\n") {
		t.Errorf("the large file has %d bytes: %v", len(text), err)
	}
	if text, err := c.FileAt(ctx, c.Head, "link"); string(text) != "a\r\n" {
		t.Errorf("FileAt(link) = %q, %v", text, err)
	}
	for name, want := range map[string]error{"out": NotAFile, "large": TooLarge, "later": fs.ErrNotExist, "a/b": fs.ErrNotExist} {
		if _, err := c.FileAt(ctx, c.Head, name); !errors.Is(err, want) {
			t.Errorf("FileAt(%s): got %v, want %v", name, err, want)
		}
	}
	cancel()
	for err == nil { // until a reader has ended
		_, err = c.Read("a")
	}
	if !errors.Is(err, Unreadable) {
		t.Errorf("after the end: %v", err)
	}
}

func TestPartialCloneSaysWhatToFetch(t *testing.T) {
	reviews := map[string]func(dir string) (*Change, error){
		"work tree": func(dir string) (*Change, error) { return Against(t.Context(), dir, "HEAD~") },
		"index":     func(dir string) (*Change, error) { return Staged(t.Context(), dir, "HEAD~") },
		"old base":  func(dir string) (*Change, error) { return Commits(t.Context(), dir, "", "HEAD") },
		"old head":  func(dir string) (*Change, error) { return AllAt(t.Context(), dir, "HEAD~") },
	}
	origin := repository(t, "git config uploadpack.allowFilter true; echo a >a; save; echo x >>a; save")
	for name, review := range reviews {
		for _, filter := range []string{"blob:none", "tree:0"} {
			t.Run(name+"/"+filter, func(t *testing.T) {
				dir := t.TempDir()
				shell(t, dir, "git clone -q --no-local --filter="+filter+" '"+origin+"' .")
				const objects = "find .git/objects -type f | sort"
				before := shell(t, dir, objects)
				_, err := review(dir)
				_, fetch, ok := strings.Cut(fmt.Sprint(err), "fetch them with: ")
				if !ok {
					t.Fatalf("got %v", err)
				}
				if shell(t, dir, objects) != before {
					t.Error("it fetched")
				}
				shell(t, dir, fetch)
				if c, err := review(dir); err != nil || len(c.Files) != 1 || c.Files[0].Skip != "" {
					t.Errorf("after %s: %v", fetch, err)
				}
			})
		}
	}
}
