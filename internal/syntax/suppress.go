package syntax

import (
	"slices"
	"strings"
)

// A Suppression tells one of the project's own tools to overlook something.
type Suppression struct {
	Span
	Covers Span
	Rules  string // in lower case; "" for all of a linter's
}

// A directive is one way in which a comment silences a tool.
type directive struct {
	start Pattern // matches the comment; its group, if any, has the rules
	end   Pattern // matches a comment that ends a region
	reach directiveReach
}

// A directiveReach is how much code a tool lets a directive cover.
type directiveReach int

const (
	oneLine      directiveReach = iota // its own line of code, or the next
	region                             // up to its end, or to that of the file
	lineOrRegion                       // a region, if it has a line to itself
	wholeFile
	lineOrFile // the file, if it comes before all code
)

// Suppressions returns the file's suppressions.
func (f *File) Suppressions() []Suppression {
	all := slices.Clone(f.suppressions)
	for i, c := range f.Comments {
		text := strings.TrimSuffix(f.Text[c.Start:c.End], "*/")
		for _, d := range f.Lang.silences {
			m := d.start.Find(text)
			if m == nil {
				continue
			}
			for rule := range strings.SplitSeq(strings.ToLower(strings.Join(m[1:], "")), ",") { // each may end by itself
				rule = strings.TrimSpace(rule)
				all = append(all, Suppression{c, f.covered(d, rule, f.Comments[i:]), rule})
			}
		}
	}
	return all
}

// covered returns what a directive covers. It is in the first of some comments, which go on to the end of the file.
func (f *File) covered(d directive, rule string, comments []Span) Span {
	at := comments[0].Start
	isFirst := strings.TrimSpace(f.Code[:at]) == ""
	isAlone := strings.TrimSpace(f.Source(f.LineSpan(f.Line(at)))) == ""
	switch {
	case d.reach == wholeFile, d.reach == lineOrFile && isFirst:
		return f.Whole()
	case d.reach == region, d.reach == lineOrRegion && isAlone:
		return Span{at, f.regionEnd(d, rule, comments[1:])}
	}
	return f.LineSpan(f.codeLine(f.Line(at)))
}

// regionEnd finds the first comment that switches all rules, or this one, on again.
func (f *File) regionEnd(d directive, rule string, comments []Span) int {
	const namesNone Pattern = `^\W*(?:$|--)`
	for _, c := range comments {
		for _, end := range d.end.spans(f.Text, c) {
			rest := strings.ToLower(f.Text[end.End:c.End])
			if namesNone.Matches(rest) || HasWord(rest, rule) {
				return c.Start
			}
		}
	}
	return len(f.Text)
}

// codeLine returns the first line of code at or just below a line.
func (f *File) codeLine(line int) int {
	for n := line; n < line+20; n++ {
		if strings.Trim(f.Source(f.LineSpan(n)), " \t{}") != "" {
			return n
		}
	}
	return line
}
