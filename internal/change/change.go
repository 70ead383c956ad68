// Package change says what differs between a git work tree and an earlier
// state of it. It never writes to the repository.
package change

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A Change is the difference between an earlier state and the work tree.
type Change struct {
	Root  string
	Files []File // every path that differs, in order; empty when nothing does

	repo      *repo
	untracked []string
	dirs      sync.Map // directories known not to be symbolic links
	listed    sync.Once
	paths     []string
	pathsErr  error
}

// A File is one changed path.
type File struct {
	Path     string // slash path from the root
	Old, New []byte // with LF line ends and no BOM; nil when absent or skipped
	Skip     Skip
}

// Against compares the work tree with HEAD or, given rev, with their merge base.
func Against(ctx context.Context, cwd, rev string) (*Change, error) {
	c, now, err := look(ctx, cwd)
	if err != nil {
		return nil, err
	}
	base := now.head
	if rev != "" {
		out, err := c.repo.git(ctx, nil, "merge-base", "--end-of-options", rev, "HEAD")
		if answeredNo(err) {
			return nil, fmt.Errorf("%s and HEAD have no common ancestor; if this clone is shallow, fetch more history", rev)
		} else if err != nil {
			return nil, err
		}
		base = strings.TrimSpace(string(out))
	}
	old, err := c.committed(ctx, base, now, nil)
	if err != nil {
		return nil, err
	}
	return c, c.compare(ctx, old)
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
	old := make(map[string]content, len(paths))
	for _, name := range paths {
		old[name] = content{}
	}
	return c, c.compare(ctx, old)
}

// None returns an empty Change, through which to list and read the work tree.
func None(ctx context.Context, cwd string) (*Change, error) {
	c, _, err := look(ctx, cwd)
	return c, err
}

// look returns an empty Change for the work tree that holds cwd, and its status.
func look(ctx context.Context, cwd string) (*Change, status, error) {
	r, err := open(ctx, cwd)
	if err != nil {
		return nil, status{}, err
	}
	now, err := r.status(ctx)
	return &Change{Root: r.root, repo: r, untracked: now.untracked}, now, err
}

// committed returns what the commit base holds for each path that may differ
// from it now, leaving out those for which skip is true.
func (c *Change) committed(ctx context.Context, base string, now status, skip func(string) bool) (map[string]content, error) {
	moved, err := c.repo.diff(ctx, base, now.head)
	if err != nil {
		return nil, err
	}
	blobs := maps.Clone(now.dirty)
	for name, pair := range moved {
		blobs[name] = pair[0]
	}
	maps.DeleteFunc(blobs, func(name string, _ blob) bool { return skip != nil && skip(name) })
	read, err := c.repo.contents(ctx, slices.Collect(maps.Values(blobs)))
	old := make(map[string]content, len(blobs))
	for name, b := range blobs {
		old[name] = read[b]
	}
	return old, err
}

// compare fills in Files with the paths of old whose content is now different.
func (c *Change) compare(ctx context.Context, old map[string]content) error {
	room := maxChange
	for _, name := range slices.Sorted(maps.Keys(old)) {
		if err := ctx.Err(); err != nil {
			return fmt.Errorf("read changed files: %w", err)
		}
		before, after := old[name], c.onDisk(name, room)
		if before.equal(after) {
			continue
		}
		f := File{Path: name, Skip: cmp.Or(Unauthored(name, nil), after.Skip, before.Skip)}
		switch {
		case f.Skip != "":
		case before.Mode == modeLink || after.Mode == modeLink:
			f.Skip = NotAFile
		case isBinary(before.Data) || isBinary(after.Data):
			f.Skip = Binary
		case after.Mode == "":
			f.Skip = Unauthored(name, before.text())
		default:
			f.Skip = Unauthored(name, after.text())
		}
		if f.Skip == "" {
			f.Old, f.New = before.text(), after.text()
			room -= len(f.New)
		}
		c.Files = append(c.Files, f)
	}
	return nil
}

// text is nil only for an absent file.
func (a content) text() []byte {
	if a.Mode != "" && a.Data == nil {
		return []byte{}
	}
	return plain(a.Data)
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
