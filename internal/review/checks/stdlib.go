package checks

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// stdlib finds new functions that are one of their language's idioms, whatever their names.
func stdlib(p *review.Pass) {
	const maxTokens = 100
	idioms := map[*syntax.Language][]syntax.Idiom{}
	p.Each(p.Edits(), func(e *repo.Edit) {
		f := e.After
		if f.Role != repo.Product && f.Role != repo.Test {
			return
		}
		if idioms[f.Lang] == nil && f.Lang.Idioms != nil {
			idioms[f.Lang] = f.Lang.Idioms()
		}
		for _, d := range e.Added {
			isShort := 0 < len(d.Body) && len(d.Body) <= maxTokens
			if !isShort || d.World == syntax.Root || d.Async {
				continue
			}
			for _, idiom := range idioms[f.Lang] {
				if isIdiom(d, idiom) && platformHas(p, f, idiom) {
					p.Report(review.AboutDef(f, d, fmt.Sprintf("%s does what %s does", prose.Quote(d.FullName()), idiom.Use)), !f.InTest(d.At))
					break
				}
			}
		}
	})
}

func isIdiom(d *syntax.Def, idiom syntax.Idiom) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(idiom.Pattern), " ") // it saves compiling most patterns
	if first != "{{" && first != d.Body[0] || !strings.Contains(d.Signature, idiom.Takes) {
		return false
	}
	var b strings.Builder
	for token := range strings.FieldsSeq(idiom.Pattern) {
		switch token {
		case "{{":
			b.WriteString("(?:")
		case ";":
			b.WriteString("|")
		case "}}":
			b.WriteString(")")
		case "ANY":
			b.WriteString(`\S+ `)
		case "TYPE":
			b.WriteString(`(?:[^\s&|]+ |\| ){1,9}`)
		default:
			b.WriteString(regexp.QuoteMeta(token) + " ")
		}
	}
	return syntax.Pattern("^" + b.String() + "$").Matches(d.Shape() + " ")
}

// platformHas is false only if the file's project declares a platform that is older than an idiom.
func platformHas(p *review.Pass, f *repo.File, idiom syntax.Idiom) bool {
	if idiom.Since == "" {
		return true
	}
	platform := p.Audience(f.Path).Platform
	return platform == "" || !manifest.Older(platform, idiom.Since)
}
