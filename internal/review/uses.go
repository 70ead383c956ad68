package review

import (
	"iter"
	"path"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// A use is a place that may refer to a definition. Its file is nil where all that is known is that there may be one.
type use struct {
	file *syntax.File
	syntax.Ref
}

// maxParsed bounds the files that are parsed to settle one question. Past it, the answer is the one that blames nobody.
const maxParsed = 40

// uses yields the uses of a definition, its own file's first. In doubt, a mention
// is a use: in a string, a test, a template or code that did not parse.
func (p *Pass) uses(s site) iter.Seq[use] {
	return func(yield func(use) bool) {
		word := strings.TrimPrefix(s.Name, "#")
		in := func(f *syntax.File) bool {
			for r := range f.Refs(word) {
				if p.refers(f, r, s) && !yield(use{f, r}) {
					return false
				}
			}
			return true
		}
		if s.file.Count(word) == 0 { // it is more than one word
			yield(use{})
			return
		}
		if !in(s.file) || builds(s.file.Lang, s.file.Code, word) && !yield(use{}) || s.Reach == syntax.InFile {
			return
		}
		parsed := 0
		for name, text := range p.holders(word, func(name string) bool { return name != s.file.Path && canName(name, s) }) {
			if !holds(text, word) || s.Reach == syntax.Reflected && s.file.Lang.Reads(name) && !mayQuote(text, word) || p.lacksImport(name, text, s) {
				continue
			}
			parsed += count(p.files[name] == nil)
			if f := p.sourceFor(s.file.Lang, name); f == nil || parsed > maxParsed {
				yield(use{})
				return
			} else if !in(f) {
				return
			}
		}
		if p.usedByOtherNames(s) {
			yield(use{})
		}
	}
}

// lacksImport reports whether a file could name a package's definition only by importing its folder, and does not.
func (p *Pass) lacksImport(name, text string, s site) bool {
	lang, dir := s.file.Lang, path.Dir(s.file.Path)
	return lang.Static && !lang.Linked && s.file.Scope != s.file.Path && s.Owner == "" && !lang.Glues(name) && !inScope(name, s.file) &&
		dir != p.project(s.file.Path).dir && !strings.Contains(text, "/"+path.Base(dir)+`"`) && !strings.Contains(text, path.Base(dir)+"."+s.Name)
}

// mayQuote reports whether a word is on a line that has a string.
func mayQuote(text, word string) bool {
	for at := range occurrences(text, word) {
		if strings.ContainsAny(around(text, syntax.Span{Start: at, End: at}, 0), `"'`) {
			return true
		}
	}
	return false
}

// usedByOtherNames reports whether some file has a definition's alias, or puts its name together.
func (p *Pass) usedByOtherNames(s site) bool {
	if s.Alias != "" {
		for _, text := range p.holders(s.Alias, func(name string) bool { // a field has its alias for programs in other languages
			return syntax.IsSource(name, nil) && s.file.Lang.Reads(name) != (s.Kind == syntax.Value)
		}) {
			if holds(text, s.Alias) {
				return true
			}
		}
	}
	for part := range affixes(s.Name) {
		if len(strings.Trim(part, "_")) < 2 || s.Reach == syntax.InScope {
			continue
		}
		read := 0
		for _, text := range p.holders(part, s.file.Lang.Reads) {
			if joins(s.file.Lang, text, s.Name, part) && s.file.Lang.LooksUp.Matches(text) {
				return true
			}
			if read++; read > 5*maxParsed { // too common a word to be a sign
				break
			}
		}
	}
	return false
}

// builds reports whether code may put a name together as it runs, as getattr(self, "_on_" + event) does.
func builds(lang *syntax.Language, code, name string) bool {
	for part := range affixes(name) {
		if joins(lang, code, name, part) {
			return lang.LooksUp.Matches(code)
		}
	}
	return false
}

// affixes yields the beginnings and ends of a name that stop at a separator or a capital.
func affixes(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 1; i < len(name); i++ {
			capital := name[i]-'A' < 26 && name[i-1]-'a' < 26
			if (capital || strings.ContainsAny(name[i-1:i], "_-:")) && !yield(name[:i]) || (capital || strings.ContainsAny(name[i:i+1], "_-:")) && !yield(name[i:]) {
				return
			}
		}
	}
}

