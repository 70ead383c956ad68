package ledger

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/weave"
)

// What has become of the agents' lines in a work tree since they were written.

// Shrunk counts the agents' new lines that they have removed since a round began: in one file, or with "" in all.
func (c Changed) Shrunk(file string, round int) (total gate.Shrunk) {
	later := since(gate.Mark{Agent: c.reading.from.Agent, Round: round})
	earlier := func(m weave.Mark) bool { return c.reading.theirs(m) && !later(m) }
	for _, s := range c.sheets {
		if file == "" || same(s.path, file) {
			went, came := s.Replaced(earlier, later)
			total.Went, total.Net = total.Went+went, total.Net+went-came
		}
	}
	return total
}

// InHead returns a test for whether the agents' work at a line of a file has been committed. Where the line is not
// theirs, as that of a function whose last use they removed, all of their work in the tree must be.
func (c Changed) InHead(ctx context.Context) func(name string, line int) bool {
	var names []string
	for _, s := range c.sheets {
		if s.Has(c.reading.ever) {
			names = append(names, relative(s.Root, s.path))
		}
	}
	head, err := c.Own.Committed(ctx, "HEAD", names)
	all, lines := err == nil, map[string]map[int]bool{}
	for _, name := range names {
		s := c.reading.sheet(filepath.Join(c.Own.Root, name))
		var whole bool
		lines[name], whole = s.Within(c.reading.linesOf(s, head[name]), c.reading.ever)
		if head[name].Skip == change.Filtered && c.Status != nil && !c.Status.IsDirty(name) {
			lines[name], whole = nil, true
		}
		all = all && whole
	}
	return func(name string, line int) bool { return all || lines[name][line] }
}

// PutAway reports whether git has taken some of the agents' lines out of a file in this turn, as a stash or a checkout does.
func (c Changed) PutAway(file string) bool {
	r, root := c.reading, c.Own.Root
	s, t := r.sheet(file), r.tree(root)
	return s != nil && s.Vanished(r.ever) && t.seen() && t.Git != r.gitStamp(root)
}

// Anew is a change in which some files are wholly new, whoever wrote their lines. It has those that the ledger follows.
// A file that others took away may have been renamed, so those with its extension stand for it.
func (c Changed) Anew(files []string) *change.Change {
	anew := c.Own.Fork()
	var lost []string
	for _, file := range files {
		if s := c.reading.sheet(file); s != nil && !isThere(file) && s.Lost(c.reading.ever) {
			lost = append(lost, filepath.Ext(file))
		}
	}
	for _, s := range c.sheets {
		mayBeHeir := len(anew.Files) < maxAlike && slices.Contains(lost, filepath.Ext(s.path))
		if text := s.Present(); len(text) > 0 && (among(files, s.path) || mayBeHeir) {
			anew.Add(relative(s.Root, s.path), change.Content{}, c.reading.seals.Content(text))
		}
	}
	return anew
}

// IsUnclaimed reports whether a line of a file is.
func (c Changed) IsUnclaimed(name string, line int) bool {
	s := c.reading.sheet(filepath.Join(c.Own.Root, name))
	return s != nil && s.MarkAt(line).IsUnclaimed()
}
