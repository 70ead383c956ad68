package change

import (
	"bytes"
	"context"
	"fmt"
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

// A status is how the work tree stands against HEAD.
type status struct {
	head      string          // "" before the first commit
	dirty     map[string]blob // what HEAD has for each path that differs from it
	untracked []string
}

func (r *repo) status(ctx context.Context) (status, error) {
	// Looking into submodules would run git under their settings.
	out, err := r.git(ctx, nil, "status", "--porcelain=v2", "-z", "-uall", "--branch",
		"--no-ahead-behind", "--no-renames", "--ignore-submodules=all")
	s := status{dirty: map[string]blob{}}
	for _, line := range fields(out) {
		if id, ok := strings.CutPrefix(line, "# branch.oid "); ok && id != "(initial)" {
			s.head = id
		} else if f := strings.SplitN(line, " ", 9); f[0] == "1" && len(f) == 9 {
			s.dirty[f[8]] = newBlob(f[3], f[6])
		} else if f := strings.SplitN(line, " ", 11); f[0] == "u" && len(f) == 11 {
			s.dirty[f[10]] = newBlob(f[4], f[8])
		} else if path, ok := strings.CutPrefix(line, "? "); ok && !strings.HasSuffix(path, "/") {
			s.untracked = append(s.untracked, path)
			if _, ok := s.dirty[path]; !ok {
				s.dirty[path] = blob{}
			}
		}
	}
	return s, err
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

// contents reads blobs, as far as the size limits allow.
func (r *repo) contents(ctx context.Context, blobs []blob) (map[blob]content, error) {
	var ids bytes.Buffer
	var asked []blob
	found := map[blob]content{{}: {}}
	for _, b := range blobs {
		if _, ok := found[b]; !ok {
			found[b] = content{Mode: b.mode, Skip: Unreadable}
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
			found[b] = content{Mode: b.mode, Skip: TooLarge}
		case size > room:
			found[b] = content{Mode: b.mode, Skip: NoRoom}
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
		found[b] = content{Mode: b.mode, Data: out[:sizes[i]:sizes[i]]}
		out = out[sizes[i]+1:]
	}
	return found, nil
}
