// Package review finds, with no model, what a change need not have added and
// what it should not have cut. Each check is one file and one line in checks.
package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// A Check looks for one kind of fault.
type Check struct {
	Name string
	Doc  string // what it finds, in one line, for help and SARIF
	Run  func(*Pass) error
}

// Checks lists every check, in the order they run.
func Checks() []Check {
	return []Check{
		{"duplicate", "a new function with the body of one that it could call or share", duplicate},
		{"unused", "a new private function or type that no code refers to", unused},
		{"stdlib", "a hand-written copy of a standard function", stdlib},
		{"abstraction", "a new interface with one implementation, or a private function that only forwards", abstraction},
		{"guard", "a test, an error, a certificate check or an accessibility label that was cut", guard},
		{"dependency", "a new dependency that the standard library or platform replaces", dependency},
		{"unimported", "a new runtime dependency that nothing imports", unimported},
		{"overlap", "a new dependency that does the job of one already installed", overlap},
	}
}

// Names lists the checks' names.
func Names() []string {
	var names []string
	for _, c := range Checks() {
		names = append(names, c.Name)
	}
	return names
}

// Options are the user's policy.
type Options struct {
	Block  []string               // checks whose sure findings block
	Ignore []string               // globs of paths to report nothing in
	Allow  []string               // dependencies that are wanted
	Only   func(path string) bool // if set, report only in these files
}

// Ignores reports whether a glob of Ignore matches the path or a directory above it.
func (o Options) Ignores(path string) bool {
	return slices.ContainsFunc(o.Ignore, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, path) || doublestar.MatchUnvalidated(glob+"/**", path)
	})
}

func (o Options) covers(path string) bool {
	return !o.Ignores(path) && (o.Only == nil || o.Only(path))
}

// A Report is the outcome of a review.
type Report struct {
	Findings []Finding // blocking first, then by place
	Waived   []Finding // waived by a ponytail: comment that the change added
	Skipped  []string  // what was not examined, and why
}

// A Pass is what one check works on.
type Pass struct {
	Context context.Context // a check that loops over files returns its error once it ends
	Change  *change.Change
	Options

	check  string
	report *Report
	added  []addition // nil until additions has run
	parsed []*edit    // nil until edits has run

	mu    sync.Mutex
	files map[string]*syntax.File // the work tree's files parsed so far
}

// Report records a finding, which blocks if the policy says that this check does.
// Only Path, Line, Message and Cut need be set.
func (p *Pass) Report(f Finding) {
	f.Blocking = slices.Contains(p.Block, p.check)
	p.add(f)
}

// Advise records a finding that is not sure enough to block.
func (p *Pass) Advise(f Finding) {
	f.Blocking = false
	p.add(f)
}

func (p *Pass) add(f Finding) {
	if f.Check = p.check; p.covers(f.Path) {
		p.report.Findings = append(p.report.Findings, f)
	}
}

// Skip records that a file could not be examined. The reason must hold no text from the repository.
func (p *Pass) Skip(path, reason string) {
	if p.covers(path) {
		p.report.Skipped = append(p.report.Skipped, safe(path)+": "+reason)
	}
}

// Run reviews a change. When ctx ends it returns what it has, and says so in Skipped.
func Run(ctx context.Context, c *change.Change, o Options) Report {
	return run(ctx, c, o, Checks())
}

func run(ctx context.Context, c *change.Change, o Options, checks []Check) Report {
	var r Report
	p := &Pass{Context: ctx, Change: c, Options: o, report: &r, files: map[string]*syntax.File{}}
	for _, check := range checks {
		p.check = check.Name
		err := ctx.Err()
		if err == nil {
			err = check.Run(p)
		}
		if ctx.Err() != nil {
			r.Skipped = append(r.Skipped, check.Name+": out of time")
		} else if err != nil {
			r.Skipped = append(r.Skipped, fmt.Sprintf("%s: %v", check.Name, err))
		}
	}
	p.waive()
	for _, findings := range [][]Finding{r.Findings, r.Waived} {
		slices.SortFunc(findings, func(a, b Finding) int {
			return cmp.Or(count(b.Blocking)-count(a.Blocking), cmp.Compare(a.Path, b.Path), a.Line-b.Line,
				cmp.Compare(a.Check, b.Check), cmp.Compare(a.Message, b.Message))
		})
	}
	slices.Sort(r.Skipped)
	r.Skipped = slices.Compact(r.Skipped)
	return r
}
