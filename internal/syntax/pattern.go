package syntax

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// A Pattern is a regular expression that is compiled when it is first used. The empty one matches nothing.
type Pattern string

// arguments matches a call's parentheses.
const arguments = `\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`

// An expression is a compiled Pattern. Go's regexp is slow to find nothing, so a text is first searched for what each match must hold.
type expression struct {
	*regexp.Regexp
	needles []string // each match holds one of them
}

var compiled sync.Map

func (p Pattern) regexp() *expression {
	e, ok := compiled.Load(p)
	if !ok {
		r := regexp.MustCompile(string(p))
		tree, _ := syntax.Parse(string(p), syntax.Perl) // it has compiled
		e = &expression{r, needles(tree)}
		compiled.Store(p, e)
	}
	return e.(*expression)
}

// needles returns some strings, as long as it can find, of which every match holds one. They may be just "".
func needles(r *syntax.Regexp) []string {
	shortest := func(list []string) int {
		return len(slices.MinFunc(list, func(a, b string) int { return len(a) - len(b) }))
	}
	best := []string{""}
	switch r.Op {
	case syntax.OpLiteral:
		if r.Flags&syntax.FoldCase == 0 {
			best = []string{string(r.Rune)}
		}
	case syntax.OpAlternate:
		best = nil
		for _, choice := range r.Sub {
			best = append(best, needles(choice)...)
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range r.Sub {
			if own := needles(part); shortest(own) > shortest(best) {
				best = own
			}
		}
	default:
	}
	return best
}

func (p Pattern) mayMatch(text string) bool {
	return p != "" && slices.ContainsFunc(p.regexp().needles, func(needle string) bool { return strings.Contains(text, needle) })
}

// Matches reports whether text holds a match.
func (p Pattern) Matches(text string) bool { return p.mayMatch(text) && p.regexp().MatchString(text) }

// Find returns the first match's groups, or nil.
func (p Pattern) Find(text string) []string {
	if !p.mayMatch(text) {
		return nil
	}
	return p.regexp().FindStringSubmatch(text)
}

// About returns the pattern with a name in place of NAME.
func (p Pattern) About(name string) Pattern {
	return Pattern(strings.ReplaceAll(string(p), "NAME", regexp.QuoteMeta(name)))
}

// spans returns every match in part of a text.
func (p Pattern) spans(text string, in Span) (spans []Span) {
	if !p.mayMatch(text[in.Start:in.End]) {
		return nil
	}
	for _, m := range p.regexp().FindAllStringIndex(text[in.Start:in.End], -1) {
		spans = append(spans, Span{in.Start + m[0], in.Start + m[1]})
	}
	return spans
}

// Matches returns the matches in part of a file's code that start neither in a string nor in the middle of a name.
func (f *File) Matches(p Pattern, in Span) (spans []Span) {
	for _, m := range p.spans(f.Code, in) {
		if !f.InString(m.Start) && (m.Start == 0 || !IsWord(f.Code[m.Start-1]) || !IsWord(f.Code[m.Start])) {
			spans = append(spans, m)
		}
	}
	return spans
}

// Whole is the span of the file.
func (f *File) Whole() Span { return Span{End: len(f.Code)} }
