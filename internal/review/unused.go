package review

import (
	"go/token"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/stile/stile/internal/syntax"
)

// unused finds new private definitions that no code names. In doubt, a
// mention is a use: in a string, a test, a template or a file that did not parse.
func unused(p *Pass) error {
	idle := map[string][]site{}
	for _, e := range p.subjects() {
		if err := p.Context.Err(); err != nil {
			return err
		}
		own, seen := map[string][]site{}, map[string]bool{}
		for _, d := range e.added {
			if d.Private && !d.Hooked && !d.Spare && !d.Test && d.Kind != syntax.Impl && searchName(d) != "" && !seen[fullName(d)] {
				seen[fullName(d)] = true
				own[searchName(d)] = append(own[searchName(d)], site{e.now, d})
			}
		}
		strikeUsed(own, e.now)
		for name, sites := range own {
			idle[name] = append(idle[name], sites...)
		}
	}
	unread, err := strikeUsedElsewhere(p, idle)
	if err != nil {
		return err
	}
	for _, sites := range idle {
		for _, s := range sites {
			f := s.finding("no code refers to " + s.name() + "; delete it")
			switch {
			case slices.ContainsFunc(unread, func(name string) bool { return canName(name, s) }):
				p.Skip(s.file.Path, "a file that might use "+s.name()+" is unreadable or larger than 16 MiB")
			case s.Kind == syntax.Method && slices.ContainsFunc(idle[s.Owner], func(t site) bool { return sameScope(t.file, s.file) }):
				// It goes with its type.
			case s.file.Lang == syntax.Go && !isPackageLocal(s), // exported from internal/, perhaps for a caller yet to be written
				isExample(s.file.Path):
				p.Advise(f)
			default:
				p.Report(f)
			}
		}
	}
	return nil
}

// searchName is a definition's name as a word, or "" if it is more than one.
func searchName(d *syntax.Def) string {
	name := strings.TrimPrefix(d.Name, "#")
	for _, word := range syntax.Words(name) {
		if word == name {
			return name
		}
	}
	return ""
}

func strikeUsedElsewhere(p *Pass, idle map[string][]site) (unread []string, err error) {
	reach := map[string]site{} // one site for each different scope
	names := map[string]bool{}
	var maybe [1 << 16]bool
	for name, sites := range idle {
		for _, s := range sites {
			if s.Local {
				continue
			}
			scope := string(s.file.Lang)
			if isPackageLocal(s) {
				scope = path.Dir(s.file.Path) + "/"
			}
			reach[scope], names[name], maybe[hash(name)] = s, true, true
		}
	}
	if len(reach) == 0 { // most new functions have a caller in their own file
		return nil, nil
	}
	var mu sync.Mutex
	return p.search(func(name string) bool {
		for _, s := range reach {
			if canName(name, s) {
				return true
			}
		}
		return false
	}, func(name string, text []byte) {
		mentioned := map[string]bool{}
		for _, word := range syntax.Words(text) {
			if maybe[hash(word)] && names[string(word)] {
				mentioned[string(word)] = true
			}
		}
		open := false
		mu.Lock()
		for word := range mentioned {
			open = open || slices.ContainsFunc(idle[word], func(s site) bool { return s.file.Path != name && canName(name, s) })
		}
		mu.Unlock()
		if !open {
			return
		}
		f := p.source(name, text)
		if f == nil {
			f = &syntax.File{Path: name, Code: string(text)}
		}
		mu.Lock()
		defer mu.Unlock()
		strikeUsed(idle, f)
	})
}

func isPackageLocal(s site) bool { return s.file.Lang == syntax.Go && !token.IsExported(s.Name) }

// canName reports whether a file is code that could refer to a definition.
func canName(name string, s site) bool {
	if name == s.file.Path {
		return true
	}
	if s.Local || isPackageLocal(s) && path.Dir(name) != path.Dir(s.file.Path) {
		return false
	}
	if lang := syntax.LangOf(name); lang != "" {
		return lang == s.file.Lang
	}
	glue := map[syntax.Lang]string{
		syntax.Go:         " .s .c .h .y .templ .tmpl ",
		syntax.TypeScript: " .html .htm .vue .svelte .astro .php .erb .ejs .hbs .twig .jinja .j2 .tmpl .cshtml .jsp .qml ",
		syntax.Python:     " .pyi .pyx .ipynb .toml .cfg .ini .yaml .yml .xml .html .jinja .j2 .kv .sh .c .rs ",
		syntax.Rust:       " .lalrpop .in .html .jinja .j2 ",
	}
	return strings.Contains(glue[s.file.Lang], " "+strings.ToLower(path.Ext(name))+" ")
}

// strikeUsed drops from idle the definitions that a file refers to.
func strikeUsed(idle map[string][]site, f *syntax.File) {
	if len(idle) == 0 {
		return
	}
	strike := func(name string, used func(site) bool) {
		if idle[name] = slices.DeleteFunc(idle[name], used); len(idle[name]) == 0 {
			delete(idle, name)
		}
	}
	prefixes := map[string]bool{}
	looksUp := f.Lang == syntax.Python && (strings.Contains(f.Code, "getattr(") || strings.Contains(f.Code, "globals()") || strings.Contains(f.Code, "getmembers("))
	for at, word := range syntax.Words(f.Code) {
		if idle[word] != nil {
			strike(word, func(s site) bool { return canName(f.Path, s) && refers(f, at, s) })
		}
		// A name may be put together at run time: getattr(self, "_on_" + event).
		if looksUp && word[0] == '_' && f.InString(at) && (word != "_" || isJoined(f.Code[at+1:])) {
			prefixes[word] = true
		}
	}
	if len(prefixes) == 0 {
		return
	}
	for name := range idle {
		for i := range name {
			if prefixes[name[:i]] {
				strike(name, func(s site) bool { return s.file == f })
			}
		}
	}
}

// inSentence reports whether a word has another on each side, one space away.
func inSentence(text string, start, end int) bool {
	return start > 1 && end+1 < len(text) && text[start-1] == ' ' && text[end] == ' ' &&
		syntax.IsWord(text[start-2]) && syntax.IsWord(text[end+1])
}

// isJoined reports whether the rest of a Python string, or what follows it, adds text to it.
func isJoined(rest string) bool {
	return strings.IndexAny(strings.TrimLeft(rest, `"' `), "{%+") == 0
}

// refers reports whether the word at an offset is a use of the definition.
func refers(f *syntax.File, at int, s site) bool {
	if f == s.file && s.Has(at) {
		return false
	}
	if f.Lang == "" {
		return true
	}
	if f.InString(at) { // Go cannot look up an unexported name
		return !isPackageLocal(s) && !inSentence(f.Code, at, at+len(searchName(s.Def)))
	}
	// A type's own methods do not use it, and nor does its twin for another platform.
	if in := f.DefAt(at); in != nil && sameScope(f, s.file) &&
		(in.Owner == s.Name && (s.Kind == syntax.Type || s.Kind == syntax.Interface) || fullName(in) == fullName(s.Def)) {
		return false
	}
	if s.Kind == syntax.Method {
		return true
	}
	before := f.Code[max(0, at-3):at]
	member := strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..")
	if sameScope(f, s.file) {
		// x.name is something else, except where the top level is an object too.
		return !member || f.Lang == syntax.Python || f.Lang == syntax.TypeScript && !s.Local
	}
	g, defined := f.Globals[s.Name]
	return member || strings.HasSuffix(before, "::") || !defined || g.From != ""
}
