// Package review finds, with no model, what a change need not have added and
// what it should not have cut. Each check is one file and one line in checks.
package review

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/syntax"
)

// A Check looks for one kind of fault. Waivers, ignores, order, limits and time are the engine's.
type Check struct {
	Name    string
	Doc     string // what it finds, in one line, for help and SARIF
	Run     func(*Pass)
	Lasting bool           // further work does not resolve what it finds
	Rules   syntax.Pattern // the rules of other tools whose suppression waives it
}

// Checks lists every check.
func Checks() []Check {
	const dead = `unused|dead_?code|u1000|unparam|f401|f8[14]1|arg00|w061`
	return []Check{
		{"duplicate", "a copy or near copy of a function, or a pasted block", duplicate, true, `dupl|identical|r0801`},
		{"unused", "a function, type, value, field, parameter, import or file that nothing uses", unused, false, dead},
		{"orphan", "one of those whose last use the change removed", orphan, false, dead},
		{"stray", "a backup, a scratch script, a log or a note on the work", stray, true, ""},
		{"debug", "a breakpoint, a focused test, or a print that only traces", debug, false, `console|debug|dbg|print|forbidigo|only|focus|\bt[12]0`},
		{"placeholder", "a stub, a condition whose branches do the same, or a test that checks nothing", placeholder, false, `todo|unimplemented|same|expect-expect`},
		{"stdlib", "a hand-written copy of a standard function", stdlib, false, `modernize|manual_|sim11`},
		{"abstraction", "an interface with one implementation, or a private function that only forwards", abstraction, false, ""},
		{"guard", "a test, an error, a certificate check, a lint or an accessibility label that was cut", guard, false, `empty|ble0|s11[02]|s501|e722|errcheck|nilerr|broad|bare|gosec`},
		{"dependency", "a dependency that the standard library or platform replaces", dependency, true, ""},
		{"unimported", "a runtime dependency that nothing imports", unimported, false, ""},
		{"overlap", "a dependency that does the job of one already installed", overlap, false, ""},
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
	Block   []string               // checks whose sure findings block
	Ignore  []string               // globs of paths to report nothing in
	Allow   []string               // dependencies that are wanted
	Dismiss []Dismissal            // findings that are not wanted
	Plans   []string               // globs, in any letter case, of files that are never stray
	Only    func(path string) bool // if set, report only in these files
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
	glob, path = change.Fold(norm.NFC.String(glob)), change.Fold(norm.NFC.String(path))
	return doublestar.MatchUnvalidated(glob, path) || doublestar.MatchUnvalidated(glob+"/**", path)
}

func (o Options) covers(path string) bool {
	return !o.Ignores(path) && (o.Only == nil || o.Only(path))
}

// A Report is the outcome of a review.
type Report struct {
	Findings []Finding // blocking first, then by place
	Waived   []Finding // waived by a comment or a suppression that the change added
	Spared   []Finding // no findings, and not fixed: others may use the code, the copy is small for so large a change, or the user dismissed it
	Skipped  []string  // what was not examined, and why
	Unread   []string  // the changed code that stile does not read: languages, and files with the reason
}

// A Pass is what the checks work on.
type Pass struct {
	Context context.Context // once it ends, nothing more is reported
	Change  *change.Change
	Options

	check    string
	failure  error   // why the running check cannot be trusted
	current  *edit   // the one that the running check has in hand, if any
	broken   []*edit // those on which it has panicked
	parse    func(context.Context, string, []byte) (*syntax.File, error)
	report   *Report
	added    []addition // nil until additions has run
	parsed   []*edit    // nil until edits has run
	index    index
	projects map[string]*project
	bundles  map[string]bool // by folder
	wholes   map[string]bool // by file and type
	exposure map[*syntax.File]bool

	mu    sync.Mutex
	files map[string]*syntax.File // the work tree's files parsed so far
}

func newPass(ctx context.Context, c *change.Change, o Options) *Pass {
	p := &Pass{Context: ctx, Change: c, Options: o, parse: syntax.Parse, report: &Report{}, files: map[string]*syntax.File{}}
	p.forget()
	return p
}

// forget empties what checks have worked out about the repository. The parsed files stay.
func (p *Pass) forget() {
	p.added, p.index = nil, index{}
	p.projects, p.exposure = map[string]*project{}, map[*syntax.File]bool{}
	p.bundles, p.wholes = map[string]bool{}, map[string]bool{}
}

// Report records a finding. One that is sure blocks if the policy says that this check does; any other is advice.
func (p *Pass) Report(f Finding, sure bool) {
	if p.failure != nil || p.Context.Err() != nil || !p.covers(f.Path) {
		return
	}
	if lang := syntax.LangOf(f.Path); lang != nil && syntax.Listed(lang.Advises, p.check) {
		sure = false
	}
	f.Check, f.Blocking = p.check, sure && slices.Contains(p.Block, p.check)
	p.report.Findings = append(p.report.Findings, f)
}

// spare records what is no finding, and is not fixed either.
func (p *Pass) spare(f Finding) {
	if f.Check = p.check; p.failure == nil {
		p.report.Spared = append(p.report.Spared, f)
	}
}

// Skip records that a file could not be examined. The reason must hold no text from the repository.
func (p *Pass) Skip(path, reason string) {
	if p.covers(path) {
		p.report.Skipped = append(p.report.Skipped, prose.Quote(path)+": "+reason)
	}
}

// Run reviews a change. When ctx ends it returns what it has, and says so in Skipped.
func Run(ctx context.Context, c *change.Change, o Options) Report {
	return run(ctx, c, o, Checks())
}

func run(ctx context.Context, c *change.Change, o Options, checks []Check) Report {
	p := newPass(ctx, c, o)
	r := p.report
	slices.SortStableFunc(checks, func(a, b Check) int {
		return count(slices.Contains(o.Block, b.Name)) - count(slices.Contains(o.Block, a.Name))
	})
	for _, check := range checks {
		if o.Lasting && !check.Lasting {
			continue
		}
		if p.check, p.failure = check.Name, nil; ctx.Err() == nil {
			p.attempt(check)
		}
		if ctx.Err() != nil {
			r.Skipped = append(r.Skipped, check.Name+": out of time")
		} else if p.failure != nil {
			r.Skipped = append(r.Skipped, check.Name+": "+p.failure.Error())
		}
	}
	slices.SortFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(count(b.Blocking)-count(a.Blocking), cmp.Compare(a.Path, b.Path), a.Line-b.Line,
			cmp.Compare(a.Check, b.Check), cmp.Compare(a.Message, b.Message))
	})
	r.Findings = slices.Compact(r.Findings)
	p.dismiss()
	p.waive(checks)
	r.Skipped, r.Unread = sortedSet(r.Skipped), p.unread()
	return *r
}

func sortedSet(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
