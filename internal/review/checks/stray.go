package checks

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// The names of leftovers. They match a file's name in lower case.
const (
	scratchName syntax.Pattern = `^_*(?:scratch|tmp|temp|debug|repro|reproduce|try|quick|adhoc|oneoff|one[_-]off|untitled)(?:[\d_.-]|$)|[_-](?:scratch|tmp|debug|repro)\.`
	trialName   syntax.Pattern = `^(?:test|verify|check|validate|manual|fix|demo)(?:[\d_-]|\.\w+$)|[_-]test\.`
	dumpName    syntax.Pattern = `\.(?:log|dump|dmp|pid|prof|pprof|cpuprofile|stackdump|heapsnapshot)(?:\.\d+)?$|^(?:nohup|coverage|cover|cpu|mem)\.out$|` +
		`^(?:[\w-]+[_-])?(?:out|output|results?|dump|debug|errors?|log|stdout|stderr|trace)\d*\.(?:txt|out)$|^(?:debug|dump|tmp|temp|test[_-](?:output|results?))(?:[_-][\w-]+)?\.json$`
	noteName syntax.Pattern = `(?:^|[_. -])(?:summary|hand[_-]?(?:off|over)|plan|progress|report|notes|implementation|completed?|completion|analysis|findings|` +
		`investigation|status|fix(?:es)?|next[_-]steps|session|walkthrough|todo|changes[_-]made)(?:[_. -].*)?\.(?:md|txt)$`
)

// stray finds files that the change added and that belong to the work, not to the project.
// A name alone proves little, so only a backup, a log, and a note at the root that says the work is done are sure.
func stray(p *review.Pass) {
	for _, f := range p.Change.Files {
		if f.Old != nil || f.New == nil || !p.Covers(f.Path) || isKept(p, f.Path) {
			continue
		}
		p.Try(f.Path, func() {
			message, sure := backup(p, f)
			if message == "" && !p.Lasting {
				message, sure = leftover(p, f)
			}
			if message != "" && path.Base(p.Moves()[f.Path].Path) != path.Base(f.Path) {
				p.Report(review.AboutFile(f.Path, string(f.New), message), sure)
			}
		})
	}
}

// isKept reports whether a file is a plan, or is where files of any name are kept on purpose.
func isKept(p *review.Pass, name string) bool {
	isPlan := slices.ContainsFunc(p.Plans, func(glob string) bool {
		return doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(name))
	})
	return isPlan || repo.RoleOf(name) == repo.TestData || repo.IsUnder(name, "corpus", "migrations", "patches", "template", "templates")
}

// isMentioned reports whether another file has a word, bar lists of what to ignore and the change's own notes.
func isMentioned(p *review.Pass, name, word string) bool {
	for range p.Holders(word, func(other string) bool {
		sides := p.Sides(other)
		isNewNote := sides.New != nil && sides.Old == nil && noteName.Matches(strings.ToLower(path.Base(other)))
		return other != name && !strings.HasSuffix(other, "ignore") && !isNewNote
	}) {
		return true
	}
	return false
}

// leftover describes a file that is a dump, a note or a scratch script, and that nothing names.
func leftover(p *review.Pass, f change.File) (message string, sure bool) {
	base, atRoot := strings.ToLower(path.Base(f.Path)), !strings.Contains(f.Path, "/")
	amongTests := repo.RoleOf(path.Join(path.Dir(f.Path), "file")).IsTest()
	if repo.RoleOf(f.Path) == repo.Example || strings.HasPrefix(f.Path, ".") && !atRoot {
		return "", false
	}
	switch {
	case dumpName.Matches(base):
		if !amongTests {
			message, sure = "this file is named as a log or a dump is", strings.HasSuffix(base, ".log")
		}
	case noteName.Matches(base):
		if !amongTests && !isAmongDocs(p, f.Path) && !isContents(f.New) {
			message, sure = "this file is named as a note on the work is, outside the project's docs", atRoot && hasAny(base, "summary handoff handover complete completed")
		}
	case scratchName.Matches(base) || repo.IsUnder(f.Path, "scratch", "tmp", "temp"):
		if isOneOff(p, f.Path) {
			message = "this program is named as a scratch script is"
		}
	case trialName.Matches(base):
		isAstray := atRoot || strings.HasPrefix(base, "test") && !amongTests && !repo.IsUnder(f.Path, "scripts", "script", "bin", "tools", "ci")
		if isAstray && isOneOff(p, f.Path) {
			message = "this program is named as a one-off trial is"
		}
	}
	if message == "" || isMentioned(p, f.Path, path.Base(f.Path)) {
		return "", false
	}
	return message + ", and nothing names it", sure
}

// isContents reports whether a document is a table of contents: headings aside, half of its lines are links.
func isContents(text []byte) bool {
	links, lines := 0, 0
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			links, lines = links+min(1, strings.Count(line, "](")), lines+1
		}
	}
	return 2*links >= lines && (links > 0 || len(text) < 20)
}

// isAmongDocs reports whether a note is where the project keeps such things.
func isAmongDocs(p *review.Pass, name string) bool {
	const places = "doc docs documentation wiki book guide guides site website content blog adr adrs rfc rfcs spec specs design plans notes " +
		"proposals changelog changes news skills prompts agents commands"
	if hasAny(path.Dir(name), places) || hasAny(name, "release releases requirements") {
		return true
	}
	older := slices.DeleteFunc(p.In(path.Dir(name)), func(other string) bool { return path.Ext(other) != path.Ext(name) || p.Sides(other).Path != "" })
	return strings.Contains(name, "/") && len(older) >= 3
}

// isOneOff reports whether a file is a program that no test runner, import or command leads to.
func isOneOff(p *review.Pass, name string) bool {
	f := p.Source(name)
	if f == nil {
		return syntax.Listed(".pl .ps1", path.Ext(name))
	}
	if f.Lang.Linked && f.Lang.Found.Matches(p.Project(name).Rel(name)) {
		return false
	}
	if slices.ContainsFunc(f.Tests(), func(t syntax.Test) bool { return !t.Group && asserts(f, t.Span) }) {
		return false
	}
	if f.Lang.Packages { // any other file is part of a larger program
		return slices.ContainsFunc(f.Defs, func(d *syntax.Def) bool { return d.FullName() == "main" })
	}
	return f.Runs && !p.IsImported(name) && !p.IsNamed(name)
}
