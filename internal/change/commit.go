package change

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Commits compares the commit head with its first parent or, given base, with their merge base. Paths and Read then
// answer from head, until ctx ends. Neither the work tree nor the index is read.
func Commits(ctx context.Context, cwd, base, head string) (*Change, error) {
	c, err := openCommit(ctx, cwd, head)
	if err != nil {
		return nil, err
	}
	if base == "" {
		c.Base, err = c.repo.parent(ctx, c.Head)
	} else {
		c.Base, err = c.repo.mergeBase(ctx, base, head)
	}
	if err != nil {
		return nil, err
	}
	return c, c.compareCommits(ctx)
}

// AllAt is Commits with every file of head treated as new.
func AllAt(ctx context.Context, cwd, head string) (*Change, error) {
	c, err := openCommit(ctx, cwd, head)
	if err != nil {
		return nil, err
	}
	return c, c.compareCommits(ctx)
}

func openCommit(ctx context.Context, cwd, head string) (*Change, error) {
	r, err := open(cwd)
	if err != nil {
		return nil, err
	}
	if err := r.disarm(ctx); err != nil { // it finds a git that is too old to be safe
		return nil, err
	}
	id, err := r.resolve(ctx, head)
	return &Change{Root: r.root, Head: id, repo: r}, err
}

// compareCommits fills in Files with what differs between Base and Head.
func (c *Change) compareCommits(ctx context.Context) (err error) {
	if c.snapshot, err = c.repo.snapshot(ctx, c.Head); err != nil {
		return c.repo.explain(ctx, c.Head, err)
	}
	old, err := c.committed(ctx, c.Base, Status{Head: c.Head, dirty: map[string]blob{}})
	if err != nil {
		return err
	}
	return c.compare(ctx, old)
}

// resolve returns the ID of the commit that rev names.
func (r *repo) resolve(ctx context.Context, rev string) (string, error) {
	// It takes two steps, since a search such as ":/fix" would take in the suffix.
	out, err := r.git(ctx, nil, "rev-parse", "--quiet", "--verify", "--end-of-options", rev)
	if err == nil {
		out, err = r.git(ctx, nil, "rev-parse", "--quiet", "--verify", string(bytes.TrimSpace(out))+"^{commit}")
	}
	if answeredNo(err) {
		return "", fmt.Errorf("%s is not a commit in this clone; check the name, or fetch it", rev)
	}
	return string(bytes.TrimSpace(out)), err
}

func (r *repo) mergeBase(ctx context.Context, a, b string) (string, error) {
	idA, errA := r.resolve(ctx, a)
	idB, errB := r.resolve(ctx, b)
	if err := cmp.Or(errA, errB); err != nil {
		return "", err
	}
	out, err := r.git(ctx, nil, "merge-base", "--end-of-options", idA, idB)
	if answeredNo(err) {
		return "", fmt.Errorf("%s and %s have no common ancestor; if this clone is shallow, fetch more history", a, b)
	}
	return string(bytes.TrimSpace(out)), err
}

// parent returns a commit's first parent, or "" for a root. It reads the commit itself, since git's other commands
// take the end of a shallow clone for a root.
func (r *repo) parent(ctx context.Context, commit string) (string, error) {
	out, err := r.git(ctx, nil, "cat-file", "commit", commit)
	if err != nil {
		return "", err
	}
	_, out, _ = bytes.Cut(out, []byte("\n")) // the tree comes first
	line, _, _ := bytes.Cut(out, []byte("\n"))
	parent, ok := strings.CutPrefix(string(line), "parent ")
	if !ok {
		return "", nil
	}
	if parent, err = r.resolve(ctx, parent); err != nil && ctx.Err() == nil {
		return "", fmt.Errorf("this clone lacks the parent of %.12s; if it is shallow, fetch more history", commit)
	}
	return parent, err
}

