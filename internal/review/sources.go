package review

import (
	"context"
	"errors"
	"path"
	"slices"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// An edit is a changed source file, parsed. A side that is absent is an empty file.
type edit struct {
	old, now *syntax.File
	added    []*syntax.Def // new to the project: not merely edited, moved or renamed
}

// edits parses the changed source files, once. One that cannot be read is left out, and that is said.
func (p *Pass) edits() []*edit {
	if p.parsed != nil {
		return p.parsed
	}
	files := slices.DeleteFunc(slices.Clone(p.Change.Files), func(f change.File) bool { return syntax.LangOf(f.Path) == "" })
	sides, errs := make([]*syntax.File, 2*len(files)), make([]error, 2*len(files))
	parallel(len(sides), func(i int, _ *[]byte) {
		f := files[i/2]
		if errs[i] = p.Context.Err(); errs[i] == nil && f.Skip == "" {
			sides[i], errs[i] = parse(p.Context, f.Path, [][]byte{f.Old, f.New}[i%2])
		}
	})
	p.parsed = []*edit{}
	for i, f := range files {
		e, err := &edit{old: sides[2*i], now: sides[2*i+1]}, errs[2*i+1]
		if err == nil && e.old == nil {
			err = errs[2*i]
		}
		switch {
		case p.Context.Err() != nil: // run says so
		case f.Skip == change.Generated || f.Skip == change.Vendored || f.Skip == change.Minified:
		case f.Skip != "":
			p.Skip(f.Path, string(f.Skip))
		case errors.Is(err, syntax.ErrNoCgo) && p.covers(f.Path):
			p.report.Skipped = append(p.report.Skipped, string(syntax.LangOf(f.Path))+": "+err.Error())
		case errors.Is(err, context.DeadlineExceeded):
			p.Skip(f.Path, "out of time")
		case err != nil:
			p.Skip(f.Path, err.Error())
		default:
			if errs[2*i] != nil {
				salvage(e)
			}
			p.parsed, p.files[f.Path] = append(p.parsed, e), e.now
		}
	}
	findAdded(p.parsed)
	return p.parsed
}

func parse(ctx context.Context, name string, text []byte) (*syntax.File, error) {
	if text == nil {
		return &syntax.File{Path: name, Lang: syntax.LangOf(name)}, nil
	}
	return syntax.Parse(ctx, name, text)
}

// salvage mends an old side that did not parse: whatever it named, it is taken to have defined.
func salvage(e *edit) {
	named := wordSet(e.old.Code)
	e.old.Defs = nil
	for _, d := range e.now.Defs {
		if named[d.Name] {
			e.old.Defs = append(e.old.Defs, &syntax.Def{Name: d.Name, Owner: d.Owner})
		}
	}
}

func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for _, word := range syntax.Words(text) {
		set[word] = true
	}
	return set
}

// fullName is how a finding names a definition, and what makes it the same one after an edit.
func fullName(d *syntax.Def) string {
	if d.Owner == "" {
		return d.Name
	}
	return d.Owner + "." + d.Name
}

// missing returns the definitions of a that b has not.
func missing(a, b *syntax.File) []*syntax.Def {
	has := map[string]bool{}
	for _, d := range b.Defs {
		has[fullName(d)] = true
	}
	return slices.DeleteFunc(slices.Clone(a.Defs), func(d *syntax.Def) bool { return has[fullName(d)] })
}

// findAdded lets each definition that went account for one that came, with the same name or body.
func findAdded(edits []*edit) {
	var gone []*syntax.Def
	for _, e := range edits {
		gone, e.added = append(gone, missing(e.old, e.now)...), missing(e.now, e.old)
	}
	both := func(d *syntax.Def) string { return d.Name + " " + d.Shape() }
	for _, key := range []func(*syntax.Def) string{both, (*syntax.Def).Shape, fullName} {
		if len(gone) == 0 {
			return
		}
		pool := map[string][]*syntax.Def{}
		for _, d := range gone {
			pool[key(d)] = append(pool[key(d)], d)
		}
		for _, e := range edits {
			e.added = slices.DeleteFunc(e.added, func(d *syntax.Def) bool {
				k := key(d)
				if k == "" || len(pool[k]) == 0 {
					return false
				}
				pool[k] = pool[k][1:]
				return true
			})
		}
		gone = gone[:0]
		for _, defs := range pool {
			gone = append(gone, defs...)
		}
	}
}

// subjects returns the edits in which to look for faults of production code.
func (p *Pass) subjects() []*edit {
	return slices.DeleteFunc(slices.Clone(p.edits()), func(e *edit) bool {
		return !p.covers(e.now.Path) || syntax.IsTest(e.now.Path)
	})
}

// A site is a definition and its file.
type site struct {
	file *syntax.File
	*syntax.Def
}

func (s site) name() string { return safe(fullName(s.Def)) }

// String gives the name and the place.
func (s site) String() string { return s.name() + " (" + place(s.file.Path, s.Line) + ")" }

// finding is about the definition as a whole.
func (s site) finding(message string) Finding {
	return Finding{Path: s.file.Path, Line: s.Line, Message: message, Cut: s.file.Lines(s.Def)}
}

// sameScope reports whether two files see the same top-level names.
func sameScope(a, b *syntax.File) bool {
	return a.Path == b.Path || a.Lang == syntax.Go && b.Lang == syntax.Go && path.Dir(a.Path) == path.Dir(b.Path) && a.Package == b.Package
}
