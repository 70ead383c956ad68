package checks

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// placeholder finds code that looks like work and does none.
func placeholder(p *review.Pass) {
	p.Each(p.Edits(), func(e *repo.Edit) {
		emptyTests(p, e)
		for _, d := range e.After.Defs {
			isShort := len(d.Stmts) <= 3 && len(d.Tokens) <= 60
			if !d.IsFunc() || !isShort || !e.After.InProduct(d.At) || !isWritten(e, d) {
				continue
			}
			if evidence := stub(p, e.After, d); evidence != "" {
				p.Report(review.AboutDef(e.After, d, prose.Quote(d.FullName())+" "+evidence), true)
			}
		}
		for _, s := range newSpans(e, idleBranches) {
			p.Report(review.AboutCode(e.After, s, "both branches of this condition do the same"), true)
		}
	})
}

// idleBranches returns the conditions in product code that choose between equals.
func idleBranches(f *repo.File) (found []syntax.Span) {
	for _, b := range f.Branches {
		isIdle := len(b.Then) > 0 && slices.EqualFunc(b.Then, b.Else, func(x, y syntax.Token) bool { return x.Text == y.Text })
		if isIdle && f.InProduct(b.Start) {
			found = append(found, b.Span)
		}
	}
	return found
}

// isWritten reports whether the change added a function or gave it another body.
func isWritten(e *repo.Edit, d *syntax.Def) bool {
	if was := e.Was(d); was != nil {
		return !slices.Equal(was.Body, d.Body) && len(d.Stmts) > 0 && e.Wrote(d.Stmts[0].Span)
	}
	return e.IsAdded(d)
}

// stub says how a function shows that its work is not done, or returns "".
func stub(p *review.Pass, f *repo.File, d *syntax.Def) string {
	const admits syntax.Pattern = `\b(?:TODO|FIXME)\b|(?i:\bplaceholder (?:impl|for|until|logic|value|-)|(?:#|//) *(?:placeholder|stub)\b|\bfor now\b|not (?:yet )?implemented|` +
		`in a real (?:impl|app|system)|(?:real|actual) implementation)`
	for i, s := range d.Stmts {
		if i == len(d.Stmts)-1 && f.Lang.Stubs.Matches(f.Source(s.Span)) {
			if d.Kind == syntax.Method && mayStayUnwritten(p, f, d) {
				return ""
			}
			return "only says that it is not written"
		}
		if !isFixed(s) {
			return ""
		}
	}
	// A comment after the last statement is outside a body that ends with its indentation.
	whole := withCommentAbove(f, syntax.Span{Start: d.Start, End: min(len(f.Text), d.End+1)})
	if admits.Matches(commentsIn(f, whole)) && !strings.Contains(f.Text[whole.Start:whole.End], "abstract") {
		return "gives a fixed answer, under a comment that says that its work is not done"
	}
	return ""
}

// mayStayUnwritten reports whether a method is one that its type has to have and does not support, or that a subclass will supply.
func mayStayUnwritten(p *review.Pass, f *repo.File, d *syntax.Def) bool {
	if hasAny(f.Text[d.Start:d.End], "todo") {
		return false
	}
	if d.World == syntax.Root && f.Lang.Static || hasAny(d.Owner, "base abstract") {
		return true
	}
	files, all := filesWith(p, f.Lang, d.Owner)
	return !all || slices.ContainsFunc(files, func(other *repo.File) bool {
		return slices.ContainsFunc(other.Defs, func(sub *syntax.Def) bool { return slices.Contains(sub.Bases, d.Owner) })
	})
}

// isFixed reports whether a statement does nothing, or answers with literals alone.
func isFixed(s syntax.Stmt) bool {
	if len(s.Tokens) > 1 && (s.Tokens[0].Text == "_" || s.Tokens[1].Text == "_") {
		return len(s.Tokens) <= 4
	}
	for i, t := range s.Tokens {
		isCall := i+1 < len(s.Tokens) && s.Tokens[i+1].Text == "(" && t.Class != syntax.Sign
		isVariable := t.Class == syntax.Name && !t.Data && t.Text[0] > 'Z'
		switch {
		case t.Class == syntax.Local, syntax.Listed("this self =", t.Text):
			return false
		case isVariable && !syntax.Listed("nil true false vec undefined", t.Text):
			return false
		case isCall && !syntax.Listed("Ok Some new default resolve from to_string into", t.Text):
			return false
		}
	}
	return true
}
