package change

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// lstat describes a path. One that leaves the root or passes through a
// symbolic link does not exist.
func (c *Change) lstat(name string) (fs.FileInfo, error) {
	if !filepath.IsLocal(name) {
		return nil, fs.ErrNotExist
	}
	if dir := path.Dir(name); dir != "." {
		if _, ok := c.dirs.Load(dir); !ok {
			info, err := c.lstat(dir)
			if err != nil {
				return nil, err
			}
			if !info.IsDir() {
				return nil, fs.ErrNotExist
			}
			c.dirs.Store(dir, true)
		}
	}
	return os.Lstat(filepath.Join(c.Root, name))
}

// Read returns the text of a regular file in the work tree, with LF line ends
// and no BOM. The error is fs.ErrNotExist or a Skip; with Binary come the bytes
// as they are. It follows no symbolic link, and is safe for concurrent use.
func (c *Change) Read(name string) ([]byte, error) {
	return c.ReadInto(nil, name, MaxFile)
}

// ReadInto is Read for a search of many files: it reuses buf and takes a size limit.
func (c *Change) ReadInto(buf []byte, name string, limit int64) ([]byte, error) {
	if c.snapshot != nil {
		return c.snapshot.readInto(buf, name, limit)
	}
	if v, ok := c.staged[name]; ok && v.Mode == "" {
		return nil, fs.ErrNotExist
	} else if ok && v.Unread() != "" {
		return append(buf[:0], v.Data...), v.Unread()
	} else if ok {
		return append(buf[:0], v.Text()...), nil
	}
	info, err := c.lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && c.isSparse(name):
		return nil, Sparse
	case errors.Is(err, fs.ErrNotExist):
		return nil, fs.ErrNotExist
	case err != nil:
		return nil, Unreadable
	case !info.Mode().IsRegular():
		return nil, NotAFile
	case info.Size() > limit:
		return nil, TooLarge
	}
	if buf, err = read(filepath.Join(c.Root, name), info.Size(), buf); err != nil {
		return nil, Unreadable
	}
	if isBinary(buf) {
		return buf, Binary
	}
	return plain(buf), nil
}

// isSparse reports whether the index, once it is listed, has a file that a sparse checkout leaves out.
func (c *Change) isSparse(name string) bool {
	_, ok := c.sparse.Load(name)
	return ok
}

// Paths lists the work tree's tracked and untracked files, less the ignored
// ones, in order. A tracked file that was deleted is still listed.
func (c *Change) Paths(ctx context.Context) ([]string, error) {
	if c.snapshot != nil {
		return c.snapshot.paths, nil
	}
	_, err := c.index(ctx)
	c.listed.Do(func() {
		c.paths = append(c.paths, c.untracked...)
		slices.Sort(c.paths)
		c.paths = slices.Compact(c.paths)
	})
	return c.paths, err
}
