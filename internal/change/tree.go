package change

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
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

// Read returns the Text of a regular file in the work tree.
func (c *Change) Read(name string) ([]byte, error) {
	raw, err := c.Raw(nil, name, MaxFile)
	if err != nil {
		return nil, err
	}
	return Text(raw)
}

// Text returns a file's bytes with LF line ends and no BOM, or else Binary.
func Text(raw []byte) ([]byte, error) {
	if isBinary(raw) {
		return nil, Binary
	}
	return plain(raw), nil
}

// Raw reads a regular file into buf, if it has at most limit bytes. The error is fs.ErrNotExist or a Skip.
// It follows no symbolic link, and is safe for concurrent use.
func (c *Change) Raw(buf []byte, name string, limit int64) ([]byte, error) {
	if c.snapshot != nil {
		return c.snapshot.load(buf, name, limit).raw()
	}
	if v, ok := c.staged[name]; ok {
		v.Data = append(buf[:0], v.Data...)
		return v.raw()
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
	return buf, nil
}
