package syntax

import (
	"cmp"
	"context"
	"path"
	"strings"
	"sync"
)

func languages() []*Language {
	return []*Language{golang(), typescript(), python(), rust(), java(), kotlin(), csharp(), c(), cpp(), ruby(), php(), bash(), vue(), svelte()}
}

var (
	byExtension map[string]*Language
	loading     sync.Once
)

func loadLanguages() {
	byExtension = map[string]*Language{}
	heads := map[string]*Language{}
	for _, l := range languages() {
		heads[l.Family] = cmp.Or(heads[l.Family], l)
		l.Head = heads[l.Family]
		if l.shebang != "" {
			byExtension[""] = l
		}
		for ext := range strings.FieldsSeq(l.exts) {
			byExtension[ext] = l
		}
	}
}

func (l *Language) classify() {
	l.classes = map[string]class{}
	for c, kinds := range l.kinds {
		for kind := range strings.FieldsSeq(kinds) {
			l.classes[kind] |= c
		}
	}
}

// A Language is all that stile knows of one. Whatever a language leaves unset, it does not have.
type Language struct {
	Name      string
	Family    string    // languages of one family call each other, and share a registry by this name
	Head      *Language // the first of its family, whose conventions a project has
	Manifests []string  // the files that mark a project's root, by name or as *.extension
	Comment   string    // starts a comment that ends with its line
	Static    bool      // a compiler checks types and resolves names

	Packages  bool // the files of a folder share their names, and are imported together
	Declared  bool // a file is built only if another declares it as a module
	Borrows   bool // one file can use what another imports
	Exports   bool // a module offers only the names that it says it does
	Sealed    bool // no string can use a name that its file imports
	Unpacks   bool // a pattern in braces can read a field by its bare name
	Linked    bool // a class path, linker or loader finds its definitions, so imports do not show which files are used
	Overloads bool // several definitions in one scope may have one name
	Scripts   bool // each file may have to run by itself
	Markup    bool // its files are markup around scripts, and are imported by their whole names

	// Which files are tests.
	TestFile   Pattern // by the file's name, in lower case
	TestPath   Pattern // by the whole path, where letter case tells
	TestImport string  // by an import of this module. A language that has one gives folders' names no meaning

	// Which files are used though nothing imports them. Paths are from the project's root.
	Found  Pattern // a tool or framework finds them by name
	Fronts Pattern // a library's users import them
	Hidden Pattern // they do not, though Fronts matches
	Mains  Pattern // a project that has one is an application
	Roots  Pattern // the start of a path whose other directories only spell a package

	// What code does. These match File.Code.
	Evals    Pattern   // may reach any definition of its file without the name
	Includes Pattern   // takes in code that its build makes
	Located  Pattern   // a whole token that means something else in another file
	Hosted   Pattern   // shows that the code runs somewhere other than on the platform that its manifest declares
	Wraps    Pattern   // a whole callee that is a conversion or a constructor
	Realises Pattern   // implements the interface NAME with no declaration
	Reflects Pattern   // reads a function's parameters without naming them
	Pauses   []Pattern // stops in a debugger, or has no use but in debugging
	Focuses  Pattern   // runs one test alone
	Prints   Pattern   // starts a statement that prints
	Stubs    Pattern   // starts a statement that stands in for work
	Asserts  Pattern   // can fail a test, besides the words that all languages use
	Inert    Pattern   // a whole name or module that a test can use without trying any of the project's code
	Insecure []Pattern // switches certificate checks off
	TLS      Pattern   // if set, what a file must hold for Insecure to mean that
	Swallows Pattern   // drops every error
	Drops    Pattern   // drops an error; a fault where Handles went as it came
	Handles  Pattern

	Idioms func() []Idiom

	exts     string
	shebang  Pattern // marks a file with no extension as one of its own
	glue     string  // extensions of other files that can name its definitions, or * for all
	index    string  // the name of the file that stands for its directory, or * if all do
	compound Pattern // a name of several words
	hints    Pattern // the parts of comments that tools read as code
	silences []directive
	builtins string

	looseDots bool // a name after a dot may be a top-level one

	// The rest is for the walker.
	nests   bool // a type may hold types and constants
	loading sync.Once
	parse   func(context.Context, *File) (*node, error)
	kinds   map[class]string  // the kinds of node in each class
	classes map[string]class  // the same, by kind
	defs    map[string]Kind   // the kinds of node that define their child "name"
	binds   map[string]string // the kinds that bind local names, and the roles of the children that hold them
	tidy    func(*File, *node)
	define  func(f *File, n *node, d, outer *Def) bool // completes a definition, or turns it down
	params  func(fn *node, d *Def) (list []param, result string)
	fields  func(n *node, outer *Def) []Var // those that only code which names them can read
	imports func(*File, *node)
	tests   func(*File) []Test
	finish  func(*File)
}

