//go:build !cgo

package checks

import (
	"slices"
	"testing"

	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/review/reviewtest"
	"github.com/stile/stile/internal/syntax"
)

func TestWithoutCgoEachSkippedLanguageIsNamed(t *testing.T) {
	files := map[string]string{"run": "#!/bin/sh\ndead() { :; }\necho\n"}
	var want []string
	for name, language := range map[string]string{
		"a.java": "Java", "a.kt": "Kotlin", "a.cs": "C#", "a.c": "C", "a.cc": "C++", "a.rb": "Ruby", "a.php": "PHP", "a.vue": "Vue", "a.svelte": "Svelte",
	} {
		files[name], want = "x\n", append(want, language+": "+syntax.ErrNoCgo.Error())
	}
	r := review.Run(t.Context(), reviewtest.Change(t, nil, files), review.Options{}, All())
	if !slices.Equal(r.Skipped, slices.Sorted(slices.Values(want))) || len(r.Findings) != 1 || r.Findings[0].Subject != "dead" {
		t.Errorf("got %v, and skipped %q", r.Findings, r.Skipped)
	}
}
