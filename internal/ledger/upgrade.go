package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/weave"
)

// Upgrade stores a ledger of version 1 anew, without the copies of files that no review would read.
func (l *Ledger) Upgrade(ctx context.Context) error {
	if l.readJSON(bookName, &l.book); l.Version != 1 {
		return nil
	} else if l.open(ctx); l.err != nil {
		return l.err
	}
	return l.save()
}

// A windowV1 is a call, running or not yet looked into.
type windowV1 struct {
	call
	End     int64           `json:"end"`
	Targets []string        `json:"targets"`
	Trees   map[string]bool `json:"trees"`
}

type headerV1 struct {
	Root   string `json:"root"`
	Tool   bool   `json:"tool"`
	Commit string `json:"commit"` // what the lines marked "?" must be compared with
}

// upgrade reads version 1, which kept the text of any file, and a list of their paths.
func (l *Ledger) upgrade(ctx context.Context) {
	var v1 struct {
		Windows []windowV1                `json:"windows"`
		Awaited map[weave.Mark]weave.Mark `json:"awaited"` // what the marks of calls turned out to mean
	}
	l.readJSON(bookName, &v1)
	l.Sheets, l.Bytes = 0, 0
	for _, w := range v1.Windows {
		for _, root := range slices.Sorted(maps.Keys(w.Trees)) {
			l.upgradeTree(root)
		}
		if w.Named = append(w.Named, w.Targets...); w.End == 0 {
			l.Running = append(l.Running, &w.call)
		} else {
			l.spans = append(l.spans, span{w.By, w.Start, w.End})
		}
	}
	byTool := map[string]weave.Mark{}
	for path := range strings.FieldsFuncSeq(string(l.read("paths")), func(r rune) bool { return r == 0 }) {
		var h headerV1
		lines := l.decode(l.read(digest(change.Fold(path))), &h)
		if l.upgradeTree(h.Root); l.err != nil {
			return
		}
		s := l.newSheet(h.Root, path)
		s.Sheet, s.Sealed = lines, false
		if unsorted := weave.Mark("?"); s.Has(unsorted.Is) { // a command had changed the file before it was first read
			s.Give(unsorted.Is, weave.Old, committedLines(ctx, h, path))
			s.Relabel(unsorted.Is, weave.Unclaimed)
		}
		for pending, by := range v1.Awaited {
			s.Relabel(pending.Is, by)
		}
		for _, c := range l.Running {
			s.Relabel(weave.Mark(fmt.Sprint("#", c.Number)).Is, c.pending())
		}
		if h.Tool && !l.Spared(path) {
			byTool[path] = s.Writer()
		}
	}
	l.sealUnread(ctx)
	for path, by := range byTool {
		if l.sheet(path) == nil { // a file tool wrote where no review looks
			l.gap(gap{By: by, Path: path})
		}
	}
}

func (l *Ledger) upgradeTree(root string) {
	var t tree
	if l.readJSON(treeName(root), &t); t.seen() && !slices.Contains(l.Roots, root) {
		t.Tips, t.Ignored, t.Unknown = []string{t.Head}, t.Unknown, nil
		l.addTree(root, &t)
	}
}

// committedLines claims those of a file for its commit. Where git fails, more is unclaimed.
func committedLines(ctx context.Context, h headerV1, path string) weave.Claim {
	var committed map[string]change.Content
	if c, err := change.Unlooked(h.Root); err == nil {
		committed, _ = c.Committed(ctx, h.Commit, []string{relative(h.Root, path)})
	}
	var s weave.Sheet
	s.Advance(weave.Lines(committed[relative(h.Root, path)]), weave.Old)
	return s.Claim(weave.Old)
}

// sealUnread seals the sheets that an earlier version kept as text, and drops those of files outside a review's reach.
func (l *Ledger) sealUnread(ctx context.Context) {
	for _, root := range l.roots() {
		var names, ignored []string
		for _, s := range l.sheetsIn(root) {
			names = append(names, relative(root, s.path))
		}
		c, err := change.Unlooked(root)
		if err == nil && root != "" {
			ignored, err = c.Ignored(ctx, names)
		}
		for i, s := range l.sheetsIn(root) {
			if root == "" || slices.Contains(ignored, names[i]) || l.Spared(s.path) {
				l.sheets[sheetName(s.path)], l.Sheets = nil, l.Sheets-1
			} else if s.Sealed = err != nil || !l.Source(s.path); s.Sealed {
				l.seals.SealAll(&s.Sheet)
			}
		}
	}
}

// deleteVersion1 deletes all that this version would not have written.
func (l *Ledger) deleteVersion1() {
	entries, err := os.ReadDir(l.Dir)
	l.fail(err)
	for _, entry := range entries {
		if !slices.Contains([]string{".json", ".jsonl", ".sheet"}, filepath.Ext(entry.Name())) {
			l.fail(os.Remove(filepath.Join(l.Dir, entry.Name())))
		}
	}
}

// A baseline is what the release before ledgers kept of a turn's start: a commit, and what differed from it.
type baseline struct {
	Version int    `json:"version"`
	Root    []byte `json:"root"`
	Head    string `json:"head"`
	Dirty   []struct {
		Path []byte `json:"path"`
		change.Content
	} `json:"dirty"`
}

// Inherit starts the ledger from the baseline in dir, for a turn that is still under way.
// The files that file tools wrote are their writers'. If the turn ran commands, the time since is one span.
func (l *Ledger) Inherit(ctx context.Context, dir string, commands bool) error {
	file := filepath.Join(dir, "baseline", "baseline.json")
	data, err := os.ReadFile(file)
	var b baseline
	if err != nil || json.Unmarshal(data, &b) != nil || b.Version != 1 {
		return fmt.Errorf("%s is missing or damaged", file)
	}
	l.open(ctx)
	root, t := string(b.Root), &tree{Past: change.Past{Head: b.Head}, Seen: lastChange(file) - 1}
	l.addTree(root, t)
	for _, f := range b.Dirty {
		if f.Skip != "" {
			t.Unknown = append(t.Unknown, string(f.Path))
			continue
		}
		s := l.newSheet(root, filepath.Join(root, string(f.Path)))
		s.Advance(l.linesOf(s, f.Content), weave.Old)
	}
	t.Unknown = storable(t.Unknown)
	journal, _ := os.ReadFile(filepath.Join(dir, "writes.jsonl")) // there is none if no file tool ran
	for row := range bytes.Lines(journal) {
		var write struct{ Agent, Path string }
		if json.Unmarshal(row, &write) == nil {
			by, path := markOf(gate.Mark{Agent: gate.Key(write.Agent)}), change.Resolve(write.Path)
			if l.see(ctx, l.named(ctx, []string{path}), by); change.RootOf(path) != root {
				l.gap(gap{by, path, "its earlier text was not seen"})
			}
		}
	}
	if commands {
		l.spans = append(l.spans, span{markOf(gate.Mark{Agent: gate.Key("")}), t.Seen, now()})
	}
	return l.save()
}
