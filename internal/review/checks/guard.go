package checks

import (
	"slices"

	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// guard finds where a change cut too far.
func guard(p *review.Pass) {
	p.Each(p.Edits(), func(e *repo.Edit) {
		insecureSwitches(p, e)
		swallowedErrors(p, e)
		skippedTests(p, e)
	})
	deletedTests(p)
	lostLabels(p)
}

// insecureSwitches finds certificate checks that are switched off, other than by an option that asks for it.
func insecureSwitches(p *review.Pass, e *repo.Edit) {
	f, told := e.After, map[*syntax.Def]bool{}
	for _, m := range newMatches(e, f.Lang.Insecure...) {
		in := f.DefAt(m.Start)
		if told[in] || !f.InProduct(m.Start) || isOptedInto(f, m) {
			continue
		}
		if f.Lang.TLS == "" || f.Lang.TLS.Matches(f.Code) {
			told[in] = true
			p.Report(review.AboutCode(f, m, "certificate checks are switched off"), true)
		}
	}
}

func isOptedInto(f *repo.File, m syntax.Span) bool {
	if d := f.DefAt(m.Start); d != nil && len(d.Stmts) > 0 && m.Start < d.Stmts[0].Start { // an option's default
		return true
	}
	return slices.ContainsFunc(above(f, m.Start), func(line string) bool {
		return hasAny(line, "if else elif case") && hasAny(line, "insecure verify verification signed")
	})
}
