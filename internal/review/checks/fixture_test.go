package checks

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/review/reviewtest"
	"github.com/stile/stile/internal/syntax"
)

const annotation = "\\s*(?://|#) want (blocks|advises|waived) `([^`]*)`"

// TestFixtures runs each check alone on the archives in testdata/CHECK.
//
// A file named old/PATH is in the last commit only, new/PATH in the work tree
// only, and any other in both. A line that should draw a finding ends with
//
//	// want blocks `regexp`
//
// or advises, or waived, after // or #. Annotations are cut before the file is
// written, so they work in JSON too. Lines of the archive's comment may be
// "allow: NAME", "block: CHECK", "ignore: GLOB" and "skipped: regexp". Anything missing or surplus fails.
func TestFixtures(t *testing.T) {
	for _, check := range All() {
		archives, _ := filepath.Glob(filepath.Join("testdata", check.Name, "*.txtar"))
		if len(archives) == 0 {
			t.Errorf("%s has no fixtures", check.Name)
		}
		for _, name := range archives {
			t.Run(check.Name+"/"+strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
				t.Parallel()
				archive, err := txtar.ParseFile(name)
				if err != nil {
					t.Fatal(err)
				}
				testFixture(t, check, archive, func(text string) string { return text })
				t.Run("BOM and CRLF", func(t *testing.T) {
					testFixture(t, check, archive, func(text string) string {
						return "\ufeff" + strings.NewReplacer("\ufeff", "", "\r", "", "\n", "\r\n").Replace(text)
					})
				})
			})
		}
	}
}

func skipWithoutParser(t *testing.T, f txtar.File) {
	if !syntax.IsSource(f.Name, f.Data) {
		return
	}
	if _, err := syntax.Parse(t.Context(), f.Name, nil); errors.Is(err, syntax.ErrNoCgo) {
		t.Skip(err)
	}
}

func testFixture(t *testing.T, check review.Check, archive *txtar.Archive, saved func(string) string) {
	annotation := regexp.MustCompile(annotation)
	o := review.Options{Block: []string{"duplicate", "unused", "orphan", "stray", "debug", "dependency"}, Plans: []string{"**/Plans-Here/*.md"}}
	var want []string
	for line := range strings.Lines(string(archive.Comment)) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ": "); key {
		case "allow":
			o.Allow = append(o.Allow, value)
		case "block":
			o.Block = append(o.Block, value)
		case "ignore":
			o.Ignore = append(o.Ignore, value)
		case "skipped":
			want = append(want, "^skipped .*"+value)
		}
	}
	before, after := map[string]string{}, map[string]string{}
	for _, f := range archive.Files {
		skipWithoutParser(t, f)
		text := saved(annotation.ReplaceAllString(string(f.Data), ""))
		if name, ok := strings.CutPrefix(f.Name, "old/"); ok {
			before[name] = text
			continue
		}
		name, isNew := strings.CutPrefix(f.Name, "new/")
		if after[name] = text; !isNew {
			before[name] = text
		}
		for i, line := range strings.Split(string(f.Data), "\n") {
			for _, m := range annotation.FindAllStringSubmatch(line, -1) {
				want = append(want, "^"+m[1]+" "+regexp.QuoteMeta(review.Place(name, i+1))+" .*"+m[2])
			}
		}
	}
	r := review.Run(t.Context(), reviewtest.Change(t, before, after), o, []review.Check{check})
	var got []string
	for _, f := range r.Findings {
		got = append(got, map[bool]string{true: "blocks ", false: "advises "}[f.Blocking]+f.String())
	}
	for _, f := range r.Waived {
		got = append(got, "waived "+f.String())
	}
	for _, s := range r.Skipped {
		got = append(got, "skipped "+s)
	}
	for _, pattern := range want {
		if i := slices.IndexFunc(got, regexp.MustCompile(pattern).MatchString); i >= 0 {
			got = slices.Delete(got, i, i+1)
		} else {
			t.Errorf("missing: %s", pattern)
		}
	}
	for _, line := range got {
		t.Errorf("surplus: %s", line)
	}
}
