package checks

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// skippedTests finds tests that ran before the change and are skipped after it. It names each of a few, and counts many.
func skippedTests(p *review.Pass, e *repo.Edit) {
	stopped := map[string]int{}
	for _, t := range e.Before.Tests() {
		if !t.Skipped {
			stopped[t.Name]++
		}
	}
	for _, t := range e.After.Tests() {
		if !t.Skipped {
			stopped[t.Name]--
		}
	}
	skipped := slices.DeleteFunc(e.After.Tests(), func(t syntax.Test) bool { return !t.Skipped || stopped[t.Name] <= 0 })
	if len(skipped) > 3 {
		p.Report(aboutTest(e.Path, skipped[0], fmt.Sprintf("%d tests are now skipped", len(skipped))), true)
		return
	}
	for _, t := range skipped {
		p.Report(aboutTest(e.Path, t, testName(t)+" is now skipped"), true)
	}
}

func aboutTest(name string, t syntax.Test, message string) review.Finding {
	return review.Finding{Path: name, Line: t.Line, Message: message, Shown: t.Name, ID: "test " + change.Checksum(t.Name)}
}

// A testChange is what a whole change did to tests and to what they may try.
type testChange struct {
	balance   int             // how many more tests there are
	remaining map[string]bool // the tests' names
	retested  map[string]bool // the words in new and edited tests, which may have taken in a deleted one's cases
	gone      map[string]bool // the product's definitions that went
}

func testChangeOf(p *review.Pass) testChange {
	c := testChange{remaining: map[string]bool{}, retested: map[string]bool{}, gone: map[string]bool{}}
	for _, e := range p.Edits() {
		p.Try(e.Path, func() {
			c.balance += len(e.After.Tests()) - len(e.Before.Tests())
			for _, t := range e.After.Tests() {
				c.remaining[t.Name] = true
				if !t.Group && e.Touched(t.Span) {
					maps.Copy(c.retested, wordSet(e.After.Source(t.Span)))
				}
			}
			for _, d := range repo.Missing(e.Before, e.After) {
				c.gone[d.Name] = c.gone[d.Name] || !e.Before.InTest(d.At)
			}
		})
	}
	return c
}

// deletedTests finds tests that were deleted while what they try stays as it was.
func deletedTests(p *review.Pass) {
	if !slices.ContainsFunc(p.Edits(), lostTests) {
		return
	}
	c := testChangeOf(p)
	if c.balance >= 0 { // they were renamed, merged or moved
		return
	}
	p.Each(p.Edits(), func(e *repo.Edit) {
		if !lostTests(e) {
			return
		}
		subjects, told := subjectsOf(p, e.Before), map[*syntax.Def]bool{}
		for _, t := range e.Before.Tests() {
			stays := c.remaining[t.Name] || t.Titled && strings.Contains(e.After.Code, t.Name)
			if t.Group || t.Skipped || stays || p.Err() != nil {
				continue
			}
			s, ok := subjectOf(t, wordSet(e.Before.Source(t.Span)), subjects, c.gone)
			if !ok || told[s.Def] || c.retested[s.Name] {
				continue
			}
			told[s.Def], t.Line = true, min(t.Line, max(1, strings.Count(e.After.Text, "\n")))
			p.Report(aboutTest(e.Path, t, fmt.Sprintf("%s was deleted but its subject, %s (%s), stays",
				testName(t), prose.Quote(s.FullName()), review.Place(s.path, s.Line))), true)
		}
	})
}

func lostTests(e *repo.Edit) bool {
	return e.Before.Text != "" && len(e.After.Tests()) < len(e.Before.Tests())
}

// A subject is a definition that a test may be about.
type subject struct {
	*syntax.Def
	path    string
	changed bool
}

// subjectsOf returns the definitions of the files that a file of tests is about.
func subjectsOf(p *review.Pass, tests *repo.File) (subjects []subject) {
	for _, name := range p.Under(p.Project(tests.Path).Dir) {
		if !isAbout(p, tests, name) || p.Source(name) == nil {
			continue
		}
		f, e := p.Source(name), p.EditOf(name)
		for _, d := range f.Defs {
			if !f.InProduct(d.At) || d.Name == "init" || slices.Contains([]syntax.Kind{syntax.Impl, syntax.Closure, syntax.Value}, d.Kind) {
				continue
			}
			changed := e != nil && (e.Was(d) == nil || e.Before.Source(e.Was(d).Span) != f.Source(d.Span))
			subjects = append(subjects, subject{d, name, changed})
		}
	}
	return subjects
}

// isAbout reports whether a file's tests are kept in another file, in its package or its library, or under its name.
func isAbout(p *review.Pass, tests *repo.File, name string) bool {
	const affix syntax.Pattern = `^(?:test_)?(.*?)(?:_test|_spec|Tests?)?$`
	lang, project := tests.Lang, p.Project(tests.Path)
	switch {
	case !tests.Role.IsTest():
		return name == tests.Path
	case !lang.Reads(name) || p.Project(name) != project:
		return false
	case lang.Packages:
		return path.Dir(name) == path.Dir(tests.Path) && !repo.RoleOf(name).IsTest()
	case lang.Declared && lang.Fronts.Matches(project.Rel(name)):
		return true
	}
	m := affix.Find(repo.Stem(tests.Path))
	return m != nil && repo.Stem(name) == m[1] && !lang.Hidden.Matches(name) // a private module may be tested through the public ones
}

// subjectOf picks what a test was about: of the definitions among its words, one that is in its own name, else a function.
// If it names anything that changed or went, it may rightly have gone too.
func subjectOf(t syntax.Test, words map[string]bool, subjects []subject, gone map[string]bool) (best subject, ok bool) {
	for word := range words {
		if gone[word] {
			return subject{}, false
		}
	}
	title, top := " "+strings.Join(syntax.NameWords(t.Name), " ")+" ", 0
	for _, s := range subjects {
		if !words[s.Name] {
			continue
		}
		if s.changed {
			return subject{}, false
		}
		score := 0
		if strings.Contains(title, " "+strings.Join(syntax.NameWords(s.Name), " ")+" ") {
			score = 1 + len(s.Name)
		} else if s.Kind == syntax.Func {
			score = 1
		}
		if score > top {
			best, top = s, score
		}
	}
	return best, top > 0
}

func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for _, word := range syntax.Words(text) {
		set[word] = true
	}
	return set
}
