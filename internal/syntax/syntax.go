// Package syntax reads a source file into facts: its definitions, references,
// imports, tokens, statements and comments. Each language is one file, with one
// Language, and one line in languages.
package syntax

import (
	"context"
	"errors"
	"slices"
	"sort"
	"strings"
	"sync"
)

// Why a file could not be read. Parse also returns its context's error.
var (
	ErrComplex  = errors.New("too deeply nested or too dense")
	ErrNoCgo    = errors.New("this stile was built without cgo")
	ErrInternal = errors.New("internal error") // a panic, whose value may quote the file
)

// Limits on one file.
const (
	maxDepth = 1000
	maxDefs  = 5000
)

// A Span is a range of byte offsets.
type Span struct{ Start, End int }

// Has reports whether the offset is in the span.
func (s Span) Has(offset int) bool { return s.Start <= offset && offset < s.End }

// A File is what one source file holds.
type File struct {
	Path     string
	Lang     *Language
	Text     string
	Code     string // Text with comments and docstrings turned to spaces
	Scope    string // equal for files that see each other's top-level names
	Splices  bool   // it takes in code that is not at hand, which may use any of its names
	Runs     bool   // it is a program, or does something when it is loaded
	Defs     []*Def // in order of their start
	Vars     []Var
	Imports  []Import
	Globals  map[string]Global
	Bodies   []Stmt // of the functions that no other holds, named or not
	Blocks   []Block
	Branches []Branch
	Comments []Span
	Spoiled  []Span // the definitions and statements that hold a syntax error

	strings, docs, errors []Span
	offers                []Span        // the names in a list of exports, and those of declarations
	unpacked              []Span        // the fields that a pattern takes out under another name
	suppressions          []Suppression // those that are not comments
	tokens                []Token
	bindings              []Token // the names that functions bind
	titled                []Test  // the tests that are not definitions
	masked                string  // if set, what the grammar is shown of Text
	expands               bool    // it has a macro where a definition could stand
	hasJSX                bool
	lineStarts            []int
	words                 map[string][]int32
	tests                 []Test
	wordsOnce, testsOnce  sync.Once
}

// A Global is what a top-level name stands for in a file.
type Global struct {
	From, Member string // if it is imported, as in Import
	Value        string // the definition, if equal text means equal behaviour
	Mutable      bool   // that holds only until some code changes it
}

// A Kind is a kind of definition.
type Kind int

// The kinds of definition.
const (
	Func      Kind = iota // with an Owner, a static method
	Method                // of Owner
	Closure               // a named function inside the function Owner
	Type                  // any type but the next
	Interface             // an interface with methods, an abstract class or a trait
	Impl                  // a block of methods for Owner, apart from its type
	Value                 // a constant or variable of the top level, or of Owner
)

// A Reach says what code can name a definition.
type Reach int

// The reaches, narrowest first.
const (
	InFile    Reach = iota
	InScope         // the files of one File.Scope, and never by a string
	Reflected       // its own file, and any other by a string or from a template
	InProject       // code outside the project is not meant to
	Public
)

// A World says what may use a definition or an import, besides the code within its Reach that names it.
// Each language's rules for it are numbered above the function that completes its definitions.
type World int

// The worlds, from the one in which most can be proved.
const (
	Closed World = iota // nothing, by the language's own rules
	Open                // something might, though it seldom does
	Root                // something often does: a runtime, a decorator, a base class
)

func (w *World) openIf(reason bool) {
	if reason {
		*w = max(*w, Open)
	}
}

func (w *World) rootIf(reason bool) {
	if reason {
		*w = Root
	}
}

// A Def is a definition.
type Def struct {
	Span            // from its first decorator or attribute
	At, Line    int // of its name
	Kind        Kind
	Name, Owner string
	Outer       *Def   // the definition that holds it, if any
	Alias       string // another name that code may call it by
	Reach       Reach

	World
	MayOverride bool   // it is private, and a root only because a base may call it
	Excused     bool   // its name says that it may go unused
	Module      string // the name of its module, if a string that has that name can use it
	Test        bool   // test code in a file that need not be a test
	Variant     string // the condition under which it is built, if any

	Bases   []string // the types it extends, embeds or implements
	Methods []string // of an interface that types implement without saying so: each name followed by its Signature

	Stmts     []Stmt   // a function's own statements
	Tokens    []Token  // of its body
	Body      []string // the same, with local names numbered; see Shape
	Params    []string // as they appear in Body
	Inputs    []Token  // the names that its parameters bind
	Signature string   // types and defaults, without names
	Alike     bool     // two parameters have one type, or none
	Async     bool
}

// IsFunc reports whether it is a function of any kind.
func (d *Def) IsFunc() bool { return d.Kind <= Closure }

// OnlyFails reports whether a function starts by failing, as one does that is there to be overridden.
func (d *Def) OnlyFails() bool {
	return len(d.Body) > 0 && Listed("throw raise panic todo unimplemented unreachable", d.Body[0])
}

// FullName is how a person names a definition, and what makes it the same one after an edit.
func (d *Def) FullName() string {
	if d.Owner == "" {
		return d.Name
	}
	return d.Owner + "." + d.Name
}

// A Token is a name, literal, keyword or sign. Comments, semicolons and trailing
// commas are none. A string or a piece of one is "text, with no closing quote,
// and indentation that means something is @{ and @}.
type Token struct {
	Text    string
	At      int32
	Class   Class
	Data    bool // it is part of a list, map or record written out
	Routine bool // it is part of passing an error on
}

