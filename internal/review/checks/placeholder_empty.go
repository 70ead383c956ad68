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

// emptyTests finds new tests that cannot fail but by a crash, and do not say that this is their point.
func emptyTests(p *review.Pass, e *repo.Edit) {
	const smoke syntax.Pattern = `\b(?:(?:panic|crash|throw|rais|error|exception|fail|compil|import|hang|leak|concurren|safe|typ|implement|succe|ignor|accept|allow)\w*|` +
		`smoke|races?|no ?op|without|valid|ok|main$|helper process)\b`
	f, existed := e.After, map[string]bool{}
	if f.Role == repo.TestData || f.Role == repo.Example || strings.HasPrefix(f.Text, "#!/") {
		return
	}
	for _, t := range e.Before.Tests() {
		existed[t.Name] = true
	}
	for _, t := range f.Tests() {
		if t.Group || t.Skipped || existed[t.Name] || !e.Wrote(t.Span) {
			continue
		}
		var evidence string
		switch checks := asserts(f, t.Span); {
		case checks && triesNothing(f, t):
			evidence = " runs none of the project's code, and checks only its own values"
		case checks, smoke.Matches(strings.Join(syntax.NameWords(commentsIn(f, t.Span)+" "+t.Name), " ")), usesHelper(p, f, t.Span, 0):
			continue
		default:
			evidence = " asserts nothing"
		}
		finding := review.AboutCode(f, t.Span, testName(t)+evidence)
		finding.Line, finding.Cut, finding.Shown = t.Line, f.Lines(t.Span), t.Name
		p.Report(finding, false)
	}
}

// testName is how a finding names a test, whose title is free text that it must not quote.
func testName(t syntax.Test) string {
	if t.Titled {
		return "a test"
	}
	return prose.Quote(t.Name)
}

// asserts reports whether code can fail a test. Asserting that true is true cannot.
func asserts(f *repo.File, s syntax.Span) bool {
	const (
		words                  = "assert asserts assertion assertions expect expects expected expecting should require verify verifier check checks ensure snapshot"
		vacuous syntax.Pattern = `assert True\b|assert(?:True|!|\.ok)?\((?:true|True)\)|expect\((?:true|1)\)\.to\w+\((?:true|1)?\)|assert_eq!\(1, 1\)|assert 1 == 1`
	)
	empty := f.Matches(vacuous, s)
	own := f.DefAt(s.Start)
	for at, word := range syntax.Words(f.Source(s)) {
		at += s.Start
		if f.InString(at) || own != nil && own.At == at || slices.ContainsFunc(empty, func(m syntax.Span) bool { return m.Has(at) }) {
			continue
		}
		if hasAny(word, words) {
			return true
		}
	}
	return f.Lang.Asserts.Matches(f.Source(s))
}

// usesHelper reports whether code uses something that asserts, or that comes from other test code and so may.
func usesHelper(p *review.Pass, f *repo.File, s syntax.Span, depth int) bool {
	const maxDepth = 2
	tokens, own := f.Tokens(s), f.DefAt(s.Start)
	for i, t := range tokens {
		if t.Class == syntax.Sign || t.Class == syntax.Literal || own != nil && own.At == int(t.At) {
			continue
		}
		next := tokens[min(i+1, len(tokens)-1)].Text
		if isFromTestCode(p, f, t.Text, next) {
			return true
		}
		j := slices.IndexFunc(f.Defs, func(d *syntax.Def) bool { return d.Name == t.Text && d.IsFunc() && d != own })
		switch {
		case j >= 0:
			helper := f.Defs[j].Span
			if f.InTest(helper.Start) && (depth > maxDepth || asserts(f, helper) || usesHelper(p, f, helper, depth+1)) {
				return true
			}
		case next != "(":
		case t.Class == syntax.Local, i > 1 && tokens[i-2].Text == "self": // a fixture, a closure, or an inherited method
			return true
		}
	}
	return false
}

// isFromTestCode reports whether a name, with the token after it, may be imported from code that helps tests.
func isFromTestCode(p *review.Pass, f *repo.File, name, next string) bool {
	g, bound := f.Globals[name]
	if !bound { // a glob may bring it
		return next == "::" && f.Role == repo.Test && slices.ContainsFunc(f.Imports, func(i syntax.Import) bool {
			return i.Member == "*" && i.Within == 0 && hasAny(path.Base(i.From), "super crate common test tests")
		})
	}
	if g.From == "" || f.Lang.Inert.Matches(g.From) {
		return false
	}
	if found := p.Resolve(f, syntax.Import{From: g.From, Member: g.Member}); found != nil && !f.Lang.Packages {
		return repo.RoleOf(found[0]).IsTest()
	}
	return hasAny(g.From, "test tests testing testutil helper helpers util utils")
}

// triesNothing reports whether all that a test uses is its own variables, records that it fills in, and what its language has for strings and assertions.
func triesNothing(f *repo.File, t syntax.Test) bool {
	if f.Lang.Inert == "" || f.IsSpoiled(t.Start) || mayPatchLanguage(f) {
		return false
	}
	tokens, own := f.Tokens(t.Span), map[string]bool{}
	for _, name := range f.Bound(t.Span) {
		own[name] = true
	}
	if in := f.DefAt(t.Start); in != nil && in.IsFunc() {
		for _, param := range in.Inputs { // a fixture, unless a type says that it is the runner's handle
			own[param.Text] = f.Lang.TestImport != "" && strings.Contains(in.Signature, f.Lang.TestImport+".")
		}
		own["self"], tokens = false, in.Tokens
	}
	fillsRecord, callsMethod := false, false
	for i, token := range tokens {
		next := tokens[min(i+1, len(tokens)-1)].Text
		switch {
		case token.Class != syntax.Literal && syntax.Listed("import use this await super crate", token.Text):
			return false
		case token.Class == syntax.Member && next == "(":
			if mayDefine(f, token.Text) {
				return false
			}
			receiver := tokens[max(0, i-2)].Text
			callsMethod = callsMethod || receiver != "t" && f.Globals[receiver].From == ""
		case token.Class == syntax.Member, token.Class == syntax.Sign, token.Class == syntax.Literal:
		case own[token.Text] && next != "(", isInert(f, token.Text):
		case f.Lang.Static && next == "{" && i > 0 && !syntax.Listed("range if == != in match", tokens[i-1].Text):
			fillsRecord = true
		default:
			return false
		}
	}
	return len(tokens) > 0 && (!fillsRecord || !callsMethod)
}

// mayDefine reports whether a file has a method's name other than after a dot, as where a macro defines it.
func mayDefine(f *repo.File, method string) bool {
	return slices.ContainsFunc(slices.Collect(f.Refs(method)), func(r syntax.Ref) bool { return r.Called && !r.Qualified })
}

// mayPatchLanguage reports whether a file of tests may be about a change to what the language itself has.
func mayPatchLanguage(f *repo.File) bool {
	return hasAny(repo.Stem(f.Path), "shim polyfill patch") || slices.ContainsFunc(f.Imports, func(i syntax.Import) bool {
		return !f.Lang.Static && i.Member == "*" || i.Name == "_"
	})
}

func isInert(f *repo.File, name string) bool {
	if g, bound := f.Globals[name]; bound {
		return g.From != "" && f.Lang.Inert.Matches(g.From)
	}
	return f.Lang.Inert.Matches(name) || f.Lang.IsBuiltin(name)
}
