package checks

import (
	"slices"
	"testing"

	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/review/reviewtest"
)

func TestDismissedFindingsAreSpared(t *testing.T) {
	c := reviewtest.Change(t, nil, map[string]string{
		"a.go":            "package m\ntype T int\nfunc (T) idle() {}\nvar _ T\nfunc roundUp() {}\n",
		"legacy/b.go":     "package legacy\nfunc roundUp() {}\n",
		"legacy/b.go.bak": "package legacy\nfunc roundUp() {}\n",
	})
	places := func(findings []review.Finding) (all []string) {
		for _, f := range findings {
			all = append(all, review.Place(f.Path, f.Line))
		}
		return slices.Sorted(slices.Values(all))
	}
	every := []string{"a.go:3", "a.go:5", "legacy/b.go.bak:1", "legacy/b.go:2"}
	for d, want := range map[review.Dismissal][]string{
		{Check: "unused"}:                    {"a.go:3", "a.go:5", "legacy/b.go:2"},
		{Path: "legacy"}:                     {"legacy/b.go.bak:1", "legacy/b.go:2"},
		{Check: "unused", Path: "legacy/**"}: {"legacy/b.go:2"},
		{Name: "roundUp"}:                    {"a.go:5", "legacy/b.go:2"},
		{Name: "roundUp", Path: "*.go"}:      {"a.go:5"},
		{Name: "idle"}:                       {"a.go:3"},
		{Name: "T.idle"}:                     {"a.go:3"},
		{Name: "b.go.bak"}:                   {"legacy/b.go.bak:1"},
		{Name: "legacy/b.go.bak"}:            {"legacy/b.go.bak:1"},
		{Name: "round"}:                      nil,
		{Name: "b.go"}:                       nil,
		{Check: "stray", Name: "roundUp"}:    nil,
	} {
		r := review.Run(t.Context(), c, review.Options{Dismiss: []review.Dismissal{d}}, All())
		left := slices.DeleteFunc(slices.Clone(every), func(place string) bool { return slices.Contains(want, place) })
		if !slices.Equal(places(r.Spared), want) || !slices.Equal(places(r.Findings), left) {
			t.Errorf("%+v: spared %v, and left %v", d, places(r.Spared), places(r.Findings))
		}
	}
}

func TestADismissalMatchesEitherFormOfAnAccent(t *testing.T) {
	const one, two = "caf\u00e9", "cafe\u0301"
	for own, given := range map[string]string{one: two, two: one} {
		c := reviewtest.Change(t, nil, map[string]string{own + "/a.go": "package m\nfunc " + one + "() {}\n"})
		if r := review.Run(t.Context(), c, review.Options{Dismiss: []review.Dismissal{{Path: given, Name: given}}}, All()); len(r.Findings) > 0 || len(r.Spared) != 1 {
			t.Errorf("%+q does not match %+q", given, own)
		}
	}
}
