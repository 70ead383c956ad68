package review

import (
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/syntax"
)

// emptyTests finds new tests that cannot fail but by a crash, and do not say that this is their point.
func emptyTests(p *Pass, e *edit) {
	const smoke syntax.Pattern = `(?i)panic|crash|throw|raise|error|exception|fail|compil|smoke|import|hang|leak|race|concurren|safe|no.?op|without|type|implements|main$|helper_?process|succeed|ignored|accept|allow|valid(?:[^a]|$)|\bok|_ok`
	if isKept(p, e.now.Path) || isScript(e.now) && e.now.Runs {
		return
	}
	tests := e.now.Tests()
	name := func(t syntax.Test) string { return t.Name }
	for _, t := range unmatched(tests, name, tally(e.old.Tests(), name)) {
		if t.Group || t.Skipped || !e.wrote(t.Span) {
			continue
		}
		var fault string
		switch checks := asserts(e.now, t.Span); {
		case checks && triesNothing(e.now, t):
			fault = " runs none of the project's code, and checks only its own values; make it call that code, or delete it"
		case checks || smoke.Matches(t.Name) || p.hasHelper(e.now, t.Span, 0) || smoke.Matches(commentsIn(e.now, t.Span)):
			continue
		default:
			fault = " asserts nothing; make it check a result, or delete it"
		}
		f := aboutCode(e.now, t.Span, testName(t)+fault)
		f.Line, f.Cut, f.shown = t.Line, e.now.Lines(t.Span), t.Name
		p.Report(f, false)
	}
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
func (p *Pass) hasHelper(f *syntax.File, s syntax.Span, depth int) bool {
	code := f.Source(s)
	for at, word := range syntax.Words(code) {
		if in := f.DefAt(s.Start); f.InString(s.Start+at) || in != nil && in.At == s.Start+at {
			continue
		} else if in != nil && slices.ContainsFunc(in.Inputs, func(t syntax.Token) bool { return t.Text == word }) && strings.HasPrefix(code[at+len(word):], "(") {
			return true // a fixture
		}
		if from := f.Globals[word].From; from != "" && !syntax.Listed("testing node:test test", from) &&
			(syntax.IsTest(from+"/x") || (strings.Contains(from, "helper") || strings.Contains(from, "util")) && !p.isTriedBy(f, from)) {
			return true
		}
		if _, named := f.Globals[word]; !named && strings.HasPrefix(code[at+len(word):], "::") && takesAllHelpers(f) {
			return true
		}
		if !strings.HasPrefix(code[at+len(word):], "(") {
			continue
		}
		known := false
		for r := range f.Refs(word) { // its definition here, which may be nested too deep to be a Def
			if d := f.DefAt(r.Start); d != nil && d.At == r.Start && !d.Has(s.Start) {
				if known = true; f.InTest(d.At) && (depth > 2 || asserts(f, d.Span) || p.hasHelper(f, d.Span, depth+1)) {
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

// isTriedBy reports whether a module is the product's, and a file of tests is named after it.
func (p *Pass) isTriedBy(f *syntax.File, module string) (tried bool) {
	if !slices.Contains(syntax.PathWords(path.Base(f.Path)), path.Base(module)) {
		return false
	}
	for _, name := range p.paths() {
		if takes, _ := (syntax.Import{From: module}).Takes(f.Lang.Module(name)); takes && f.Lang.Reads(name) && name != f.Path {
			if tried = !syntax.IsTest(name); !tried {
				break
			}
		}
	}
	return tried
}

// takesAllHelpers reports whether a file in a folder of tests imports every name of other test code.
func takesAllHelpers(f *syntax.File) bool {
	return isUnder(f.Path, "tests") && !isUnder(f.Path, "src") && slices.ContainsFunc(f.Imports, func(i syntax.Import) bool {
		return i.Member == "*" && (f.Lang.Helpers.Matches(path.Base(i.From)) || syntax.IsTest(i.From+"/x"))
	})
}

// testName is how a finding names a test, whose title is free text that it must not quote.
func testName(t syntax.Test) string {
	if t.Titled {
		return "a test"
	}
	return prose.Quote(t.Name)
}

// triesNothing reports whether all that a test uses is its own variables, records that it fills in, and what its language has for strings and assertions.
func triesNothing(f *syntax.File, t syntax.Test) bool {
	tokens := f.Tokens(t.Span)
	forEffect := func(i syntax.Import) bool { return !f.Lang.Static && i.Member == "*" || i.Name == "_" } // it may change what the language has
	if f.Lang.Inert == "" || f.IsSpoiled(t.Start) || len(tokens) == 0 || slices.ContainsFunc(f.Imports, forEffect) || syntax.Pattern(`shim|polyfill|patch`).Matches(stem(f.Path)) {
		return false
	}
	own, records, methods := map[string]bool{}, false, false
	for _, name := range f.Bound(t.Span) {
		own[name] = true
	}
	if in := f.DefAt(t.Start); in != nil && in.IsFunc() {
		for _, param := range in.Inputs { // a fixture, unless a type says that it is the runner's handle
			own[param.Text] = f.Lang.Static && strings.Contains(in.Signature, "testing.")
		}
		own["self"], tokens = false, in.Tokens
	}
	for i, token := range tokens {
		next, from := tokens[min(i+1, len(tokens)-1)].Text, f.Globals[token.Text].From
		_, defined := f.Globals[token.Text]
		switch {
		case token.Class != syntax.Literal && syntax.Listed("import use this await super crate", token.Text):
			return false
		case token.Class == syntax.Member && next == "(" && slices.ContainsFunc(f.Defs, func(d *syntax.Def) bool { return d.Name == token.Text }):
			return false
		case token.Class == syntax.Member:
			receiver := tokens[max(0, i-2)].Text
			methods = methods || next == "(" && receiver != "t" && f.Globals[receiver].From == ""
		case token.Class == syntax.Sign || token.Class == syntax.Literal || own[token.Text]:
		case from != "" && f.Lang.Inert.Matches(from), !defined && (f.Lang.Inert.Matches(token.Text) || f.Lang.IsBuiltin(token.Text)):
		case next == "{" && f.Lang.Static && token.Class == syntax.Name && i > 0 && !syntax.Listed("range if == != in match", tokens[i-1].Text):
			records = true
		default:
			return false
		}
	}
	return !records || !methods
}
