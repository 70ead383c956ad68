package review

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/syntax"
)

// A waiver covers some lines of a file: a ponytail: comment, or a suppression for one of the project's own tools.
type waiver struct {
	first, last int
	isNote      bool
	rules       string // a suppression's; "" for all of its tool's
	added       bool   // by the change
}

// isWaived reports whether a waiver covers a finding of the running check, and whether the change added one that does.
func (p *Pass) isWaived(f Finding) (waived, byChange bool) {
	if _, known := p.waivers[f.Path]; !known {
		p.waivers[f.Path] = p.waiversOf(f.Path)
	}
	for _, w := range p.waivers[f.Path] {
		if w.covers(f, p.check.Rules) {
			waived, byChange = true, byChange || w.added
		}
	}
	return waived, byChange
}

func (w waiver) covers(f Finding, rules syntax.Pattern) bool {
	reaches := w.first <= f.Line && f.Line <= w.last
	if w.isNote {
		return reaches || f.Subject == f.Path // anywhere in a file, it speaks for a finding about the whole of it
	}
	if !reaches || rules == "" {
		return false
	}
	return w.rules == "" || w.rules == "all" || rules.Matches(w.rules)
}

func (p *Pass) waiversOf(name string) (all []waiver) {
	text := string(p.Sides(name).New)
	if text == "" {
		text = p.Text(name)
	}
	isNew := p.newLines(name)
	for _, n := range p.notes(name, text, "ponytail") {
		all = append(all, waiver{first: n.Above, last: n.Above, isNote: true, added: isNew(n.Line)})
	}
	f := p.Source(name)
	if f == nil {
		return all
	}
	for _, s := range f.Suppressions() {
		all = append(all, waiver{first: f.Line(s.Covers.Start), last: f.Line(s.Covers.End), rules: s.Rules, added: isNew(f.Line(s.Start))})
	}
	for i, w := range all {
		all[i].last = max(w.last, lastLineOfItem(f, w.first))
	}
	if f.Lang.Declared {
		all = append(all, p.inherited(f)...)
	}
	return all
}

// lastLineOfItem returns where a function, an import, or the head of another definition ends, if one starts on a line.
func lastLineOfItem(f *repo.File, line int) (last int) {
	end := f.LineSpan(line).End
	if i := slices.IndexFunc(f.Defs, func(d *syntax.Def) bool { return d.Start < end && line <= d.Line }); i >= 0 {
		if last = f.Defs[i].Line; f.Defs[i].IsFunc() { // a type's comment does not reach its methods
			last = f.Line(f.Defs[i].End - 1)
		}
	}
	for _, i := range f.Imports {
		if f.Line(i.Start) == line {
			last = max(last, f.Line(i.End-1))
		}
	}
	return last
}

// inherited returns the suppressions that reach all of a file from the modules above it, and from its manifest.
func (p *Pass) inherited(f *repo.File) (all []waiver) {
	for parent, at := p.Declarer(f); parent != nil; parent, at = p.Declarer(parent) {
		for _, s := range parent.Suppressions() {
			if s.Covers.Has(at) {
				all = append(all, waiver{last: math.MaxInt, rules: s.Rules, added: p.newLines(parent.Path)(parent.Line(s.Start))})
			}
		}
	}
	shared := false
	for dir := p.Project(f.Path).Dir; ; dir = path.Dir(dir) {
		for _, name := range p.Manifests(f.Lang, dir) {
			lints, inherits := manifest.AllowedLints([]byte(p.Text(name)), shared)
			if inherits {
				lints, _ = manifest.AllowedLints([]byte(p.Text(name)), true)
			}
			for _, lint := range lints {
				all = append(all, waiver{last: math.MaxInt, rules: lint.Name, added: p.newLines(name)(lint.Line)})
			}
			shared = shared || inherits
		}
		if dir == "." || !shared {
			return all
		}
	}
}

// newLines returns a test of whether a file has more lines like one than it had.
func (p *Pass) newLines(name string) func(line int) bool {
	sides := p.Sides(name)
	lines, gained := strings.Split(string(sides.New), "\n"), map[string]int{}
	for _, line := range lines {
		gained[strings.TrimSpace(line)]++
	}
	for line := range strings.Lines(string(sides.Old)) {
		gained[strings.TrimSpace(line)]--
	}
	return func(line int) bool {
		return sides.New != nil && line <= len(lines) && gained[strings.TrimSpace(lines[line-1])] > 0
	}
}

// notes returns those of a file's notes that have a tag.
func (p *Pass) notes(name, text, tag string) []syntax.Note {
	if !strings.Contains(strings.ToLower(text), tag+":") {
		return nil
	}
	var all []syntax.Note
	if f := p.Source(name); f != nil {
		all = f.Notes()
	} else {
		all = syntax.NotesByPrefix(name, text)
	}
	return slices.DeleteFunc(all, func(n syntax.Note) bool { return n.Tag != tag })
}
