package review

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// waive takes out the findings that a ponytail: comment covers: one on or above
// the finding's line, or on or above the definition that it is in.
func (p *Pass) waive() {
	byPath := map[string][]Finding{}
	for _, f := range p.report.Findings {
		byPath[f.Path] = append(byPath[f.Path], f)
	}
	p.report.Findings = nil
	for name, findings := range byPath {
		var file change.File
		if i, ok := slices.BinarySearchFunc(p.Change.Files, name, func(f change.File, name string) int { return cmp.Compare(f.Path, name) }); ok {
			file = p.Change.Files[i]
		}
		notes, source := p.notes(name, file.New)
		lines := bytes.Split(file.New, []byte("\n"))
		for _, f := range findings {
			i := slices.IndexFunc(notes, func(n syntax.Note) bool { return n.Above == f.Line || source != nil && onDefinition(source, n, f.Line) })
			if i < 0 {
				p.report.Findings = append(p.report.Findings, f)
			} else if line := bytes.TrimSpace(lines[notes[i].Line-1]); bytes.Count(file.New, line) > bytes.Count(file.Old, line) {
				p.report.Waived = append(p.report.Waived, f)
			}
		}
	}
}

// onDefinition reports whether a note is on or above a function that holds a line, or a type that starts on it.
func onDefinition(f *syntax.File, n syntax.Note, line int) bool {
	return slices.ContainsFunc(f.Defs, func(d *syntax.Def) bool {
		first := f.Line(d.Start)
		return first <= n.Above && n.Above <= d.Line && (line == d.Line || d.Body != nil && first <= line && line < first+f.Lines(d))
	})
}

// notes returns a file's ponytail: comments and, if it has any and can be parsed, its syntax.
func (p *Pass) notes(name string, text []byte) ([]syntax.Note, *syntax.File) {
	if !bytes.Contains(bytes.ToLower(text), []byte("ponytail:")) {
		return nil, nil
	}
	if f := p.source(name, text); f != nil {
		return f.Notes(), f
	}
	return syntax.NotesByPrefix(name, string(text)), nil
}
