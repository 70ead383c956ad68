// Package config turns files and the environment into a gate.Policy.
package config

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
)

// FileName is the name of a repository's config file.
const FileName = ".stile.toml"

// Template is a repository's file with every setting explained and none changed.
//
//go:embed template.toml
var Template string

const maxFile = 64 << 10

// Config is a policy and where its values came from.
type Config struct {
	gate.Policy
	Sources map[string]string // "file:line" or a variable's name, by dotted key; a default has none
}

// Load reads the configuration for work in dir. A faulty source is left out whole and named in the error,
// so the Config is usable either way.
func Load(dir string) (Config, error) { return loadTree(dir, nil) }

// Before is the configuration for work in dir as it was before a change. A faulty source is left out, as it was then.
func Before(dir string, c *change.Change) Config {
	was, _ := loadTree(dir, c.Files)
	return was
}

// loadTree reads the work tree's configuration with some changes undone.
func loadTree(dir string, undone []change.File) (Config, error) {
	// A repository's file is untrusted: os.Root keeps a symlink from leading out of it.
	root, err := os.OpenRoot(Repo(dir))
	if err != nil {
		return LoadFrom(dir, func(string) ([]byte, error) { return nil, fs.ErrNotExist })
	}
	defer root.Close()
	return LoadFrom(dir, func(name string) ([]byte, error) { return readBefore(root, filepath.FromSlash(name), undone) })
}

// LoadFrom is Load with the repository's files given by readFile, which takes a slash path from the root.
func LoadFrom(dir string, readFile func(name string) ([]byte, error)) (Config, error) {
	c := Config{Policy: gate.Default(), Sources: map[string]string{}}
	var faults []error
	layer := func(file string, data []byte, err error) (found bool) {
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			return false
		}
		if len(data) > maxFile {
			err = fmt.Errorf("larger than the limit of %d KiB", maxFile>>10)
		}
		next := Config{c.Policy, maps.Clone(c.Sources)}
		next.Gates = maps.Clone(c.Gates)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", file, err))
		} else if err := next.apply(file, data); err != nil {
			faults = append(faults, err)
		} else {
			c = next
		}
		return true
	}
	if file := UserFile(); file != "" {
		data, err := read(os.OpenFile, file)
		layer(file, data, err)
	}
	top := Repo(dir)
	for rel, _ := filepath.Rel(top, resolved(dir)); ; rel = filepath.Dir(rel) {
		data, err := readFile(filepath.ToSlash(filepath.Join(rel, FileName)))
		if layer(filepath.Join(top, rel, FileName), data, err) || rel == "." {
			break
		}
	}
	const variable = "PONYTAIL_DEFAULT_MODE"
	if mode := os.Getenv(variable); strings.TrimSpace(mode) != "" {
		if err := choose(&c.Ponytail.Level, gate.Levels())(mode); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", variable, err))
		} else {
			c.Sources["ponytail.level"] = variable
		}
	}
	return c, errors.Join(faults...)
}

// Disabled reports whether STILE_DISABLE turns everything off.
func Disabled() bool {
	off, _ := strconv.ParseBool(os.Getenv("STILE_DISABLE"))
	return off
}

// UserFile is the path of the user's own config, or empty if they have no home.
func UserFile() string {
	dir := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(dir) {
		if dir, _ = os.UserConfigDir(); dir == "" {
			return ""
		}
	}
	return filepath.Join(dir, "stile", "config.toml")
}

// Repo is the root of the repository that holds dir, or dir itself if none does. It starts no git process.
func Repo(dir string) string {
	dir = resolved(dir)
	return cmp.Or(change.RootOf(dir), dir)
}

func resolved(dir string) string {
	dir, _ = filepath.Abs(dir)
	return change.Resolve(dir)
}

// readBefore reads a repository's file as it was before some changes, which may be to the file that it links to.
func readBefore(root *os.Root, name string, changes []change.File) ([]byte, error) {
	file := filepath.Join(root.Name(), name)
	for _, file := range []string{file, change.Resolve(file)} {
		i := slices.IndexFunc(changes, func(f change.File) bool { return change.Fold(filepath.Join(root.Name(), f.Path)) == change.Fold(file) })
		if i >= 0 && changes[i].Old == nil {
			return nil, fs.ErrNotExist
		} else if i >= 0 {
			return changes[i].Old, nil
		}
	}
	return read(root.OpenFile, name)
}

func read(open func(string, int, fs.FileMode) (*os.File, error), name string) ([]byte, error) {
	f, err := open(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // opening a FIFO would wait
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	return io.ReadAll(io.LimitReader(f, maxFile+1)) // enough to tell that it is too large
}
