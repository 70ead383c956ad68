package change

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A Status is how a work tree stands against HEAD.
type Status struct {
	Head   string   // "" before the first commit
	Closed []string // what git does not look at: ignored paths and nested repositories. A directory ends in "/"
	Hidden []string // files marked skip-worktree or assume-unchanged, on which status is silent

	dirty  map[string]blob // what HEAD has for each path that differs from it
	staged map[string]blob // what the index has for it; for one in conflict, the same
}

// Dirty lists the paths that differ from HEAD, untracked ones included.
func (s Status) Dirty() []string { return slices.Collect(maps.Keys(s.dirty)) }

// Look runs git status on the work tree that holds dir, and returns an empty Change there.
func Look(ctx context.Context, dir string) (*Change, Status, error) {
	r, err := open(dir)
	if err != nil {
		return nil, Status{}, err
	}
	return r.look(ctx)
}

func (r *repo) look(ctx context.Context) (*Change, Status, error) {
	if err := r.disarm(ctx); err != nil {
		return nil, Status{}, err
	}
	c := &Change{Root: r.root, repo: r, listing: &listing{modified: map[string]bool{}}}
	var hidden []string
	var indexErr error
	var indexing sync.WaitGroup
	indexing.Go(func() { hidden, indexErr = c.listTracked(ctx) })
	now, err := c.status(ctx)
	indexing.Wait()
	now.Hidden = hidden
	return c, now, cmp.Or(err, indexErr)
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
			c.modified[f[8]] = !strings.HasSuffix(f[1], ".")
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
	c.closed = s.Closed
	return s, err
}

// IsDirty reports whether a path differs from HEAD.
func (s Status) IsDirty(name string) bool {
	_, ok := s.dirty[name]
	return ok
}

// IsStaged reports whether the index has a change to it.
func (s Status) IsStaged(name string) bool { return s.staged[name] != s.dirty[name] }

// IsTracked reports whether HEAD or the index has a path that is dirty.
func (s Status) IsTracked(name string) bool {
	return s.dirty[name] != blob{} || s.staged[name] != blob{}
}
