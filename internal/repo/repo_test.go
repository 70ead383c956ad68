package repo

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stile/stile/internal/review/reviewtest"
)

func TestRoleOf(t *testing.T) {
	for name, want := range map[string]Role{
		"a_test.go": Test, "internal/stories/a.go": Product, "e2e/harness.go": Product, "a/testdata/a.go": TestData, "examples/a/main.go": Example,
		"src/__testfixtures__/a.input.tsx": TestData, "tests/data/a.py": TestData, "tests/data/test_a.py": Test, "src/test-utils/a.ts": Test,
		"Shop.UnitTests/A.cs": Test, "app/src/androidTest/kotlin/A.kt": Test, "src/CartTest.php": Test, "src/Contest.php": Product, "Latest/A.cs": Product,
		"src/Testimonials.tsx": Product, "latest.py": Product, "src/_pytest/main.py": Product,
		"docs/conf.py": Example, "src/main/java/com/example/demo/A.java": Product,
		"vendor/a/a.go": Unauthored, "dist/a.js": Unauthored, "dist-esm/a.js": Unauthored, "web-dist/a.js": Unauthored, "dist-tags/a.js": Product,
	} {
		if got := RoleOf(name); got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
}

func TestAGoFileThatImportsTestingIsTestCode(t *testing.T) {
	r := New(t.Context(), reviewtest.Change(t, nil, map[string]string{"harness.go": "package m\nimport \"testing\"\n", "a.go": "package m\n"}), nil)
	if harness, plain := r.Source("harness.go").Role, r.Source("a.go").Role; harness != Test || plain != Product {
		t.Errorf("got %d and %d", harness, plain)
	}
}

// Each word is a line.
func TestGainedLines(t *testing.T) {
	for _, tt := range []struct{ old, now, gone, want string }{
		{"a b c", "a x b c", "", "[2]"},
		{"a b c", "c a b", "", "[]"},
		{"f a b end g end", "f a b end g a b end", "", "[6 7]"}, // a paste is where it went, not where it came from
		{"a a", "a a a", "", "[3]"},
		{"a", "a b c", "b", "[3]"},
	} {
		lines := strings.NewReplacer(" ", "\n")
		c := reviewtest.Change(t, map[string]string{"a.py": lines.Replace(tt.old), "b.py": tt.gone}, map[string]string{"a.py": lines.Replace(tt.now)})
		e, gained := New(t.Context(), c, nil).Changed()[0], []int{}
		for n := range 10 {
			if e.Gained(n) {
				gained = append(gained, n)
			}
		}
		if fmt.Sprint(gained) != tt.want {
			t.Errorf("%s to %s: got %v, want %s", tt.old, tt.now, gained, tt.want)
		}
	}
}

func TestIn(t *testing.T) {
	r := New(t.Context(), reviewtest.Change(t, nil, map[string]string{"a": "", "a.b/c": "", "d/e/f": "", "d/e.g": "", "d/h": "", "i": ""}), nil)
	if root, d := r.In("."), r.In("d"); !slices.Equal(root, []string{"a", "i"}) || !slices.Equal(d, []string{"d/e.g", "d/h"}) {
		t.Errorf("got %q and %q", root, d)
	}
}
