package review

import (
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// found reports whether something may find a file without an import: by convention, by its path, or by its directory.
func (p *Pass) found(name string) bool {
	j := p.project(name)
	return syntax.LangOf(name).Found.Matches(j.rel(name)) || p.named(name) || path.Dir(name) != j.dir && (p.loaded(name) || p.amongLoose(name))
}

// named reports whether code or configuration has a file's path, or its module's, in a string or a command.
func (p *Pass) named(name string) bool {
	lang, base := syntax.LangOf(name), path.Base(name)
	word := path.Base(lang.Module(name))
	for other, text := range p.holders(word, func(other string) bool {
		return other != name && !isProse(other) && !strings.HasSuffix(other, "ignore")
	}) {
		for at := range occurrences(text, word) {
			before, after := text[max(0, at-1):at], text[at+len(word):]
			// A bare word in quotes may be anything. As a module it has its folder before it, or is at the root.
			folder := path.Base(path.Dir(lang.Module(name)))
			placed := strings.HasSuffix(text[:at], "./") || strings.HasSuffix(text[:at], folder+"/") || strings.HasSuffix(text[:at], folder+".") ||
				path.Dir(name) == p.project(name).dir && strings.ContainsAny(before, "\"'` ")
			if before == "-" || !strings.HasPrefix(text[at:], base) && !strings.HasPrefix(after, "/"+base) && (!placed || after != "" && !strings.ContainsAny(after[:1], ".:?\"'` \n") && !strings.HasPrefix(after, "/"+stem(name))) {
				continue
			}
			if line := around(text, syntax.Span{Start: at, End: at}, 0); lang.Reads(other) && strings.Contains(line, "} from ") {
				continue // an import, which need not be parsed to be known
			}
			if f := p.sourceFor(lang, other); f == nil || f.InString(at) && f.ImportAt(at) == nil || strings.HasPrefix(text[at:], base) && f.Lang != lang {
				return true
			}
		}
	}
	return false
}

// loaded reports whether a glob or a loader names the directory of a file, or stands in it.
func (p *Pass) loaded(name string) bool {
	lang, dir := syntax.LangOf(name), path.Dir(name)
	for _, other := range p.under(dir) {
		if lang.Module(other) == dir && !isSourceRoot(p.project(name).rel(dir+"/")) && lang.Reads(other) && lang.Loads.Matches(p.text(other)) {
			return true
		}
	}
	for ; !isSourceRoot(p.project(name).rel(dir+"/")) && dir != "."; dir = path.Dir(dir) {
		for other, text := range p.holders(path.Base(dir), func(other string) bool {
			return !isProse(other) && !strings.HasSuffix(other, "ignore") && !syntax.IsTest(other)
		}) {
			if loads(other, text, dir, name) {
				return true
			}
		}
	}
	return false
}

// loads reports whether a loader's text takes in a directory, which holds a file at some depth.
func loads(loader, text, dir, name string) bool {
	const asFolder syntax.Pattern = "^(?:/\\*|[/.](?:\\$?\\{|%s|[\"'] *\\+))"
	lang, word, direct := syntax.LangOf(name), path.Base(dir), dir == path.Dir(name)
	for at := range occurrences(text, word) {
		rest := text[at+len(word) : min(len(text), at+len(word)+8)]
		if !lang.Reads(loader) {
			if direct && asFolder.Matches(rest) {
				return true
			}
			continue
		}
		if !asFolder.Matches(rest) && strings.IndexAny(strings.TrimPrefix(rest, "/"), "\"'`") != 0 {
			continue
		}
		// A loader finds the directory from its own place, or has more of its path.
		line := around(text, syntax.Span{Start: at, End: at}, 0)
		above := strings.HasPrefix(dir, path.Dir(loader)+"/") || !strings.Contains(loader, "/")
		anchored := lang.Loads.Matches(line) || strings.Contains(line, "./") || slices.ContainsFunc(strings.FieldsFunc(line, isNotWord), lang.Located.Matches)
		placed := above && (direct || anchored) || strings.HasSuffix(text[:at], "../") || strings.Contains(text[max(0, at-30):at], path.Base(path.Dir(dir)))
		if placed && !strings.Contains(line, " from ") && lang.Loads.Matches(text) {
			return true
		}
	}
	return false
}

func isNotWord(r rune) bool { return r < 0x80 && !syntax.IsWord(byte(r)) }

func isSourceRoot(rel string) bool {
	return rel == "" || syntax.Listed("src/ lib/ source/ app/ internal/ pkg/", rel)
}

// amongLoose reports whether the older files beside one are imported by nothing either, which shows a convention that stile does not know.
func (p *Pass) amongLoose(name string) bool {
	const sample = 3
	j, loose := p.project(name), 0
	if isSourceRoot(j.rel(path.Dir(name)+"/")) || j.lang.Static {
		return false
	}
	for _, other := range p.under(path.Dir(name)) {
		if f := p.changed(other); other == name || path.Dir(other) != path.Dir(name) || !j.lang.Reads(other) || syntax.IsTest(other) ||
			j.lang.Found.Matches(j.rel(other)) || f.New == nil && f.Old != nil {
			continue
		}
		if p.isImported(other) {
			return false
		}
		if loose += count(p.changed(other).Old != nil || p.changed(other).New == nil); loose == sample {
			break
		}
	}
	return loose > 0
}
