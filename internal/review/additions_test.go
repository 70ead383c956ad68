package review

import (
	"slices"
	"testing"
)

func TestDependencyChanges(t *testing.T) {
	added, removed := DependencyChanges(changeOf(t, map[string]string{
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
