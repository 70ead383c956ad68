package review

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// The names of stray files. They match a file's name in lower case.
const (
	backupEnding syntax.Pattern = `^(.+?)(?:\.(?:bak|backup|orig|rej|old|save|sw[op]|tmp)[\d._-]*|~)$`
	backupStem   syntax.Pattern = `^(.+?)(?:[._ -](?:old|bak|backup|orig|original|copy)(?:[ _-]?\d+)?| \(\d\))(\.\w+)$`
	secondStem   syntax.Pattern = `^(.+?)(?:[._-](?:v\d|new|fixed|final|updated|improved|enhanced|refactored|temp|tmp)|_?2)(\.\w+)$`
	scratchName  syntax.Pattern = `^_*(?:scratch|tmp|temp|debug|repro|reproduce|try|quick|adhoc|oneoff|one[_-]off|untitled)(?:[\d_.-]|$)|[_-](?:scratch|tmp|debug|repro)\.`
	trialName    syntax.Pattern = `^(?:test|verify|check|validate|manual|fix|demo)(?:[\d_-]|\.\w+$)|[_-]test\.`
	dumpName     syntax.Pattern = `\.(?:log|dump|dmp|pid|prof|pprof|cpuprofile|stackdump|heapsnapshot)(?:\.\d+)?$|^(?:nohup|coverage|cover|cpu|mem)\.out$|` +
		`^(?:[\w-]+[_-])?(?:out|output|results?|dump|debug|errors?|log|stdout|stderr|trace)\d*\.(?:txt|out)$|^(?:debug|dump|tmp|temp|test[_-](?:output|results?))(?:[_-][\w-]+)?\.json$`
	noteName syntax.Pattern = `(?:^|[_. -])(?:summary|hand-?(?:off|over)|hand_off|plan|progress|report|notes|implementation|completed?|completion|analysis|findings|` +
		`investigation|status|fix(?:es)?|next[_-]steps|session|walkthrough|todo|changes[_-]made)(?:[_. -].*)?\.(?:md|txt)$`
	sureNoteName syntax.Pattern = `summary|hand.?o|complete`
)

// standingName matches a document that stays, whatever its title. Tools and people look for such files under one word in capitals.
const standingName syntax.Pattern = `^[A-Z]+\.|^(?i:readme|change|history|contributing|agents|skill|index|roadmap|upgrad|migrat|pull_request)`

// noteTitle matches the start of a note on the work, whatever its name.
const noteTitle syntax.Pattern = `(?im)\A\W*# .*\b(?:summary|hand-?(?:off|over)|(?:implementation|refactor\w*|fix) (?:plan|complete|report|notes))\b|^#+ (?:what (?:was|i) (?:done|changed|did)|changes made)`

// stray finds files that the change added and that belong to the work, not to the project.
func stray(p *Pass) {
	for _, f := range p.Change.Files {
		if f.Old != nil || f.New == nil || !p.covers(f.Path) || p.Context.Err() != nil || isKept(p, f.Path) {
			continue
		}
		message, sure := backup(p, f)
		if message == "" && !p.Lasting {
			message, sure = leftover(p, f)
		}
		if message != "" && path.Base(p.movedFrom(f)) != path.Base(f.Path) {
			p.Report(aboutFile(f.Path, string(f.New), message), sure)
		}
	}
}

// isKept reports whether a file is a plan, or is where files of any name are kept on purpose.
func isKept(p *Pass, name string) bool {
	return slices.ContainsFunc(p.Plans, func(glob string) bool {
		return doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(name))
	}) || isTestData(name) || isUnder(name, "corpus", "migrations", "patches", "template", "templates")
}

// isMentioned reports whether another file has a file's name, bar lists of what to ignore and the change's own notes.
func isMentioned(p *Pass, name string) bool {
	base := path.Base(name)
	for _, text := range p.holders(base, func(other string) bool {
		f := p.changed(other)
		return other != name && !strings.HasSuffix(other, "ignore") && (f.New == nil || f.Old != nil || !noteName.Matches(strings.ToLower(path.Base(other))))
	}) {
		if holds(text, base) {
			return true
		}
	}
	return false
}

// leftover describes a file that is a scratch script, a dump or a note.
func leftover(p *Pass, f change.File) (message string, sure bool) {
	base, atRoot := strings.ToLower(path.Base(f.Path)), !strings.Contains(f.Path, "/")
	inTests := syntax.IsTest(path.Join(path.Dir(f.Path), "file"))
	switch {
	case isExample(f.Path) || strings.HasPrefix(f.Path, ".") && !atRoot:
	case dumpName.Matches(base):
		if !inTests && !isMentioned(p, f.Path) {
			return "this is a log or a dump of some run; delete it", atRoot || strings.HasSuffix(base, ".log")
		}
	case noteName.Matches(base) || path.Ext(base) == ".md" && !standingName.Matches(path.Base(f.Path)) && noteTitle.Matches(string(f.New[:min(len(f.New), 200)])):
		if !inTests && !amongDocs(p, f.Path) && !isMentioned(p, f.Path) {
			return "this is a note on the work, outside the project's docs; say it in your answer and delete it", atRoot && sureNoteName.Matches(base)
		}
	case scratchName.Matches(base) || isUnder(f.Path, "scratch", "tmp", "temp"):
		if isOneOff(p, f) {
			return "this is a scratch script that nothing runs; delete it", atRoot
		}
	case trialName.Matches(base) && (atRoot || strings.HasPrefix(base, "test") && !inTests && !isUnder(f.Path, "scripts", "script", "bin", "tools", "ci")):
		if isOneOff(p, f) {
			return "this is a one-off script that nothing runs; delete it, or make it one of the project's tests", false
		}
	}
	return "", false
}

// amongDocs reports whether a note is where the project keeps such things.
func amongDocs(p *Pass, name string) bool {
	if slices.ContainsFunc(syntax.PathWords(path.Dir(name)+"/."), func(word string) bool {
		return syntax.Listed("doc docs documentation wiki book guide guides site website content blog adr adrs rfc rfcs spec specs design plans notes "+
			"proposals changelog changes news skills prompts agents commands", word)
	}) || strings.Contains(strings.ToLower(path.Base(name)), "release") || strings.Contains(name, "requirements") {
		return true
	}
	others := 0
	for _, other := range p.under(path.Dir(name)) {
		others += count(path.Dir(other) == path.Dir(name) && path.Ext(other) == path.Ext(name) && p.changed(other).Path == "")
	}
	return strings.Contains(name, "/") && others >= 3
}

// isOneOff reports whether a file is a program that no test runner, import or command leads to.
func isOneOff(p *Pass, file change.File) bool {
	f := p.source(file.Path)
	if f == nil {
		lang := syntax.LangOf(file.Path)
		return (syntax.Listed(".pl .ps1", path.Ext(file.Path)) || syntax.IsSource(file.Path, nil) && lang.Linked && !lang.Static) && !isMentioned(p, file.Path)
	}
	if j := p.project(f.Path); f.Lang.Linked && j.lang.Found.Matches(j.rel(f.Path)) {
		return false
	}
	hasTests := slices.ContainsFunc(f.Tests(), func(t syntax.Test) bool { return !t.Group && asserts(f, t.Span) })
	if !f.Runs && !scratchName.Matches(strings.ToLower(stem(f.Path))+".") || hasTests || isMentioned(p, f.Path) {
		return false
	}
	if f.Scope != f.Path { // a file of a larger program is no script
		return slices.ContainsFunc(f.Defs, func(d *syntax.Def) bool { return d.Name == "main" })
	}
	return f.Runs && !p.isImported(f.Path) && !p.named(f.Path)
}
