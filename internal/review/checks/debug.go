package checks

import (
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// debug finds what was put in to look at the code, and left there. What can block comes first, one file at a time.
func debug(p *review.Pass) {
	var printing []*repo.Edit
	p.Each(p.Changed(), func(e *repo.Edit) {
		lang, lines := syntax.LangOf(e.Path), slices.Collect(e.GainedLines())
		text := strings.Join(lines, "\n")
		mayPause := slices.ContainsFunc(lang.Pauses, func(pause syntax.Pattern) bool { return pause.Matches(text) })
		mayFocus := repo.RoleOf(e.Path) == repo.Test && lang.Focuses.Matches(text)
		if (mayPause || mayFocus) && len(p.Load([]*repo.Edit{e})) > 0 {
			pauses(p, e)
			focuses(p, e)
		}
		if slices.ContainsFunc(lines, lang.Prints.Matches) {
			printing = append(printing, e)
		}
	})
	p.Each(p.Load(printing), func(e *repo.Edit) { traces(p, e) })
}

func pauses(p *review.Pass, e *repo.Edit) {
	f := e.After
	if f.Role != repo.Product && f.Role != repo.Test {
		return
	}
	for _, m := range newMatches(e, f.Lang.Pauses...) {
		name, _, isCall := strings.Cut(strings.TrimRight(f.Source(m), ";} \t\n"), "(")
		before := strings.TrimRight(f.Code[:m.Start], " \t")
		isValue := !isCall && before != "" && !strings.ContainsAny(before[len(before)-1:], "\n;{})")
		if isValue || strings.HasSuffix(before, ".") || isOwnName(f, m) || isOnRequest(f, m.Start) {
			continue
		}
		// A compiled test may print a value that it does not check.
		sure := f.Role == repo.Product || !f.Lang.Static
		p.Report(aboutCall(f, m, strings.TrimSuffix(name, "!"), " is for debugging, and nothing switches it off"), sure)
	}
}

func focuses(p *review.Pass, e *repo.Edit) {
	if e.After.Role != repo.Test {
		return
	}
	for _, m := range newMatches(e, e.After.Lang.Focuses) {
		name := strings.Trim(e.After.Source(m), " \t(\"'`")
		if strings.Contains(name, ".") || !isOwnName(e.After, m) {
			p.Report(aboutCall(e.After, m, name, " keeps the other tests from running"), true)
		}
	}
}

// aboutCall is a finding whose message starts with its subject.
func aboutCall(f *repo.File, s syntax.Span, name, rest string) review.Finding {
	finding := review.AboutCode(f, s, prose.Quote(name)+rest)
	finding.Subject = name
	return finding
}

// isOwnName reports whether the first name in a span is bound by its file to something else than the language's or a module's own.
func isOwnName(f *repo.File, s syntax.Span) bool {
	tokens := f.Tokens(s)
	if len(tokens) == 0 {
		return false
	}
	first := tokens[0]
	if d := f.DefAt(int(first.At)); d != nil && d.At == int(first.At) {
		return true
	}
	g, bound := f.Globals[first.Text]
	isModule := g.Member == "" && path.Base(g.From) == first.Text
	return first.Class == syntax.Local || bound && !isModule
}

// isOnRequest reports whether code is under a condition, or in a function or a file, that is there for debugging.
func isOnRequest(f *repo.File, offset int) bool {
	const debugging = "debug debugs debugger debugging verbose verbosity pdb dev development"
	for _, line := range above(f, offset) {
		if hasAny(line, "if elif unless case when") && hasAny(line, debugging+" trace tracing") {
			return true
		}
	}
	if d := f.DefAt(offset); d != nil && hasAny(d.FullName()+" "+d.Variant, debugging) {
		return true
	}
	return hasAny(repo.Stem(f.Path), debugging)
}
