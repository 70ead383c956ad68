// Package ledger records each agent's own steps as they happen, and gives the change that they add up to:
// each work tree as it is, against that tree with the steps undone. In doubt, a line is nobody's.
package ledger

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
)

// A Ledger is one session's, to be used for one operation. All but Changes need the session's lock.
type Ledger struct {
	Dir    string                 // its own
	Shared string                 // where all sessions' ledgers hear of each other's steps
	Source func(path string) bool // the files that a review reads
	Spared func(path string) bool // the files that are no change, whoever writes them

	Writes []Write // the steps that the operation has recorded

	book
	trees   map[string]*tree
	scratch map[string]*sheet // if set, nothing is stored and the sheets are here, by folded path
	err     error
}

// A Write is a step in outline.
type Write struct {
	Path  string
	Made  bool // the ledger had no text of the file before
	Words int  // how many it added
}

// book is all that every event needs, and is kept small.
type book struct {
	Version int           `json:"version"`
	Calls   int           `json:"calls"`
	Sheets  int           `json:"sheets"`
	Bytes   int           `json:"bytes"`
	Windows []*window     `json:"windows,omitempty"`
	Awaited map[mark]mark `json:"awaited,omitempty"` // what the marks of windows that were open turned out to mean
	Gaps    []gap         `json:"gaps,omitempty"`
}

// A mark is a gate.Mark as "round agent". With no agent it is the chief's concern alone.
type mark string

func markOf(m gate.Mark) mark { return mark(strconv.Itoa(m.Round) + " " + m.Agent) }

func (m mark) agent() string {
	_, agent, _ := strings.Cut(string(m), " ")
	return agent
}

// anyone is the mark of a step that is one of several agents'.
func (m mark) anyone() mark { return m[:len(m)-len(m.agent())] }

// A gap is a change of an agent's that no sheet holds. One that no review would read has no Path.
type gap struct {
	By   mark   `json:"by"`
	Path string `json:"path,omitempty"`
	Why  string `json:"why,omitempty"`
}

const maxGaps = 32

func (l *Ledger) gap(g gap) {
	if !slices.Contains(l.Gaps, g) {
		l.Gaps = append(l.Gaps[max(0, len(l.Gaps)+1-maxGaps):], g)
	}
}

// miss notes a change to a file whose lines cannot be told apart.
func (l *Ledger) miss(by mark, path, why string) {
	if l.Source(path) {
		l.gap(gap{by, path, why})
	} else if !l.Spared(path) {
		l.gap(gap{By: by})
	}
}

// A Call is a tool call that may write. Its paths are absolute.
type Call struct {
	By   gate.Mark
	ID   string // the host's, if it has one
	Text string // the command, if it is one
	Tool bool   // it is a file tool

	Targets []string // files that it writes
	Open    bool     // it may write others, in the work trees of Dirs or among Named
	Dirs    []string
	Named   []string
	Spelled [][]string // runs of lines that it has as text
	Commits bool       // it moves HEAD
	Brings  bool       // it runs git in a way that may bring in anybody's text

	Took   time.Duration     // End: how long it ran, if the host says
	Before map[string]string // End: the earlier text of some Targets, if the host says
}

func (l *Ledger) open() (found bool) {
	if found = l.readJSON(bookName, &l.book); l.Version > version {
		l.err = fmt.Errorf("%s has format version %d, which a newer stile wrote", l.Dir, l.Version)
	} else if slices.Contains(l.Windows, nil) {
		l.fail(fmt.Errorf("%s is damaged", l.Dir))
	}
	return found && l.err == nil
}

func (l *Ledger) save() error {
	l.Version = version
	l.writeJSON(bookName, &l.book)
	return l.err
}

// Begin notes a call that is about to run, and reads what it may change. Only a command that is Open,
// or that runs git after one that was, starts git; ctx bounds that.
func (l *Ledger) Begin(ctx context.Context, c Call) error {
	writes := c.Open || len(c.Targets) > 0
	if found := l.open(); l.err != nil || !found && !writes {
		return l.err
	}
	l.Calls++
	w := &window{
		Call: l.Calls, ID: c.ID, Key: digest(c.Text), By: markOf(c.By), Tool: c.Tool, Start: time.Now().UnixNano(),
		Commits: c.Commits, Doubt: c.Brings,
	}
	for _, run := range c.Spelled {
		w.Spelled = append(w.Spelled, digestLines(run))
	}
	if c.Open || c.Commits || c.Brings {
		l.lookBefore(ctx, w, c)
	}
	if writes {
		l.name(w, c)
		l.add(w)
		if !w.Tool {
			l.listen()
		}
		if l.announce(w, w.Targets); w.Trees != nil {
			l.tick(w.Start)
		}
	}
	return l.save()
}