// A Class is a kind of token.
type Class uint8

// The classes.
const (
	Sign    Class = iota // a keyword or an operator
	Name                 // from outside the function
	Local                // bound in the outermost function that holds it
	Member               // of something else
	Callee               // a function, called by its bare name, where no variable can hide it
	Literal              // a string or a number
)

// A Stmt is a statement, with all that is nested in it.
type Stmt struct {
	Span
	Tokens []Token
	Index  int // of its first token among the file's
}

// A Block is a list of statements inside a function.
type Block struct {
	Stmts  []Stmt
	Switch int // where the innermost switch that holds it starts, or 0
}

// A Branch is a condition with two outcomes. After one that returns, the second is the next statement.
type Branch struct {
	Span
	Then, Else []Token
}

// Empty returns the facts of a file that holds nothing.
func Empty(name string) *File {
	return &File{Path: name, Lang: LangOf(name), Scope: name, Globals: map[string]Global{}, lineStarts: []int{0}}
}

// Parse reads a file that IsSource. A syntax error is no failure: see File.Spoiled.
func Parse(ctx context.Context, name string, text []byte) (f *File, err error) {
	defer func() {
		if recover() != nil {
			f, err = nil, ErrInternal
		}
	}()
	return read(ctx, name, text)
}

func read(ctx context.Context, name string, text []byte) (*File, error) {
	f := Empty(name)
	f.Text, f.Runs = string(text), strings.HasPrefix(string(text[:min(3, len(text))]), "#!/")
	for i, c := range text {
		if c == '\n' {
			f.lineStarts = append(f.lineStarts, i+1)
		}
	}
	f.Lang.loading.Do(f.Lang.classify)
	root, err := f.Lang.parse(ctx, f)
	if err != nil {
		return nil, err
	}
	if walk(f, root); len(f.Defs) > maxDefs {
		return nil, ErrComplex
	}
	code := slices.Clone(text)
	for _, s := range slices.Concat(f.Comments, f.docs) {
		blank(code[s.Start:s.End])
	}
	f.Code = string(code)
	slices.SortStableFunc(f.Defs, func(a, b *Def) int { return a.Start - b.Start })
	for _, s := range f.errors {
		if d := f.DefAt(s.Start); d != nil {
			s = Span{d.Start, max(d.End, s.End)}
		}
		if n := len(f.Spoiled); n == 0 || f.Spoiled[n-1].End < s.End {
			f.Spoiled = append(f.Spoiled, s)
		}
	}
	if f.Lang.finish != nil {
		f.Lang.finish(f)
	}
	return f, nil
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// Line returns the number of the line that holds an offset.
func (f *File) Line(offset int) int { return sort.SearchInts(f.lineStarts, offset+1) }

// LineSpan returns the span of a line, less its end. It is empty past the last.
func (f *File) LineSpan(line int) Span {
	switch {
	case line < 1 || line > len(f.lineStarts):
		return Span{len(f.Text), len(f.Text)}
	case line == len(f.lineStarts):
		return Span{f.lineStarts[line-1], len(f.Text)}
	}
	return Span{f.lineStarts[line-1], f.lineStarts[line] - 1}
}

// Lines returns how many lines a span touches.
func (f *File) Lines(s Span) int { return f.Line(s.End-1) - f.Line(s.Start) + 1 }

// Source returns the code in a span.
func (f *File) Source(s Span) string { return f.Code[s.Start:s.End] }

// Tokens returns those in a span.
func (f *File) Tokens(s Span) []Token {
	at := func(offset int) int {
		return sort.Search(len(f.tokens), func(i int) bool { return int(f.tokens[i].At) >= offset })
	}
	return f.tokens[at(s.Start):at(s.End)]
}

// Bound lists the local names that are bound in a span.
func (f *File) Bound(s Span) (names []string) {
	for _, t := range f.bindings {
		if s.Has(int(t.At)) {
			names = append(names, t.Text)
		}
	}
	return names
}

// InString reports whether an offset is in the text of a string literal.
func (f *File) InString(offset int) bool { return within(f.strings, offset) }

// IsSpoiled reports whether a syntax error leaves what is at an offset in doubt.
func (f *File) IsSpoiled(offset int) bool { return within(f.Spoiled, offset) }

func within(spans []Span, offset int) bool { return overlaps(spans, Span{offset, offset + 1}) }

// overlaps takes spans in order.
func overlaps(spans []Span, s Span) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > s.Start })
	return i < len(spans) && spans[i].Start < s.End
}

// DefAt returns the innermost definition that holds an offset, or nil.
func (f *File) DefAt(offset int) *Def {
	i := sort.Search(len(f.Defs), func(i int) bool { return f.Defs[i].Start > offset })
	for _, d := range slices.Backward(f.Defs[:i]) {
		if d.Has(offset) {
			return d
		}
		if d.Owner == "" {
			break
		}
	}
	return nil
}

// squeeze drops the white space from a piece of source.
func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }

// Listed reports whether a list of words, between spaces, has this one.
func Listed(list, word string) bool {
	for at := 0; word != ""; {
		i := strings.Index(list[at:], word)
		if i < 0 {
			break
		}
		start := at + i
		if at = start + len(word); (start == 0 || list[start-1] == ' ') && (at == len(list) || list[at] == ' ') {
			return true
		}
	}
	return false
}
