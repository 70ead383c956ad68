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
	letsErrorsGo := swallowsByHabit(p)
	for e, m := range introducedCode(p, func(f *syntax.File) []syntax.Pattern { return []syntax.Pattern{f.Lang.Swallows} }) {
		if !e.now.InTest(m.Start) && !letsErrorsGo(e) {
			tell(e, m, []string{"an error is now swallowed", "an error is swallowed"}[count(e.created)], true)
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
		if in := e.now.DefAt(m.Start); (in == nil || !mayFail.Matches(in.Name) && !declaresNothing(in, e.now.Source(m))) && !isExample(e.now.Path) && !isScript(e.now) && !letsErrorsGo(e) {
			tell(e, m, "any error is swallowed here, and a made-up result takes its place", false)
		}
	}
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
