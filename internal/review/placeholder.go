package review

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// placeholder finds code that looks like work and does none.
func placeholder(p *Pass) {
	for e := range p.covered() {
		emptyTests(p, e)
		if e.now.Test || isExample(e.now.Path) {
			continue
		}
		for _, d := range e.now.Defs {
			if s := (site{e.now, d}); d.IsFunc() && !d.Test && len(d.Stmts) <= 3 && isWritten(e, d) && isStub(p, s) {
				p.Report(s.finding(s.name()+" stands in for work that is not done; write it or delete it"), true)
			}
		}
		for _, b := range e.now.Branches {
			if len(b.Then) > 0 && slices.EqualFunc(b.Then, b.Else, func(x, y syntax.Token) bool { return x.Text == y.Text }) &&
				(e.wrote(b.Span) || e.gained[e.now.Line(int(b.Then[0].At))] || e.gained[e.now.Line(int(b.Else[0].At))]) && !e.now.InTest(b.Start) && !e.now.IsSpoiled(b.Start) {
				p.Report(aboutCode(e.now, b.Span, "both branches of this condition do the same; drop it, or make them differ"), true)
			}
		}
	}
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
	from := s.Start
	for line := s.file.Line(from) - 1; line > 0 && strings.HasPrefix(strings.TrimSpace(s.file.Text[s.file.LineSpan(line).Start:from]), s.file.Lang.Comment); line-- {
		from = s.file.LineSpan(line).Start
	}
	// A comment after the last statement is outside a body that ends with its indentation.
	text := s.file.Text[from:s.file.LineSpan(s.file.Line(s.End)).End]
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

// emptyTests finds new tests that cannot fail but by a crash, and do not say that this is their point.
func emptyTests(p *Pass, e *edit) {
	const smoke syntax.Pattern = `(?i)panic|crash|throw|raise|error|exception|fail|compil|smoke|import|hang|leak|race|safe|no.?op|without|type|main$|succeed|accept|allow|valid(?:[^a]|$)|\bok|_ok`
	tests := e.now.Tests()
	name := func(t syntax.Test) string { return t.Name }
	for _, t := range unmatched(tests, name, tally(e.old.Tests(), name)) {
		if t.Group || t.Skipped || smoke.Matches(t.Name) || !e.wrote(t.Span) || asserts(e.now, t.Span) || hasHelper(e.now, t.Span, 0) ||
			smoke.Matches(commentsIn(e.now, t.Span)) {
			continue
		}
		f := aboutCode(e.now, t.Span, testName(t)+" asserts nothing; make it check a result, or delete it")
		f.Line, f.Cut = t.Line, e.now.Lines(t.Span)
		p.Report(f, false)
	}
}

func commentsIn(f *syntax.File, s syntax.Span) (text string) {
	for i := s.Start; i < s.End; i++ {
		if f.Text[i] != f.Code[i] {
			text += f.Text[i : i+1]
		}
	}
	return text
}

// asserts reports whether code can fail a test. Asserting that true is true cannot.
func asserts(f *syntax.File, s syntax.Span) bool {
	const (
		words   syntax.Pattern = `(?i)assert|expect|should|require\.|verif|check|ensure|snapshot`
		vacuous syntax.Pattern = `assert True\b|assert(?:True|!|\.ok)?\((?:true|True)\)|expect\((?:true|1)\)\.to\w+\((?:true|1)?\)|assert_eq!\(1, 1\)|assert 1 == 1`
	)
	code := f.Source(s)
	for m := vacuous.Find(code); m != nil; m = vacuous.Find(code) {
		code = strings.ReplaceAll(code, m[0], "")
	}
	for at, word := range syntax.Words(code) {
		if in := f.DefAt(s.Start); !f.InString(s.Start+at) && (in == nil || in.Name != word) && words.Matches(word+code[at+len(word):min(len(code), at+len(word)+1)]) {
			return true
		}
	}
	return f.Lang.Asserts.Matches(code)
}

// hasHelper reports whether code calls something that asserts, or that comes from other test code and so may.
func hasHelper(f *syntax.File, s syntax.Span, depth int) bool {
	code := f.Source(s)
	for at, word := range syntax.Words(code) {
		if in := f.DefAt(s.Start); f.InString(s.Start+at) || in != nil && in.At == s.Start+at {
			continue
		} else if in != nil && slices.ContainsFunc(in.Inputs, func(t syntax.Token) bool { return t.Text == word }) && strings.HasPrefix(code[at+len(word):], "(") {
			return true // a fixture
		}
		if from := f.Globals[word].From; from != "" && (strings.Contains(from, "helper") || strings.Contains(from, "util") || syntax.IsTest(from+"/x")) &&
			!syntax.Listed("testing node:test test", from) {
			return true
		}
		if !strings.HasPrefix(code[at+len(word):], "(") {
			continue
		}
		known := false
		for r := range f.Refs(word) { // its definition here, which may be nested too deep to be a Def
			if d := f.DefAt(r.Start); d != nil && d.At == r.Start && !d.Has(s.Start) {
				if known = true; f.InTest(d.At) && (depth > 2 || asserts(f, d.Span) || hasHelper(f, d.Span, depth+1)) {
					return true
				}
			} else if !s.Has(r.Start) && syntax.Pattern(`(?:function|const|let) $`).Matches(f.Code[max(0, r.Start-9):r.Start]) {
				return true
			}
		}
		if !known && strings.HasSuffix(code[:at], "self.") { // inherited
			return true
		}
	}
	return false
}

// testName is how a finding names a test, whose title is free text that it must not quote.
func testName(t syntax.Test) string {
	if t.Titled {
		return "a test"
	}
	return safe(t.Name)
}