// joins reports whether text has part of a name as a string, or in a macro, with something joined on where the rest would go.
func joins(lang *syntax.Language, text, name, part string) bool {
	const starts, ends syntax.Pattern = "(?:[\"'`]|\\[<) ?$", "^(?:[\"'] *\\+|\\$?\\{|%| \\$)"
	const listed, joiner syntax.Pattern = `^["'] *,`, `(?i)join|concat|format_ident`
	const follows, closes syntax.Pattern = `(?:\+ *["']|\}|%s|\$\w+ )$`, "^(?:[\"'`]| ?>\\])"
	for at := range occurrences(text, part) {
		before, after := text[max(0, at-20):at], text[at+len(part):min(len(text), at+len(part)+8)]
		open := ends.Matches(after) || listed.Matches(after) && joiner.Matches(around(text, syntax.Span{Start: at, End: at}, 0))
		if strings.HasPrefix(name, part) && (open && starts.Matches(before) || lang.Opens.Matches(after)) ||
			strings.HasSuffix(name, part) && (closes.Matches(after) && follows.Matches(before) || lang.Closes.Matches(before)) {
			return true
		}
	}
	return false
}

// canName reports whether a file is code that could refer to a definition.
func canName(name string, s site) bool {
	switch lang := s.file.Lang; {
	case s.Reach == syntax.InFile, s.Reach == syntax.InScope && !inScope(name, s.file):
		return name == s.file.Path
	case isUnder(name, "dist") && change.Unauthored(name, nil) == change.Generated: // built from the code, perhaps before the change
		return false
	case lang.Reads(name), lang.Glues(name) && !isProse(name):
		return true
	case s.Reach == syntax.Public:
		return !isProse(name)
	default: // a program in another language may look it up by name
		return !lang.Static && (syntax.IsSource(name, nil) || syntax.Unread(name) != "")
	}
}

// inScope reports whether a file is near enough to share another's scope.
func inScope(name string, f *syntax.File) bool { return f.Lang.Module(name) == f.Lang.Module(f.Path) }

// refers reports whether a word is a use of the definition.
func (p *Pass) refers(f *syntax.File, r syntax.Ref, s site) bool {
	together, imported := f.Scope == s.file.Scope, f.ImportAt(r.Start)
	switch {
	case f == s.file && s.Has(r.Start), r.Offered && (f == s.file || f.Lang.Linked), r.Written && s.Kind == syntax.Value && s.Reach != syntax.Public && !f.Lang.Linked && !keepsAlive(f, r.Span):
		return false
	case f.IsSpoiled(r.Start) && f.DefAt(r.Start) == nil:
		return true
	case f.InString(r.Start):
		const message syntax.Pattern = `^(?:\(\))?:? [a-z%{]` // where a compiler resolves names, a string that starts with one is about it
		return s.Reach != syntax.InScope && imported == nil && !inSentence(f.Code, r.Span) &&
			(!s.file.Lang.Static || s.file.Lang.Linked || !strings.HasSuffix(f.Code[:r.Start], `"`) || !message.Matches(f.Code[r.End:]))
	case s.Reach == syntax.Reflected && !together:
		return false
	case f.Lang.Family != s.file.Lang.Family, imported != nil && imported.Member == "*" && s.IsFunc(): // a module of the same name
		return false
	case imported != nil && imported.Exported && imported.Member == imported.Name && s.Reach == syntax.Public:
		return p.exposed(f) // it is only passed on
	}
	// A type's own methods do not use it, and nor does its twin for another platform.
	in := f.DefAt(r.Start)
	if in != nil && together &&
		(in.Owner == s.Name && (s.Kind == syntax.Type || s.Kind == syntax.Interface) || !f.Lang.Overloads && in.FullName() == s.FullName() && (!r.Qualified || s.Kind == syntax.Method)) {
		return false
	}
	if s.Owner != "" && s.Kind != syntax.Closure {
		return true
	}
	const ownMember syntax.Pattern = `[^\w.](?:this|self)\.$`
	if s.Reach == syntax.Public && !f.Lang.Linked && !f.Lang.Markup && in != nil && in.Kind == syntax.Method &&
		(in.At == r.Start || ownMember.Matches(f.Code[max(0, r.Start-6):r.Start])) { // a method of that name
		return false
	}
	if together { // x.name is something else, except where the top level is an object too
		return !r.Member || !f.Lang.Static && s.Reach != syntax.InFile
	}
	g, defined := f.Globals[s.Name]
	return r.Qualified || !defined || g.From != "" || imported != nil
}

// inSentence reports whether a word has another on each side, one space away.
func inSentence(text string, s syntax.Span) bool {
	return s.Start > 1 && s.End+1 < len(text) && text[s.Start-1] == ' ' && text[s.End] == ' ' &&
		syntax.IsWord(text[s.Start-2]) && syntax.IsWord(text[s.End+1])
}
