package change

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// Git's modes for a file, an executable and a symbolic link.
const (
	modeFile = "100644"
	modeExec = "100755"
	modeLink = "120000"
)

// A content is one version of a path. The zero content is an absent file.
type content struct {
	Mode  string `json:"mode,omitempty"`
	Data  []byte `json:"data,omitempty"`
	Skip  Skip   `json:"skip,omitempty"`  // why Data was not kept
	Stamp string `json:"stamp,omitempty"` // size and time, to compare by when it was not
}

func (a content) equal(b content) bool {
	if a.Mode != b.Mode {
		return false
	}
	if a.Skip != "" || b.Skip != "" {
		return a.Stamp != "" && a.Stamp == b.Stamp
	}
	return bytes.Equal(a.Data, b.Data)
}

// onDisk reads a path of the work tree, if it fits in room bytes.
func (c *Change) onDisk(name string, room int) content {
	info, err := c.lstat(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && info.IsDir() {
		return content{}
	}
	if err != nil {
		return content{Mode: modeFile, Skip: Unreadable}
	}
	v := content{Mode: modeFile, Stamp: fmt.Sprint(info.Size(), info.ModTime().UnixNano())}
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		var target string
		target, err = os.Readlink(filepath.Join(c.Root, name))
		v.Mode, v.Data = modeLink, []byte(target)
	case !info.Mode().IsRegular():
		v.Skip = NotAFile
	case info.Size() > MaxFile:
		v.Skip = TooLarge
	case info.Size() > int64(room):
		v.Skip = NoRoom
	default:
		v.Data, err = c.read(name, info.Size(), nil)
	}
	if err != nil {
		v.Skip = Unreadable
	}
	if info.Mode().IsRegular() && info.Mode()&0o100 != 0 && runtime.GOOS != "windows" {
		v.Mode = modeExec
	}
	return v
}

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

func (c *Change) read(name string, size int64, buf []byte) ([]byte, error) {
	f, err := os.OpenFile(filepath.Join(c.Root, name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	buf = slices.Grow(buf[:0], int(size))[:size]
	_, err = io.ReadFull(f, buf)
	return buf, err
}

// Read returns the text of a regular file in the work tree, with LF line ends
// and no BOM. The error is fs.ErrNotExist or a Skip. It follows no symbolic
// link, and is safe for concurrent use.
func (c *Change) Read(name string) ([]byte, error) {
	return c.ReadInto(nil, name, MaxFile)
}

// ReadInto is Read for a search of many files: it reuses buf and takes a size limit.
func (c *Change) ReadInto(buf []byte, name string, limit int64) ([]byte, error) {
	info, err := c.lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fs.ErrNotExist
	case err != nil:
		return nil, Unreadable
	case !info.Mode().IsRegular():
		return nil, NotAFile
	case info.Size() > limit:
		return nil, TooLarge
	}
	if buf, err = c.read(name, info.Size(), buf); err != nil {
		return nil, Unreadable
	}
	if isBinary(buf) {
		return nil, Binary
	}
	return plain(buf), nil
}

// Paths lists the work tree's tracked and untracked files, less the ignored
// ones, in order. A tracked file that was deleted is still listed.
func (c *Change) Paths(ctx context.Context) ([]string, error) {
	c.listed.Do(func() {
		var out []byte
		out, c.pathsErr = c.repo.git(ctx, nil, "ls-files", "-z")
		c.paths = append(fields(out), c.untracked...)
		slices.Sort(c.paths)
		c.paths = slices.Compact(c.paths)
	})
	return c.paths, c.pathsErr
}

// Rel returns an absolute path as a slash path from the root, seeing through
// symbolic links, and whether it lies inside. The file need not exist.
func (c *Change) Rel(abs string) (string, bool) {
	rest := ""
	for dir := abs; filepath.IsAbs(dir); dir = filepath.Dir(dir) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			rel, err := filepath.Rel(c.Root, filepath.Join(resolved, rest))
			return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
		}
		if dir == filepath.Dir(dir) {
			break
		}
		rest = filepath.Join(filepath.Base(dir), rest)
	}
	return "", false
}

// Sees reports whether an edit to each of these absolute paths would show in
// a Change: it is inside the root, not ignored, and not in .git or a nested repository.
func (c *Change) Sees(ctx context.Context, paths []string) bool {
	var names []byte
	for _, abs := range paths {
		rel, ok := c.Rel(abs)
		if !ok || strings.Contains(strings.ToLower("/"+rel+"/"), "/.git/") ||
			rootOf(filepath.Join(c.Root, path.Dir(rel))) != c.Root {
			return false
		}
		names = append(names, "./"+rel+"\x00"...)
	}
	if names == nil {
		return true
	}
	_, err := c.repo.git(ctx, names, "check-ignore", "-z", "--stdin")
	return answeredNo(err)
}
