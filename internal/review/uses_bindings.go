package review

import (
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// idleImport reports whether a file has no need of a name that it imports. With discards, code such as _ = name is no need.
func (p *Pass) idleImport(f *syntax.File, i syntax.Import, discards bool) bool {
	return i.Name != "" && i.Name != "_" && !i.Exported && !i.Implicit && f.Spoiled == nil && !f.Splices && !isNamed(f, i, discards) &&
		(!i.IfType || p.isPlainType(f, i.Member)) && !p.borrowed(f, i)
}

func isNamed(f *syntax.File, i syntax.Import, discards bool) bool {
	if f.Count(i.Name) == 0 { // it is not one word, as $ is not
		return true
	}
	scope := f.Whole()
	if in := f.DefAt(i.Start); in != nil && in.IsFunc() && !strings.Contains(f.Source(in.Span), "global ") {
		scope = in.Span
	}
	for r := range f.RefsIn(i.Name, scope) {
		if f.ImportAt(r.Start) == nil && !r.Member && !isFromElsewhere(f, r) && (!discards || !r.Discarded) && (!f.InString(r.Start) || !f.Lang.Sealed && !inSentence(f.Code, r.Span)) {
			return true
		}
	}
	return false
}

// isFromElsewhere reports whether a name is the end of a path that starts in another project, and so needs no import.
func isFromElsewhere(f *syntax.File, r syntax.Ref) bool {
	const long syntax.Pattern = `[^\w:](\w+)(?:::\w+)*::$`
	if !r.Qualified || !f.Lang.Static || !f.Lang.Borrows {
		return false
	}
	start := long.Find(f.Code[max(0, r.Start-80):r.Start])
	return start != nil && !syntax.Listed("crate self super", start[1])
}

// isPlainType reports whether the repository defines a type by this name, and no interface.
func (p *Pass) isPlainType(f *syntax.File, name string) (plain bool) {
	for other, text := range p.holders(name, f.Lang.Reads) {
		if !syntax.Pattern(`\b(?:struct|enum|type|class|trait|interface) NAME\b`).About(name).Matches(text) || p.source(other) == nil {
			continue
		}
		for _, d := range p.source(other).Defs {
			if d.Name == name && d.Kind == syntax.Interface {
				return false
			}
			plain = plain || d.Name == name
		}
	}
	return plain
}

// borrowed reports whether an import may be there for another file, or is of one of the project's modules, for its effect.
func (p *Pass) borrowed(f *syntax.File, i syntax.Import) bool {
	if !f.Lang.Borrows {
		return false
	}
	module := f.Lang.Module(f.Path)
	for _, other := range p.under(p.project(f.Path).dir) {
		if takes, whole := i.Takes(f.Lang.Module(other)); takes && whole && f.Lang.Reads(other) && !f.Lang.Static {
			return true
		}
	}
	for other, text := range p.holders(i.Name, func(other string) bool { return other != f.Path && f.Lang.Reads(other) }) {
		below := f.Lang.Static && strings.HasPrefix(other, path.Dir(f.Path))
		if !below && !holds(text, path.Base(module)) || !holds(text, i.Name) {
			continue
		}
		theirs := p.source(other)
		if theirs == nil || holds(text, path.Base(module)+"."+i.Name) || slices.ContainsFunc(theirs.Imports, func(t syntax.Import) bool {
			takes, _ := t.Takes(module)
			_, own := theirs.Globals[i.Name]
			return (takes || below && !strings.Contains(t.From, "/")) && (t.Member == i.Name && t.From != i.From || t.Member == "*" && !own)
		}) {
			return true
		}
	}
	return false
}

// isSurelyIdle takes an idle import, and reports whether it is in the product and can be neither for its effect nor for a library's users.
func (p *Pass) isSurelyIdle(f *syntax.File, i syntax.Import) bool {
	return !f.Lang.Linked && !i.Erased && !f.InTest(i.Start) && !isExample(f.Path) && (!f.Lang.Borrows || f.Lang.Static || i.Member != "" && !p.published(f))
}

// aboutImport is a finding about one imported name.
func aboutImport(f *syntax.File, i syntax.Import, message string) Finding {
	return Finding{Path: f.Path, Line: f.Line(i.At), Message: message, Subject: i.Name, about: "import " + identity(i.Name)}
}

// reads reports whether a function reads one of its parameters. With discards, code such as _ = name is no reading.
func reads(s site, param syntax.Token, discards bool) bool {
	if s.file.Count(param.Text) == 0 {
		return true
	}
	for r := range s.file.RefsIn(param.Text, syntax.Span{Start: int(param.At) + 1, End: s.End}) {
		declares := r.Start < headEnd(s.Def) && strings.HasPrefix(strings.TrimPrefix(s.file.Code[r.End:], "?"), ":") // in the type of a record that it is taken from
		if !r.Member && !declares && (!discards || !r.Discarded) {
			return true
		}
	}
	return false
}

// freeToDrop reports whether a parameter could go: the product calls the function, it is only ever called, and has to match no other.
func (p *Pass) freeToDrop(s site, param syntax.Token) bool {
	lang := s.file.Lang
	if s.Hooked || s.Spare || s.Duck || s.Test || s.Variant != "" || len(s.Body) < 3 || onlyFails(s.Def) || s.file.IsSpoiled(s.At) || isExample(s.file.Path) ||
		strings.HasSuffix(s.file.Code[:param.At], "*") || strings.Contains(s.Signature, ",...") || lang.Reflects.Matches(s.file.Source(s.Span)) {
		return false
	}
	calls := 0
	for u := range p.uses(s) {
		if u.file == nil || u.file.ImportAt(u.Start) == nil && !u.Called {
			return false
		}
		if in := u.file.DefAt(u.Start); in != nil && (in.At == u.Start || in.Kind == syntax.Interface || in.Kind == syntax.Type) {
			return false
		}
		if calls += count(u.Called && !u.file.InTest(u.Start)); calls > maxParsed {
			break
		}
	}
	return calls > 0
}

// isCustomary reports whether a function takes a parameter because its like do: a context, or what two others in its file take.
func isCustomary(s site, param syntax.Token) bool {
	alike := 0
	for _, d := range s.file.Defs {
		alike += count(d != s.Def && d.Signature == s.Signature && slices.EqualFunc(d.Inputs, s.Inputs, func(a, b syntax.Token) bool { return a.Text == b.Text }))
	}
	return alike >= 2 || param.Text == "ctx"
}

// aboutParam is a finding about one parameter.
func aboutParam(s site, param syntax.Token, message string) Finding {
	return Finding{Path: s.file.Path, Line: s.file.Line(int(param.At)), Message: message, Subject: param.Text, about: identity(s.FullName() + " " + param.Text)}
}
