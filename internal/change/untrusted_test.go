//go:build unix

// These tests need FIFOs, and shell scripts that pose as programs.

package change

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// everything runs each entry point over a turn, and returns what differs from HEAD.
func everything(t *testing.T, dir, turn string) *Change {
	t.Helper()
	c, before, err := Look(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	past, errPast := c.Past(t.Context())
	shell(t, dir, turn)
	history, errSince := c.Since(t.Context(), Past{})
	_, errTouched := history.Touched(t.Context())
	history.past = past
	_, errVersions := history.Versions(t.Context(), []string{"a"})
	_, errCommitted := c.Committed(t.Context(), before.Head, []string{"a"})
	_, errIgnored := c.Ignored(t.Context(), []string{"a", ":b"})
	_, errAll := All(t.Context(), dir)
	c, err = Against(t.Context(), dir, "HEAD")
	if err := errors.Join(errPast, errSince, errTouched, errVersions, errCommitted, errIgnored, errAll, err); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestSettingsRunNothing(t *testing.T) {
	const base = `echo a >a; save; printf '#!/bin/sh\ntouch %s/../ran; exit 1\n' "$PWD" >../trap; chmod +x ../trap; trap=$PWD/../trap; `
	const attributes = "echo '* filter=x=y diff=x' >.git/info/attributes; "
	for _, tt := range []struct{ name, setup, springs string }{
		{"fsmonitor", `git config core.fsmonitor "$trap"`, "git status"},
		{"clean filter", attributes + `git config filter.x=y.clean "$trap"; git config filter.x=y.required true`, "git status"},
		{"process filter in an included file", attributes + `git config -f .git/more filter.x=y.process "$trap"; git config include.path more`, "git status"},
		{"textconv", attributes + `git config diff.x.textconv "$trap"`, "git diff"},
		{"external diff", `git config diff.external "$trap"`, "git diff"},
		{"index hook", `echo c >c; save; touch -t 202001010000 c; mkdir -p .git/hooks; cp "$trap" .git/hooks/post-index-change`, "git status"},
		{"signature program", `git config log.showSignature true; git config gpg.program "$trap"
			git update-ref HEAD "$(git cat-file commit HEAD | awk '{print} /^committer/ {print "gpgsig -----BEGIN PGP SIGNATURE-----"}' | git hash-object -t commit -w --stdin)"`, "git log"},
		{"submodule's settings", `git init -q sub; (cd sub; echo s >s; save); save 2>/dev/null; git -C sub config core.fsmonitor "$trap"`, "git status"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			dir := repository(t, base+tt.setup)
			if c := everything(t, dir, "echo b >a"); len(c.Files) != 1 || c.Files[0].Path != "a" {
				t.Errorf("changed: %s", describe(c))
			}
			if _, err := os.Stat(filepath.Join(dir, "../ran")); err == nil {
				t.Fatal("the repository's command ran")
			}
			shell(t, dir, tt.springs+" || :; test -e ../ran") // plain git does run it
		})
	}
}

func TestRepositoryIsNotWritten(t *testing.T) {
	const list = "find .git -type f -exec cksum {} + | sort"
	dir := repository(t, "echo a >a; echo b >b; save; touch -t 202001010000 b; echo u >u")
	before := shell(t, dir, list)
	everything(t, dir, "echo x >>a; echo n >n")
	if after := shell(t, dir, list); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}

func TestNothingOutsideIsRead(t *testing.T) {
	dir := repository(t, `echo a >a; mkdir ../out; echo secret >../out/s; ln -s ../out d; ln -s ../out/s s; save; mkfifo pipe; git config core.worktree "$PWD/../out"`)
	c := everything(t, dir, "echo x >>a")
	if got := describe(c); got != "a +x" {
		t.Errorf("changed: %s", got)
	}
	for name, want := range map[string]error{"../out/s": fs.ErrNotExist, dir + "/a": fs.ErrNotExist, "d/s": fs.ErrNotExist, "s": NotAFile, "pipe": NotAFile} {
		if text, err := c.Read(name); !errors.Is(err, want) {
			t.Errorf("Read(%s) = %q, %v", name, text, err)
		}
	}
}

// The fake git and its child hold a FIFO open, so its end of file is the end of them both.
func TestHangingGitLeavesNoProcess(t *testing.T) {
	dir := repository(t, `mkfifo ../alive; mkdir ../bin; printf '#!/bin/sh\nexec 3>../alive\nsleep 600 &\necho >&3\nwait\n' >../bin/git; chmod +x ../bin/git`)
	t.Setenv("PATH", filepath.Join(dir, "../bin")+":"+os.Getenv("PATH"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan error, 1)
	go func() {
		_, err := None(ctx, dir)
		result <- err
	}()
	alive, err := os.Open(filepath.Join(dir, "../alive"))
	if err != nil {
		t.Fatal(err)
	}
	defer alive.Close()
	if _, err := alive.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if _, err := io.ReadAll(alive); err != nil {
		t.Error(err)
	}
}

func TestGitTooOldToRestrain(t *testing.T) {
	dir := repository(t, `mkdir ../bin; printf '#!/bin/sh\nunset GIT_CONFIG_COUNT\nexec %s "$@"\n' "$(command -v git)" >../bin/git; chmod +x ../bin/git`)
	t.Setenv("PATH", filepath.Join(dir, "../bin")+":"+os.Getenv("PATH"))
	if _, err := Against(t.Context(), dir, ""); err == nil || !strings.Contains(err.Error(), "2.31 or newer") {
		t.Errorf("got %v", err)
	}
}

func TestGitStuckOnAFIFO(t *testing.T) {
	dir := repository(t, "mkfifo .gitignore")
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	// Some versions of git wait for a writer, and some do not.
	if _, err := Against(ctx, dir, ""); err != nil && !strings.Contains(err.Error(), "did not finish") {
		t.Error(err)
	}
}
