package change

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A listing is a work tree's files.
type listing struct {
	unlooked bool            // git has yet to run
	others   func() []string // if set, it stands in for git's search for untracked files

	tracked   []entry         // what the index has, in order, less what is in conflict or hidden from status
	modified  map[string]bool // those that differ from it
	untracked []string
	closed    []string // as Status has them
	sparse    sync.Map // files that git was told to leave out of the work tree

	listed sync.Once
	paths  []string
	err    error
}

type entry struct {
	name string
	blob
}

// Knowing tells an Unlooked change how to learn which files may be untracked. For git to find them takes longer than all the rest.
func (c *Change) Knowing(others func() []string) { c.others = others }

// Paths lists the work tree's tracked and untracked files, less the ignored
// ones, in order. A tracked file that was deleted is still listed.
func (c *Change) Paths(ctx context.Context) ([]string, error) {
	if c.snapshot != nil {
		return c.snapshot.paths, nil
	}
	c.listed.Do(func() {
		if c.unlooked {
			c.err = c.list(ctx)
		}
		c.paths = append(c.paths, c.untracked...)
		slices.Sort(c.paths)
		c.paths = slices.Compact(c.paths)
	})
	return c.paths, c.err
}

// list does for the listing what git status would have.
func (c *Change) list(ctx context.Context) error {
	if err := c.repo.disarm(ctx); err != nil {
		return err
	}
	var errs [3]error
	var listing sync.WaitGroup
	listing.Go(func() { _, errs[0] = c.listTracked(ctx) })
	listing.Go(func() { errs[1] = c.listModified(ctx) })
	errs[2] = c.listUntracked(ctx)
	listing.Wait()
	return cmp.Or(errs[:]...)
}

// listTracked returns the files that are there, but hidden from status.
func (c *Change) listTracked(ctx context.Context) (hidden []string, err error) {
	out, err := c.repo.git(ctx, nil, "ls-files", "-z", "-v", "--stage")
	lines := fields(out)
	c.paths, c.tracked = make([]string, 0, len(lines)), make([]entry, 0, len(lines))
	for _, line := range lines {
		about, name, _ := strings.Cut(line, "\t")
		tag, about, _ := strings.Cut(about, " ")
		mode, about, _ := strings.Cut(about, " ")
		id, _, _ := strings.Cut(about, " ")
		c.paths = append(c.paths, name)
		if tag == "H" {
			c.tracked = append(c.tracked, entry{name, blob{mode, id}})
		}
		if tag == "H" || tag == "M" { // M is in conflict
			continue
		}
		if _, err := os.Lstat(filepath.Join(c.Root, name)); err == nil {
			hidden = append(hidden, name)
		} else if strings.EqualFold(tag, "S") {
			c.sparse.Store(name, true)
		}
	}
	return hidden, err
}

func (c *Change) listModified(ctx context.Context) error {
	out, err := c.repo.git(ctx, nil, "diff-files", "--name-only", "-z", "--no-renames", "--ignore-submodules=all")
	c.modified = map[string]bool{}
	for _, name := range fields(out) {
		c.modified[name] = true
	}
	return err
}

func (c *Change) listUntracked(ctx context.Context) error {
	if c.others != nil {
		c.untracked = c.others()
		return nil
	}
	out, err := c.repo.git(ctx, nil, "ls-files", "-z", "--others", "--exclude-standard")
	c.untracked = fields(out)
	return err
}

// isSparse reports whether the index, once it is listed, has a file that a sparse checkout leaves out.
func (c *Change) isSparse(name string) bool {
	_, ok := c.sparse.Load(name)
	return ok
}

// Unlisted returns the first few thousand files that git ignores, less other repositories and what is vendored. It needs git status to have run.
func (c *Change) Unlisted() (names []string) {
	const most = 5000
	if c.listing == nil {
		return nil
	}
	queue := slices.Clone(c.closed)
	for seen := 0; seen < min(len(queue), most); seen++ {
		name := queue[seen]
		if !strings.HasSuffix(name, "/") {
			names = append(names, name)
			continue
		}
		dir := filepath.Join(c.Root, name)
		if Unauthored(name, nil) == Vendored || RootOf(dir) != c.Root || len(queue) > most {
			continue
		}
		entries, _ := os.ReadDir(dir) // what cannot be read is not listed
		for _, entry := range entries {
			if entry.IsDir() {
				queue = append(queue, name+entry.Name()+"/")
			} else {
				queue = append(queue, name+entry.Name())
			}
		}
	}
	return names
}
