package change

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

const (
	baselineName    = "baseline.json"
	baselineVersion = 1
)

// A baseline is a work tree at one moment: a commit and what differed from it.
// Paths are bytes because JSON strings hold only UTF-8.
type baseline struct {
	Version int         `json:"version"`
	Root    []byte      `json:"root"`
	Head    string      `json:"head"`
	Reflog  []byte      `json:"reflog"` // HEAD's newest reflog entry
	Dirty   []dirtyFile `json:"dirty"`
}

type dirtyFile struct {
	Path []byte `json:"path"`
	content
}

// Take records the work tree that holds cwd in the directory store, which it creates.
func Take(ctx context.Context, cwd, store string) error {
	r, err := open(ctx, cwd)
	if err != nil {
		return err
	}
	newest := make(chan []string, 1)
	go func() {
		entries, _ := r.reflog(ctx, 1) // there is none before the first commit; Since copes
		newest <- entries
	}()
	now, err := r.status(ctx)
	entries := <-newest
	if err != nil {
		return err
	}
	b := baseline{Version: baselineVersion, Root: []byte(r.root), Head: now.head}
	if len(entries) > 0 {
		b.Reflog = []byte(entries[0])
	}
	c, room := &Change{Root: r.root}, maxCopies
	for _, name := range slices.Sorted(maps.Keys(now.dirty)) {
		if err := ctx.Err(); err != nil {
			return fmt.Errorf("copy dirty files: %w", err)
		}
		limit := room
		if Unauthored(name, nil) != "" {
			limit = 0
		}
		v := c.onDisk(name, limit)
		if isBinary(v.Data) {
			v.Data, v.Skip = nil, Binary
		}
		room -= len(v.Data)
		b.Dirty = append(b.Dirty, dirtyFile{[]byte(name), v})
	}
	if err := b.save(store); err != nil {
		return fmt.Errorf("save baseline: %w", err)
	}
	return nil
}

// save replaces the record whole. It does not sync: a baseline is of no use after a power cut.
func (b baseline) save(store string) error {
	if err := os.MkdirAll(store, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(store, "baseline-*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err := errors.Join(json.NewEncoder(f).Encode(b), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), filepath.Join(store, baselineName))
}

func load(store string) (baseline, error) {
	var b baseline
	name := filepath.Join(store, baselineName)
	data, err := os.ReadFile(name)
	if err != nil {
		return b, fmt.Errorf("read baseline: %w", err)
	}
	err = json.Unmarshal(data, &b)
	if b.Version > baselineVersion {
		return b, fmt.Errorf("read %s: version %d was written by a newer stile", name, b.Version)
	}
	if err == nil && b.Version != baselineVersion {
		err = errors.New("no version")
	}
	if err != nil {
		return b, fmt.Errorf("read %s: %w", name, err)
	}
	return b, nil
}

// Since compares the work tree with the baseline in store. Commits made since
// count; what a pull, checkout, merge or rebase brought in does not.
func Since(ctx context.Context, store string) (*Change, error) {
	b, err := load(store)
	if err != nil {
		return nil, err
	}
	c, now, err := look(ctx, string(b.Root))
	if err != nil {
		return nil, err
	}
	if c.Root != string(b.Root) {
		return nil, fmt.Errorf("%s is no longer a git repository", b.Root)
	}
	copies := make(map[string]content, len(b.Dirty))
	for _, f := range b.Dirty {
		copies[string(f.Path)] = f.content
	}
	own, brought, err := c.repo.history(ctx, b, now)
	if err != nil {
		return nil, err
	}
	old, err := c.committed(ctx, b.Head, now, func(name string) bool {
		_, copied := copies[name]
		_, dirty := now.dirty[name]
		return copied || !dirty && !own[name]
	})
	if err != nil {
		return nil, err
	}
	maps.Copy(old, copies)
	for _, step := range brought {
		if err := c.repo.replay(ctx, step, old, store); err != nil {
			return nil, err
		}
	}
	return c, c.compare(ctx, old)
}