// An Idiom is code that the standard library has already.
//
// Its Pattern is a Shape, with {{ a ; b }} for a choice, ANY for any one token and TYPE for a few.
type Idiom struct {
	Use     string
	Since   string // the platform version that added it
	Takes   string // text that the signature must hold
	Pattern string
}

// equals matches a comparison written either way round.
func equals(a, op, b string) string {
	return " {{ " + a + " " + op + " " + b + " ; " + b + " " + op + " " + a + " }} "
}

// choice matches the ways to return the greater of two parameters or, with the operators swapped, the lesser.
// pick writes the choice of its first argument over its second.
func choice(more, less string, pick func(test, a, b string) string) string {
	test := func(op string) string { return "@p1 {{ " + op + " ; " + op + "= }} @p2" }
	return "{{ " + pick(test(more), "@p1", "@p2") + " ; " + pick(test(less), "@p2", "@p1") + " }}"
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// LangOf returns the language of a file, or nil if Parse does not read it. For a name with no extension it is a guess: see IsSource.
func LangOf(name string) *Language {
	loading.Do(loadLanguages)
	return byExtension[extension(name)]
}

// IsSource reports whether Parse reads a file. Only one with no extension needs its text.
func IsSource(name string, text []byte) bool {
	l := LangOf(name)
	return l != nil && (extension(name) != "" || len(text) > 0 && l.shebang.Matches(string(text[:min(len(text), 80)])))
}

// Reads reports whether a file is in a language of this one's family.
func (l *Language) Reads(name string) bool {
	other := LangOf(name)
	return other != nil && other.Family == l.Family
}

// Glues reports whether a file in another language can name this one's definitions.
func (l *Language) Glues(name string) bool {
	other := LangOf(name)
	return other != l && (l.glue == "*" || Listed(l.glue, extension(name)))
}

// Module returns the path by which a file is imported.
func (l *Language) Module(name string) string {
	if l.Markup {
		return name
	}
	module := strings.TrimSuffix(name, path.Ext(name))
	if l.index == "*" || path.Base(module) == l.index {
		return path.Dir(name)
	}
	return module
}

// Unread names the programming language of a file that Parse does not read, or returns "".
func Unread(name string) string {
	const known = "Astro .astro,Swift .swift,Objective-C .m .mm,Scala .scala,Groovy .groovy,Dart .dart,Elixir .ex .exs," +
		"Erlang .erl,Haskell .hs,OCaml .ml,F# .fs,Clojure .clj .cljs,Lua .lua,Perl .pl .pm,R .r,Julia .jl,Zig .zig,Nim .nim," +
		"Solidity .sol,PowerShell .ps1,Zsh .zsh,Cython .pyx"
	if ext := extension(name); LangOf(name) == nil {
		for row := range strings.SplitSeq(known, ",") {
			if language, exts, _ := strings.Cut(row, " "); Listed(exts, ext) {
				return language
			}
		}
	}
	return ""
}
