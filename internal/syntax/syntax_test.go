package syntax

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func parseOrSkip(ctx context.Context, t *testing.T, name, text string) (*File, error) {
	t.Helper()
	f, err := Parse(ctx, name, []byte(text))
	if errors.Is(err, ErrNoCgo) {
		t.Skip(err)
	}
	return f, err
}

func TestShape(t *testing.T) {
	for _, tt := range []struct{ name, text, shape string }{
		{"a.go", "package a\nfunc (r T) f(a, b int) U { x := b /* c */; return U{x: x, y: r.a + max(a, K),\n} }", "@v1 := @p1 return U { x : @v1 , y : @self . a + max ( @p2 , K ) }"},
		{"a.ts", "const f = (a, b) => ({ b, c: a.b, d: `x${f(K)}` + 'y' })", "return { b : @p1 , c : @p2 . b , d : ` \"x ${ @v1 ( K ) } ` + \"y }"},
		{"a.py", "def f(a):\n  'doc'\n  for x in a:\n    g(x=x, y=r'a b')  # c\n", "for @v1 in @p1 : @{ g ( x = @v1 , y = r \"a b ) @}"},
		{"a.rs", `fn f(a: u8) { if let Some(x) = g(a) { println!("{x} {}", S { a }); } }`, `if let Some ( @v1 ) = g ( @p1 ) { println ! ( "{ @v1 "} {} , S { @p1 } ) }`},
		{"kind.rs", `fn f() { g("string_literal", "{function_item}") }`, `g ( "string_literal , "{ function_item "} )`},
		{"a.kt", "fun f(a: Int) = g(a = a, b = K)\n", "return g ( a = @p1 , b = K )"},
		{"a.c", "int f(int *a) { int n = g(a->n); if (n) { return K; } return n; }", "int @v1 = g ( @p1 -> n ) if ( @v1 ) return K return @v1"},
		{"a.rb", "def f(a)\n  n = @n + a.n\n  g(n, :n, \"x\")\nend\n", `@v1 = @n + @p1 . n g ( @v1 , ":n , ' "x ' )`},
		{"a.php", `<?php function f($a) { $count = count($a); return 'x'.$count.$a->count; }`, `@v1 = count ( @p1 ) return ' "x ' .. @v1 .. @p1 -> count`},
		{"a.sh", "f() { local n=1; g -x \"$n\" $K | h; }\n", `local @v1 = "1 g "-x " $ @v1 " $ K | h`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			f, err := parseOrSkip(t.Context(), t, tt.name, tt.text)
			if err != nil {
				t.Fatal(err)
			}
			d := f.Defs[0]
			if d.Shape() != tt.shape {
				t.Errorf("got %s", d.Shape())
			}
		})
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	deep := strings.Repeat("(", 2*maxDepth) + "1" + strings.Repeat(")", 2*maxDepth)
	for name, start := range map[string]string{"a.go": "package a; var x = ", "a.ts": "x = ", "a.py": "x = ", "a.rs": "const X: u8 = ", "a.sh": "echo $", "a.c": "int x = "} {
		t.Run(name, func(t *testing.T) {
			if _, err := parseOrSkip(t.Context(), t, name, start+deep+";"); !errors.Is(err, ErrComplex) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestDenseFilesAreRefused(t *testing.T) {
	for name, text := range map[string]string{
		"a.go": "package a\n" + strings.Repeat("func _() {}\n", maxDefs+1),
		"a.ts": strings.Repeat("(", 1<<20),
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := parseOrSkip(t.Context(), t, name, text); !errors.Is(err, ErrComplex) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestALargeScriptIsRefused(t *testing.T) {
	if _, err := Parse(t.Context(), "a.sh", []byte(strings.Repeat("if\n", 100_000))); !strings.Contains(fmt.Sprint(err), "256 KiB") {
		t.Errorf("got %v", err)
	}
}

func TestParserStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := parseOrSkip(ctx, t, "a.ts", strings.Repeat("f(<a, {[;\n", 100_000)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// An agent's file may be in any state, and a grammar then leaves out children that a language expects.
func TestBrokenSourceIsRead(t *testing.T) {
	for language := range strings.FieldsSeq("go typescript python rust java kotlin csharp c cpp ruby php bash components") {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile("../review/checks/testdata/unused/" + language + ".txtar")
			if err != nil {
				t.Fatal(err)
			}
			for _, file := range archive.Files {
				text := string(file.Data)
				if !IsSource(file.Name, file.Data) {
					continue
				}
				for _, token := range Pattern(`\w+|[^\w\s]`).spans(text, Span{0, len(text)}) {
					if _, err := parseOrSkip(t.Context(), t, file.Name, text[:token.Start]+text[token.End:]); err != nil {
						t.Fatalf("%s less offset %d: %v", file.Name, token.Start, err)
					}
				}
			}
		})
	}
}

func TestAFieldNamedAfterAModifier(t *testing.T) {
	for word := range strings.FieldsSeq("abstract accessor async declare get override private readonly set static") {
		f, err := parseOrSkip(t.Context(), t, "a.ts", "class Paper { "+word+"!: string }")
		if err != nil || len(f.Defs) != 1 || f.Spoiled != nil {
			t.Errorf("%s: got %+v, %v", word, f, err)
		}
	}
}

func TestWhatErrorRecoveryLeavesIsSpoiled(t *testing.T) {
	for name, text := range map[string]string{
		"no-name.ts":     "class Paper { abstract ! : string }",
		"no-name.java":   "class Form { private static final / WIDTH = 9; }",
		"no-parent.ts":   `  if (typeof v =" == "string") return vif` + "\n",
		"error-first.cs": "int Same(int n) => n new > 0 ? 1 : 1;\n}\n",
	} {
		t.Run(name, func(t *testing.T) {
			if f, err := parseOrSkip(t.Context(), t, name, text); err != nil || f.Spoiled == nil {
				t.Errorf("got %+v, %v", f, err)
			}
		})
	}
}

func TestAPanicIsAnError(t *testing.T) {
	lang := LangOf("a.go")
	tidy := lang.tidy
	t.Cleanup(func() { lang.tidy = tidy })
	lang.tidy = func(f *File, _ *node) { panic(f.Text) }
	if f, err := Parse(t.Context(), "a.go", []byte("package secret\n")); f != nil || fmt.Sprint(err) != "internal error" {
		t.Errorf("got %v, %v", f, err)
	}
}

// FuzzParse is seeded with the review's fixtures. FUZZ_EXT=.rb keeps it to one extension.
func FuzzParse(f *testing.F) {
	exts := []string{".tsx"} // it has a grammar of its own
	for _, l := range languages() {
		exts = append(exts, strings.Fields(l.exts)[0])
	}
	if only := os.Getenv("FUZZ_EXT"); only != "" {
		exts = []string{only}
	}
	seeds := []txtar.File{{Name: "a.ts", Data: []byte("class Paper { abstract!: string }")}}
	archives, _ := filepath.Glob("../review/checks/testdata/*/*.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		seeds = append(seeds, archive.Files...)
	}
	for i, ext := range exts {
		const most = 30
		own := slices.DeleteFunc(slices.Clone(seeds), func(seed txtar.File) bool { return extension(seed.Name) != ext })
		if len(own) == 0 {
			f.Fatalf("no fixture ends in %s", ext)
		}
		for _, seed := range own[:min(len(own), most)] {
			f.Add(uint8(i), seed.Data)
		}
	}
	f.Fuzz(func(t *testing.T, i uint8, text []byte) {
		name := "a" + exts[int(i)%len(exts)]
		file, err := Parse(t.Context(), name, text)
		if errors.Is(err, ErrInternal) {
			_, _ = read(t.Context(), name, text) // panics again, with a trace
			t.Fatal(err)
		}
		if err != nil {
			return
		}
		file.Notes()
		file.Tests()
		file.Suppressions()
		for _, d := range file.Defs {
			if d.Start < 0 || d.Start > d.End || d.End > len(text) {
				t.Errorf("%s: %s is at %v, outside the text", name, d.Name, d.Span)
			}
		}
	})
}

func TestIsSource(t *testing.T) {
	for text, want := range map[string]bool{
		"#!/bin/sh\n": true, "#!/usr/bin/env bash\n": true, "#! /bin/bash -e\n": true,
		"#!/usr/bin/env fish\n": false, "#!/bin/zsh\n": false, "#!/usr/bin/python3\n# /bin/sh\n": false, "all:\n": false, "": false,
	} {
		if IsSource("bin/tool", []byte(text)) != want {
			t.Errorf("IsSource of %q is not %v", text, want)
		}
	}
}

func TestNotesByPrefix(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"a.sh", "x=1 # ponytail: one, two\necho \"a # ponytail: no\"\n#ponytail: three,\n# four\nrun\n", "[{1 1 one, two ponytail} {3 5 three, four ponytail}]"},
		{"a.c", "/*\n * ponytail: one\n */\nint x; /* ponytail: two */\n", "[{2 4 one ponytail} {4 4 two ponytail}]"},
		{"a.sql", "-- see ponytail: no\n-- Shortcut: one\n", "[{2 3 one shortcut}]"},
		{"a.md", "# ponytail: a heading\n<!-- ponytail: one -->\n", "[{2 3 one ponytail}]"},
	} {
		if got := fmt.Sprint(NotesByPrefix(tt.name, tt.text)); got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.name, got, tt.want)
		}
	}
}
