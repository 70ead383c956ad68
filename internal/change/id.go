package change

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// ID returns git's name for the content of one of Paths, or "" unless git takes it for a regular file that has that content.
func (c *Change) ID(name string) string {
	if c.snapshot != nil {
		return c.snapshot.files[name].regularID()
	}
	i, isTracked := slices.BinarySearchFunc(c.tracked, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
	if _, isReplaced := c.staged[name]; !isTracked || isReplaced || c.modified[name] {
		return ""
	}
	return c.tracked[i].regularID()
}

func (b blob) regularID() string {
	if b.mode != ModeFile && b.mode != modeExec {
		return ""
	}
	return b.id
}

// IsBlob reports whether a file's bytes are the content that an ID names, as they stand or with LF line ends.
func IsBlob(id string, raw []byte) bool {
	is := func(data []byte) bool {
		hash := sha1.New()
		if len(id) == 2*sha256.Size {
			hash = sha256.New()
		}
		fmt.Fprintf(hash, "blob %d\x00", len(data))
		hash.Write(data)
		return hex.EncodeToString(hash.Sum(nil)) == id
	}
	return is(raw) || !isBinary(raw) && is(bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n")))
}

// Filtered says which of some files git passes through a filter, or another encoding, on their way to the work tree.
func (c *Change) Filtered(ctx context.Context, names []string) (map[string]bool, error) {
	out, err := c.repo.git(ctx, joined(names), "check-attr", "--stdin", "-z", "filter", "working-tree-encoding")
	filtered := map[string]bool{}
	for answer := range slices.Chunk(strings.Split(string(out), "\x00"), 3) { // the path, the attribute and its value
		if len(answer) == 3 && answer[2] != "unspecified" && answer[2] != "unset" {
			filtered[answer[0]] = true
		}
	}
	return filtered, err
}
