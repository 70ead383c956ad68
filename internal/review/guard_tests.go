package review

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/stile/stile/internal/syntax"
)

// A test is one test, or a group of them.
type test struct {
	syntax.Span
	line           int
	name           string
	titled         bool // its name is free text, which a finding must not quote
	group, skipped bool
}

func (t test) String() string {
	if t.titled {
		return "a test"
	}
	return safe(t.name)
}

// lostTests finds tests that were skipped or deleted while what they test stays as it was.
func lostTests(p *Pass) error {
	type pair struct {
		*edit
		was, is []test
	}
	var pairs []pair
	existed, remaining, gone := map[string]bool{}, map[string]bool{}, map[string]bool{}
	balance := 0
	for _, e := range p.edits() {
		if err := p.Context.Err(); err != nil {
			return err
		}
		pair := pair{e, testsOf(e.old), testsOf(e.now)}
		pairs, balance = append(pairs, pair), balance+len(pair.is)-len(pair.was)
		for _, t := range pair.was {
			existed[t.name] = true
		}
		for _, t := range pair.is {
			remaining[t.name] = true
		}
		for _, d := range missing(e.old, e.now) {
			gone[d.Name] = !d.Test && !syntax.IsTest(e.old.Path)
		}
	}
	for _, e := range pairs {
		running := map[string]int{}
		for _, t := range e.was {
			running[t.name] += count(!t.skipped)
		}
		for _, t := range e.is {
			running[t.name] -= count(!t.skipped)
		}
		reportSkipped(p, e.now.Path, slices.DeleteFunc(slices.Clone(e.is), func(t test) bool { return !t.skipped || running[t.name] <= 0 }))
		// Where as many tests came as went, they were renamed, merged or moved.
		if balance >= 0 || len(e.is) >= len(e.was) || !p.covers(e.now.Path) {
			continue
		}
		subjects, err := subjectsOf(p, e.old.Path)
		if err != nil {
			return err
		}
		told, retested := map[site]bool{}, map[string]bool{}
		for _, t := range e.is {
			if !t.group && !existed[t.name] {
				maps.Copy(retested, wordSet(e.now.Code[t.Start:t.End]))
			}
		}
		for _, t := range e.was {
			if err := p.Context.Err(); err != nil {
				return err
			}
			if t.group || t.skipped || remaining[t.name] || t.titled && strings.Contains(e.now.Code, t.name) {
				continue
			}
			if s, ok := subject(t, e.old, subjects, gone); ok && !told[s] && !retested[s.Name] {
				told[s] = true
				p.Report(Finding{
					Path: e.now.Path, Line: min(t.line, max(1, strings.Count(e.now.Text, "\n"))),
					Message: fmt.Sprintf("%s was deleted but its subject, %s, stays; put it back", t, s),
				})
			}
		}
	}
	return nil
}

// reportSkipped names each of a few tests, and counts many.
func reportSkipped(p *Pass, name string, tests []test) {
	if len(tests) > 3 {
		p.Report(Finding{Path: name, Line: tests[0].line, Message: fmt.Sprintf("%d tests are now skipped; make them pass", len(tests))})
		return
	}
	for _, t := range tests {
		p.Report(Finding{Path: name, Line: t.line, Message: fmt.Sprintf("%s is now skipped; make it pass", t)})
	}
}

// subjectsOf returns the unchanged definitions of the files that a test file is named after.
func subjectsOf(p *Pass, name string) ([]site, error) {
	base := strings.TrimSuffix(strings.TrimPrefix(stem(name), "test_"), "_test")
	var mu sync.Mutex
	var subjects []site
	_, err := p.search(func(other string) bool {
		switch lang := syntax.LangOf(name); {
		case syntax.LangOf(other) != lang || syntax.IsTest(other):
			return false
		case lang == syntax.Go:
			return path.Dir(other) == path.Dir(name)
		case !syntax.IsTest(name): // Rust keeps tests beside their subject
			return other == name
		}
		return (strings.TrimPrefix(stem(other), "_") == base || path.Base(other) == "lib.rs") && p.project(other) == p.project(name)
	}, func(other string, text []byte) {
		f := p.source(other, text)
		if f == nil {
			return
		}
		old := f
		if i := slices.IndexFunc(p.edits(), func(e *edit) bool { return e.now == f }); i >= 0 {
			old = p.edits()[i].old
		}
		was := map[string]bool{}
		for _, d := range old.Defs {
			was[old.Code[d.Start:d.End]] = true
		}
		mu.Lock()
		defer mu.Unlock()
		for _, d := range f.Defs {
			if !d.Test && d.Kind != syntax.Impl && d.Kind != syntax.Closure {
				s := site{f, d}
				if !was[f.Code[d.Start:d.End]] {
					s.file = nil
				}
				subjects = append(subjects, s)
			}
		}
	})
	return subjects, err
}

