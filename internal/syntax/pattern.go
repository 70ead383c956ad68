package syntax

import (
	"regexp"
	"strings"
	"sync"
)

// A Pattern is a regular expression that is compiled when it is first used. The empty one matches nothing.
type Pattern string

// arguments matches a call's parentheses.
const arguments = `\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`

var compiled sync.Map

func (p Pattern) regexp() *regexp.Regexp {
	r, ok := compiled.Load(p)
	if !ok {
		r = regexp.MustCompile(string(p))
		compiled.Store(p, r)
	}
	return r.(*regexp.Regexp)
}

// Matches reports whether text holds a match.
func (p Pattern) Matches(text string) bool { return p != "" && p.regexp().MatchString(text) }

// Find returns the first match's groups, or nil.
func (p Pattern) Find(text string) []string {
	if p == "" {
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
	if p == "" {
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
