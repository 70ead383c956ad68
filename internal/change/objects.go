package change

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A blob is a path's entry in a commit. The zero blob means that it has none.
type blob struct{ mode, id string }

func newBlob(mode, id string) blob {
	if mode == "000000" {
		return blob{}
	}
	return blob{mode, id}
}

// diff returns the entries before and after, for each path that differs
// between two commits. The commit "" is empty.
func (r *repo) diff(ctx context.Context, from, to string) (map[string][2]blob, error) {
	paths := map[string][2]blob{}
	if from == to {
		return paths, nil
	}
	if from == "" || to == "" {
		empty, err := r.git(ctx, nil, "hash-object", "-t", "tree", "--stdin")
		if err != nil {
			return nil, err
		}
		if from == "" {
			from = string(bytes.TrimSpace(empty))
		} else {
			to = string(bytes.TrimSpace(empty))
		}
	}
	out, err := r.git(ctx, nil, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=all", from, to, "--")
	for list := fields(out); len(list) >= 2; list = list[2:] {
		if f := strings.Fields(list[0][1:]); len(f) == 5 {
			paths[list[1]] = [2]blob{newBlob(f[0], f[2]), newBlob(f[1], f[3])}
		}
	}
	return paths, err
}

// Moved lists the paths that differ between two commits.
func (c *Change) Moved(ctx context.Context, from, to string) ([]string, error) {
	paths, err := c.repo.diff(ctx, from, to)
	return slices.Collect(maps.Keys(paths)), err
}

// Committed returns what a commit holds for some paths. The commit "" is empty.
func (c *Change) Committed(ctx context.Context, commit string, names []string) (map[string]Content, error) {
	blobs := make(map[string]blob, len(names))
	for _, name := range names {
		blobs[name] = blob{}
	}
	if commit != "" {
		out, err := c.repo.git(ctx, nil, "ls-tree", "-r", "-z", "--end-of-options", commit)
		if err != nil {
			return nil, err
		}
		for _, entry := range fields(out) {
			head, name, _ := strings.Cut(entry, "\t")
			if _, wanted := blobs[name]; wanted {
				f := strings.Fields(head)
				blobs[name] = blob{f[0], f[len(f)-1]}
			}
		}
	}
	return c.repo.contents(ctx, blobs)
}

// contents reads each path's blob.
func (r *repo) contents(ctx context.Context, blobs map[string]blob) (map[string]Content, error) {
	var list []blob
	for _, name := range slices.Sorted(maps.Keys(blobs)) {
		list = append(list, blobs[name])
	}
	read, err := r.read(ctx, list)
	found := make(map[string]Content, len(blobs))
	for name, b := range blobs {
		found[name] = read[b]
	}
	return found, err
}

// read reads blobs, as far as the size limits allow.
func (r *repo) read(ctx context.Context, blobs []blob) (map[blob]Content, error) {
	var ids bytes.Buffer
	var asked []blob
	found := map[blob]Content{{}: {}}
	for _, b := range blobs {
		if _, ok := found[b]; !ok {
			found[b] = Content{Mode: b.mode, Skip: Unreadable}
			asked = append(asked, b)
			ids.WriteString(b.id + "\n")
		}
	}
	if len(asked) == 0 {
		return found, nil
	}
	out, err := r.git(ctx, ids.Bytes(), "cat-file", "--buffer", "--batch-check=%(objectsize)")
	if err != nil {
		return nil, err
	}
	ids.Reset()
	var wanted []blob
	var sizes []int
	room := maxChange
	for _, b := range asked {
		var line []byte
		line, out, _ = bytes.Cut(out, []byte("\n"))
		size, err := strconv.Atoi(string(line))
		switch {
		case err != nil: // missing, as in a partial clone
		case size > MaxFile:
			found[b] = Content{Mode: b.mode, Skip: TooLarge}
		case size > room:
			found[b] = Content{Mode: b.mode, Skip: NoRoom}
		default:
			room -= size
			wanted, sizes = append(wanted, b), append(sizes, size)
			ids.WriteString(b.id + "\n")
		}
	}
	if out, err = r.git(ctx, ids.Bytes(), "cat-file", "--buffer", "--batch=%(objectsize)"); err != nil {
		return nil, err
	}
	for i, b := range wanted {
		_, out, _ = bytes.Cut(out, []byte("\n"))
		if len(out) <= sizes[i] {
			return nil, fmt.Errorf("git cat-file: object %s is cut short", b.id)
		}
		found[b] = Content{Mode: b.mode, Data: out[:sizes[i]:sizes[i]]}
		out = out[sizes[i]+1:]
	}
	return found, nil
}
