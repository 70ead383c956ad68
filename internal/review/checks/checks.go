// Package checks lists every check, and holds the small ones, a file each.
package checks

import (
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/review/copies"
	"github.com/stile/stile/internal/review/dead"
	"github.com/stile/stile/internal/review/deps"
	"github.com/stile/stile/internal/syntax"
)

// deadRules matches the names that other tools give to dead code. Rust's unused_mut and its like are about something else.
const deadRules syntax.Pattern = `unused(?:$|[^_]|_(?:imports|variables|assignments))|dead_?code|\bwarnings\b|\bexported\b|unparam|` +
	`\b(?:u1000|f401|f8[14]1|arg00\d|w061\d|ide005[12]|ide0060|ca18(?:12|23)|cs(?:0169|0414|8321)|sc23(?:17|29)|s1144)\b`

// All lists every check.
func All() []review.Check {
	return []review.Check{
		{
			Name: "duplicate", Doc: "a copy or near copy of a function, or a pasted block",
			Run: copies.Duplicate, Lasting: true, Rules: `dupl|identical|r0801`,
		},
		{
			Name: "unused", Doc: "a function, type, value, field, parameter, import or file that nothing uses",
			Run: dead.Unused, Rules: deadRules,
		},
		{
			Name: "orphan", Doc: "one of those whose last use the change removed",
			Run: dead.Orphan, Rules: deadRules,
		},
		{
			Name: "stray", Doc: "a backup, a scratch script, a log or a note on the work",
			Run: stray, Lasting: true,
		},
		{
			Name: "debug", Doc: "a breakpoint, a focused test, or a print that only traces",
			Run: debug, Quick: true, Rules: `console|debug|dbg|print|forbidigo|only|focus|\bt[12]0`,
		},
		{
			Name: "placeholder", Doc: "a stub, a condition whose branches do the same, or a test that checks nothing",
			Run: placeholder, Rules: `todo|unimplemented|same|expect-expect`,
		},
		{
			Name: "stdlib", Doc: "a hand-written copy of a standard function",
			Run: stdlib, Rules: `modernize|manual_|sim11`,
		},
		{
			Name: "abstraction", Doc: "an interface with one implementation, or a private function that only forwards",
			Run: abstraction,
		},
		{
			Name: "guard", Doc: "a test, an error, a certificate check or an accessibility label that was cut",
			Run: guard, Rules: `empty|ble0|s11[02]|s501|e722|errcheck|nilerr|broad|bare|gosec`,
		},
		{
			Name: "dependency", Doc: "a dependency that the standard library or platform replaces",
			Run: deps.Dependency, Lasting: true,
		},
		{Name: "unimported", Doc: "a runtime dependency that nothing imports", Run: deps.Unimported},
		{Name: "overlap", Doc: "a dependency that does the job of one already installed", Run: deps.Overlap},
	}
}

// Names lists the checks' names.
func Names() (names []string) {
	for _, c := range All() {
		names = append(names, c.Name)
	}
	return names
}
