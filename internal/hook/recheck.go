package hook

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/ledger"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/review/checks"
)

// recheck looks for a tree's open findings, and returns the findings of the agents' earlier work there.
// That work is not the turn's, so what its review leaves out is not told again.
func (r *report) recheck(ctx context.Context, tree ledger.Changed, own review.Report) []review.Finding {
	if r.query.Review == nil || len(r.query.Open) == 0 {
		return nil
	}
	root := tree.Own.Root
	var earlier review.Report
	if tree.Earlier != nil {
		earlier = review.Run(ctx, tree.Earlier, r.options(), checks.All())
	}
	for _, f := range r.convert(root, earlier.Waived) {
		if slices.ContainsFunc(r.query.Open, func(o *gate.OpenFinding) bool { return o.Key == f.Key }) {
			r.Waived = append(r.Waived, f)
		}
	}
	r.Spared = append(r.Spared, r.convert(root, earlier.Spared)...)
	found := r.convert(root, slices.Concat(own.Findings, earlier.Findings))
	skipped := slices.Concat(own.Skipped, earlier.Skipped)
	var lacking []*gate.OpenFinding
	for _, o := range r.query.Open {
		if ctx.Err() != nil || !wasLookedFor(o, root, skipped) {
			continue
		}
		file := filepath.FromSlash(o.File)
		r.Rechecked = append(r.Rechecked, o.Key)
		if o.Noted > 0 {
			r.Shrunk[o.Key] = tree.Shrunk(file, o.Noted)
		}
		if slices.ContainsFunc(found, func(f gate.Finding) bool { return f.Key == o.Key }) {
			continue
		}
		lacking = append(lacking, o)
		if tree.PutAway(file) {
			r.Away = append(r.Away, o.Key)
		}
	}
	if r.query.Since.Agent == "" { // what a subagent's review lacks may be a sibling's
		r.findAgain(ctx, tree, lacking)
	}
	if ctx.Err() != nil {
		r.Rechecked, r.Skipped = nil, union(r.Skipped, "the open findings: out of time")
	}
	return earlier.Findings
}

// wasLookedFor reports whether a finding is in a work tree, and the review there skipped neither its file nor its check.
func wasLookedFor(o *gate.OpenFinding, root string, skipped []string) bool {
	file := filepath.FromSlash(o.File)
	if file != "" && change.RootOf(file) != root { // one of an earlier version has no file, and is in any tree
		return false
	}
	name, _ := filepath.Rel(root, file)
	return !slices.ContainsFunc(skipped, func(entry string) bool {
		return strings.HasPrefix(entry, prose.Quote(filepath.ToSlash(name))+": ") || strings.HasPrefix(entry, o.Check+": ")
	})
}

// findAgain adds those of some open findings that still stand, though others have edited their lines or renamed their file.
func (r *report) findAgain(ctx context.Context, tree ledger.Changed, open []*gate.OpenFinding) {
	var files []string
	for _, o := range open {
		files = append(files, filepath.FromSlash(o.File))
	}
	anew := tree.Anew(files)
	if anew.Files == nil {
		return
	}
	findings := review.Run(ctx, anew, r.options(), checks.All()).Findings
	for i, f := range r.convert(anew.Root, findings) {
		if slices.ContainsFunc(open, func(o *gate.OpenFinding) bool { return o.Key == f.Key || isRenamed(o, f) }) {
			f.Committed = tree.Status != nil && !tree.Status.IsDirty(findings[i].Path)
			f.LeftOut = r.query.Commit && leftOut(r.commits, tree, findings[i].Path)
			r.Earlier = append(r.Earlier, f)
		}
	}
}

// isRenamed leaves out debug findings, whose subjects anybody's code may share.
func isRenamed(o *gate.OpenFinding, f gate.Finding) bool {
	return f.Check != "debug" && o.MayHaveMovedTo(f)
}

// recheckRemoved counts as looked for the open findings of a work tree that is gone.
func (r *report) recheckRemoved() {
	for _, o := range r.query.Open {
		if r.query.Review != nil && o.File != "" && change.RootOf(filepath.FromSlash(o.File)) == "" {
			r.Rechecked = append(r.Rechecked, o.Key)
		}
	}
}
