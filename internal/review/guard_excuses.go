package review

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// isBestEffort reports whether all that a handler guards is a short attempt at something that may well fail.
// Nothing can be done about a failure to clear up or to show a notice, a failed probe means absent, a reply need have no body, a text need not parse,
// one unreadable entry must not end a scan, and an error inside another handler must not hide the first.
func isBestEffort(f *syntax.File, m syntax.Span) bool {
	const tidies syntax.Pattern = `(?i)(?:close|unlink|\brm|remove|delete|abort|cancel|kill|terminate|dispose|destroy|stop|clean|release|unlock|disconnect|shutdown|rollback|interrupt|clear|unload|(?:de|un)register)\w*\(`
	const probes syntax.Pattern = `(?i)\b(?:l?stat|access|exists|realpath|readlink|readdir|which)(?:sync)?\(|storage\.getitem\(|(?:\.json\(\)|\.text\(\)|toast|notif|clipboard|\bplay\().*\s*\.$`
	attempt := syntax.Span{Start: f.LineSpan(f.Line(m.Start)).Start, End: m.Start}
	for _, b := range f.Blocks { // the innermost comes first
		if i := slices.IndexFunc(b.Stmts, func(s syntax.Stmt) bool { return s.Has(m.Start) }); i >= 0 {
			if f.Line(b.Stmts[i].Start) == f.Line(m.Start) && strings.HasSuffix(strings.TrimSpace(f.Source(f.LineSpan(f.Line(m.Start)))), ":") { // the attempt comes after
				attempt.End = b.Stmts[i].End
			}
			attempt.Start = b.Stmts[i].Start
			break
		}
	}
	own := true
	for line := range enclosing(f, m) {
		if !own && syntax.Pattern(`^(?:\} )?(?:finally|except|catch|rescue|ensure)\b`).Matches(line) {
			return true
		}
		own = false
	}
	const reads, skips syntax.Pattern = `(?i)parse\(|\bloads?\(|\bread\w*\(`, `\bcontinue\b`
	const decodes, fetches syntax.Pattern = `(?i)parse\(|\bloads\(|new URL\(|decode\w*\(`, `(?i)read|open|fetch|await`
	const saysNothing syntax.Pattern = `^[^(]*\breturn (?:null|undefined|None|0|false|False|["'/]+)(?:;|\s|$)`
	const owns syntax.Pattern = `(?i)\b(?:skipping|non.?fatal|continuing)\b|\b(?:ok|success)["']?: false|(?:state|status|kind)["']?: ["'](?:error|fail|invalid|unknown)|stderr.*\s*return [12]\s`
	code, handler, lines := f.Source(attempt), f.Source(m), codeLines(f, attempt)
	return isExcused(f, attempt) || owns.Matches(handler) || // it says that it goes on, or tells its caller that it failed
		lines <= 5 && (tidies.Matches(code) || probes.Matches(code) || decodes.Matches(code) && !fetches.Matches(code) && saysNothing.Matches(handler)) ||
		lines <= 3 && reads.Matches(code) && skips.Matches(handler) ||
		syntax.Pattern(`^(?:void )?\w+\.$`).Matches(code) || // a promise with a name fails again where it is awaited
		syntax.Pattern(`^\s*\.then\(`).Matches(f.Code[m.End:min(len(f.Code), m.End+80)]) // a queue goes on after a failure
}

// isExcused reports whether the comments on an attempt, or on the function that makes it, say that it may fail.
func isExcused(f *syntax.File, attempt syntax.Span) bool {
	const (
		anywhere syntax.Pattern = `(?i)best.?effort|non.?(?:fatal|critical)|fire.and.forget|swallow|silently|(?:n't|not|never) (?:let|fail|break|block|throw|raise|propagate)|` +
			`\bon (?:any )?(?:error|failure)|\b(?:null|none|empty \w+) (?:if|when) .{0,60}(?:fail|cannot|can't|unreadable|unpars|invalid)`
		beside syntax.Pattern = `(?i)optional|ignor|fall.?back`
	)
	own, head := commentsIn(f, syntax.Span{Start: commentStart(f, attempt.Start), End: attempt.End}), ""
	if d := f.DefAt(attempt.Start); d != nil && d.IsFunc() {
		head = commentsIn(f, syntax.Span{Start: commentStart(f, d.Start), End: headEnd(d)})
	}
	all := head + "\n" + own
	return (anywhere.Matches(all) || beside.Matches(own)) && !strings.Contains(strings.ToLower(all), "ponytail:") // that waives, and the user hears of it
}

// declaresNothing reports whether a handler returns no value, from a function whose type says that it may.
func declaresNothing(d *syntax.Def, handler string) bool {
	const optional, nothing syntax.Pattern = `\)[^()]*(?:\|(?:null|undefined|None)\b|Optional\[)[^()]*$`, `return (?:null|undefined|None)\b`
	return optional.Matches(d.Signature) && nothing.Matches(handler)
}

// explained reports whether a match has a comment in or beside it. A ponytail: comment
// or a suppression is left to waive the finding, so that the user hears of it.
func explained(f *syntax.File, m syntax.Span) bool {
	m.End = m.Start + len(strings.TrimRight(f.Source(m), "\n"))
	text := around(f.Text, m, 1)
	return text != around(f.Code, m, 1) && !strings.Contains(strings.ToLower(text), "ponytail:") &&
		!slices.ContainsFunc(f.Suppressions(), func(s syntax.Suppression) bool { return s.Covers.Has(m.Start) && s.Rules == "" })
}
