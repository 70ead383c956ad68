package syntax

import "strings"

// A Test is one test, or a group of them.
type Test struct {
	Span
	Line           int
	Name           string
	Titled         bool // its name is free text
	Group, Skipped bool
}

// Tests returns what a runner would take for tests, if it were given the file. The list must not be changed.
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
			if d.Kind == Closure || d.Kind == Value || d.Kind == Impl {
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
