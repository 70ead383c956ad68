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
	Reason bool   // it says why, or a comment beside it does
}

// Suppressions returns the file's suppressions.
func (f *File) Suppressions() []Suppression {
	all := slices.Clone(f.suppressions)
	for _, c := range f.Comments {
		m := f.Lang.suppress.Find(strings.TrimSuffix(f.Text[c.Start:c.End], "*/"))
		if m == nil {
			continue
		}
		group := func(name string) (text string) {
			for i, n := range f.Lang.suppress.regexp().SubexpNames() {
				if n == name {
					text += m[i]
				}
			}
			return strings.TrimSpace(text)
		}
		s := Suppression{Span: c, Covers: f.LineSpan(f.codeLine(f.Line(c.Start))), Rules: strings.ToLower(group("rules"))}
		if group("file") != "" {
			s.Covers = Span{c.Start, len(f.Text)}
		}
		s.Reason = strings.ContainsFunc(group("reason"), func(r rune) bool { return r > 0x7f || IsWord(byte(r)) }) && !f.Lang.suppress.Matches(group("reason"))
		all = append(all, s)
	}
	for i, s := range all {
		above := f.LineSpan(f.Line(s.Start) - 1)
		comment := strings.TrimSpace(f.Text[above.Start:above.End])
		all[i].Reason = s.Reason || comment != "" && strings.TrimSpace(f.Source(above)) == "" && !f.Lang.suppress.Matches(comment) &&
			!strings.HasPrefix(comment, "///") && !strings.HasSuffix(comment, "*/") && !strings.HasSuffix(comment, `"""`)
	}
	return all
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
