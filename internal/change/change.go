// Package change says what differs between a git work tree and an earlier
// state of it. It never writes to the repository.
package change

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Change is the difference between an earlier state and a later one: the work tree, the index or a commit.
type Change struct {
	Root  string
	Files []File // every path that differs, in order; empty when nothing does

	// If the later state is a commit, Head is its ID and Base is that of the earlier one, or "" for nothing.
	Base, Head string
	snapshot   *snapshot // Head's files

	repo   *repo
	staged map[string]Content // if set, the later state is the index, which holds these in place of the work tree's
	dirs   sync.Map           // directories known not to be symbolic links
	*listing
}

// Fork returns an empty Change in the same work tree, which need not be listed again.
func (c *Change) Fork() *Change { return &Change{Root: c.Root, repo: c.repo, listing: c.listing} }

// A File is one changed path.
type File struct {
	Path     string // slash path from the root
	Old, New []byte // with LF line ends and no BOM; nil when absent or skipped
	Skip     Skip
	Deleted  bool
}

// Against compares the work tree with HEAD or, given rev, with their merge base. A rev "A...B" is that of A and B.
func Against(ctx context.Context, cwd, rev string) (*Change, error) {
	c, now, err := Look(ctx, cwd)
	if err != nil {
		return nil, err
	}
	return c, c.since(ctx, rev, now)
}

// Staged is Against for the index in place of the work tree.
func Staged(ctx context.Context, cwd, rev string) (*Change, error) {
	r, err := open(cwd)
	if err != nil {
		return nil, err
	}
	if index := os.Getenv("GIT_INDEX_FILE"); index != "" { // as git sets it for the hooks of commit -a
		r.env = append(r.env, "GIT_INDEX_FILE="+index)
	}
	c, now, err := r.look(ctx)
	if err != nil {
		return nil, err
	}
	if c.staged, err = r.required(ctx, now.Head, now.staged); err != nil {
		return nil, err
	}
	c.untracked = nil
	return c, c.since(ctx, rev, now)
}

// Unlooked returns an empty Change in the work tree at root. It starts no git until its Paths are asked for.
func Unlooked(root string) (*Change, error) {
	r, err := open(root)
	return &Change{Root: root, repo: r, listing: &listing{unlooked: true}}, err
}

// since fills in Files with what differs from HEAD or, given rev, from their merge base.
func (c *Change) since(ctx context.Context, rev string, now Status) error {
	base := now.Head
	if rev != "" {
		rev, other, _ := strings.Cut(rev, "...")
		var err error
		if base, err = c.repo.mergeBase(ctx, cmp.Or(rev, "HEAD"), cmp.Or(other, "HEAD")); err != nil {
			return err
		}
	}
	old, err := c.committed(ctx, base, now)
	if err != nil {
		return err
	}
	return c.compare(ctx, old)
}

// Merging reports whether a merge awaits its commit.
func (c *Change) Merging() bool {
	own, _ := GitDirs(c.Root)
	_, err := os.Stat(filepath.Join(own, "MERGE_HEAD"))
	return err == nil
}

// All treats every file of the work tree as new.
func All(ctx context.Context, cwd string) (*Change, error) {
	c, err := None(ctx, cwd)
	if err != nil {
		return nil, err
	}
	paths, err := c.Paths(ctx)
	if err != nil {
		return nil, err
	}
	old := make(map[string]Content, len(paths))
	for _, name := range paths {
		old[name] = Content{}
	}
	return c, c.compare(ctx, old)
}

// None returns an empty Change, through which to list and read the work tree.
func None(ctx context.Context, cwd string) (*Change, error) {
	c, _, err := Look(ctx, cwd)
	return c, err
}

// committed returns what the commit base holds for each path that may differ from it now.
func (c *Change) committed(ctx context.Context, base string, now Status) (map[string]Content, error) {
	moved, err := c.repo.diff(ctx, base, now.Head)
	if err != nil {
		return nil, c.repo.explain(ctx, base, err)
	}
	blobs := maps.Clone(now.dirty)
	for name, pair := range moved {
		blobs[name] = pair[0]
	}
	return c.repo.required(ctx, base, blobs)
}

// compare fills in Files with the paths of old whose content is now different.
func (c *Change) compare(ctx context.Context, old map[string]Content) error {
	room := maxChange
	for _, name := range slices.Sorted(maps.Keys(old)) {
		if err := ctx.Err(); err != nil {
			return fmt.Errorf("read changed files: %w", err)
		}
		if after := c.later(name, room); !old[name].equal(after) {
			room -= len(c.Add(name, old[name], after).New)
		}
	}
	return nil
}

// later reads a path in the later state, if it fits in room bytes.
func (c *Change) later(name string, room int) Content {
	if c.snapshot != nil {
		v := c.snapshot.load(nil, name, MaxFile)
		if len(v.Data) > room {
			return Content{Mode: v.Mode, Skip: NoRoom}
		}
		return v
	}
	if v, ok := c.staged[name]; ok {
		return v
	}
	info, err := c.lstat(name)
	return load(filepath.Join(c.Root, name), info, err, room)
}

// Add appends a changed path to Files, without its text if that is not the project's to review.
func (c *Change) Add(name string, before, after Content) File {
	f := File{Path: name, Skip: cmp.Or(Unauthored(name, nil), after.Unread(), before.Unread()), Deleted: after.Mode == ""}
	switch {
	case f.Skip != "":
	case f.Deleted:
		f.Skip = Unauthored(name, before.Text())
	default:
		f.Skip = Unauthored(name, after.Text())
	}
	if f.Skip == "" {
		f.Old, f.New = before.Text(), after.Text()
	}
	c.Files = append(c.Files, f)
	return f
}

// Lines counts the lines added and removed. A line that only moved within its file is neither.
func (f File) Lines() (added, removed int) {
	count := map[string]int{}
	for line := range bytes.Lines(f.Old) {
		count[string(bytes.TrimSuffix(line, []byte("\n")))]++
		removed++
	}
	for line := range bytes.Lines(f.New) {
		if line = bytes.TrimSuffix(line, []byte("\n")); count[string(line)] > 0 {
			count[string(line)]--
			removed--
		} else {
			added++
		}
	}
	return added, removed
}
