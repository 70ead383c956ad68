package review

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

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
		waivers := p.waivers(name, file)
		for _, f := range findings {
			if isNew, ok := waivers[f.Line]; !ok {
				p.report.Findings = append(p.report.Findings, f)
			} else if isNew {
				p.report.Waived = append(p.report.Waived, f)
			}
		}
	}
}

// waivers says, for each line that a comment covers, whether the change added that comment.
func (p *Pass) waivers(name string, file change.File) map[int]bool {
	notes, source := p.notes(name, file.New)
	if len(notes) == 0 {
		return nil
	}
	lines, gained := strings.Split(string(file.New), "\n"), map[string]int{}
	for _, line := range lines {
		gained[strings.TrimSpace(line)]++
	}
	for line := range strings.Lines(string(file.Old)) {
		gained[strings.TrimSpace(line)]--
	}
	direct := map[int]bool{}
	for _, n := range notes {
		direct[n.Above] = direct[n.Above] || gained[strings.TrimSpace(lines[n.Line-1])] > 0
	}
	if source == nil {
		return direct
	}
	covered := maps.Clone(direct)
	for _, d := range source.Defs {
		first, last := source.Line(d.Start), d.Line
		if d.Body != nil { // a type's comment does not reach its methods
			last = source.Line(d.End - 1)
		}
		for head := first; head <= d.Line; head++ {
			if isNew, ok := direct[head]; ok {
				for line := first; line <= last; line++ {
					covered[line] = covered[line] || isNew
				}
				break
			}
		}
	}
	return covered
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
