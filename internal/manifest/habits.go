package manifest

import "strings"

// Habits say how an ecosystem's code uses a package. The patterns are regular expressions.
type Habits struct {
	Line       string // a line of source, in lower case, that uses a package by one of its NAMES
	Guessed    bool   // the name in code need not be the package's
	Partial    bool   // it is guessed, and may be part of a longer word, as in filters for django-filter
	Configured bool   // configuration, scripts and templates name packages too
	Peers      bool   // a lock file shows that one package expects the project to supply another

	// A project may do without its standard library, whose names start with Library. Its
	// source then holds the word Bare in a match of BareCode, or a dependency's Spec matches BareSpec.
	Library, Bare, BareCode, BareSpec string
}

// Ecosystems lists them all.
func Ecosystems() []Ecosystem { return []Ecosystem{Go, Node, Python, Rust} }

// Habits returns the ecosystem's.
func (e Ecosystem) Habits() Habits {
	return map[Ecosystem]Habits{
		Go:   {Line: "[\"`](?:NAMES)[\"`/]"},
		Node: {Line: "[\"'`](?:npm:|~|[^\"'`]*node_modules/)?(?:NAMES)[\"'`/?@ ]", Configured: true, Peers: true},
		// Strings count: frameworks load packages by name.
		Python: {Line: `(?:\b(?:import|from)\s(?:.*[\s,._])?|["'+])(?:NAMES)`, Partial: true, Configured: true},
		Rust: {
			Line: `\b(?:use|crate)\s+(?:::)?(?:NAMES)\b|\b(?:with|crate) *= *"(?:NAMES)"|\b(?:NAMES)(?:::|!)`, Guessed: true,
			Library: "std::", Bare: "no_std", BareCode: `#!\[(?:cfg_attr\(.*, *)?no_std\b`, BareSpec: `no_std|default-features=false`,
		},
	}[e]
}

// Guesses returns the names that a package may be imported by where they are Guessed:
// itself, run together, and each of its words less the language's own name.
func Guesses(name string) []string {
	guesses := []string{strings.ReplaceAll(name, "-", "_"), strings.ReplaceAll(name, "-", "")}
	for word := range strings.SplitSeq(name, "-") {
		if bare := strings.TrimRight(word, "0123456789"); len(bare) > 1 && bare != word {
			guesses, word = append(guesses, word), bare
		}
		for _, affix := range []string{"python", "py", "rust", "rs"} {
			word = strings.TrimSuffix(strings.TrimPrefix(word, affix), affix)
		}
		if len(word) > 1 {
			guesses = append(guesses, word)
		}
	}
	return guesses
}