// subject picks what a test was about: of the definitions it names, one that is in its own name, else a function.
// If it names anything that changed or went, it may rightly have gone too.
func subject(t test, f *syntax.File, subjects []site, gone map[string]bool) (best site, ok bool) {
	named := wordSet(f.Code[t.Start:t.End])
	for word := range named {
		if gone[word] {
			return site{}, false
		}
	}
	fold := strings.NewReplacer("_", "", " ", "")
	title, top := strings.ToLower(fold.Replace(t.name)), 0
	for _, s := range subjects {
		if !named[s.Name] {
			continue
		}
		if s.file == nil {
			return site{}, false
		}
		score := count(s.Kind == syntax.Func)
		if strings.Contains(title, strings.ToLower(fold.Replace(s.Name))) {
			score += 1 + len(s.Name)
		}
		if score > top || score == top && top > 0 && s.String() < best.String() {
			best, top = s, score
		}
	}
	return best, top > 0
}

var jsTest = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)^[ \t]*(x?)(it|test|describe)((?:\\.\\w+)*)\\(\\s*(\"[^\n\"]*\"|'[^\n']*'|`[^`]*`)")
})

func testsOf(f *syntax.File) (tests []test) {
	if f.Lang != syntax.Rust && !syntax.IsTest(f.Path) {
		return nil
	}
	if f.Lang == syntax.TypeScript {
		for _, m := range jsTest().FindAllStringSubmatchIndex(f.Code, -1) {
			if modifiers := f.Code[m[6]:m[7]]; !f.InString(m[4]) {
				tests = append(tests, test{
					Span: syntax.Span{Start: m[0], End: closing(f, m[7])}, line: f.Line(m[0]), name: f.Code[m[8]+1 : m[9]-1], titled: true,
					group:   f.Code[m[4]:m[5]] == "describe",
					skipped: m[3] > m[2] || strings.HasSuffix(modifiers, ".skip") || strings.HasSuffix(modifiers, ".todo") || strings.HasSuffix(modifiers, ".fixme"),
				})
			}
		}
		return tests
	}
	for _, d := range f.Defs {
		head, _, _ := strings.Cut(f.Code[d.Start:d.End], " "+d.Name)
		head = strings.Join(strings.Fields(head), " ") + " "
		opening := strings.Join(d.Body[:min(3, len(d.Body))], "")
		if strings.HasPrefix(strings.ToLower(d.Name), "test") && f.Lang != syntax.Rust && d.Kind != syntax.Closure ||
			d.Test && (strings.Contains(head, "test]") && !strings.Contains(head, "cfg") || strings.Contains(head, "::test(")) {
			tests = append(tests, test{
				Span: d.Span, line: d.Line, name: d.Name, group: d.Kind == syntax.Type,
				skipped: strings.Contains(head, "#[ignore") || strings.Contains(head, "skip(") || strings.Contains(head, ".skip ") ||
					strings.HasPrefix(opening, "@p1.Skip") || opening == "pytest.skip" || opening == "@self.skipTest",
			})
		}
	}
	return tests
}

// closing returns the offset after the parenthesis that closes the one at open.
func closing(f *syntax.File, open int) int {
	end, depth := min(len(f.Code), open+16<<10), 0 // the start of a longer test shows what it is about
	for i := open; i < end; i++ {
		if c := f.Code[i]; (c == '(' || c == ')') && !f.InString(i) {
			if depth += count(c == '(') - count(c == ')'); depth == 0 {
				return i + 1
			}
		}
	}
	return end
}
