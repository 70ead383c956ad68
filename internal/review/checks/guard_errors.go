package checks

import (
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// swallowedErrors finds errors that a function handled or passed on and now drops, and new handlers that drop every error.
func swallowedErrors(p *review.Pass, e *repo.Edit) {
	f, told := e.After, map[int]bool{}
	tell := func(m syntax.Span, message string) {
		if line := f.Line(m.Start); !told[line] && f.InProduct(m.Start) && !isExplained(f, statementAt(f, m)) {
			told[line] = true
			p.Report(review.AboutCode(f, m, message), true)
		}
	}
	if !e.Created {
		for _, m := range newMatches(e, f.Lang.Drops) {
			if wasHandled(e, m) {
				tell(m, "an error that this function handled or passed on is now swallowed")
			}
		}
	}
	if swallows := newMatches(e, f.Lang.Swallows); len(swallows) > 0 && !swallowsByHabit(p, e) {
		for _, m := range swallows {
			tell(m, "every error is swallowed here")
		}
	}
}

// wasHandled reports whether handling left a function as the dropping of an error came, from calls that it made already.
func wasHandled(e *repo.Edit, m syntax.Span) bool {
	lang, d := e.After.Lang, e.After.DefAt(m.Start)
	if d == nil || e.Was(d) == nil {
		return false
	}
	growth := func(pattern syntax.Pattern) int {
		return len(e.After.Matches(pattern, d.Span)) - len(e.Before.Matches(pattern, e.Was(d).Span))
	}
	return growth(lang.Handles) < 0 && growth(lang.Drops) > 0 && repeatsCall(e, d, statementAt(e.After, m))
}

// swallowsByHabit reports whether a file, or an old one near it, let errors go before, so that this is their design.
// A user who has guard block has said that it is not.
func swallowsByHabit(p *review.Pass, e *repo.Edit) bool {
	const sample = 30
	lang := e.After.Lang
	if slices.Contains(p.Block, "guard") {
		return false
	}
	others := slices.DeleteFunc(slices.Clone(p.Under(path.Dir(path.Dir(e.Path)))), func(name string) bool { return !lang.Reads(name) || p.EditOf(name) != nil })
	return lang.Swallows.Matches(e.Before.Code) || slices.ContainsFunc(repo.NearestFirst(others, e.Path)[:min(len(others), sample)], func(name string) bool {
		return repo.RoleOf(name) == repo.Product && lang.Swallows.Matches(p.Text(name))
	})
}

// statementAt returns the innermost statement that holds a match. Where that is only the check of an error, the one before it comes too.
func statementAt(f *repo.File, m syntax.Span) syntax.Span {
	for _, b := range f.Blocks { // the innermost comes first
		i := slices.IndexFunc(b.Stmts, func(s syntax.Stmt) bool { return s.Has(m.Start) })
		if i < 0 {
			continue
		}
		if s := b.Stmts[i]; i > 0 && s.Tokens[0].Text == "if" && !strings.Contains(f.Code[s.Start:m.Start], "(") {
			return syntax.Span{Start: b.Stmts[i-1].Start, End: s.End}
		}
		return b.Stmts[i].Span
	}
	return m
}

// repeatsCall reports whether each call in an attempt is one that its function made before, and makes no more often now.
func repeatsCall(e *repo.Edit, d *syntax.Def, attempt syntax.Span) bool {
	before, now := calls(e.Was(d).Tokens), calls(d.Tokens)
	repeats := false
	for name := range calls(e.After.Tokens(attempt)) {
		if syntax.Listed("ok catch suppress unwrap_or_default", name) { // these do the dropping
			continue
		}
		if repeats = now[name] <= before[name]; !repeats {
			return false
		}
	}
	return repeats
}

func calls(tokens []syntax.Token) map[string]int {
	names := map[string]int{}
	for i, t := range tokens[:max(0, len(tokens)-1)] {
		if t.Class != syntax.Sign && tokens[i+1].Text == "(" {
			names[t.Text]++
		}
	}
	return names
}

// isExplained reports whether an attempt has a comment, or only clears up or probes, where a failure is to be expected.
// A ponytail: comment or a suppression is left to waive the finding, so that the user hears of it.
func isExplained(f *repo.File, attempt syntax.Span) bool {
	const tidying = "close unlink rm remove delete abort cancel kill terminate dispose destroy stop cleanup release unlock disconnect shutdown rollback stat access exists"
	const handler syntax.Pattern = `^(?:\} )?(?:finally|except|catch|rescue|ensure)\b`
	if slices.ContainsFunc(above(f, attempt.Start), handler.Matches) { // a second error must not hide the first
		return true
	}
	comments := commentsIn(f, withCommentAbove(f, attempt))
	waives := hasAny(comments, "ponytail") || slices.ContainsFunc(f.Suppressions(), func(s syntax.Suppression) bool { return attempt.Has(s.Start) })
	return comments != "" && !waives || f.Lines(attempt) <= 5 && hasAny(f.Source(attempt), tidying)
}
