package hook

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/session"
)

const (
	baselineTime = 3 * time.Second
	reviewTime   = 5 * time.Second
)

func baselineDir(s *session.Session, agent string) string {
	return filepath.Join(s.Work(agent), "baseline")
}

func snapshot(agents []string, dir string, s *session.Session) {
	if len(agents) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), baselineTime)
	defer cancel()
	for _, agent := range agents {
		_ = os.RemoveAll(s.Work(agent))
		if change.Take(ctx, dir, baselineDir(s, agent)) != nil {
			_ = os.RemoveAll(s.Work(agent))
		}
	}
}

// A write is one line of an agent's journal, which spares the state a rewrite for every file written.
type write struct {
	Agent string `json:"agent,omitempty"`
	Path  string `json:"path"`
	Done  bool   `json:"done,omitempty"` // otherwise only attempted
}

func journalFile(s *session.Session, agent string) string {
	return filepath.Join(s.Work(agent), "writes.jsonl")
}

func journal(agents []string, ev gate.Event, s *session.Session) {
	var writes []write
	for _, path := range ev.Tool.Wrote {
		writes = append(writes, write{ev.Agent.ID, path, ev.Kind == gate.Result})
	}
	for _, agent := range agents {
		_ = session.Append(journalFile(s, agent), writes) // fails where there is no baseline to go with it
	}
}

// diff compares the work tree with an agent's baseline, and reviews that agent's part of the change.
func diff(q gate.DiffQuery, s *session.Session) *gate.Diff {
	ctx, cancel := context.WithTimeout(context.Background(), reviewTime)
	defer cancel()
	c, err := change.Since(ctx, baselineDir(s, q.Agent))
	if err != nil {
		return &gate.Diff{Skipped: []string{"no baseline (no repository, or git is missing or slow)"}}
	}
	own, _ := session.Lines[write](journalFile(s, q.Agent))
	mine, theirs := relative(c, own), map[string]bool{}
	if q.Scope == gate.Unclaimed {
		all, _ := session.Lines[write](journalFile(s, gate.ChiefKey))
		theirs = relative(c, all)
	}
	only := func(path string) bool { return mine[path] || q.Scope != gate.OwnFiles && !theirs[path] }

	if !slices.ContainsFunc(c.Files, func(f change.File) bool { return only(f.Path) }) {
		var done []string
		for _, w := range own {
			if w.Done {
				done = append(done, w.Path)
			}
		}
		slices.Sort(done)
		return &gate.Diff{Known: true, Unchanged: len(done) == 0 || c.Sees(ctx, slices.Compact(done))}
	}
	if q.Review == nil {
		return &gate.Diff{}
	}
	report := review.Run(ctx, c, review.Options{Block: q.Review.Block, Ignore: q.Review.Ignore, Allow: q.Review.Allow, Only: only})
	if ctx.Err() != nil {
		return &gate.Diff{Skipped: []string{"the review took over " + reviewTime.String()}}
	}
	return &gate.Diff{Known: true, Findings: findings(report.Findings), Waived: findings(report.Waived), Skipped: report.Skipped}
}

// relative is the set of written paths that lie in the repository.
func relative(c *change.Change, writes []write) map[string]bool {
	paths, seen := map[string]bool{}, map[string]bool{}
	for _, w := range writes {
		if !seen[w.Path] {
			rel, inside := c.Rel(w.Path)
			seen[w.Path], paths[rel] = true, paths[rel] || inside
		}
	}
	return paths
}

func findings(all []review.Finding) (out []gate.Finding) {
	for _, f := range all {
		key := strings.Split(f.String(), ":")
		for i := range key {
			key[i] = strings.TrimLeft(key[i], "0123456789") // line numbers
		}
		out = append(out, gate.Finding{Key: strings.Join(key, ":"), Text: f.String(), Blocking: f.Blocking})
	}
	return out
}