// name reads the files that a call names. What has changed in them since they were last read is not its doing.
func (l *Ledger) name(w *window, c Call) {
	for i, path := range slices.Concat(c.Targets, c.Named) {
		path = change.Resolve(path)
		if among(w.Targets, path) || among(w.Named, path) {
			continue
		}
		info, err := os.Lstat(path)
		switch {
		case err == nil && info.IsDir():
			w.Folders = append(w.Folders, path)
			continue
		case i < len(c.Targets):
			w.Targets = append(w.Targets, path)
		default:
			w.Named = append(w.Named, path)
		}
		l.see(path, true)
	}
}

// End notes that a call has run, and reads the files that it names. It starts no git.
func (l *Ledger) End(c Call) error {
	if l.open(); l.err != nil {
		return l.err
	}
	if c.Tool {
		l.endTool(c)
	} else if w := l.take(func(w *window) bool { return !w.Tool && (w.Key == digest(c.Text) || c.ID != "" && w.ID == c.ID) }, c); w != nil {
		l.endCommand(w, c)
	} else if c.Open || len(c.Targets) > 0 {
		l.gap(gap{markOf(c.By), c.Dirs[0], "a command's start was not seen"})
	} else {
		return nil
	}
	l.Windows = slices.DeleteFunc(l.Windows, (*window).settled)
	if !c.Tool && !slices.ContainsFunc(l.Windows, func(w *window) bool { return w.End == 0 && !w.Tool }) {
		l.deafen()
	}
	return l.save()
}

func (l *Ledger) endTool(c Call) {
	var paths []string
	for _, target := range c.Targets {
		path := change.Resolve(target)
		if among(paths, path) {
			continue
		}
		paths = append(paths, path)
		names := func(w *window) bool { return w.Tool && among(w.Targets, path) }
		s, by := l.sheet(path), markOf(c.By)
		if s == nil {
			s = newSheet(path)
		}
		if w := l.take(names, c); w != nil {
			if w.Targets = slices.DeleteFunc(w.Targets, func(p string) bool { return same(p, path) }); len(w.Targets) > 0 {
				w.End = 0
			}
		} else if before, ok := c.Before[target]; ok {
			s.advance(linesOf(change.Content{Mode: change.ModeFile, Data: []byte(before)}), hand{})
		} else {
			l.miss(by, path, notSeen)
			continue
		}
		s.Tool = true
		l.step(path, s, hand{by: by, sure: by})
	}
	l.announce(&window{Start: time.Now().UnixNano()}, paths)
}

func (l *Ledger) endCommand(w *window, c Call) {
	if c.Took > 0 { // before that it waited for approval
		w.Start = max(w.Start, w.End-int64(c.Took+2*time.Second))
	}
	w.Others, w.Doubt = l.heard(), w.doubtful()
	for _, path := range slices.Concat(w.Folders, w.Named) {
		if info, err := os.Lstat(path); (err == nil && info.IsDir()) != among(w.Folders, path) {
			w.Moved = append(w.Moved, path)
		}
	}
	var wrote []string
	for _, path := range slices.Concat(w.Targets, w.Named, l.sweep(w, c.Dirs)) {
		if l.see(path, false) {
			wrote = append(wrote, path)
		}
	}
	outside := func(path string) bool { return change.RootOf(path) == "" }
	switch home := change.Resolve(c.Dirs[0]); {
	case w.Commits && w.Doubt && c.Brings: // what it committed may be on a branch that it has left
		l.gap(gap{By: w.By})
	case outside(home) && (c.Open && w.Trees == nil || slices.ContainsFunc(w.Targets, func(path string) bool { return within(home, path) && outside(path) && !l.Spared(path) })):
		l.gap(gap{w.By, home, notInGit})
	}
	if l.announce(w, wrote); w.Trees != nil {
		l.tick(w.End)
	}
	w.Targets, w.Named, w.Folders, w.Spelled = nil, nil, nil, nil
}

const notInGit = "not in a git repository"

func same(a, b string) bool { return change.Fold(a) == change.Fold(b) }

func among(paths []string, path string) bool {
	return slices.ContainsFunc(paths, func(other string) bool { return same(other, path) })
}

func within(dir, path string) bool {
	dir, path = change.Fold(dir), change.Fold(path)
	return strings.HasPrefix(path+string(filepath.Separator), strings.TrimSuffix(dir, string(filepath.Separator))+string(filepath.Separator))
}

// Empty deletes the ledger.
func (l *Ledger) Empty() error {
	l.deafen()
	return robustio.RemoveAll(l.Dir)
}

// tick waits, for a few milliseconds at most, until the file system's coarse clock is past a time.
// Then each file's change time says which side of that time it is on.
func (l *Ledger) tick(past int64) {
	clock := filepath.Join(l.Dir, "clock")
	for range 40 {
		if err := errors.Join(os.MkdirAll(l.Dir, 0o700), os.WriteFile(clock, nil, 0o600)); err != nil {
			return // saving the book says why
		} else if at, _ := changedAt(clock); at > past {
			return
		}
		time.Sleep(500 * time.Microsecond)
	}
}
