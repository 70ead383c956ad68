package hook

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/ledger"
	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/session"
)

// How long an exit waits for its review, and a tool's result for its note. Tests lengthen both, so as not to race them.
var (
	ReviewTime = 5 * time.Second
	NoteTime   = 250 * time.Millisecond
)

// diff reviews what some steps in the ledger have changed, and then what is unclaimed.
func diff(q gate.DiffQuery, dir string, s *session.Session) (d *gate.Diff) {
	ctx, cancel := context.WithTimeout(context.Background(), ReviewTime)
	defer cancel()
	if q.Since.Agent == "" {
		s.BeginReview()
		defer s.EndReview()
	}
	r := newReport(dir)
	defer func() {
		if cause := recover(); cause != nil {
			r.Skipped, d = append(r.Skipped, fmt.Sprint("internal error: ", cause)), &r.Diff
		}
	}()
	var trees []ledger.Changed
	work := ledgerOf(s).Changes(ctx, q.Since, func(tree ledger.Changed) {
		for _, f := range tree.Own.Files {
			added, removed := f.Lines()
			r.Files, r.Added, r.Removed = r.Files+1, r.Added+added, r.Removed+removed
		}
		if trees = append(trees, tree); q.Review != nil && tree.Own.Files != nil {
			r.add(tree.Own.Root, review.Run(ctx, tree.Own, options(q)))
		}
	})
	for _, tree := range trees {
		r.addUnclaimed(ctx, tree, q)
	}
	for _, m := range work.Missed {
		place := r.place(cmp.Or(m.Path, r.here))
		if place == "." {
			place = filepath.Base(r.here)
		}
		switch {
		case q.Review == nil:
		case m.Why == ledger.TooSlow:
			r.Slow = append(r.Slow, prose.Quote(place))
		default:
			r.Skipped = append(r.Skipped, prose.Quote(place)+": "+m.Why)
		}
	}
	r.Unchanged = !work.Changed
	return &r.Diff
}

// addUnclaimed reviews a tree's whole change, for the findings that the agents' own part of it does not have.
func (r *report) addUnclaimed(ctx context.Context, tree ledger.Changed, q gate.DiffQuery) {
	for _, path := range tree.Unclaimed {
		r.Unclaimed.Files = append(r.Unclaimed.Files, prose.Quote(r.place(path)))
	}
	if q.Review == nil || tree.Whole == nil {
		return
	}
	whole := report{here: r.here}
	whole.add(tree.Whole.Root, review.Run(ctx, tree.Whole, options(q)))
	for _, f := range whole.Findings {
		if !slices.ContainsFunc(r.Findings, func(own gate.Finding) bool { return own.Key == f.Key }) {
			r.Unclaimed.Findings = append(r.Unclaimed.Findings, f)
		}
	}
	r.Skipped, r.Unread = union(r.Skipped, whole.Skipped), union(r.Unread, whole.Unread)
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(append(a, b...))))
}

// glance looks in the files that a tool has just written for findings that further work will not resolve.
func glance(q gate.DiffQuery, dir string, s *session.Session, writes []ledger.Write) *gate.Diff {
	const fewest = 8 // words in the smallest copy
	if !slices.ContainsFunc(writes, func(w ledger.Write) bool {
		return w.Made || manifest.Is(filepath.ToSlash(w.Path)) || w.Words >= fewest && isSource(w.Path)
	}) {
		return &gate.Diff{}
	}
	ctx, cancel := context.WithTimeout(context.Background(), NoteTime)
	defer cancel()
	r, o := newReport(dir), options(q)
	o.Lasting = true
	ledgerOf(s).Glance(ctx, q.Since, writes, func(c *change.Change) {
		r.add(c.Root, review.Report{Findings: slices.DeleteFunc(review.Run(ctx, c, o).Findings, func(f review.Finding) bool {
			paths, _ := c.Paths(ctx) // with none, there is no note
			_, listed := slices.BinarySearch(paths, f.Path)
			return !listed // git ignores it
		})})
	})
	return &r.Diff
}

func options(q gate.DiffQuery) review.Options {
	return review.Options{Block: q.Review.Block, Ignore: q.Review.Ignore, Allow: q.Review.Allow, Dismiss: q.Review.Dismiss, Plans: q.Plans}
}

// A report joins the reviews of several work trees, naming places from the one where the agent is.
type report struct {
	gate.Diff
	here string
}

func newReport(dir string) *report {
	dir = change.Resolve(dir)
	return &report{here: cmp.Or(change.RootOf(dir), dir)}
}

func (r *report) place(abs string) string {
	rel, err := filepath.Rel(r.here, abs)
	if err != nil {
		rel = abs
	}
	return filepath.ToSlash(rel)
}

func (r *report) add(root string, from review.Report) {
	convert := func(findings []review.Finding) (all []gate.Finding) {
		for _, f := range findings {
			key := root + ":" + f.Key()
			f.Path = path.Join(r.place(root), f.Path)
			all = append(all, gate.Finding{Key: key, Check: f.Check, Subject: f.Subject, Text: f.String(), Blocking: f.Blocking, Cut: f.Cut})
		}
		return all
	}
	for _, f := range convert(from.Findings) {
		at := slices.IndexFunc(r.Findings, func(other gate.Finding) bool { return f.Blocking && !other.Blocking })
		if at < 0 {
			at = len(r.Findings)
		}
		r.Findings = slices.Insert(r.Findings, at, f)
	}
	r.Waived, r.Spared = append(r.Waived, convert(from.Waived)...), append(r.Spared, convert(from.Spared)...)
	r.Unread = union(r.Unread, from.Unread)
	for _, skipped := range from.Skipped {
		if root != r.here {
			skipped = prose.Quote(r.place(root)) + ": " + skipped
		}
		r.Skipped = append(r.Skipped, skipped)
	}
}
