package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// An Edit is what the change did to one source file. A file that moved is one Edit, at its new place.
type Edit struct {
	Path    string
	Created bool

	// Set by Load. A side that is absent is an empty file.
	Before, After *File
	// Set by Edits: the definitions that are new to the project, and not merely edited, moved or renamed.
	Added []*syntax.Def

	old, now change.File
	gained   []bool // by line, from 0
	tried    bool
	former   map[string]*syntax.Def // Before's definitions, by full name
	added    map[*syntax.Def]bool
}

// Changed returns the changed source files, in order. It parses nothing.
func (r *Repo) Changed() []*Edit {
	if r.changed != nil {
		return r.changed
	}
	moves, moved := r.Moves(), map[string]bool{}
	for to, from := range moves {
		moved[from.Path] = syntax.LangOf(to) == syntax.LangOf(from.Path)
	}
	edits := []*Edit{}
	for _, f := range r.Change.Files {
		isSource := syntax.IsSource(f.Path, f.New) || f.Deleted && syntax.IsSource(f.Path, f.Old)
		switch {
		case !isSource, moved[f.Path]:
		case f.Skip == change.Generated, f.Skip == change.Vendored, f.Skip == change.Minified:
		case f.Skip != "":
			r.Skip(f.Path, f.Skip)
		case moved[moves[f.Path].Path]:
			edits = append(edits, &Edit{Path: f.Path, old: moves[f.Path], now: f})
		default:
			edits = append(edits, &Edit{Path: f.Path, Created: f.Old == nil, old: f, now: f})
		}
	}
	r.findGained(edits)
	r.changed = edits
	return edits
}

// findGained marks the lines that the change wrote: not those that it kept, or moved within a file or between two.
func (r *Repo) findGained(edits []*Edit) {
	lost := map[string]int{}
	for _, e := range edits {
		if r.ctx.Err() != nil {
			return
		}
		now := linesOf(e.now.New)
		gained, own := diff(linesOf(e.old.Old), now)
		strike(now, gained, own)
		for line, n := range own {
			if n > 0 && line != "" {
				lost[line] += n
			}
		}
		e.gained = gained
	}
	for _, e := range edits {
		if len(lost) > 0 && r.ctx.Err() == nil {
			strike(linesOf(e.now.New), e.gained, lost)
		}
	}
}

// Gained reports whether the change wrote a line.
func (e *Edit) Gained(line int) bool { return 0 < line && line <= len(e.gained) && e.gained[line-1] }

// GainedLines yields the text of those lines, less their indentation.
func (e *Edit) GainedLines() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i, line := range linesOf(e.now.New) {
			if e.Gained(i+1) && !yield(line) {
				return
			}
		}
	}
}

// Wrote reports whether the change wrote most of the code in a span of After, and that code parsed.
func (e *Edit) Wrote(s syntax.Span) bool {
	gained, all := 0, 0
	for n, last := e.After.Line(s.Start), e.After.Line(s.End-1); n <= last; n++ {
		if len(strings.TrimSpace(e.After.Source(e.After.LineSpan(n)))) <= 3 { // only brackets
			continue
		}
		if all++; e.Gained(n) {
			gained++
		}
	}
	return gained > 0 && 3*gained >= 2*all && !e.After.IsSpoiled(s.Start)
}

// Touched reports whether the change wrote any line of a span of After.
func (e *Edit) Touched(s syntax.Span) bool {
	return slices.Contains(e.gained[e.After.Line(s.Start)-1:e.After.Line(max(s.Start, s.End-1))], true)
}

// Was returns what a definition of After was before the change, or nil.
func (e *Edit) Was(d *syntax.Def) *syntax.Def { return e.former[d.FullName()] }

// IsAdded reports whether a definition is among Added.
func (e *Edit) IsAdded(d *syntax.Def) bool { return e.added[d] }

// Load parses some edits, and returns those that it could. The others are among Skipped.
func (r *Repo) Load(edits []*Edit) []*Edit {
	r.parseSides(slices.DeleteFunc(slices.Clone(edits), func(e *Edit) bool { return e.tried }))
	return slices.DeleteFunc(slices.Clone(edits), func(e *Edit) bool { return e.After == nil })
}

