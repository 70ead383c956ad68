// Package review is the engine that runs checks on a change: what a check is
// and what it finds, and the waivers, order, limits and time that all share.
// The checks are in the packages below it, and checks.All lists them.
package review

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/syntax"
)

// A Check looks for one kind of fault.
type Check struct {
	Name    string
	Doc     string // what it finds, in one line, for help and SARIF
	Run     func(*Pass)
	Quick   bool           // it parses only the files whose text gives it a reason, so it runs first
	Lasting bool           // further work does not resolve what it finds
	Rules   syntax.Pattern // the rules of other tools whose suppression waives it
}

// Options are the user's policy.
type Options struct {
	Block   []string               // checks whose sure findings block
	Ignore  []string               // globs of paths to report nothing in
	Allow   []string               // dependencies that are wanted
	Dismiss []Dismissal            // findings that are not wanted
	Plans   []string               // globs, in any letter case, of files that are never stray
	Only    func(path string) bool // if set, report only in these files
	Cache   *repo.Cache            // if set, it spares this review what earlier ones did
	// Progress, if set, is told how far the review has got, from any goroutine.
	Progress func(step string, done, total int)
	// Lasting asks only for what further work will not resolve: copies, replaceable dependencies and backups.
	// A change that adds nothing of the sort then costs no look at the repository.
	Lasting bool
}

// Ignores reports whether a glob of Ignore matches the path or a directory above it.
func (o Options) Ignores(path string) bool {
	return slices.ContainsFunc(o.Ignore, func(glob string) bool { return inGlob(glob, path) })
}

// inGlob takes an accented letter for the same whether it is stored as one character or as two.
func inGlob(glob, path string) bool {
	glob = strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/")
	glob, path = change.Fold(norm.NFC.String(glob)), change.Fold(norm.NFC.String(path))
	return doublestar.MatchUnvalidated(glob, path) || doublestar.MatchUnvalidated(glob+"/**", path)
}

// Covers reports whether findings in a file are wanted.
func (o Options) Covers(path string) bool {
	return !o.Ignores(path) && (o.Only == nil || o.Only(path))
}

// A Report is the outcome of a review.
type Report struct {
	Findings []Finding // blocking first, then by place
	Waived   []Finding // waived by a comment or a suppression that the change added
	Spared   []Finding // no findings, and not fixed: others may use the code, or the user dismissed it
	Skipped  []string  // what was not examined, and why
	Unread   []string  // the changed code that stile does not read: languages, and files with the reason
}

// Run reviews a change. When ctx ends it returns what it has, and says so in Skipped.
func Run(ctx context.Context, c *change.Change, o Options, checks []Check) Report {
	p := newPass(ctx, c, o)
	for _, check := range inOrder(checks, o) {
		p.check = check
		panicked := p.Err() == nil && repo.Panics(func() { check.Run(p) })
		switch {
		case ctx.Err() != nil:
			p.report.Skipped = append(p.report.Skipped, check.Name+": out of time")
		case p.Err() != nil:
			p.report.Skipped = append(p.report.Skipped, check.Name+": "+p.Err().Error())
		case panicked:
			p.report.Skipped = append(p.report.Skipped, check.Name+": "+syntax.ErrInternal.Error())
		}
	}
	r := p.report
	r.Findings, r.Waived, r.Spared = sorted(r.Findings), sorted(r.Waived), sorted(r.Spared)
	r.Skipped, r.Unread = p.skipped(), p.unread()
	return r
}

// inOrder returns the checks to run: the quick ones, then those that can block, then the rest.
func inOrder(checks []Check, o Options) []Check {
	var quick, blocking, rest []Check
	for _, c := range checks {
		switch {
		case o.Lasting && !c.Lasting:
		case c.Quick:
			quick = append(quick, c)
		case slices.Contains(o.Block, c.Name):
			blocking = append(blocking, c)
		default:
			rest = append(rest, c)
		}
	}
	return slices.Concat(quick, blocking, rest)
}

func sorted(findings []Finding) []Finding {
	slices.SortFunc(findings, func(a, b Finding) int {
		switch {
		case a.Blocking && !b.Blocking:
			return -1
		case b.Blocking && !a.Blocking:
			return 1
		}
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(a.Check, b.Check), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(findings)
}

// skipped lists what the checks passed over, and the files that could not be parsed.
func (p *Pass) skipped() []string {
	for name, reason := range p.Skipped() {
		switch {
		case !p.Covers(name):
		case errors.Is(reason, syntax.ErrNoCgo):
			p.report.Skipped = append(p.report.Skipped, syntax.LangOf(name).Name+": "+reason.Error())
		default:
			p.report.Skipped = append(p.report.Skipped, prose.Quote(name)+": "+reason.Error())
		}
	}
	return sortedSet(p.report.Skipped)
}

func sortedSet(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}