// FileAt reads one file of a commit, through any symbolic links that stay inside it. The commit "" is empty.
// For a path that is not there, the error is fs.ErrNotExist.
func (c *Change) FileAt(ctx context.Context, commit, name string) ([]byte, error) {
	if commit == "" {
		return nil, fs.ErrNotExist
	}
	if strings.Contains(name, "\n") {
		return nil, Unreadable
	}
	out, err := c.repo.git(ctx, []byte(commit+":"+name+"\n"), "cat-file", "--follow-symlinks", "--batch-check=%(objecttype) %(objectname)")
	if err != nil {
		return nil, err
	}
	answer := strings.TrimSpace(string(out))
	kind, id, _ := strings.Cut(answer, " ")
	switch {
	case kind == "dangling", kind == "notdir", answer == commit+":"+name+" missing":
		return nil, fs.ErrNotExist
	case kind != "blob":
		return nil, NotAFile
	}
	b := blob{ModeFile, id}
	found, err := c.repo.read(ctx, []blob{b})
	if skip := found[b].Skip; skip != "" {
		return nil, skip
	}
	return found[b].Data, err
}

// A snapshot is a commit's files. They are read as they are asked for, so they are never all in memory.
type snapshot struct {
	paths []string
	files map[string]sizedBlob
	idle  chan *blobReader
}

// maxReaders bounds a snapshot's git processes, each of which keeps a cache of its own.
const maxReaders = 4

type sizedBlob struct {
	blob
	size int64
}

// snapshot lists a commit's files, less its submodules, and starts the processes that read them. They end with ctx.
func (r *repo) snapshot(ctx context.Context, commit string) (*snapshot, error) {
	out, err := r.git(ctx, nil, "ls-tree", "-r", "-z", "--long", "--full-tree", commit)
	if err != nil {
		return nil, err
	}
	s := &snapshot{files: map[string]sizedBlob{}}
	for _, entry := range fields(out) {
		about, name, _ := strings.Cut(entry, "\t")
		if f := strings.Fields(about); len(f) == 4 && f[1] == "blob" { // the mode, type, ID and size
			size, err := strconv.ParseInt(f[3], 10, 64)
			if err != nil {
				return nil, fmt.Errorf("git ls-tree: cannot read object %s", f[2])
			}
			s.files[name] = sizedBlob{blob{f[0], f[2]}, size}
		}
	}
	s.paths = slices.Sorted(maps.Keys(s.files))
	s.idle = make(chan *blobReader, min(runtime.GOMAXPROCS(0), maxReaders))
	for range cap(s.idle) {
		reader, err := r.blobReader(ctx)
		if err != nil {
			return nil, err
		}
		s.idle <- reader
	}
	return s, nil
}

// load reads a file into buf, if it has at most limit bytes.
func (s *snapshot) load(buf []byte, name string, limit int64) Content {
	file, ok := s.files[name]
	if !ok {
		return Content{}
	}
	if file.size > limit {
		return Content{Mode: file.mode, Skip: TooLarge}
	}
	reader := <-s.idle
	defer func() { s.idle <- reader }()
	data, err := reader.read(buf, file)
	if err != nil {
		return Content{Mode: file.mode, Skip: Unreadable}
	}
	return Content{Mode: file.mode, Data: data}
}

// A blobReader is a git process that answers one request at a time.
type blobReader struct {
	request io.Writer
	answer  *bufio.Reader
	stop    context.CancelFunc
}

func (r *repo) blobReader(ctx context.Context) (*blobReader, error) {
	stdin, request, errIn := os.Pipe()
	answer, stdout, errOut := os.Pipe()
	if err := cmp.Or(errIn, errOut); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	cmd := r.command(ctx, "cat-file", "--batch=%(objectsize)")
	cmd.Stdin, cmd.Stdout = stdin, stdout
	go func() {
		_ = Run(cmd) // however it ends, each later read fails and says so
		for _, end := range []*os.File{stdin, request, answer, stdout} {
			end.Close()
		}
	}()
	return &blobReader{request, bufio.NewReader(answer), stop}, nil
}

func (b *blobReader) read(buf []byte, file sizedBlob) ([]byte, error) {
	defer time.AfterFunc(gitTimeout, b.stop).Stop()
	if _, err := io.WriteString(b.request, file.id+"\n"); err != nil {
		return nil, err
	}
	if header, _ := b.answer.ReadString('\n'); header != fmt.Sprintln(file.size) {
		return nil, Unreadable
	}
	buf = slices.Grow(buf[:0], int(file.size)+1)[:file.size+1] // a line end follows the content
	_, err := io.ReadFull(b.answer, buf)
	return buf[:file.size], err
}
