package ledger

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/session"
	"github.com/stile/stile/internal/weave"
)

// A ledger's directory holds its book, a list of spans, and a file for each tree and each sheet.
const (
	bookName  = "book.json"
	spansName = "spans.jsonl"
	version   = 2
)

// Limits on what a ledger stores.
const (
	maxSheets = 10_000
	maxBytes  = 64 << 20
	maxGaps   = 32
)

// book is all that every event needs, and is kept small.
type book struct {
	Version int      `json:"version"`
	Calls   int      `json:"calls"`
	Brought int      `json:"brought,omitempty"` // how many calls may have had git bring in text
	Settled int64    `json:"settled,omitempty"` // when the last turn ended
	Sheets  int      `json:"sheets"`
	Bytes   int      `json:"bytes"`
	Roots   []string `json:"roots,omitempty"` // of the turn's work trees
	Running []*call  `json:"running,omitempty"`
	Gaps    []gap    `json:"gaps,omitempty"`
}

// A gap is a change of an agent's that no sheet holds. One that no review would read has no Why.
type gap struct {
	By   weave.Mark `json:"by"`
	Path string     `json:"path,omitempty"`
	Why  string     `json:"why,omitempty"`
}

func (l *Ledger) gap(g gap) {
	if !slices.Contains(l.Gaps, g) {
		l.Gaps = append(l.Gaps[max(0, len(l.Gaps)+1-maxGaps):], g)
	}
}

// A span is the time in which a call ran that may write files which it does not name.
type span struct {
	By    weave.Mark `json:"by"`
	Start int64      `json:"start"`
	End   int64      `json:"end"`
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:10])
}

func sheetName(path string) string { return digest(change.Fold(path)) + ".sheet" }
func treeName(root string) string  { return digest(root) + ".json" }

// fail keeps the first fault, for the caller of whatever is under way.
func (l *Ledger) fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

func (l *Ledger) open(ctx context.Context) {
	l.trees, l.sheets, l.seals = map[string]*tree{}, map[string]*sheet{}, weave.Seals{}
	switch l.readJSON(bookName, &l.book); {
	case l.Version > version:
		l.err = fmt.Errorf("%s has format version %d, which a newer stile wrote", l.Dir, l.Version)
	case slices.Contains(l.Running, nil):
		l.fail(fmt.Errorf("%s is damaged", l.Dir))
	case l.Version == 1:
		l.upgrade(ctx)
	}
	if l.err != nil {
		l.book = book{}
	}
}

// save stores all that has changed. The book comes last, since it leads to the rest.
func (l *Ledger) save() error {
	for name, s := range l.sheets {
		if s != nil && (s.size == 0 || s.Changed() || s.restamped) {
			head, _ := json.Marshal(s.header) // plain fields
			data := s.Append(append(slices.Grow(head, s.size+4096), '\n'))
			l.Bytes += len(data) - s.size
			l.write(name, data)
		}
	}
	for _, root := range l.looked {
		l.writeJSON(treeName(root), l.trees[root])
	}
	if l.spans != nil {
		l.fail(errors.Join(os.MkdirAll(l.Dir, 0o700), session.Append(filepath.Join(l.Dir, spansName), l.spans)))
	}
	upgraded := l.Version == 1
	l.Version = version
	if l.writeJSON(bookName, &l.book); upgraded && l.err == nil {
		l.deleteVersion1()
	}
	return l.err
}

// tree returns what is known of a work tree. One that is not the turn's has not been seen.
func (l *Ledger) tree(root string) *tree {
	if l.trees[root] == nil {
		if l.trees[root] = (&tree{}); slices.Contains(l.Roots, root) {
			l.readJSON(treeName(root), l.trees[root])
		}
	}
	return l.trees[root]
}

func (l *Ledger) addTree(root string, t *tree) {
	l.trees[root], l.Roots, l.looked = t, append(l.Roots, root), append(l.looked, root)
}

// roots lists the turn's work trees, and any other that has a sheet.
func (l *Ledger) roots() []string {
	roots := slices.Clone(l.Roots)
	for _, s := range l.allSheets() {
		roots = append(roots, s.Root)
	}
	return slices.Compact(slices.Sorted(slices.Values(roots)))
}

// read returns a file of the ledger's, or nil if there is none. It may come upon a write half way.
func (l *Ledger) read(name string) []byte {
	for _, name := range []string{name, name + ".next", name} {
		if data, err := robustio.ReadFile(filepath.Join(l.Dir, name)); !errors.Is(err, fs.ErrNotExist) {
			l.fail(err)
			return data
		}
	}
	return nil
}

// write replaces a file whole. It neither syncs nor renames over the old file, at which ext4 would flush the new one
// for 0.4 ms: a ledger is of little use after a power cut. The old one goes only once NAME.next is complete.
func (l *Ledger) write(name string, data []byte) {
	file := filepath.Join(l.Dir, name)
	next, replaces := file+".next", isThere(file)
	if !replaces {
		next = filepath.Join(l.Dir, "new") // the session's lock is held
		l.fail(os.MkdirAll(l.Dir, 0o700))
	}
	err := os.WriteFile(next, data, 0o600)
	if err == nil && replaces {
		err = robustio.RemoveAll(file) // on Windows, a reader holds it back
	}
	if err == nil {
		err = robustio.Rename(next, file)
	}
	l.fail(err)
}

func (l *Ledger) readJSON(name string, v any) {
	if data := l.read(name); data != nil && json.Unmarshal(data, v) != nil {
		l.fail(fmt.Errorf("%s is damaged", filepath.Join(l.Dir, name)))
	}
}

func (l *Ledger) writeJSON(name string, v any) {
	data, err := json.Marshal(v)
	l.fail(err)
	l.write(name, data)
}
