// Package ledger records whose each changed line is. docs/ledger.md has the three rules.
//
// A work tree is looked at once in a turn, before the first call that may write there. The files that a call names are read
// just before it and just after, and what differs is the agent's. At a review, all else that differs is unclaimed.
package ledger

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/weave"
)

// A Ledger is one session's, to be used for one operation. All but Changes and Glance need the session's lock.
type Ledger struct {
	Dir    string                 // its own
	Shared string                 // where all sessions keep their claims
	Source func(path string) bool // the files that a review reads
	Spared func(path string) bool // the files that are no change, whoever writes them

	Writes []Write // the steps that End has recorded

	book
	trees  map[string]*tree
	looked []string          // the roots whose trees are yet to be stored
	spans  []span            // yet to be stored
	sheets map[string]*sheet // by name; nil if there is none
	seals  weave.Seals
	typed  string // the input of the call that has ended
	taken  int    // bytes that it has read from work trees
	err    error
}

// A Write is a step in outline.
type Write struct {
	Path  string
	Made  bool
	Words int // how many it added
}

// A Call is a tool call that is not known only to read. Its paths are absolute.
type Call struct {
	By        gate.Mark
	ID        string   // the host's, if it has one
	Input     string   // the same at its start and its end
	Dir, Home string   // where it starts, and where its session did
	Places    []string // where else it may start, if the host does not say

	Files  []string // that it says it writes
	Words  []string // that may name others
	Added  []string // the lines of its patch, by which to know its work if it never returns
	Writes bool     // it may write files that it does not name
	Brings bool     // it runs git in a way that may bring in text
	Leaves bool     // it may commit its work on a branch, and leave that
	Blind  bool     // more Words will come with its end

	Failed bool              // End
	Took   time.Duration     // End: how long it ran, if the host says
	Typed  string            // End: all the text of its input
	Before map[string]string // End: the earlier text of some Files, if the host says
}

// A call is one that has begun. One that was refused never ends.
type call struct {
	Number int          `json:"call"`
	ID     string       `json:"id,omitempty"`
	Key    string       `json:"key"`
	By     weave.Mark   `json:"by"`
	Dir    string       `json:"dir"`
	Start  int64        `json:"start"`
	Named  []string     `json:"named,omitempty"`
	Patch  *weave.Claim `json:"patch,omitempty"`
	Index  string       `json:"index,omitempty"` // the indexOf those, if it runs git too
}

func (c *call) pending() weave.Mark { return weave.During(c.By.Agent(), c.Number) }

func markOf(m gate.Mark) weave.Mark { return weave.By(m.Agent, m.Round) }

// since tests for the steps that a gate.Mark asks about.
func since(from gate.Mark) func(weave.Mark) bool {
	return func(m weave.Mark) bool { return m.Since(from.Agent, from.Round) }
}

const maxRunning = 128

// Begin notes a call that is about to run. ctx bounds the wait for git.
func (l *Ledger) Begin(ctx context.Context, c Call) error {
	if l.open(ctx); l.err != nil {
		return l.err
	}
	c.Dir = change.Resolve(c.Dir)
	files, folders := direct(c)
	for _, root := range l.treesOf(c, files, folders) {
		if !slices.Contains(l.Roots, root) {
			l.look(ctx, root)
		} else if c.Blind {
			_, _, _ = l.update(ctx, root, l.looksAt(root)) // the review meets the same fault, and reports it
		}
	}
	for _, paths := range l.alike(c, folders) {
		files = append(files, paths[:min(len(paths), maxAlike)]...)
	}
	l.see(ctx, l.named(ctx, files), weave.Unclaimed)
	if c.Brings {
		l.Brought++
	}
	if c.Writes || c.Files != nil {
		l.Calls++
		run := &call{Number: l.Calls, ID: c.ID, Key: digest(c.Input), By: markOf(c.By), Dir: c.Dir, Start: now()}
		run.Named = slices.DeleteFunc(files, func(path string) bool { return l.sheet(path) == nil && !l.Source(path) && !among(c.Files, path) })
		if c.Added != nil {
			run.Patch = weave.Adding(c.Added)
		}
		if c.Brings {
			run.Index = indexOf(ctx, run.Named)
		}
		if c.Writes || c.Words != nil {
			run.Start = l.tick()
		}
		l.Running = append(l.Running[max(0, len(l.Running)+1-maxRunning):], run)
	}
	return l.save()
}

