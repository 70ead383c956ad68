package deps

import (
	"slices"
	"strings"
	"testing"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/review/reviewtest"
)

func TestDependencyChanges(t *testing.T) {
	added, removed := Changes(reviewtest.Change(t, map[string]string{
		"go.mod":           "module m\nrequire a.org/bumped v1.0.0\nrequire a.org/gone v1.0.0\nrequire a.org/demoted v1.0.0\n",
		"requirements.txt": "Moved\n",
	}, map[string]string{
		"go.mod":                "module m\nrequire a.org/bumped/v2 v2.0.0\nrequire a.org/new v1.0.0\nrequire a.org/demoted v1.0.0 // indirect\nrequire a.org/pulled v1.0.0 // indirect\n",
		"pyproject.toml":        "[project]\ndependencies = ['moved', 'Fresh']\n",
		"testdata/package.json": `{"dependencies": {"sample": "1"}}`,
	}))
	if !slices.Equal(added, []string{"a.org/new", "fresh"}) || !slices.Equal(removed, []string{"a.org/gone"}) {
		t.Errorf("added %q, removed %q", added, removed)
	}
}

func TestUnreadManifestsAreSaid(t *testing.T) {
	c := reviewtest.Change(t, nil, map[string]string{
		"requirements.txt": "\xff\xfet\x00o\x00m\x00l\x00",
		"package.json":     strings.Repeat(" ", change.MaxFile) + "{}",
	})
	got := review.Run(t.Context(), c, review.Options{}, []review.Check{{Name: "dependency", Run: Dependency}}).Skipped
	if want := []string{"package.json: larger than 1 MiB", "requirements.txt: not UTF-8 text"}; !slices.Equal(got, want) {
		t.Errorf("skipped %q, want %q", got, want)
	}
}
