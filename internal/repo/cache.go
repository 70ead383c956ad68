package repo

import (
	"context"
	"hash/maphash"
	"sync"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/index"
	"github.com/stile/stile/internal/syntax"
)

// A Cache holds what one review works out for those that follow it: parsed files in memory, and each repository's index on disk.
type Cache struct {
	dir     string
	indexes map[string]*index.Index // by work tree
	seed    maphash.Seed
	parsed  sync.Map // by version
}

// A version is a path, and a hash of one text of it.
type version struct {
	name string
	hash uint64
}

// NewCache keeps its indexes in a directory, or with "" nowhere.
func NewCache(dir string) *Cache {
	return &Cache{dir: dir, indexes: map[string]*index.Index{}, seed: maphash.MakeSeed()}
}

func (c *Cache) parse(ctx context.Context, name string, text []byte) (*syntax.File, error) {
	v := version{name, maphash.Bytes(c.seed, text)}
	if f, ok := c.parsed.Load(v); ok {
		return f.(*syntax.File), nil
	}
	f, err := syntax.Parse(ctx, name, text)
	if err == nil {
		c.parsed.Store(v, f)
	}
	return f, err
}

// index returns the stored index of a work tree's repository, or nil if none is kept.
func (c *Cache) index(root string) *index.Index {
	if c.dir != "" && c.indexes[root] == nil {
		c.indexes[root] = index.Open(c.dir, change.Main(root))
	}
	return c.indexes[root]
}

// save adds to that index. Without that, the next review is only slower.
func (c *Cache) save(root string, entries []index.Entry) {
	_ = c.index(root).Save(entries)
	delete(c.indexes, root)
}
