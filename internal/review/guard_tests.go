package review

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// lostTests finds tests that were skipped or deleted while what they test stays as it was.
func lostTests(p *Pass) {
	type pair struct {
		*edit
		was, is []syntax.Test
	}
	var pairs []pair
	existed, remaining, gone, retested := map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	balance := 0
	for _, e := range p.edits() {
		if p.Context.Err() != nil {
			return
		}
		pair := pair{e, e.old.Tests(), e.now.Tests()}
		pairs, balance = append(pairs, pair), balance+len(pair.is)-len(pair.was)
		for _, t := range pair.was {
			existed[t.Name] = true
		}
		for _, t := range pair.is {
			remaining[t.Name] = true
		}
		for _, d := range missing(e.old, e.now) {
			gone[d.Name] = !d.Test && !e.old.Test
		}
	}
	for _, e := range pairs {
		for _, t := range e.is {
			if balance < 0 && !t.Group && (!existed[t.Name] || slices.Contains(e.gained[t.Line:e.now.Line(t.End-1)+1], true)) { // it may have taken in a deleted one's cases
				maps.Copy(retested, wordSet(e.now.Code[t.Start:t.End]))
			}
		}
	}
	for _, e := range pairs {
		running := map[string]int{}
		for _, t := range e.was {
			running[t.Name] += count(!t.Skipped)
		}
		for _, t := range e.is {
			running[t.Name] -= count(!t.Skipped)
		}
		reportSkipped(p, e.now.Path, slices.DeleteFunc(slices.Clone(e.is), func(t syntax.Test) bool { return !t.Skipped || running[t.Name] <= 0 }))
		// Where as many tests came as went, they were renamed, merged or moved.
		if balance >= 0 || len(e.is) >= len(e.was) || !p.covers(e.now.Path) {
			continue
		}
		subjects := subjectsOf(p, e.old)
		told := map[site]bool{}
		for _, t := range e.was {
			if p.Context.Err() != nil {
				return
			}
			if t.Group || t.Skipped || remaining[t.Name] || t.Titled && strings.Contains(e.now.Code, t.Name) {
				continue
			}
			// A private module may be tested through the public ones.
			if s, ok := subject(t, e.old, subjects, gone); ok && !told[s] && !retested[s.Name] && (s.file.Lang.Static || !s.file.Lang.Hidden.Matches(s.file.Path)) {
				told[s] = true
				t.Line = min(t.Line, max(1, strings.Count(e.now.Text, "\n")))
				p.Report(aboutTest(e.now.Path, t, fmt.Sprintf("%s was deleted but its subject, %s, stays; put it back", testName(t), s)), true)
			}
		}
	}
}

// reportSkipped names each of a few tests, and counts many.
func reportSkipped(p *Pass, name string, tests []syntax.Test) {
	if len(tests) > 3 {
		p.Report(aboutTest(name, tests[0], fmt.Sprintf("%d tests are now skipped; make them pass", len(tests))), true)
		return
	}
	for _, t := range tests {
		p.Report(aboutTest(name, t, testName(t)+" is now skipped; make it pass"), true)
	}
}

// subjectsOf returns the definitions of the files that a test file is named after. One that changed has no file.
func subjectsOf(p *Pass, test *syntax.File) (subjects []site) {
	base, j := strings.TrimSuffix(strings.TrimPrefix(stem(test.Path), "test_"), "_test"), p.project(test.Path)
	if test.Lang.Linked {
		base = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(base, "_spec"), "Tests"), "Test")
	}
	for _, name := range p.under(j.dir) {
		switch {
		case !test.Lang.Reads(name) || syntax.IsTest(name):
			continue
		case test.Scope != test.Path && !inScope(name, test), !test.Test && name != test.Path: // tests may be kept beside their subject
			continue
		case test.Scope == test.Path && test.Test && (p.project(name) != j ||
			strings.TrimPrefix(stem(name), "_") != base && (!test.Lang.Static || test.Lang.Linked || !test.Lang.Fronts.Matches(j.rel(name)))):
			continue
		}
		f := p.source(name)
		if f == nil {
			continue
		}
		old := f
		if e := p.editOf(name); e != nil {
			old = e.old
		}
		was := tally(old.Defs, func(d *syntax.Def) string { return old.Source(d.Span) })
		for _, d := range f.Defs {
			if !d.Test && d.Kind != syntax.Impl && d.Kind != syntax.Closure && d.Kind != syntax.Value && d.Name != "init" {
				s := site{f, d}
				if was[f.Source(d.Span)] == 0 {
					s.file = nil
				}
				subjects = append(subjects, s)
			}
		}
	}
	return subjects
}

// subject picks what a test was about: of the definitions it names, one that is in its own name, else a function.
// If it names anything that changed or went, it may rightly have gone too.
func subject(t syntax.Test, f *syntax.File, subjects []site, gone map[string]bool) (best site, ok bool) {
	named := wordSet(f.Code[t.Start:t.End])
	for word := range named {
		if gone[word] {
			return site{}, false
		}
	}
	fold := strings.NewReplacer("_", "", " ", "")
	title, top := strings.ToLower(fold.Replace(t.Name)), 0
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

func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for _, word := range syntax.Words(text) {
		set[word] = true
	}
	return set
}

func aboutTest(name string, t syntax.Test, message string) Finding {
	return Finding{Path: name, Line: t.Line, Message: message, shown: t.Name, about: fmt.Sprintf("test %08x", crc32.ChecksumIEEE([]byte(t.Name)))}
}
