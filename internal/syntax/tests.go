package syntax

import (
	"path"
	"slices"
	"strings"
)

// A Test is one test, or a group of them.
type Test struct {
	Span
	Line           int
	Name           string
	Titled         bool // its name is free text
	Group, Skipped bool
}

// Tests returns a file's tests. They are found once, so the list must not be changed, nor asked for until the file is parsed.
func (f *File) Tests() []Test {
	if f.Lang.tests != nil {
		f.testsOnce.Do(func() { f.tests = f.Lang.tests(f) })
	}
	return f.tests
}

// testDefs finds the tests of a language in which they are definitions. Its patterns
// see a definition up to the end of its name, followed by the first tokens of its body.
func testDefs(is, skipped Pattern) func(*File) []Test {
	return func(f *File) (tests []Test) {
		for _, d := range f.Defs {
			if !f.Test && !d.Test || d.Kind == Closure || d.Kind == Value || d.Kind == Impl {
				continue
			}
			head := f.Code[d.Start : d.At+len(d.Name)]
			if is.Matches(head) {
				opening := head + "\n" + strings.Join(d.Body[:min(3, len(d.Body))], "")
				tests = append(tests, Test{Span: d.Span, Line: d.Line, Name: d.Name, Group: !d.IsFunc(), Skipped: skipped.Matches(opening)})
			}
		}
		return tests
	}
}

// IsTest reports whether a path is that of a test, or of something that only tests use.
// It goes by the conventions of test runners: test-runner.ts and golden_ratio.py are none.
func IsTest(name string) bool {
	dir, base := path.Split(strings.ToLower(name))
	if mayBeTest(dir) && inTestDir(name) {
		return true
	}
	if l := LangOf(name); l != nil && strings.Contains(name, "est") && l.testPath.Matches(name) {
		return true
	}
	if !mayBeTest(base) {
		return false
	}
	if l := LangOf(name); l != nil {
		return l.testFile.Matches(base) || isTestSupport(PathWords(base))
	}
	return strings.Contains(base, ".test.") || strings.Contains(base, ".spec.") || strings.Contains(base, "_test.") || isTestSupport(PathWords(base))
}

// mayBeTest rules out most names at little cost.
func mayBeTest(lower string) bool {
	signs := []string{"test", "spec", "e2e", "fixture", "mock", "fake", "cy", "playground", "golden", "stories", "bench", "fuzz", "snapshots"}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(lower, sign) })
}

func inTestDir(name string) bool {
	for dir := range strings.SplitSeq(path.Dir(name), "/") {
		words := PathWords(dir + ".")
		if len(words) == 0 {
			continue
		}
		last := words[len(words)-1]
		if isTestSupport(words) || Listed("test tests e2e fixtures", last) || strings.HasSuffix(last, "testing") || len(words) == 1 &&
			Listed("spec unittest unittests cypress playground fixture golden mock stories bench benches benchmarks fuzz snapshots", last) {
			return true
		}
	}
	return false
}

// isTestSupport takes the words of a name such as testdata, test-utils or user.mock.
func isTestSupport(words []string) bool {
	const support = "s ing data util utils helper helpers support setup env fixture fixtures case cases suite lib kit harness common files apps projects"
	if n := len(words); n > 0 && slices.Contains([]string{"mocks", "fakes", "fixtures"}, words[n-1]) || n > 1 && words[n-1] == "mock" {
		return true
	}
	rest, ok := strings.CutPrefix(strings.Join(words, ""), "test")
	return ok && Listed(support, rest)
}

// closing returns the offset after the parenthesis that closes the one at open.
func (f *File) closing(open int) int {
	end, depth := min(len(f.Code), open+16<<10), 0 // the start of a longer test shows what it is about
	for i := open; i < end; i++ {
		if c := f.Code[i]; c == '(' && !f.InString(i) {
			depth++
		} else if c == ')' && !f.InString(i) {
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return end
}
