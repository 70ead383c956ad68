package syntax

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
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
	for _, tt := range []struct{ name, text, shape, free string }{
		{"a.go", "package a\nfunc (r T) f(a, b int) U { x := b /* c */; return U{x: x, y: r.a + max(a, K),\n} }", "@v1 := @p1 return U { x : @v1 , y : @self . a + max ( @p2 , K ) }", "K U"},
		{"a.ts", "const f = (a, b) => ({ b, c: a.b, d: `x${f(K)}` + 'y' })", "return { b : @p1 , c : @p2 . b , d : ` \"x ${ @v1 ( K ) } ` + \"y }", "K"},
		{"a.py", "def f(a):\n  'doc'\n  for x in a:\n    g(x=x, y=r'a b')  # c\n", "for @v1 in @p1 : @{ g ( x = @v1 , y = r \"a b ) @}", "g"},
		{"a.rs", `fn f(a: u8) { if let Some(x) = g(a) { println!("{x} {}", S { a }); } }`, `if let Some ( @v1 ) = g ( @p1 ) { println ! ( "{ @v1 "} {} , S { @p1 } ) }`, "S Some g println u8"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			f, err := parseOrSkip(t.Context(), t, tt.name, tt.text)
			if err != nil {
				t.Fatal(err)
			}
			d := f.Defs[0]
			if d.Shape() != tt.shape || strings.Join(d.Free, " ") != tt.free {
				t.Errorf("got %s with %s", d.Shape(), d.Free)
			}
		})
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	deep := strings.Repeat("(", 2*maxDepth) + "1" + strings.Repeat(")", 2*maxDepth)
	for name, start := range map[string]string{"a.go": "package a; var x = ", "a.ts": "x = ", "a.py": "x = ", "a.rs": "const X: u8 = "} {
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

func TestParserStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := parseOrSkip(ctx, t, "a.ts", strings.Repeat("f(<a, {[;\n", 100_000)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNotesByPrefix(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"a.sh", "x=1 # ponytail: one, two\necho \"a # ponytail: no\"\n#ponytail: three,\n# four\nrun\n", "[{1 1 one, two} {3 5 three, four}]"},
		{"a.c", "/*\n * ponytail: one\n */\nint x; /* ponytail: two */\n", "[{2 4 one} {4 4 two}]"},
		{"a.sql", "-- see ponytail: no\n-- ponytail: one\n", "[{2 3 one}]"},
		{"a.md", "# ponytail: a heading\n<!-- ponytail: one -->\n", "[{2 3 one}]"},
	} {
		if got := fmt.Sprint(NotesByPrefix(tt.name, tt.text)); got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.name, got, tt.want)
		}
	}
}

func TestIsTest(t *testing.T) {
	for name, want := range map[string]bool{
		"a_test.go": true, "src/__testfixtures__/a.input.tsx": true, "internal/testenv/env.go": true, "internal/btesting/db.go": true,
		"src/Testimonials.tsx": false, "latest.py": false, "src/_pytest/main.py": false,
	} {
		if IsTest(name) != want {
			t.Errorf("IsTest(%s) is not %v", name, want)
		}
	}
}
