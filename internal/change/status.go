package change

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Status is how a work tree stands against HEAD.
type Status struct {
	Head   string   // "" before the first commit
	Closed []string // what git does not look at: ignored paths and nested repositories. A directory ends in "/"

	dirty  map[string]blob // what HEAD has for each path that differs from it
	staged map[string]blob // what the index has for it; for one in conflict, the same
}

// Dirty lists the paths that differ from HEAD, untracked ones included.
func (s Status) Dirty() []string { return slices.Collect(maps.Keys(s.dirty)) }

// A Memo spares later looks at one work tree the git commands whose answers seldom change.
type Memo struct {
	Stamp   string   `json:"stamp"` // of the files that they come from
	Filters []string `json:"filters,omitempty"`
	Hidden  []string `json:"hidden,omitempty"` // files marked skip-worktree or assume-unchanged, on which status is silent
}

// Look runs git status on the work tree that holds dir, and returns an empty Change there.
// It brings memo, if there is one, up to date.
func Look(ctx context.Context, dir string, memo *Memo) (*Change, Status, error) {
	r, err := open(dir)
	if err != nil {
		return nil, Status{}, err
	}
	return r.look(ctx, memo)
}

func (r *repo) look(ctx context.Context, memo *Memo) (_ *Change, _ Status, err error) {
	c, known := &Change{Root: r.root, repo: r}, Memo{}
	if memo != nil {
		known = *memo
	}
	own, common := GitDirs(r.root)
	stamp := fmt.Sprint(OnDisk(filepath.Join(own, "index"), 0).Stamp, " ", OnDisk(filepath.Join(common, "config"), 0).Stamp)
	stale := stamp != known.Stamp
	if stale {
		if known.Filters, err = r.filters(ctx); err != nil {
			return nil, Status{}, err
		}
	}
	for _, key := range known.Filters {
		r.set(key, "")
	}
	listed := make(chan error, 1)
	go func() {
		var err error
		if stale {
			known.Hidden, err = c.index(ctx)
		}
		listed <- err
	}()
	now, err := c.status(ctx)
	if err = errors.Join(err, <-listed); err == nil && memo != nil {
		known.Stamp = stamp
		*memo = known
	}
	return c, now, err
}

func (c *Change) status(ctx context.Context) (Status, error) {
	// Looking into submodules would run git under their settings.
	out, err := c.repo.git(ctx, nil, "status", "--porcelain=v2", "-z", "-uall", "--branch", "--ignored=matching",
		"--no-ahead-behind", "--no-renames", "--ignore-submodules=all")
	s := Status{dirty: map[string]blob{}, staged: map[string]blob{}}
	for _, line := range fields(out) {
		if id, ok := strings.CutPrefix(line, "# branch.oid "); ok && id != "(initial)" {
			s.Head = id
		} else if f := strings.SplitN(line, " ", 9); f[0] == "1" && len(f) == 9 {
			s.dirty[f[8]], s.staged[f[8]] = newBlob(f[3], f[6]), newBlob(f[4], f[7])
		} else if f := strings.SplitN(line, " ", 11); f[0] == "u" && len(f) == 11 {
			s.dirty[f[10]], s.staged[f[10]] = newBlob(f[4], f[8]), newBlob(f[4], f[8])
		} else if path, ok := strings.CutPrefix(line, "? "); ok && !strings.HasSuffix(path, "/") {
			c.untracked = append(c.untracked, path)
			if _, ok := s.dirty[path]; !ok {
				s.dirty[path], s.staged[path] = blob{}, blob{}
			}
		} else if ok || strings.HasPrefix(line, "! ") {
			s.Closed = append(s.Closed, line[2:])
		}
	}
	return s, err
}

// index lists the tracked files for Paths, once, and returns those that are there but hidden from status.
func (c *Change) index(ctx context.Context) (hidden []string, err error) {
	c.indexed.Do(func() {
		args := []string{"ls-files", "-z", "-v"}
		if c.unlooked {
			if _, c.pathsErr = c.repo.filters(ctx); c.pathsErr != nil { // it finds a git that is too old to be safe
				return
			}
			args = append(args, "--cached", "--others", "--exclude-standard")
		}
		var out []byte
		out, c.pathsErr = c.repo.git(ctx, nil, args...)
		for _, entry := range fields(out) {
			tag, name, _ := strings.Cut(entry, " ")
			if c.paths = append(c.paths, name); tag != "H" && tag != "M" && tag != "?" {
				if _, err := os.Lstat(filepath.Join(c.Root, name)); err == nil {
					hidden = append(hidden, name)
				}
			}
		}
	})
	return hidden, c.pathsErr
}
