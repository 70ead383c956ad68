package repo

import (
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// A Role says what a file is for.
type Role int

// The roles.
const (
	Product    Role = iota
	Test            // a test, or code that only tests use
	TestData        // what tests are run on, or expect
	Example         // there to be read, copied or tried out
	Unauthored      // generated, vendored or minified
)

// IsTest reports whether only tests want the file.
func (r Role) IsTest() bool { return r == Test || r == TestData }

// RoleOf goes by a file's path. A parsed File's own Role goes by its text too.
func RoleOf(name string) Role {
	lang := syntax.LangOf(name)
	switch {
	case change.Unauthored(name, nil) != "":
		return Unauthored
	case lang != nil && lang.TestImport != "":
		return roleByName(lang, name)
	case isTestData(name):
		return TestData
	case inTestFolder(name), isNamedAsTest(lang, name):
		return Test
	case isExample(lang, name):
		return Example
	}
	return Product
}

// roleByName is for a language whose own tools say which files are tests.
func roleByName(lang *syntax.Language, name string) Role {
	switch {
	case IsUnder(name, "testdata"):
		return TestData
	case lang.TestFile.Matches(path.Base(name)):
		return Test
	case IsUnder(name, "example", "examples"):
		return Example
	}
	return Product
}

func roleOfSource(f *syntax.File, text []byte) Role {
	role := RoleOf(f.Path)
	switch {
	case change.Unauthored(f.Path, text) != "":
		return Unauthored
	case role == Product && slices.ContainsFunc(f.Imports, func(i syntax.Import) bool { return i.From != "" && i.From == f.Lang.TestImport }):
		return Test
	case role == Test && onlySoundsLikeTest(f):
		return Product
	}
	return role
}

// onlySoundsLikeTest reports whether a module such as ab_test or test_runner is not among tests, and has none.
func onlySoundsLikeTest(f *syntax.File) bool {
	const (
		named syntax.Pattern = `^test_|[_-](?:test|spec)\.\w+$`
		tries syntax.Pattern = `\b(?:test|it|describe|expect|assert|pytest|unittest)\b`
	)
	base := path.Base(f.Path)
	if f.Lang.Static || !named.Matches(base) || f.Runs && strings.HasPrefix(base, "test") {
		return false
	}
	if inTestFolder(f.Path) || supportsTests(syntax.PathWords(base)) {
		return false
	}
	return len(f.Tests()) == 0 && !tries.Matches(f.Code)
}

func isTestData(name string) bool {
	if IsUnder(name, "testdata", "test_data", "test-data", "test_files", "fixtures", "testfixtures", "snapshots", "golden") {
		return true
	}
	return IsUnder(name, "artifacts", "repos", "samples", "data", "cases") && inTestFolder(name) && !isNamedAsTest(syntax.LangOf(name), name)
}

func inTestFolder(name string) bool {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		words := syntax.PathWords(folder + ".")
		if len(words) == 0 {
			continue
		}
		last := words[len(words)-1]
		if supportsTests(words) || syntax.Listed("test tests testing e2e", last) {
			return true
		}
		if len(words) == 1 && syntax.Listed("spec unittest unittests cypress playground fixture mock stories bench benches benchmarks fuzz", last) {
			return true
		}
	}
	return false
}

// isNamedAsTest goes by the conventions of test runners: test-runner and golden_ratio are no tests.
func isNamedAsTest(lang *syntax.Language, name string) bool {
	const anyLanguage syntax.Pattern = `[._]test\.|\.spec\.`
	base := strings.ToLower(path.Base(name))
	if supportsTests(syntax.PathWords(base)) {
		return true
	}
	if lang == nil {
		return anyLanguage.Matches(base)
	}
	return lang.TestFile.Matches(base) || lang.TestPath.Matches(name)
}

// supportsTests takes the words of a name such as testdata, test-utils or user.mock.
func supportsTests(words []string) bool {
	const support = "s ing data util utils helper helpers support setup env fixture fixtures case cases suite lib kit harness common files apps projects"
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	if syntax.Listed("mocks fakes fixtures", last) || len(words) > 1 && last == "mock" {
		return true
	}
	rest, ok := strings.CutPrefix(strings.Join(words, ""), "test")
	return ok && syntax.Listed(support, rest)
}

func isExample(lang *syntax.Language, name string) bool {
	if lang != nil {
		if root := lang.Roots.Find(name); root != nil { // the rest only spells a package, as in com/example/demo
			name = root[0]
		}
	}
	return Stem(name) == "playground" || IsUnder(name, "example", "examples", "sample", "samples", "demo", "demos", "docs", "docs_src", "template", "templates")
}

// IsProse reports whether a file only talks about code, or lists files to overlook.
func IsProse(name string) bool {
	return strings.HasSuffix(name, "ignore") || syntax.Listed(".md .markdown .mdc .rst .adoc .txt .log .snap .txtar .patch .diff", strings.ToLower(path.Ext(name)))
}

// isOpaque reports whether a file is a picture or bulk data, which names nothing.
func isOpaque(name string) bool {
	return syntax.Listed(".png .jpg .jpeg .gif .webp .ico .svg .pdf .mp4 .woff .woff2 .ttf .zip .gz .map .csv .jsonl", strings.ToLower(path.Ext(name)))
}

// IsUnder reports whether a file is at any depth in a folder with one of these names, whatever its letter case and the _ around it.
func IsUnder(name string, folders ...string) bool {
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(name)), "/") {
		if slices.Contains(folders, strings.Trim(folder, "_")) {
			return true
		}
	}
	return false
}

// Stem is a file's name up to the first dot.
func Stem(name string) string {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return stem
}
