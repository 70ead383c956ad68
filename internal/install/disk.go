package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"
)

const (
	maxText = 4 << 20 // of a settings file, a skill or the record
	maxLink = 40      // symlinks followed in one path

	// staged ends the name of a file that is about to replace another. The name is fixed, under
	// the install lock, so that the next run finds what a killed one left.
	staged = ".stile-tmp"
)

// An edit turns one file from before into after. Nil means no file.
type edit struct {
	path          string
	before, after []byte
	mode          fs.FileMode // for a new file
}

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// readFile returns nil if there is no file, and never opens a FIFO or a device.
func readFile(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: not a regular file", path)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s: larger than %d MiB", path, limit>>20)
	}
	return os.ReadFile(path)
}

// realPath resolves every symlink in a path that need not exist, dangling ones included.
// A path that cannot be resolved comes back as it is, for the next read to report.
func realPath(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs // a config-directory variable may be relative
	}
	rest := ""
	for at, links := path, 0; links < maxLink; {
		if resolved, err := filepath.EvalSymlinks(at); err == nil {
			return filepath.Join(resolved, rest)
		}
		dir, name := filepath.Split(strings.TrimRight(filepath.FromSlash(at), string(filepath.Separator)))
		target, err := os.Readlink(dir + name)
		switch {
		case err == nil && filepath.IsAbs(target):
			at, links = target, links+1
		case err == nil:
			at, links = dir+target, links+1 // not Join: ".." in target must apply after dir's own links
		case name == "":
			return path
		default:
			at, rest = dir, filepath.Join(name, rest)
		}
	}
	return path
}

// inRealDir resolves the symlinks in a file's directory, but not the file itself.
func inRealDir(path string) string {
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

// missing returns those of path and its ancestors that do not exist.
func missing(path string) (absent []string) {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil {
			break
		}
		absent = append(absent, path)
	}
	return absent
}

// prune removes those of paths that are empty directories, deepest first.
func prune(paths []string) {
	for _, path := range slices.Backward(slices.Sorted(slices.Values(paths))) {
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			_ = os.Remove(path) // fails, as it should, on a directory that holds anything
		}
	}
}

// stage writes every edit's new content beside its file, so that a full or read-only disk shows
// before any file has changed. After an error nothing of it is left.
func stage(edits []edit) (err error) {
	var made []string
	defer func() {
		if err != nil {
			unstage(edits)
			prune(made)
		}
	}()
	for _, e := range edits {
		made = append(made, missing(filepath.Dir(e.path))...)
		if err := e.stage(); err != nil {
			if cause, ok := errors.AsType[*fs.PathError](err); ok {
				err = cause.Err // its path is the staged one, which the user has never seen
			}
			return fmt.Errorf("cannot write %s: %w", e.path, err)
		}
	}
	// Hosts write their own settings and know nothing of our lock.
	for _, e := range edits {
		if now, err := readFile(e.path, max(maxText, int64(len(e.before)))); err != nil || !same(now, e.before) {
			return fmt.Errorf("%s was changed by another program just now; try again", e.path)
		}
	}
	return nil
}

// stage for a removal writes an empty file, which proves that the directory can be changed.
func (e edit) stage() error {
	dirMode := fs.FileMode(0o777)
	if e.mode == private {
		dirMode = 0o700
	}
	if err := os.MkdirAll(filepath.Dir(e.path), dirMode); err != nil {
		return err
	}
	mode := e.mode
	old, err := os.Stat(e.path)
	if err == nil {
		mode = private // until it has the old file's owner and mode
	}
	_ = os.Remove(e.path + staged) // if one is still there, O_EXCL says so
	f, err := os.OpenFile(e.path+staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer f.Close()
	if e.after == nil {
		return nil
	}
	if _, err := f.Write(e.after); err != nil {
		return err
	}
	if old != nil {
		if err := keepOwner(f, old); err != nil {
			return err
		}
		if err := f.Chmod(old.Mode()); err != nil {
			return err
		}
	}
	if err := f.Sync(); err != nil {
		return err
	}
	return f.Close()
}

func unstage(edits []edit) {
	for _, e := range edits {
		_ = os.Remove(e.path + staged) // most are gone already
	}
}

// replace puts staged edits into effect, in order and each at a stroke. On Windows it waits a little for a file that is open.
func replace(edits []edit) error {
	defer unstage(edits)
	for _, e := range edits {
		var err error
		if e.after == nil {
			err = robustio.RemoveAll(e.path) // staging has found it to be a file
		} else {
			err = robustio.Rename(e.path+staged, e.path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
