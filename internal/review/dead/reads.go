package dead

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/syntax"
)

// A parameter, a variable or a field is used only where it is read.

func readsParameter(f *repo.File, r syntax.Ref, n *node) bool {
	inHead := len(n.def.Stmts) > 0 && r.Start < n.def.Stmts[0].Start
	declares := inHead && strings.HasPrefix(strings.TrimPrefix(f.Code[r.End:], "?"), ":") // in the type of a record that it is taken from
	return !r.Member && !declares
}

func readsVariable(f *repo.File, r syntax.Ref) bool {
	before, after := f.Code[:r.Start], f.Code[r.End:]
	switch {
	case r.Unpacked:
		return false
	case strings.HasSuffix(before, "#"): // a macro puts it into the code that it writes
		return true
	case r.Written:
		return holdsOpen(f, r.Start)
	case isOnlyDiscarded(f, r):
		return false
	case f.InString(r.Start): // a format or a query may name it
		return strings.ContainsAny(before[len(before)-1:], "{@$:") || strings.HasPrefix(after, "$")
	}
	return !r.Member
}

func readsField(f *repo.File, r syntax.Ref) bool {
	const (
		opens  syntax.Pattern = `[{,]\s*(?:ref |mut )*$`
		closes syntax.Pattern = `^(?:\s*[,}]| =[^=>]|:.*\} ?[=:)])`
		tag    syntax.Pattern = `(?:rename = |\w:)"$`
	)
	before, after := f.Code[max(0, r.Start-80):r.Start], f.Code[r.End:min(len(f.Code), r.End+120)]
	switch {
	case f.InString(r.Start):
		return !tag.Matches(before) // its own tag only names it
	case r.Unpacked, f.Lang.Unpacks && opens.Matches(before) && closes.Matches(after):
		return true
	case r.Written:
		return holdsOpen(f, r.Start)
	case isOnlyDiscarded(f, r):
		return false
	}
	return r.Member || strings.HasSuffix(before, "#") || strings.HasSuffix(strings.TrimSpace(before), ".")
}

// isOnlyDiscarded reports whether product code has a name only to make it look read.
func isOnlyDiscarded(f *repo.File, r syntax.Ref) bool {
	return r.Discarded && !f.InTest(r.Start) && !strings.HasPrefix(f.Code[r.End:], ".")
}

// holdsOpen reports whether a line, or a comment above it, speaks of something that works for as long as it is held.
func holdsOpen(f *repo.File, offset int) bool {
	const held = "task future lock guard permit temp tempdir tempfile temporary tray window image sender phantom ballast sink alive garbage hold held keep drop"
	line := f.LineSpan(f.Line(offset))
	if above := f.LineSpan(f.Line(offset) - 1); above.Start < line.Start && strings.TrimSpace(f.Source(above)) == "" {
		line.Start = above.Start
	}
	text := f.Text[max(line.Start, offset-200):min(line.End, offset+200)]
	return slices.ContainsFunc(syntax.NameWords(text), func(word string) bool { return syntax.Listed(held, word) })
}

// mayBeReadUnnamed reports whether a variable or a field has a use that no read of its name shows.
func (g *graph) mayBeReadUnnamed(n *node) bool {
	f := n.file
	if holdsOpen(f, n.at) {
		return true
	}
	if n.kind == variable {
		isTyped := strings.HasPrefix(f.Code[n.at+len(n.name):], ":") // in a test, the type may be what is tried
		return f.Lang.Reflects.Matches(f.Source(n.within)) || isTyped && f.InTest(n.at) && !f.Lang.Static
	}
	describesData := !f.Lang.Static && (repo.Stem(f.Path) == "types" || repo.IsUnder(f.Path, "types")) // what another program sends
	return describesData || g.isUsedWhole(n)
}

// isUsedWhole reports whether a field's type is reflected on, compared, or has no field that is read, as one that is only handed to a library.
func (g *graph) isUsedWhole(n *node) bool {
	f, owner := n.file, n.def.Owner
	first := slices.IndexFunc(f.Vars, func(v syntax.Var) bool { return v.Owner == owner })
	key := place{f, f.Vars[first].At}
	if whole, known := g.wholes[key]; known {
		return whole
	}
	whole := true
	for i := first; i < len(f.Vars) && whole; i++ {
		whole = f.Vars[i].Owner != owner || !g.isUsed(varNode(f, &f.Vars[i]))
	}
	if f.Lang.Static { // a map's key
		for _, text := range g.Holders(owner, f.Lang.Reads) {
			whole = whole || strings.Contains(text, "["+owner+"]")
		}
	}
	g.wholes[key] = whole || strings.HasSuffix(owner, "Key") || f.Lang.Reflects.Matches(f.Code)
	return g.wholes[key]
}

func (g *graph) isUsed(n *node) bool {
	for range g.uses(n) {
		return true
	}
	return false
}

// isRequired reports whether a function has to take a parameter that it does not read.
func (g *graph) isRequired(n *node) bool {
	f, d := n.file, n.def
	switch {
	case d.World == syntax.Root, d.Variant != "", d.Excused, n.name == "ctx": // by custom, a context is passed all the way down
		return true
	case d.Kind == syntax.Method && d.Reach == syntax.Public && f.Lang.Packages: // an interface may ask for it
		return true
	case len(d.Body) < 3, d.OnlyFails(): // it is there to be replaced
		return true
	case strings.HasSuffix(f.Code[:n.at], "*"), strings.Contains(d.Signature, ",..."), f.Lang.Reflects.Matches(f.Source(d.Span)):
		return true
	}
	return isCustomary(f, d) || !g.isOnlyCalled(defNode(f, d))
}

// isCustomary reports whether two other functions of a file take the same parameters as one.
func isCustomary(f *repo.File, d *syntax.Def) bool {
	alike := 0
	for _, other := range f.Defs {
		if other.Signature == d.Signature && slices.EqualFunc(other.Inputs, d.Inputs, func(a, b syntax.Token) bool { return a.Text == b.Text }) {
			alike++
		}
	}
	return alike > 2
}

// isOnlyCalled reports whether the product calls a function, and nothing passes it on or declares another by its name.
func (g *graph) isOnlyCalled(n *node) bool {
	calls := 0
	for u := range g.uses(n) {
		if u.file == nil || !u.Called && u.file.ImportAt(u.Start) == nil {
			return false
		}
		if in := u.file.DefAt(u.Start); in != nil && (in.At == u.Start || in.Kind == syntax.Interface || in.Kind == syntax.Type) {
			return false
		}
		if u.Called && !u.file.InTest(u.Start) {
			calls++
		}
		if calls > repo.MaxParsed {
			break
		}
	}
	return calls > 0
}
