package review

import (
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

// An edit is a changed source file, parsed. A side that is absent is an empty file.
type edit struct {
	old, now *syntax.File
	created  bool
	former   *syntax.File           // nil until formerly has run
	before   map[string]*syntax.Def // the old definitions, by full name
	added    []*syntax.Def          // new to the project: not merely edited, moved or renamed
	gained   []bool                 // by line of now: the project and the line's definition both have more lines like it than they had
}

// edits parses the changed source files, once. One that cannot be read is left out, and that is said.
func (p *Pass) edits() []*edit {
	if p.parsed != nil {
		return p.parsed
	}
	files := slices.DeleteFunc(slices.Clone(p.Change.Files), func(f change.File) bool {
		return !syntax.IsSource(f.Path, f.New) && (f.New != nil || !syntax.IsSource(f.Path, f.Old))
	})
	sides, errs := make([]*syntax.File, 2*len(files)), make([]error, 2*len(files))
	if !p.Lasting && len(files) > 0 { // git lists the work tree meanwhile
		var listing sync.WaitGroup
		listing.Go(func() { _, _ = p.Change.Paths(p.Context) }) // paths reports the error
		defer listing.Wait()
	}
	parallel(len(sides), func() func(int) {
		return func(i int) {
			f := files[i/2]
			text := [][]byte{f.Old, f.New}[i%2]
			if sides[i], errs[i] = syntax.Empty(f.Path), p.Context.Err(); errs[i] == nil && text != nil {
				sides[i], errs[i] = p.parse(p.Context, f.Path, text)
			}
		}
	})
	parsed := []*edit{}
	for i, f := range files {
		switch err := errors.Join(errs[2*i+1], errs[2*i]); {
		case p.Context.Err() != nil: // run says so
		case f.Skip == change.Generated || f.Skip == change.Vendored || f.Skip == change.Minified: // unread says so
		case f.Skip != "":
			p.Skip(f.Path, string(f.Skip))
		case errors.Is(err, syntax.ErrNoCgo) && p.covers(f.Path):
			p.report.Skipped = append(p.report.Skipped, syntax.LangOf(f.Path).Name+": "+syntax.ErrNoCgo.Error())
		case errors.Is(err, context.DeadlineExceeded):
			p.Skip(f.Path, "out of time")
		case err != nil:
			reason, _, _ := strings.Cut(err.Error(), "\n")
			p.Skip(f.Path, reason)
		default:
			e := &edit{old: sides[2*i], now: sides[2*i+1], created: f.Old == nil}
			parsed, p.files[f.Path] = append(parsed, e), e.now
		}
	}
	findAdded(parsed)
	findGained(parsed)
	for _, e := range parsed {
		p.saySpoiled(e)
	}
	p.parsed = parsed
	return parsed
}

// saySpoiled names the first syntax error that kept some of the change from being examined.
func (p *Pass) saySpoiled(e *edit) {
	for _, s := range e.now.Spoiled {
		if !slices.Contains(e.gained[e.now.Line(s.Start):e.now.Line(s.End)+1], true) {
			continue
		}
		reason := "did not parse"
		if slices.ContainsFunc(e.now.Defs, func(d *syntax.Def) bool { return !e.now.IsSpoiled(d.At) }) {
			reason += fmt.Sprintf(" near line %d; the rest was examined", e.now.Line(s.Start))
		}
		p.Skip(e.now.Path, reason)
		return
	}
}

// covered yields the edits to report in, until time is up.
func (p *Pass) covered() iter.Seq[*edit] {
	return func(yield func(*edit) bool) {
		for _, e := range p.edits() {
			if p.Context.Err() != nil {
				return
			}
			if !p.covers(e.now.Path) || slices.Contains(p.broken, e) {
				continue
			}
			outer := p.current
			p.current = e
			more := yield(e)
			p.current = outer // not deferred: after a panic, attempt wants to know the file
			if !more {
				return
			}
		}
	}
}

// subjects yields those of them that are product code.
func (p *Pass) subjects() iter.Seq[*edit] {
	return func(yield func(*edit) bool) {
		for e := range p.covered() {
			if !e.now.Test && !yield(e) {
				return
			}
		}
	}
}

// editOf returns the edit of a file, or nil if it did not change.
func (p *Pass) editOf(name string) *edit {
	if i, ok := slices.BinarySearchFunc(p.edits(), name, func(e *edit, name string) int { return strings.Compare(e.now.Path, name) }); ok {
		return p.parsed[i]
	}
	return nil
}

// missing returns the definitions of a that b has not. What a syntax error hides in b, it is taken to have.
func missing(a, b *syntax.File) []*syntax.Def {
	has := map[string]bool{}
	for _, d := range b.Defs {
		has[d.FullName()] = true
	}
	return slices.DeleteFunc(slices.Clone(a.Defs), func(d *syntax.Def) bool {
		return has[d.FullName()] || a.IsSpoiled(d.At) || b.Spoiled != nil && b.Count(d.Name) > 0
	})
}

// findAdded lets each definition that went account for one that came, with the same name or body.
func findAdded(edits []*edit) {
	var gone []*syntax.Def
	for _, e := range edits {
		gone, e.added = append(gone, missing(e.old, e.now)...), missing(e.now, e.old)
		e.before = map[string]*syntax.Def{}
		for _, d := range e.old.Defs {
			e.before[d.FullName()] = d
		}
	}
	both := func(d *syntax.Def) string { return d.Name + " " + d.Shape() }
	hidden := func(d *syntax.Def) string { return identity(d.FullName()) }
	for _, key := range []func(*syntax.Def) string{both, (*syntax.Def).Shape, hidden} {
		if len(gone) == 0 {
			return
		}
		pool, taken := tally(gone, key), map[string]int{}
		for _, e := range edits {
			e.added = slices.DeleteFunc(e.added, func(d *syntax.Def) bool {
				k := key(d)
				if k == "" || taken[k] == pool[k] {
					return false
				}
				taken[k]++
				return true
			})
		}
		gone = unmatched(gone, key, taken)
	}
}

func findGained(edits []*edit) {
	type key struct{ def, line string }
	each := func(f *syntax.File, visit func(n int, k key)) {
		for n, last := 1, f.Line(len(f.Code)); n <= last; n++ {
			span := f.LineSpan(n)
			if k := (key{line: strings.TrimSpace(f.Source(span))}); k.line != "" {
				if d := f.DefAt(span.Start + strings.Index(f.Source(span), k.line)); d != nil {
					k.def = d.Name
				}
				visit(n, k)
			}
		}
	}
	overall := map[string]int{}
	for _, e := range edits {
		each(e.old, func(_ int, k key) { overall[k.line]-- })
		each(e.now, func(_ int, k key) { overall[k.line]++ })
	}
	for _, e := range edits {
		own := map[key]int{}
		each(e.old, func(_ int, k key) { own[k]-- })
		each(e.now, func(_ int, k key) { own[k]++ })
		e.gained = make([]bool, e.now.Line(len(e.now.Code))+1)
		each(e.now, func(n int, k key) { e.gained[n] = own[k] > 0 && overall[k.line] > 0 })
	}
}

// wrote reports whether the change wrote most of the code in a span, and that code parsed.
func (e *edit) wrote(s syntax.Span) bool {
	gained, all := 0, 0
	for n, last := e.now.Line(s.Start), e.now.Line(s.End-1); n <= last; n++ {
		if len(strings.TrimSpace(e.now.Source(e.now.LineSpan(n)))) > 3 { // more than brackets
			gained, all = gained+count(e.gained[n]), all+1
		}
	}
	return 3*gained >= 2*all && !e.now.IsSpoiled(s.Start)
}

func tally[T any](items []T, key func(T) string) map[string]int {
	keys := map[string]int{}
	for _, item := range items {
		keys[key(item)]++
	}
	return keys
}

// unmatched uses up the known keys and returns the items left over.
func unmatched[T any](items []T, key func(T) string, known map[string]int) (rest []T) {
	for _, item := range items {
		k := key(item)
		if known[k]--; known[k] < 0 {
			rest = append(rest, item)
		}
	}
	return rest
}

// introduced returns the things of one kind that the change's files gained, less those that moved between them.
func introduced[T any](p *Pass, find func(*syntax.File) []T, key func(*syntax.File, T) string) iter.Seq2[*edit, T] {
	return func(yield func(*edit, T) bool) {
		in := func(f *syntax.File) func(T) string { return func(item T) string { return key(f, item) } }
		var moved map[string]int
		for e := range p.covered() {
			now := find(e.now)
			if len(now) == 0 {
				continue
			}
			former := p.formerly(e)
			old := find(former)
			if len(now) <= len(old) {
				continue
			}
			if moved == nil {
				moved = map[string]int{}
				for was, other := range p.successors() {
					if had := find(was); had != nil {
						for _, item := range unmatched(had, in(was), tally(find(other.now), in(other.now))) {
							moved[key(was, item)]++
						}
					}
				}
			}
			for _, item := range unmatched(unmatched(now, in(e.now), tally(old, in(former))), in(e.now), moved) {
				if !yield(e, item) {
					return
				}
			}
		}
	}
}

// introducedCode returns the new matches of each language's own patterns.
func introducedCode(p *Pass, patterns func(*syntax.File) []syntax.Pattern) iter.Seq2[*edit, syntax.Span] {
	return introduced(p, func(f *syntax.File) (spans []syntax.Span) {
		for _, pattern := range patterns(f) {
			spans = append(spans, f.Matches(pattern, f.Whole())...)
		}
		return slices.DeleteFunc(spans, func(m syntax.Span) bool { return f.IsSpoiled(m.Start) })
	}, lineKey)
}

// lineKey tells one of a file's matches from another by its line and the one above.
func lineKey(f *syntax.File, m syntax.Span) string {
	return strings.Join(strings.Fields(around(f.Code, m, 1)), "")
}

// around returns a match's lines and as many before them.
func around(text string, m syntax.Span, before int) string {
	const reach = 1000 // on a longer line, each of many matches would cost the whole of it
	from := max(0, m.Start-reach)
	text, m = text[from:min(len(text), m.End+reach)], syntax.Span{Start: m.Start - from, End: m.End - from}
	start := m.Start
	for range before + 1 {
		start = max(0, strings.LastIndexByte(text[:start], '\n'))
	}
	rest, _, _ := strings.Cut(text[m.End:], "\n")
	return text[start : m.End+len(rest)]
}

// enclosing yields, in lower case, a match's own line and then the nearby lines that it is indented under.
func enclosing(f *syntax.File, m syntax.Span) iter.Seq[string] {
	return func(yield func(string) bool) {
		depth := len(f.Code)
		for _, line := range slices.Backward(strings.Split(strings.ToLower(around(f.Code, syntax.Span{Start: m.Start, End: m.Start}, 20)), "\n")) {
			if code := strings.TrimLeft(line, " \t"); code != "" && len(line)-len(code) < depth {
				if depth = len(line) - len(code); !yield(code) {
					return
				}
			}
		}
	}
}
