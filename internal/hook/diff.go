package hook

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/ledger"
	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/review/checks"
	"github.com/stile/stile/internal/session"
	"github.com/stile/stile/internal/shell"
	"github.com/stile/stile/internal/syntax"
)

// How long an exit waits for its review, and a tool's result for its note. Tests lengthen both, so as not to race them.
var (
	ReviewTime = 5 * time.Second
	NoteTime   = 250 * time.Millisecond
)

// diff reviews what some steps in the ledger have changed, then the open findings, and then what is unclaimed.
func diff(q gate.DiffQuery, dir string, commits []shell.Commit, s *session.Session) (d *gate.Diff) {
	ctx, cancel := context.WithTimeout(context.Background(), ReviewTime)
	defer cancel()
	if q.Since.Agent == "" {
		s.BeginReview()
		defer s.EndReview()
	}
	r := newReport(q, dir)
	r.commits = commits
	defer func() {
		if cause := recover(); cause != nil {
			r.Altered, r.Failed = append(r.Altered, ""), true
			r.Skipped, d = append(r.Skipped, fmt.Sprint("internal error: ", cause)), &r.Diff
		}
	}()
	var trees []ledger.Changed
	work := ledgerOf(s).Changes(ctx, q, func(tree ledger.Changed) {
		trees = append(trees, tree)
		r.addOwn(ctx, tree)
	})
	r.addWork(work)
	if r.Failed = work.Failed || ctx.Err() != nil; !r.Failed {
		r.recheckRemoved()
	}
	for _, tree := range trees {
		r.addUnclaimed(ctx, tree)
	}
	for _, tree := range trees {
		if q.Prepare {
			repo.New(ctx, tree.Own, r.cache).Index()
		}
	}
	if q.Plan != "" {
		r.Ticked, r.Tasks = prose.Ticks(string(change.OnDisk(change.Resolve(q.Plan), change.MaxFile).Text()))
	}
	return &r.Diff
}

// glance looks in the files that a tool has just written for findings that further work will not resolve.
// It skips the files that it could not parse in time.
func glance(q gate.DiffQuery, dir string, s *session.Session, writes []ledger.Write) *gate.Diff {
	const fewest = 8 // words in the smallest copy
	if !slices.ContainsFunc(writes, func(w ledger.Write) bool {
		return w.Made || manifest.Is(filepath.ToSlash(w.Path)) || w.Words >= fewest && isSource(w.Path)
	}) {
		return &gate.Diff{}
	}
	ctx, cancel := context.WithTimeout(context.Background(), NoteTime)
	defer cancel()
	r := newReport(q, dir)
	o := r.options()
	o.Lasting = true
	ledgerOf(s).Glance(ctx, q.Since, writes, func(c *change.Change) {
		c.Files = slices.DeleteFunc(c.Files, func(f change.File) bool {
			tooLong := len(f.New) > repo.MaxBrief && syntax.IsSource(f.Path, f.New)
			if tooLong {
				r.Skipped = append(r.Skipped, prose.Quote(r.place(filepath.Join(c.Root, f.Path))))
			}
			return tooLong
		})
		found := slices.DeleteFunc(review.Run(ctx, c, o, checks.All()).Findings, func(f review.Finding) bool {
			paths, _ := c.Paths(ctx) // with none, there is no note
			_, listed := slices.BinarySearch(paths, f.Path)
			return !listed // git ignores it
		})
		r.Findings = append(r.Findings, r.convert(c.Root, found)...)
	})
	r.Failed = ctx.Err() != nil
	return &r.Diff
}
