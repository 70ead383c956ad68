// Package syntax reads source files for their definitions, comments and
// strings. Each language is one file and one line in languages.
package syntax

import (
	"context"
	"errors"
	"path"
	"slices"
	"sort"
	"strings"
)

// A Lang is a language, or a family whose files can call each other.
type Lang string

// The languages that Parse reads.
const (
	Go         Lang = "Go"
	TypeScript Lang = "TypeScript and JavaScript"
	Python     Lang = "Python"
	Rust       Lang = "Rust"
)

// Why a file could not be read. Parse also returns its context's error.
var (
	ErrSyntax  = errors.New("did not parse")
	ErrComplex = errors.New("too deeply nested or too dense")
	ErrNoCgo   = errors.New("this stile was built without cgo")
)

// Limits on one file.
const (
	maxDepth = 1000
	maxDefs  = 5000
)

type language struct {
	lang Lang
	exts []string
	read func(context.Context, *File) error
}

var languages = []language{
	{Go, []string{".go"}, readGo},
	{TypeScript, []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"}, readTypeScript},
	{Python, []string{".py"}, readPython},
	{Rust, []string{".rs"}, readRust},
}

func languageOf(name string) language {
	ext := strings.ToLower(path.Ext(name))
	for _, l := range languages {
		if slices.Contains(l.exts, ext) {
			return l
		}
	}
	return language{}
}

// LangOf returns the language of a file, or "" if Parse does not read it.
func LangOf(name string) Lang { return languageOf(name).lang }

// A Span is a range of byte offsets.
type Span struct{ Start, End int }

// Has reports whether the offset is in the span.
func (s Span) Has(offset int) bool { return s.Start <= offset && offset < s.End }

// A File is what one source file holds.
type File struct {
	Path     string
	Lang     Lang
	Text     string
	Code     string // Text with comments and docstrings turned to spaces
	Package  string // Go only
	Defs     []*Def // in order of their start
	Globals  map[string]Global
	Comments []Span

	strings, docs []Span
	lineStarts    []int
}

// A Global is what a top-level name stands for in a file.
type Global struct {
	From  string // the module it is imported from, starting with / if the import was relative
	Value string // the definition, if equal text means equal behaviour
}

// A Kind is a kind of definition.
type Kind int

// The kinds of definition.
const (
	Func      Kind = iota
	Method         // of Owner
	Closure        // a named function inside the function Owner
	Type           // any type but the next
	Interface      // an interface with methods, an abstract class or a trait
	Impl           // a Rust impl block for Owner
)

// A Def is a definition.
type Def struct {
	Span            // from its first decorator or attribute
	Line        int // of its name
	Kind        Kind
	Name, Owner string

	Private bool   // code outside the project is not meant to name it
	Local   bool   // code outside its file cannot name it
	Hooked  bool   // something may use it without naming it: a runtime, a decorator, a base class
	Spare   bool   // its author says that it may go unused
	Test    bool   // test code in a file that need not be a test
	Variant string // the condition under which it is built, if any

	Bases   []string // the types it extends or implements
	Methods []string // of a Go interface, each as its name followed by its Signature

	Body      []string // a function's tokens; see shaper
	Free      []string // the names it uses and does not bind
	Params    []string // as they appear in Body
	Signature string   // types and defaults, without names
	Alike     bool     // two parameters have one type, or none
	Async     bool
}

// Shape is the body as one string: equal for two functions that differ only in
// layout, comments and local names.
func (d *Def) Shape() string { return strings.Join(d.Body, " ") }

// Parse reads a file whose LangOf is not "". With ErrSyntax it also returns what it could make out.
func Parse(ctx context.Context, name string, text []byte) (*File, error) {
	l := languageOf(name)
	f := &File{Path: name, Lang: l.lang, Text: string(text), Globals: map[string]Global{}, lineStarts: []int{0}}
	for i, c := range text {
		if c == '\n' {
			f.lineStarts = append(f.lineStarts, i+1)
		}
	}
	err := l.read(ctx, f)
	if err != nil && !errors.Is(err, ErrSyntax) {
		return nil, err
	}
	if len(f.Defs) > maxDefs {
		return nil, ErrComplex
	}
	code := slices.Clone(text)
	for _, s := range slices.Concat(f.Comments, f.docs) {
		for i := s.Start; i < s.End; i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	f.Code = string(code)
	slices.SortStableFunc(f.Defs, func(a, b *Def) int { return a.Start - b.Start })
	return f, err
}

// Line returns the number of the line that holds an offset.
func (f *File) Line(offset int) int { return sort.SearchInts(f.lineStarts, offset+1) }

// Lines returns how many lines a definition takes.
func (f *File) Lines(d *Def) int { return f.Line(d.End-1) - f.Line(d.Start) + 1 }

// InString reports whether an offset is in the text of a string literal.
func (f *File) InString(offset int) bool {
	i := sort.Search(len(f.strings), func(i int) bool { return f.strings[i].End > offset })
	return i < len(f.strings) && f.strings[i].Has(offset)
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

// define records a definition, and what its name stands for if it is at the top level.
func (f *File) define(d *Def) {
	f.Defs = append(f.Defs, d)
	switch d.Kind {
	case Func:
		f.Globals[d.Name] = Global{Value: d.Shape()}
	case Type, Interface:
		f.Globals[d.Name] = Global{}
	}
}

// squeeze drops the white space from a piece of source.
func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }
