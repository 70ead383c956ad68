package checks

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/review/reviewtest"
	"github.com/stile/stile/internal/syntax"
)

func TestCodeWithNULsIsSearched(t *testing.T) {
	const caller = "package m\nvar _ = wanted\n"
	for name, text := range map[string]string{
		"UTF-16":          "\xff\xfe" + strings.Join(strings.Split(caller, ""), "\x00") + "\x00",
		"NUL in a string": caller + "const s = \"\x00\"\n",
	} {
		c := reviewtest.Change(t, map[string]string{"b.go": text}, map[string]string{"b.go": text, "a.go": "package m\nfunc wanted() {}\nfunc dead() {}\n"})
		if r := review.Run(t.Context(), c, review.Options{}, All()); !slices.Equal(checksAndSubjects(r.Findings), []string{"unused dead"}) {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}

func TestCodeOutsideASparseCheckoutMayUseAnything(t *testing.T) {
	files := map[string]string{"go.mod": "module m\n", "cmd/main.go": "package main\nimport \"m/internal/a\"\nfunc main() { a.Wanted() }\n", "internal/a/doc.go": "package a\n"}
	after := map[string]string{"go.mod": files["go.mod"], "internal/a/doc.go": "package a\nfunc Wanted() {}\nfunc dead() {}\n"}
	root := reviewtest.Change(t, files, after).Root
	git := exec.Command("git", "update-index", "--skip-worktree", "cmd/main.go")
	git.Dir, git.Env = root, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	c, err := change.Against(t.Context(), root, "")
	if err != nil {
		t.Fatal(err)
	}
	r := review.Run(t.Context(), c, review.Options{}, All())
	want := []string{"internal/a/doc.go: cmd/main.go might use Wanted, and was not read: outside the sparse checkout"}
	if !slices.Equal(checksAndSubjects(r.Findings), []string{"unused dead"}) || !slices.Equal(r.Skipped, want) {
		t.Errorf("got %+v", r)
	}
}

// Time runs out as the first file of a sweeping edit is parsed.
func TestABreakpointIsFoundBeforeAHugeChangeIsParsed(t *testing.T) {
	before, after := map[string]string{}, map[string]string{"z.go": "package m\nfunc F() { runtime.Breakpoint() }\n"}
	for i := range 50 {
		name := fmt.Sprintf("f%d.go", i)
		before[name], after[name] = "package m\nvar _ = old\n", "package m\nvar _ = renamed\n"
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	slow := review.Check{Name: "setup", Quick: true, Run: func(p *review.Pass) {
		p.Parse = func(ctx context.Context, name string, text []byte) (*syntax.File, error) {
			if name != "z.go" {
				cancel()
			}
			return syntax.Parse(ctx, name, text)
		}
	}}
	r := review.Run(ctx, reviewtest.Change(t, before, after), review.Options{Block: Names()}, append([]review.Check{slow}, All()...))
	if len(r.Findings) != 1 || r.Findings[0].Check != "debug" || !slices.Contains(r.Skipped, "unused: out of time") {
		t.Errorf("got %+v", r)
	}
}

// Wherever time runs out, a review invents nothing.
func TestAReviewThatIsCutShortFindsNothingMore(t *testing.T) {
	files := map[string]string{"go.mod": "module m\n"}
	for i := range 100 {
		files[fmt.Sprintf("f%d.go", i)] = fmt.Sprintf("package m\nfunc f%d() {}\nvar _ = f%d\n", i, (i+1)%100)
	}
	root := reviewtest.Change(t, nil, files).Root
	for limit := time.Microsecond; ; limit *= 2 {
		c, err := change.Against(t.Context(), root, "")
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		r := review.Run(ctx, c, review.Options{}, All())
		if cancel(); len(r.Findings) > 0 {
			t.Fatalf("after %v: got %+v", limit, r)
		}
		if r.Skipped == nil {
			return
		}
	}
}

func TestTheSameCopyIsReportedInASmallChangeAndALargeOne(t *testing.T) {
	const function = `package m
func %s(text string) (words []string) {
	for _, word := range strings.Fields(strings.%s(text)) {
		word = strings.Trim(word, ".,")
		if len(word) > 2 && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words[:min(len(words), 10)]
}
`
	for _, others := range []int{0, 500} {
		before := map[string]string{"a.go": fmt.Sprintf(function, "Terms", "ToLower")}
		after := map[string]string{"a.go": before["a.go"], "b.go": fmt.Sprintf(function, "Tags", "ToUpper"), "c.go": "package m\n"}
		for i := range others {
			after["c.go"] += fmt.Sprintf("func F%d(n int) int {\n\tn += %d\n\treturn n\n}\n", i, i)
		}
		r := review.Run(t.Context(), reviewtest.Change(t, before, after), review.Options{}, All())
		if got, want := fmt.Sprint(r.Findings), "[b.go:2 duplicate: Tags (b.go:2-10) is a near copy of Terms (a.go:2-10)]"; got != want {
			t.Errorf("with %d other functions: got %s, want %s", others, got, want)
		}
	}
}
