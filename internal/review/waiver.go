package review

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// A waiver covers some lines of a file: a ponytail: comment, or a suppression for one of the project's own tools.
type waiver struct {
	first, last int
	suppression *syntax.Suppression
	added       bool // by the change
}

// waive takes out the findings that a waiver covers, and lists those whose waiver the change added.
func (p *Pass) waive(checks []Check) {
	byPath, broken := map[string][]waiver{}, map[string]bool{}
	p.report.Findings = slices.DeleteFunc(p.report.Findings, func(f Finding) bool {
		if _, known := broken[f.Path]; !known {
			broken[f.Path] = panics(func() { byPath[f.Path] = p.waivers(f.Path) })
		}
		if broken[f.Path] { // it may hold a waiver
			p.Skip(f.Path, syntax.ErrInternal.Error())
			return true
		}
		rules := checks[slices.IndexFunc(checks, func(c Check) bool { return c.Name == f.Check })].Rules
		covered, added := false, false
		for _, w := range byPath[f.Path] {
			// A comment anywhere in a file speaks for a finding about the whole of it.
			if s := w.suppression; (w.first <= f.Line && f.Line <= w.last || s == nil && f.Subject == f.Path) &&
				(s == nil || !f.onSuppression && rules != "" && (s.Rules == "" || s.Rules == "all" || rules.Matches(s.Rules))) {
				covered, added = true, added || w.added
			}
		}
		if added {
			p.report.Waived = append(p.report.Waived, f)
		}
		return covered
	})
}

// waivers returns a file's waivers. One that is on or above the head of a function covers all of it.
func (p *Pass) waivers(name string) (all []waiver) {
	file := p.changed(name)
	text := string(file.New)
	if file.Path == "" {
		text = p.text(name)
	}
	lines, gained := strings.Split(text, "\n"), tally(strings.Split(string(file.New), "\n"), strings.TrimSpace)
	for line := range strings.Lines(string(file.Old)) {
		gained[strings.TrimSpace(line)]--
	}
	isNew := func(line int) bool { return line <= len(lines) && gained[strings.TrimSpace(lines[line-1])] > 0 }
	for _, n := range p.notes(name, text) {
		all = append(all, waiver{first: n.Above, last: n.Above, added: isNew(n.Line)})
	}
	source := p.source(name)
	if source == nil {
		return all
	}
	for _, s := range source.Suppressions() {
		all = append(all, waiver{source.Line(s.Covers.Start), source.Line(s.Covers.End), &s, isNew(source.Line(s.Start))})
	}
	for i, w := range all {
		end := source.LineSpan(w.first).End
		for _, d := range source.Defs {
			if d.Start < end && w.first <= d.Line {
				all[i].last = max(all[i].last, d.Line)
				if d.IsFunc() { // a type's comment does not reach its methods
					all[i].last = max(w.last, source.Line(d.End-1))
				}
				break
			}
		}
		for _, imported := range source.Imports {
			if source.Line(imported.Start) == w.first {
				all[i].last = max(all[i].last, source.Line(imported.End-1))
			}
		}
	}
	return all
}

// notes returns a file's ponytail: comments.
func (p *Pass) notes(name, text string) []syntax.Note {
	if !strings.Contains(strings.ToLower(text), "ponytail:") {
		return nil
	}
	if f := p.source(name); f != nil {
		return f.Notes()
	}
	return syntax.NotesByPrefix(name, text)
}
