package ledger

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
)

// A baseline is version 1's record of a turn's start: a commit, and what differed from it.
type baseline struct {
	Version int    `json:"version"`
	Root    []byte `json:"root"`
	Head    string `json:"head"`
	Dirty   []struct {
		Path []byte `json:"path"`
		change.Content
	} `json:"dirty"`
}

// Inherit starts the ledger from what a release with baselines kept in dir for a turn that is still under way.
// The files that it lists are their writers' steps. If the turn ran commands, the time since is one window.
func (l *Ledger) Inherit(dir string, commands bool) error {
	file := filepath.Join(dir, "baseline", "baseline.json")
	data, err := os.ReadFile(file)
	var b baseline
	if err != nil || json.Unmarshal(data, &b) != nil || b.Version != 1 {
		return fmt.Errorf("%s is missing or damaged", file)
	}
	root, chief := string(b.Root), markOf(gate.Mark{Agent: gate.Key("")})
	t := l.tree(root)
	t.Head = b.Head
	t.Seen, _ = changedAt(file)
	for _, f := range b.Dirty {
		if f.Skip != "" {
			t.Unknown = append(t.Unknown, string(f.Path))
			continue
		}
		s := &sheet{header: header{Root: root}}
		s.advance(linesOf(f.Content), hand{})
		l.keep(filepath.Join(root, string(f.Path)), s)
	}
	slices.Sort(t.Unknown)
	t.Seen-- // what changed in the baseline's own tick of the clock and was copied will prove equal
	l.writeJSON(treeName(root), t)

	journal, _ := os.ReadFile(filepath.Join(dir, "writes.jsonl")) // there is none if no file tool ran
	for row := range bytes.Lines(journal) {
		var write struct{ Agent, Path string }
		if json.Unmarshal(row, &write) != nil {
			continue
		}
		path := change.Resolve(write.Path)
		by := markOf(gate.Mark{Agent: gate.Key(write.Agent)})
		if change.RootOf(filepath.Dir(path)) != root {
			l.miss(by, path, notSeen)
			continue
		}
		l.Windows = []*window{{By: by, End: now(), Trees: map[string]bool{root: true}, Moved: []string{path}, Start: now()}}
		l.see(path, false)
	}
	if l.Windows = nil; commands {
		w := &window{By: chief, Start: t.Seen, End: now(), Trees: map[string]bool{root: true}}
		if l.add(w); w.doubtful() {
			w.Doubt = true
			l.gap(gap{chief, root, "what commands wrote before stile was upgraded cannot be told from what git did"})
		}
	}
	return l.save()
}
