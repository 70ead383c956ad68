package checks

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/review/dead"
	"github.com/stile/stile/internal/review/reviewtest"
	"github.com/stile/stile/internal/syntax"
)

func wantNoPanic(t *testing.T, r review.Report) {
	t.Helper()
	for _, s := range r.Skipped {
		if strings.Contains(s, syntax.ErrInternal.Error()) {
			t.Error(s)
		}
	}
}

func checksAndSubjects(findings []review.Finding) (all []string) {
	for _, f := range findings {
		all = append(all, f.Check+" "+f.Subject)
	}
	return all
}

// parseAllButBad is a parser that has panicked on bad.go.
func parseAllButBad(ctx context.Context, name string, text []byte) (*syntax.File, error) {
	if name == "bad.go" {
		return nil, syntax.ErrInternal
	}
	return syntax.Parse(ctx, name, text)
}

func TestAFileThatBreaksTheParserIsSkippedAndMayUseAnything(t *testing.T) {
	const bad = "package m\nvar _ = wanted\n"
	after := map[string]string{"bad.go": bad, "a.go": "package m\nfunc wanted() {}\nfunc dead() {}\n"}
	for name, before := range map[string]map[string]string{"changed": nil, "unchanged": {"bad.go": bad}} {
		r := review.Run(t.Context(), reviewtest.Change(t, before, after), review.Options{}, []review.Check{{Name: "unused", Run: func(p *review.Pass) {
			p.Parse = parseAllButBad
			dead.Unused(p)
		}}})
		if !slices.Equal(checksAndSubjects(r.Findings), []string{"unused dead"}) || !slices.Equal(r.Skipped, []string{"bad.go: internal error"}) {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}

func TestAPanicInACheckCostsOnlyItsPart(t *testing.T) {
	files := map[string]string{"e.go": "package m\nfunc dead() {}\n"}
	for _, name := range []string{"a.go", "b.go", "c.go", "d.go"} {
		files[name] = "package m\n"
	}
	c := reviewtest.Change(t, nil, files)
	on := func(broken string) func(*review.Pass) {
		return func(p *review.Pass) {
			p.Each(p.Edits(), func(e *repo.Edit) {
				if syntax.Listed(broken, e.Path) {
					panic(e.After.Text)
				}
				p.Report(review.AboutFile(e.Path, "", "seen"), false)
			})
		}
	}
	for name, tt := range map[string]struct {
		run            func(*review.Pass)
		found, skipped string
	}{
		"in two files":     {on("b.go d.go"), "[x a.go x c.go x e.go unused dead]", "[b.go: internal error in x d.go: internal error in x]"},
		"outside any file": {func(*review.Pass) { panic("x") }, "[unused dead]", "[x: internal error]"},
		"on a worker": {func(p *review.Pass) {
			p.Search(map[string]bool{}, func() repo.Visitor { panic("x") })
		}, "[unused dead]", "[x: internal error]"},
	} {
		r := review.Run(t.Context(), c, review.Options{}, []review.Check{{Name: "x", Run: tt.run}, {Name: "unused", Run: dead.Unused}})
		if fmt.Sprint(checksAndSubjects(r.Findings)) != tt.found || fmt.Sprint(r.Skipped) != tt.skipped {
			t.Errorf("%s: found %v, skipped %v", name, checksAndSubjects(r.Findings), r.Skipped)
		}
	}
}
