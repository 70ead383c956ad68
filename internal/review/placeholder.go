package review

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// placeholder finds code that looks like work and does none.
func placeholder(p *Pass) {
	for e := range p.covered() {
		if isExample(e.now.Path) {
			continue
		}
		if emptyTests(p, e); e.now.Test {
			continue
		}
		for _, d := range e.now.Defs {
			if s := (site{e.now, d}); d.IsFunc() && !d.Test && len(d.Stmts) <= 3 && isWritten(e, d) && isStub(p, s) {
				p.Report(s.finding(s.name()+" stands in for work that is not done; write it or delete it"), true)
			}
		}
	}
	key := func(_ *syntax.File, b syntax.Branch) string { return syntax.Stmt{Tokens: b.Then}.Shape() }
	for e, b := range introduced(p, idleBranches, key) {
		if !isExample(e.now.Path) {
			p.Report(aboutCode(e.now, b.Span, "both branches of this condition do the same; drop it, or make them differ"), true)
		}
	}
}

// idleBranches returns the conditions in product code that choose between equals.
func idleBranches(f *syntax.File) []syntax.Branch {
	return slices.DeleteFunc(slices.Clone(f.Branches), func(b syntax.Branch) bool {
		return len(b.Then) == 0 || !slices.EqualFunc(b.Then, b.Else, func(x, y syntax.Token) bool { return x.Text == y.Text }) || f.InTest(b.Start) || f.IsSpoiled(b.Start)
	})
}

// isWritten reports whether the change added a function or gave it another body.
func isWritten(e *edit, d *syntax.Def) bool {
	if was := e.before[d.FullName()]; was != nil {
		return !slices.Equal(was.Body, d.Body) && !e.now.IsSpoiled(d.At) && len(d.Stmts) > 0 && e.wrote(d.Stmts[0].Span)
	}
	return slices.Contains(e.added, d)
}

// isStub reports whether a function says that it is not written, or gives a fixed answer under a comment that says so.
func isStub(p *Pass, s site) bool {
	const admits syntax.Pattern = `\b(?:TODO|FIXME)\b|(?i:\bplaceholder (?:impl|for|until|logic|value|-)|(?:#|//) *(?:placeholder|stub)\b|\bfor now\b|not (?:yet )?implemented|` +
		`in a real (?:impl|app|system)|(?:real|actual) implementation)`
	for i, stmt := range s.Stmts {
		if i == len(s.Stmts)-1 && s.file.Lang.Stubs.Matches(s.file.Source(stmt.Span)) {
			// A method may be one that its type has to have and does not support, or that a subclass will supply.
			return s.Kind != syntax.Method || strings.Contains(strings.ToLower(s.file.Text[s.Start:s.End]), "todo") ||
				(!s.Hooked || !s.file.Lang.Static) && !isBase(p, s)
		}
		if !isFixed(stmt) {
			return false
		}
	}
	// A comment after the last statement is outside a body that ends with its indentation.
	text := s.file.Text[commentStart(s.file, s.Start):s.file.LineSpan(s.file.Line(s.End)).End]
	return admits.Matches(text) && !admits.Matches(s.file.Source(s.Span)) && !strings.Contains(text, "abstract")
}

// isBase reports whether a method's type is there to be extended.
func isBase(p *Pass, s site) bool {
	return strings.Contains(s.Owner, "Base") || strings.Contains(s.Owner, "Abstract") ||
		slices.ContainsFunc(mentioners(p, site{s.file, &syntax.Def{Name: s.Owner}}), func(f *syntax.File) bool {
			return f == nil || slices.ContainsFunc(f.Defs, func(d *syntax.Def) bool { return slices.Contains(d.Bases, s.Owner) })
		})
}

// isFixed reports whether a statement does nothing, or answers with literals alone.
func isFixed(s syntax.Stmt) bool {
	if len(s.Tokens) > 1 && (s.Tokens[0].Text == "_" || s.Tokens[1].Text == "_") {
		return len(s.Tokens) <= 4
	}
	for i, t := range s.Tokens {
		isCall := i+1 < len(s.Tokens) && s.Tokens[i+1].Text == "(" && t.Class != syntax.Sign
		isWord := t.Class == syntax.Name && !t.Data && t.Text[0] > 'Z' && !syntax.Listed("nil true false vec undefined", t.Text)
		if t.Class == syntax.Local || isWord || syntax.Listed("this self =", t.Text) || isCall && !syntax.Listed("Ok Some new default resolve from to_string into", t.Text) {
			return false
		}
	}
	return true
}
