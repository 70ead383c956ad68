package review

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/stile/stile/internal/manifest"
)

// An idiom is the whole body of a function that the standard library has already.
//
// Its pattern is a syntax.Def's Body, with {{ a ; b }} for a choice, ANY for any
// one token and TYPE for a few.
type idiom struct {
	use     string
	since   string // the Go version that added it
	takes   string // text that the signature must hold
	pattern string
}

// stdlib finds new functions that are one of the idioms, whatever their name.
func stdlib(p *Pass) error {
	compiled := map[string]*regexp.Regexp{}
	for _, e := range p.subjects() {
		table := idioms(e.now.Lang)
		for _, d := range e.added {
			if len(d.Body) == 0 || len(d.Body) > 100 || d.Test || d.Hooked || d.Async {
				continue
			}
			shape := d.Shape() + " "
			for _, idiom := range table {
				prefix, _, _ := strings.Cut(idiom.pattern, " ")
				if prefix != "{{" && prefix != d.Body[0] || !strings.Contains(d.Signature, idiom.takes) {
					continue
				}
				if compiled[idiom.pattern] == nil {
					compiled[idiom.pattern] = idiom.compile()
				}
				if compiled[idiom.pattern].MatchString(shape) && (idiom.since == "" || goAtLeast(p, e.now.Path, idiom.since)) {
					s := site{e.now, d}
					p.Report(s.finding(fmt.Sprintf("%s does what %s does; use that", s.name(), idiom.use)))
					break
				}
			}
		}
		if err := p.Context.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (i idiom) compile() *regexp.Regexp {
	special := map[string]string{"{{": "(?:", ";": "|", "}}": ")", "ANY": `\S+ `, "TYPE": `(?:\S+ ){1,9}`}
	var b strings.Builder
	for token := range strings.FieldsSeq(i.pattern) {
		if expr, ok := special[token]; ok {
			b.WriteString(expr)
		} else {
			b.WriteString(regexp.QuoteMeta(token) + " ")
		}
	}
	return regexp.MustCompile("^" + b.String() + "$")
}

// goAtLeast is false only if the file's module declares an older Go.
func goAtLeast(p *Pass, name, since string) bool {
	text, err := p.Change.Read(path.Join(p.project(name), "go.mod"))
	if err != nil {
		return true
	}
	m, err := manifest.Parse("go.mod", text)
	return err != nil || m.Platform == "" || !manifest.Older(m.Platform, since)
}
