package syntax

import (
	"iter"
	"path"
	"strings"
)

// IsWord reports whether a byte can be part of a name.
func IsWord(c byte) bool {
	return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '_' || c >= 0x80
}

// Words yields each run of name bytes in text, after its offset.
func Words[T string | []byte](text T) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && IsWord(text[i]) {
				i++
			}
			if i > start && !yield(start, text[start:i]) {
				return
			}
		}
	}
}

// PathWords splits a path, less its extension, at every separator, in lower case.
func PathWords(name string) []string {
	return strings.FieldsFunc(strings.ToLower(strings.TrimSuffix(name, path.Ext(name))), func(r rune) bool {
		return strings.ContainsRune("/._-", r)
	})
}

// IsTest reports whether a path is that of a test, or of something that only tests use.
func IsTest(name string) bool {
	for _, word := range PathWords(name) {
		switch word {
		case "conftest", "unittest", "unittests", "e2e", "cypress", "playground", "fixture", "fixtures", "golden", "mock", "mocks", "fakes",
			"stories", "bench", "benches", "benchmarks", "fuzz":
			return true
		case "testimonial", "testimonials", "testament", "testnet":
			continue
		}
		if strings.HasPrefix(word, "test") || strings.HasSuffix(word, "testing") { // testdata, __testfixtures__, btesting
			return true
		}
	}
	return strings.Contains(name, ".spec.") || strings.Contains(name, ".cy.") ||
		LangOf(name) == TypeScript && strings.Contains("/"+name, "/spec/")
}