func (r *Repo) parseSides(edits []*Edit) {
	sides, errs := make([]*File, 2*len(edits)), make([]error, 2*len(edits))
	r.parallel(len(sides), func() func(int) {
		return func(i int) {
			r.Progress("Parsing", i/2+1, len(edits))
			if e := edits[i/2]; i%2 == 0 {
				sides[i], errs[i] = r.parse(e.old.Path, e.old.Old)
			} else {
				sides[i], errs[i] = r.parse(e.Path, e.now.New)
			}
		}
	})
	for i, e := range edits {
		if r.ctx.Err() != nil { // the engine says so
			return
		}
		e.tried = true
		if err := cmp.Or(errs[2*i+1], errs[2*i]); errors.Is(err, context.DeadlineExceeded) {
			r.Skip(e.Path, errors.New("out of time"))
		} else if err != nil {
			r.Skip(e.Path, err)
		} else {
			e.Before, e.After, e.former = sides[2*i], r.keep(e.Path, sides[2*i+1]), map[string]*syntax.Def{}
			for _, d := range e.Before.Defs {
				e.former[d.FullName()] = d
			}
			r.skipSpoiled(e)
		}
	}
}

// skipSpoiled notes the first syntax error that kept some of the change from being examined.
func (r *Repo) skipSpoiled(e *Edit) {
	i := slices.IndexFunc(e.After.Spoiled, e.Touched)
	if i < 0 {
		return
	}
	if slices.ContainsFunc(e.After.Defs, func(d *syntax.Def) bool { return !e.After.IsSpoiled(d.At) }) {
		r.Skip(e.Path, fmt.Errorf("did not parse near line %d; the rest was examined", e.After.Line(e.After.Spoiled[i].Start)))
	} else {
		r.Skip(e.Path, errors.New("did not parse"))
	}
}

// Edits parses the changed source files, and returns in order those that it could.
func (r *Repo) Edits() []*Edit {
	if r.edits != nil {
		return r.edits
	}
	changed := r.Changed()
	if !r.Brief && len(changed) > 0 { // git lists the work tree meanwhile
		var listing sync.WaitGroup
		listing.Go(func() { _, _ = r.Change.Paths(r.ctx) }) // Paths reports the error
		defer listing.Wait()
	}
	edits := r.Load(changed)
	findAdded(edits)
	r.edits = edits
	return edits
}

// EditOf returns the one of Edits that is at a path, or nil.
func (r *Repo) EditOf(name string) *Edit {
	i, ok := slices.BinarySearchFunc(r.Edits(), name, func(e *Edit, name string) int { return strings.Compare(e.Path, name) })
	if !ok {
		return nil
	}
	return r.edits[i]
}

// Missing returns the definitions of a that b has not. What a syntax error may hide in b, it is taken to have.
func Missing(a, b *File) []*syntax.Def {
	has := map[string]bool{}
	for _, d := range b.Defs {
		has[d.FullName()] = true
	}
	return slices.DeleteFunc(slices.Clone(a.Defs), func(d *syntax.Def) bool {
		return has[d.FullName()] || a.IsSpoiled(d.At) || b.Spoiled != nil && b.Count(d.Name) > 0
	})
}

// findAdded lets each definition that went account for one that came: with its name and body, else its body, else its name.
func findAdded(edits []*Edit) {
	var gone []*syntax.Def
	for _, e := range edits {
		gone, e.Added = append(gone, Missing(e.Before, e.After)...), Missing(e.After, e.Before)
	}
	both := func(d *syntax.Def) string { return d.Name + " " + d.Shape() }
	name := func(d *syntax.Def) string { return Identity(d.FullName()) }
	for _, key := range []func(*syntax.Def) string{both, (*syntax.Def).Shape, name} {
		if len(gone) == 0 {
			break
		}
		pool := map[string][]*syntax.Def{}
		for _, d := range gone {
			pool[key(d)] = append(pool[key(d)], d)
		}
		for _, e := range edits {
			e.Added = slices.DeleteFunc(e.Added, func(d *syntax.Def) bool {
				k := key(d)
				if k == "" || len(pool[k]) == 0 {
					return false
				}
				pool[k] = pool[k][1:]
				return true
			})
		}
		gone = slices.DeleteFunc(gone, func(d *syntax.Def) bool { return !slices.Contains(pool[key(d)], d) })
	}
	for _, e := range edits {
		e.added = map[*syntax.Def]bool{}
		for _, d := range e.Added {
			e.added[d] = true
		}
	}
}

// Identity is what stays of a name when it is exported, or hidden behind _.
func Identity(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "#", ""))
}
