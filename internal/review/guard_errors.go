package review

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// swallowedErrors finds handlers that drop every error, and errors that a function handled and now drops.
func swallowedErrors(p *Pass) {
	told, lines := map[site]bool{}, map[string]bool{}
	tell := func(e *edit, m syntax.Span, what string, sure bool) {
		if at := place(e.now.Path, e.now.Line(m.Start)); !lines[at] && !explained(e.now, m) && !e.now.InTest(m.Start) && !isBestEffort(e.now, m) {
			told[site{e.now, e.now.DefAt(m.Start)}], lines[at] = true, true
			p.Report(aboutCode(e.now, m, what+"; handle it, pass it on, or say why in a comment"), sure)
		}
	}
	for e, m := range introducedCode(p, func(f *syntax.File) []syntax.Pattern { return []syntax.Pattern{f.Lang.Swallows} }) {
		if e.created {
			tell(e, m, "an error is swallowed", true)
		} else {
			tell(e, m, "an error is now swallowed", true)
		}
	}
	for e := range p.subjects() {
		for _, d := range e.now.Defs {
			if !told[site{e.now, d}] {
				for _, m := range newlyDropped(e, d) {
					tell(e, m, "an error is now swallowed", true)
				}
			}
		}
	}
	// A function whose name says that it may come back with nothing has no other way to say so.
	const mayFail syntax.Pattern = `^_*(?i:try|maybe|safe|is|has|can|should|exists|probe|detect|find|lookup|parse|check)(?:[A-Z_]|$)|(?i:or_?(?:null|none|default|empty|undefined)|safe(?:ly)?|if_?\w+)$`
	for e, m := range introducedCode(p, func(f *syntax.File) []syntax.Pattern { return []syntax.Pattern{f.Lang.Invents}[:count(!f.Test)] }) {
		if in := e.now.DefAt(m.Start); (in == nil || !mayFail.Matches(in.Name) && !declaresNothing(in, e.now.Source(m))) && !isExample(e.now.Path) {
			tell(e, m, "any error is swallowed here, and a made-up result takes its place", false)
		}
	}
}

// isBestEffort reports whether all that a handler guards is a short attempt at something that may well fail.
// Nothing can be done about a failure to clear up or to show a notice, a failed probe means absent, and a reply need have no body.
func isBestEffort(f *syntax.File, m syntax.Span) bool {
	const tidies syntax.Pattern = `(?i)(?:close|unlink|\brm|remove|delete|abort|cancel|kill|terminate|dispose|destroy|stop|clean|release|unlock|disconnect|shutdown|rollback)\w*\(`
	const probes syntax.Pattern = `(?i)\b(?:l?stat|access|exists|realpath|readlink|which)(?:sync)?\(|(?:\.json\(\)|\.text\(\)|toast|notif|\bplay\().*\s*\.$`
	attempt := syntax.Span{Start: f.LineSpan(f.Line(m.Start)).Start, End: m.Start}
	for _, b := range f.Blocks { // the innermost comes first
		if i := slices.IndexFunc(b.Stmts, func(s syntax.Stmt) bool { return s.Has(m.Start) }); i >= 0 {
			attempt.Start = b.Stmts[i].Start
			break
		}
	}
	return codeLines(f, attempt) <= 5 && (tidies.Matches(f.Source(attempt)) || probes.Matches(f.Source(attempt)))
}

// declaresNothing reports whether a handler returns no value, from a function whose type says that it may.
func declaresNothing(d *syntax.Def, handler string) bool {
	const optional, nothing syntax.Pattern = `\)[^()]*(?:\|(?:null|undefined|None)\b|Optional\[)[^()]*$`, `return (?:null|undefined|None)\b`
	return optional.Matches(d.Signature) && nothing.Matches(handler)
}

// newlyDropped returns the places where a function drops an error, if handling went as they came.
func newlyDropped(e *edit, d *syntax.Def) []syntax.Span {
	was, lang := e.before[d.FullName()], e.now.Lang
	if was == nil || len(d.Body) == 0 || slices.Equal(was.Body, d.Body) {
		return nil
	}
	drops, dropped := e.now.Matches(lang.Drops, d.Span), e.old.Matches(lang.Drops, was.Span)
	if len(drops) <= len(dropped) || len(e.now.Matches(lang.Handles, d.Span)) >= len(e.old.Matches(lang.Handles, was.Span)) {
		return nil
	}
	key := func(f *syntax.File) func(syntax.Span) string {
		return func(m syntax.Span) string { return lineKey(f, m) }
	}
	return slices.DeleteFunc(unmatched(drops, key(e.now), tally(dropped, key(e.old))), func(m syntax.Span) bool {
		return e.now.DefAt(m.Start) != d || !wasHandled(e.old.Source(was.Span), site{e.now, d}, m)
	})
}

// explained reports whether a match has a comment in or beside it. A ponytail: comment
// or a suppression is left to waive the finding, so that the user hears of it.
func explained(f *syntax.File, m syntax.Span) bool {
	m.End = m.Start + len(strings.TrimRight(f.Source(m), "\n"))
	text := around(f.Text, m, 1)
	return text != around(f.Code, m, 1) && !strings.Contains(strings.ToLower(text), "ponytail:") &&
		!slices.ContainsFunc(f.Suppressions(), func(s syntax.Suppression) bool { return s.Covers.Has(m.Start) && s.Rules == "" })
}

// wasHandled reports whether the call whose error is dropped is one that the function already made, and kept the error of.
func wasHandled(old string, now site, m syntax.Span) bool {
	text := around(now.file.Code, m, 0)
	inline := discards(text)
	if !inline {
		text = around(now.file.Code, m, 2) // a handler comes after its call
	}
	for at, word := range syntax.Words(text) {
		if strings.HasPrefix(text[at+len(word):], "(") {
			if was := keptCalls(old, word); was > 0 && (!inline || keptCalls(now.file.Code[now.Start:now.End], word) < was) {
				return true
			}
		}
	}
	return !strings.Contains(text, "(")
}

// keptCalls counts the lines that call a function and neither discard its result nor ask only whether it went well.
func keptCalls(code, name string) (n int) {
	const ignores syntax.Pattern = `^(?:.*\n\s*if |.*)err == nil|^.*if let Ok\(`
	at := 0
	for line := range strings.Lines(code) {
		n += count(strings.Contains(line, name+"(") && !discards(line) && !ignores.Matches(code[at:]))
		at += len(line)
	}
	return n
}

func discards(line string) bool {
	return slices.ContainsFunc([]string{"_ =", "_ :=", ".ok()", ".unwrap_or"}, func(s string) bool { return strings.Contains(line, s) })
}
