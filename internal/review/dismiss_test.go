package review

import (
	"slices"
	"testing"
)

func TestDismissedFindingsAreSpared(t *testing.T) {
	c := changeOf(t, nil, map[string]string{
		"a.go":            "package m\ntype T int\nfunc (T) idle() {}\nvar _ T\nfunc roundUp() {}\n",
		"legacy/b.go":     "package legacy\nfunc roundUp() {}\n",
		"legacy/b.go.bak": "package legacy\nfunc roundUp() {}\n",
	})
	places := func(findings []Finding) (all []string) {
		for _, f := range findings {
			all = append(all, place(f.Path, f.Line))
		}
		return sortedSet(all)
	}
	every := []string{"a.go:3", "a.go:5", "legacy/b.go.bak:1", "legacy/b.go:2"}
	for d, want := range map[Dismissal][]string{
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
		r := Run(t.Context(), c, Options{Dismiss: []Dismissal{d}})
		left := slices.DeleteFunc(slices.Clone(every), func(place string) bool { return slices.Contains(want, place) })
		if !slices.Equal(places(r.Spared), want) || !slices.Equal(places(r.Findings), left) {
			t.Errorf("%+v: spared %v, and left %v", d, places(r.Spared), places(r.Findings))
		}
	}
}

func TestADismissalMatchesEitherFormOfAnAccent(t *testing.T) {
	const one, two = "caf\u00e9", "cafe\u0301"
	for own, given := range map[string]string{one: two, two: one} {
		if f := (Finding{Path: own + "/a.py", Subject: own}); !f.matches(Dismissal{Path: given, Name: given}) {
			t.Errorf("%+q does not match %+q", given, own)
		}
	}
}
