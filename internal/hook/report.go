package hook

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/ledger"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/review/checks"
	"github.com/stile/stile/internal/session"
	"github.com/stile/stile/internal/shell"
)

// A report joins the reviews of several work trees, naming places from the one where the agent is.
type report struct {
	gate.Diff
	query   gate.DiffQuery
	commits []shell.Commit // that are about to be made
	here    string
	cache   *repo.Cache
}

func newReport(q gate.DiffQuery, dir string) *report {
	dir = change.Resolve(dir)
	return &report{
		Diff: gate.Diff{Shrunk: map[string]gate.Shrunk{}}, query: q,
		here: cmp.Or(change.RootOf(dir), dir), cache: repo.NewCache(session.IndexDir()),
	}
}

func (r *report) options() review.Options {
	p := r.query.Review
	return review.Options{Block: p.Block, Ignore: p.Ignore, Allow: p.Allow, Dismiss: p.Dismiss, Plans: r.query.Plans, Cache: r.cache}
}

func (r *report) place(abs string) string {
	rel, err := filepath.Rel(r.here, abs)
	if err != nil {
		rel = abs
	}
	return filepath.ToSlash(rel)
}

func (r *report) convert(root string, findings []review.Finding) (all []gate.Finding) {
	for _, f := range findings {
		g := gate.Finding{
			Key: gate.FindingKey(root, f.Key()), Check: f.Check, Subject: f.Subject, File: path.Join(filepath.ToSlash(root), f.Path),
			Line: f.Line, Message: f.Message, Blocking: f.Blocking, Cut: f.Cut,
		}
		f.Path = path.Join(r.place(root), f.Path)
		g.Text = f.String()
		all = append(all, g)
	}
	return all
}

// run reviews a change, and notes what that left out.
func (r *report) run(ctx context.Context, c *change.Change) review.Report {
	if r.query.Review == nil || c == nil || c.Files == nil {
		return review.Report{}
	}
	from := review.Run(ctx, c, r.options(), checks.All())
	for _, skipped := range from.Skipped {
		if c.Root != r.here {
			skipped = prose.Quote(r.place(c.Root)) + ": " + skipped
		}
		r.Skipped = union(r.Skipped, skipped)
	}
	r.Unread = union(r.Unread, from.Unread...)
	return from
}

func union(list []string, more ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(append(list, more...))))
}

// addOwn reviews the agents' work in a tree.
func (r *report) addOwn(ctx context.Context, tree ledger.Changed) {
	root := tree.Own.Root
	for _, f := range tree.Own.Files {
		added, removed := f.Lines()
		r.Files, r.Added, r.Removed = r.Files+1, r.Added+added, r.Removed+removed
	}
	if r.query.Raised > 0 {
		r.Shrunk[""] = gate.Shrunk{Net: r.Shrunk[""].Net + tree.Shrunk("", r.query.Raised).Net}
	}
	own := r.run(ctx, tree.Own)
	// Which of the two is the copy is not known, and no agent hears of what is unclaimed.
	own.Findings = slices.DeleteFunc(own.Findings, func(f review.Finding) bool { return tree.IsUnclaimed(f.Original.Path, f.Original.Line) })
	earlier := r.recheck(ctx, tree, own)
	r.Waived, r.Spared = append(r.Waived, r.convert(root, own.Waived)...), append(r.Spared, r.convert(root, own.Spared)...)
	if len(own.Findings)+len(earlier) == 0 {
		return
	}
	inHead := tree.InHead(ctx)
	placed := func(findings []review.Finding) []gate.Finding {
		all := r.convert(root, findings)
		for i, f := range findings {
			all[i].Committed, all[i].LeftOut = inHead(f.Path, f.Line), r.query.Commit && leftOut(r.commits, tree, f.Path)
		}
		return all
	}
	r.Earlier, r.Findings = append(r.Earlier, placed(earlier)...), append(r.Findings, placed(own.Findings)...)
	advice := slices.DeleteFunc(slices.Clone(r.Findings), func(f gate.Finding) bool { return f.Blocking })
	r.Findings = append(slices.DeleteFunc(r.Findings, func(f gate.Finding) bool { return !f.Blocking }), advice...)
}

// addWork notes what the ledger knows beyond the trees that were reviewed.
func (r *report) addWork(work ledger.Work) {
	r.Altered = work.Altered
	for _, m := range work.Missed {
		place := r.place(cmp.Or(m.Path, r.here))
		if place == "." {
			place = filepath.Base(r.here)
		}
		switch {
		case r.query.Review == nil:
		case m.Why == ledger.TooSlow:
			r.Slow = append(r.Slow, prose.Quote(place))
		default:
			r.Skipped = append(r.Skipped, prose.Quote(place)+": "+m.Why)
		}
	}
}

// addUnclaimed reviews a tree's whole change, for the findings that the agents' own part of it does not have.
func (r *report) addUnclaimed(ctx context.Context, tree ledger.Changed) {
	if r.query.Commit {
		return
	}
	for _, path := range tree.Unclaimed {
		r.Unclaimed.Files = append(r.Unclaimed.Files, prose.Quote(r.place(path)))
	}
	own := slices.Concat(r.Findings, r.Earlier)
	for _, f := range r.convert(tree.Own.Root, r.run(ctx, tree.Whole).Findings) {
		if !slices.ContainsFunc(own, func(other gate.Finding) bool { return other.Key == f.Key }) {
			r.Unclaimed.Findings = append(r.Unclaimed.Findings, f)
		}
	}
}
