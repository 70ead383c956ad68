package review

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stile/stile/internal/syntax"
)

func wantNoPanic(t *testing.T, r Report) {
	t.Helper()
	for _, s := range r.Skipped {
		if strings.Contains(s, syntax.ErrInternal.Error()) {
			t.Error(s)
		}
	}
}

func checksAndSubjects(findings []Finding) (all []string) {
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
		r := run(t.Context(), changeOf(t, before, after), Options{}, []Check{{Name: "unused", Run: func(p *Pass) {
			p.parse = parseAllButBad
			unused(p)
		}}})
		if !slices.Equal(checksAndSubjects(r.Findings), []string{"unused dead"}) || !slices.Equal(r.Skipped, []string{"bad.go: internal error"}) {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}

func TestDebtNamesAFileThatBreaksTheParser(t *testing.T) {
	p := newPass(t.Context(), changeOf(t, nil, map[string]string{"bad.go": "package m\nvar _ = `ponytail: no`\n", "a.go": "package m\n// ponytail: one, two\n"}), Options{})
	p.parse = parseAllButBad
	debts, skipped, err := p.debts()
	if got, want := fmt.Sprint(debts, skipped, err), "[{a.go 2 one two}] [bad.go: internal error] <nil>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAPanicInACheckCostsOnlyItsPart(t *testing.T) {
	files := map[string]string{"e.go": "package m\nfunc dead() {}\n"}
	for _, name := range []string{"a.go", "b.go", "c.go", "d.go"} {
		files[name] = "package m\n"
	}
	c := changeOf(t, nil, files)
	on := func(broken string) func(*Pass) {
		return func(p *Pass) {
			for e := range p.covered() {
				if syntax.Listed(broken, e.now.Path) {
					panic(e.now.Text)
				}
				p.Report(aboutFile(e.now.Path, "", "seen"), false)
			}
		}
	}
	for name, tt := range map[string]struct {
		run            func(*Pass)
		found, skipped string
	}{
		"in two files": {on("b.go d.go"), "[x a.go x c.go x e.go unused dead]", "[b.go: internal error in x d.go: internal error in x]"},
		"in too many": {
			on("a.go b.go c.go d.go"), "[unused dead]",
			"[a.go: internal error in x b.go: internal error in x c.go: internal error in x x: internal error]",
		},
		"on a worker": {func(*Pass) { parallel(2, func() func(int) { return func(i int) { panic(i) } }) }, "[unused dead]", "[x: internal error]"},
	} {
		r := run(t.Context(), c, Options{}, []Check{{Name: "x", Run: tt.run}, {Name: "unused", Run: unused}})
		if fmt.Sprint(checksAndSubjects(r.Findings)) != tt.found || fmt.Sprint(r.Skipped) != tt.skipped {
			t.Errorf("%s: found %v, skipped %v", name, checksAndSubjects(r.Findings), r.Skipped)
		}
	}
}

func TestAHalfBuiltIndexIsNotUsed(t *testing.T) {
	c := changeOf(t, nil, map[string]string{"a.go": "package m\nfunc wanted() {}\n", "b.go": "package m\nvar _ = wanted\n"})
	r := run(t.Context(), c, Options{}, []Check{{Name: "x", Run: func(p *Pass) {
		clear(p.scan(true, true).words)
		panic("midway")
	}}, {Name: "unused", Run: unused}})
	if len(r.Findings) > 0 || !slices.Equal(r.Skipped, []string{"x: internal error"}) {
		t.Errorf("got %+v", r)
	}
}
