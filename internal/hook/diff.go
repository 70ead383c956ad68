package hook

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/session"
)

const reviewTime = 5 * time.Second

// diff reviews what some steps in the ledger have changed. Places are named from the work tree that holds dir.
func diff(q gate.DiffQuery, dir string, s *session.Session) *gate.Diff {
	ctx, cancel := context.WithTimeout(context.Background(), reviewTime)
	defer cancel()
	dir = change.Resolve(dir)
	here := cmp.Or(change.RootOf(dir), dir)
	from := func(place string) string {
		rel, err := filepath.Rel(here, place)
		if err != nil {
			rel = place
		}
		return filepath.ToSlash(rel)
	}
	d := &gate.Diff{}
	var advice []gate.Finding
	work := ledgerOf(s).Changes(ctx, q.Since, []string{here, s.State.Repo, s.State.Main}, func(c *change.Change) {
		if q.Review == nil {
			return
		}
		report := review.Run(ctx, c, review.Options{Block: q.Review.Block, Ignore: q.Review.Ignore, Allow: q.Review.Allow})
		for _, f := range report.Findings {
			if f.Blocking {
				d.Findings = append(d.Findings, finding(f, from(c.Root)))
			} else {
				advice = append(advice, finding(f, from(c.Root)))
			}
		}
		for _, f := range report.Waived {
			d.Waived = append(d.Waived, finding(f, from(c.Root)))
		}
		for _, skipped := range report.Skipped {
			if c.Root != here {
				skipped = from(c.Root) + ": " + skipped
			}
			d.Skipped = append(d.Skipped, skipped)
		}
	})
	for _, m := range work.Missed {
		if place := from(m.Path); q.Review != nil && place == "." {
			d.Skipped = append(d.Skipped, filepath.Base(here)+": "+m.Why)
		} else if q.Review != nil {
			d.Skipped = append(d.Skipped, place+": "+m.Why)
		}
	}
	d.Findings, d.Unchanged = append(d.Findings, advice...), !work.Changed
	return d
}

func finding(f review.Finding, tree string) gate.Finding {
	key := strings.Split(f.String(), ":")
	for i := range key {
		key[i] = strings.TrimLeft(key[i], "0123456789") // line numbers
	}
	f.Path = path.Join(tree, f.Path)
	return gate.Finding{Key: strings.Join(key, ":"), Text: f.String(), Blocking: f.Blocking}
}