// End notes that a call has run.
func (l *Ledger) End(ctx context.Context, c Call) error {
	if l.open(ctx); l.err != nil {
		return l.err
	}
	run := l.take(c)
	if run == nil {
		if c.Failed { // it was refused
			return nil
		}
		l.gap(gap{markOf(c.By), c.Dir, "the start of a call was not seen"})
		return l.save()
	}
	c.Dir = cmp.Or(run.Dir, c.Dir) // one host reports where the command has gone
	const hookStart = time.Second
	start := run.Start
	if c.Took > 0 { // before that it waited for approval
		start = max(start, now()-int64(c.Took+hookStart))
	}
	if c.Writes {
		l.spans = append(l.spans, span{run.By, start, l.tick()})
	}
	files, folders := direct(c)
	roots := l.treesOf(c, files, folders)
	for _, root := range roots {
		if !slices.Contains(l.Roots, root) {
			l.lookAtNew(ctx, root, run.Start)
		}
	}
	l.typed = c.Typed
	l.settleCall(ctx, c, run, l.changedIn(c, run, start, files, folders), l.doubts(ctx, run, start > run.Start))
	if c.Leaves {
		l.gap(gap{By: run.By})
	} else if c.Writes && roots == nil {
		l.gap(gap{run.By, c.Dir, notInGit})
	}
	return l.save()
}

// take finds the latest running call that fits, the agent's own if it has one, and ends it.
func (l *Ledger) take(c Call) (found *call) {
	for _, run := range l.Running {
		fits := run.Key == digest(c.Input) || slices.ContainsFunc(c.Files, func(file string) bool { return !c.Writes && among(run.Named, change.Resolve(file)) })
		if run.ID != "" && c.ID != "" {
			fits = run.ID == c.ID
		}
		if fits && (found == nil || run.By.Agent() == c.By.Agent || found.By.Agent() != c.By.Agent) {
			found = run
		}
	}
	l.Running = slices.DeleteFunc(l.Running, func(run *call) bool { return run == found })
	return found
}

// changedIn lists the files that a call names and that may have changed since it started.
func (l *Ledger) changedIn(c Call, run *call, start int64, files, folders []string) []string {
	for _, paths := range l.alike(c, folders) {
		if paths = slices.DeleteFunc(paths, func(path string) bool { return lastChange(path) <= start }); len(paths) == 1 {
			files = append(files, paths[0])
		}
	}
	for _, path := range run.Named {
		if !isThere(path) {
			files = append(files, path)
		}
	}
	return slices.DeleteFunc(files, func(path string) bool { return lastChange(path) < start-clockLag })
}

const notInGit = "not in a git repository"

// settleCall gives the agent what has changed in some files during its call.
func (l *Ledger) settleCall(ctx context.Context, c Call, run *call, files []string, inDoubt func(*sheet) bool) {
	for _, path := range files {
		if l.sheet(path) != nil || !isThere(path) || l.Spared(path) {
			continue
		} else if root := change.RootOf(path); root != "" && !l.tree(root).seen() && !c.Blind {
			l.newSheet(root, path) // Begin would have read it, had it been there
		}
	}
	sheets := l.named(ctx, files)
	for path, text := range c.Before {
		if s := l.sheet(change.Resolve(path)); s != nil && !among(run.Named, s.path) {
			s.Advance(l.linesOf(s, change.Content{Mode: change.ModeFile, Data: []byte(text)}), weave.Unclaimed)
		}
	}
	l.see(ctx, sheets, run.pending())
	for _, s := range sheets {
		if l.cede(s, run.pending().Is, run.Start); inDoubt(s) {
			s.Doubt(run.pending(), c.Typed)
		}
		if s.Has(run.pending().Is) {
			l.claim(s, run.pending())
			made, words := s.Outline(run.pending())
			l.Writes = append(l.Writes, Write{s.path, made, words})
			s.Relabel(run.pending().Is, run.By)
		}
	}
	for _, path := range files {
		switch {
		case l.sheet(path) != nil || !isThere(path) || l.Spared(path):
		case change.RootOf(path) == "" && change.Within(c.Dir, path) && l.Source(path):
			l.gap(gap{run.By, c.Dir, notInGit})
		case !c.Writes: // a file tool wrote where no review looks
			l.gap(gap{By: run.By, Path: path})
		}
	}
}
