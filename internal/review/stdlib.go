package review

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/syntax"
)

// stdlib finds new code that is one of its language's idioms, whatever its names: a whole function, or a loop in one.
func stdlib(p *Pass) {
	const maxTokens = 100
	tables := map[*syntax.Language][]syntax.Idiom{}
	for e := range p.covered() {
		lang := e.now.Lang
		if tables[lang] == nil && lang.Idioms != nil {
			tables[lang] = lang.Idioms()
		}
		find := func(shape, signature string, inner bool) string {
			for _, idiom := range tables[lang] {
				prefix, _, _ := strings.Cut(strings.TrimSpace(idiom.Pattern), " ")
				if idiom.Inner == inner && (prefix == "{{" || strings.HasPrefix(shape, prefix+" ")) && strings.Contains(signature, idiom.Takes) &&
					patternOf(idiom).Matches(shape+" ") && (idiom.Since == "" || runsOn(p, e.now.Path, idiom.Since)) {
					return idiom.Use
				}
			}
			return ""
		}
		told := map[*syntax.Def]bool{}
		for _, d := range e.added {
			if len(d.Body) == 0 || len(d.Body) > maxTokens || e.now.InTest(d.At) && !p.isTestHelper(site{e.now, d}) || d.Hooked || d.Async {
				continue
			}
			if s, use := (site{e.now, d}), find(d.Shape(), d.Signature, false); use != "" {
				told[d] = true
				p.Report(s.finding(fmt.Sprintf("%s does what %s does; use that", s.name(), use)), !e.now.InTest(d.At))
			}
		}
		for _, b := range e.now.Blocks {
			for i := 1; i < len(b.Stmts); i++ {
				pair := b.Stmts[i-1 : i+1]
				loop := slices.IndexFunc(pair, func(s syntax.Stmt) bool { return s.Tokens[0].Text == "for" })
				if loop < 0 || len(pair[0].Tokens)+len(pair[1].Tokens) > maxTokens || !e.wrote(pair[loop].Span) || e.now.InTest(pair[0].Start) {
					continue
				}
				// A whole function is judged above, with its signature, unless its loop is over a field, of which that says nothing.
				head, _, _ := strings.Cut(pair[loop].Shape(), " if ")
				in, both := e.now.DefAt(pair[0].Start), syntax.Join(pair)
				if told[in] || in != nil && len(in.Tokens) == len(both.Tokens) && !strings.Contains(head, " . ") || strings.Contains(e.now.Source(both.Span), "await") {
					continue
				}
				use := find(both.Shape(), "", true)
				if use == "" && loop == 1 {
					both = pair[1]
					use = find(both.Shape(), "", true)
				}
				if use != "" && !isOverOtherThanList(p, e.now, pair[loop]) {
					f := aboutCode(e.now, both.Span, fmt.Sprintf("this loop does what %s does; use that", use))
					f.Cut = e.now.Lines(both.Span) - 1
					p.Report(f, false)
				}
			}
		}
	}
}

// isOverOtherThanList reports whether a file's scope declares what a loop goes over as no list.
func isOverOtherThanList(p *Pass, f *syntax.File, loop syntax.Stmt) bool {
	body := slices.IndexFunc(loop.Tokens, func(t syntax.Token) bool { return t.Text == "{" })
	if f.Lang.Unlisted == "" || body < 1 {
		return false
	}
	over := loop.Tokens[body-1]
	if over.Class == syntax.Local {
		return f.Lang.Unlisted.About(over.Text).Matches(f.Source(cmp.Or(f.DefAt(loop.Start), &syntax.Def{}).Span))
	}
	for _, text := range p.holders(over.Text, func(name string) bool { return inScope(name, f) }) {
		if f.Lang.Unlisted.About(over.Text).Matches(text) {
			return true
		}
	}
	return false
}

func patternOf(idiom syntax.Idiom) syntax.Pattern {
	special := map[string]string{"{{": "(?:", ";": "|", "}}": ")", "ANY": `\S+ `, "TYPE": `(?:[^\s&|]+ |\| ){1,9}`, "EXPR": `(?:[^\s{}]+ )+`}
	var b strings.Builder
	for token := range strings.FieldsSeq(idiom.Pattern) {
		if expr, ok := special[token]; ok {
			b.WriteString(expr)
		} else {
			b.WriteString(regexp.QuoteMeta(token) + " ")
		}
	}
	return syntax.Pattern("^" + b.String() + "$")
}

// runsOn is false only if the file's project declares an older platform.
func runsOn(p *Pass, name, since string) bool {
	platform := p.audience(name).manifest.Platform
	return platform == "" || !manifest.Older(platform, since)
}
