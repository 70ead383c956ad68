package change

import (
	"bytes"
	"cmp"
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
		empty, err := r.emptyTree(ctx)
		if err != nil {
			return nil, err
		}
		from, to = cmp.Or(from, empty), cmp.Or(to, empty)
	}
	out, err := r.git(ctx, nil, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=all", from, to, "--")
	for list := fields(out); len(list) >= 2; list = list[2:] {
		if f := strings.Fields(list[0][1:]); len(f) == 5 {
			paths[list[1]] = [2]blob{newBlob(f[0], f[2]), newBlob(f[1], f[3])}
		}
	}
	return paths, err
}

func (r *repo) emptyTree(ctx context.Context) (string, error) {
	out, err := r.git(ctx, nil, "hash-object", "-t", "tree", "--stdin")
	return string(bytes.TrimSpace(out)), err
}

// explain takes an error in reading a commit. If the clone lacks part of that commit, it says what to fetch instead.
// Each version of git fails there in its own way, so it asks, and does not go by the error.
func (r *repo) explain(ctx context.Context, commit string, cause error) error {
	missing, err := r.git(ctx, nil, "rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", commit, "--")
	if err != nil || len(missing) == 0 {
		return cause
	}
	empty, err := r.emptyTree(ctx)
	if err != nil {
		return cause
	}
	return fmt.Errorf("this clone lacks files of commit %.12s; if it is a partial clone, fetch them with: git diff --shortstat %s %s", commit, empty, commit)
}

// lookUp finds each file in each commit. The commit "" is empty.
func (r *repo) lookUp(ctx context.Context, commits, names []string) (map[string][]blob, error) {
	var input bytes.Buffer
	for _, name := range names {
		for _, commit := range commits {
			if commit != "" && !strings.Contains(name, "\n") {
				input.WriteString(commit + ":" + name)
			}
			input.WriteByte('\n')
		}
	}
	out, err := r.git(ctx, input.Bytes(), "cat-file", "--buffer", "--batch-check=%(objectname) %(objecttype)")
	blobs := map[string][]blob{}
	for _, name := range names {
		blobs[name] = make([]blob, len(commits))
		for i := range commits {
			var line []byte
			line, out, _ = bytes.Cut(out, []byte("\n"))
			if id, ok := strings.CutSuffix(string(line), " blob"); ok {
				blobs[name][i] = blob{ModeFile, id}
			}
		}
	}
	return blobs, err
}

// Committed returns what a commit holds for some paths. Where git would filter that on its way to the work tree, the
// two cannot be compared, and the text is left out.
func (c *Change) Committed(ctx context.Context, commit string, names []string) (map[string]Content, error) {
	found, err := c.repo.lookUp(ctx, []string{commit}, names)
	if err != nil {
		return nil, err
	}
	blobs := map[string]blob{}
	for name, list := range found {
		if list[0] != (blob{}) {
			blobs[name] = list[0]
		}
	}
	contents, err := c.repo.contents(ctx, blobs)
	if err != nil || len(blobs) == 0 {
		return contents, err
	}
	filtered, err := c.Filtered(ctx, slices.Collect(maps.Keys(blobs)))
	for name := range filtered {
		contents[name] = Content{Mode: ModeFile, Skip: Filtered}
	}
	return contents, err
}

// Ignored lists those of some paths that git ignores.
func (c *Change) Ignored(ctx context.Context, names []string) ([]string, error) {
	literal := make([]string, len(names))
	for i, name := range names {
		literal[i] = "./" + name // a colon at the start would be magic
	}
	out, err := c.repo.git(ctx, joined(literal), "check-ignore", "--stdin", "-z")
	if answeredNo(err) {
		return nil, nil
	}
	ignored := fields(out)
	for i, name := range ignored {
		ignored[i] = strings.TrimPrefix(name, "./")
	}
	return ignored, err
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

// required is contents for blobs of a commit that a review cannot do without. It fails if one is missing.
func (r *repo) required(ctx context.Context, commit string, blobs map[string]blob) (map[string]Content, error) {
	found, err := r.contents(ctx, blobs)
	if err != nil {
		return nil, r.explain(ctx, commit, err)
	}
	for name, v := range found {
		if v.Skip == Unreadable {
			return nil, r.explain(ctx, commit, fmt.Errorf("git cat-file: cannot read object %s", blobs[name].id))
		}
	}
	return found, nil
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

// Entries returns what the index holds of some files, down to the time at which git last wrote or read each. It is only for comparing.
func (c *Change) Entries(ctx context.Context, names []string) (string, error) {
	out, err := c.repo.git(ctx, nil, append([]string{"--literal-pathspecs", "ls-files", "--stage", "--debug", "--"}, names...)...)
	return string(out), err
}
