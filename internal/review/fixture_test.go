package review

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/stile/stile/internal/change"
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
	for _, check := range Checks() {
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

func testFixture(t *testing.T, check Check, archive *txtar.Archive, saved func(string) string) {
	annotation := regexp.MustCompile(annotation)
	o := Options{Block: []string{"duplicate", "unused", "orphan", "stray", "debug", "dependency"}, Plans: []string{"**/Plans-Here/*.md"}}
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
				want = append(want, "^"+m[1]+" "+regexp.QuoteMeta(place(name, i+1))+" .*"+m[2])
			}
		}
	}
	r := run(t.Context(), changeOf(t, before, after), o, []Check{check})
	var got []string
	for _, f := range r.Findings {
		got = append(got, map[bool]string{true: "blocks ", false: "advises "}[f.Blocking]+f.String())
	}
	for _, f := range r.Waived {
		got = append(got, "waived "+f.String())
	}
	for _, s := range r.Skipped {
		if strings.HasSuffix(s, syntax.ErrNoCgo.Error()) {
			t.Skip(s)
		}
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

// changeOf commits the files before in a new repository and leaves after in its work tree.
func changeOf(t testing.TB, before, after map[string]string) *change.Change {
	t.Helper()
	dir := t.TempDir()
	write := func(files map[string]string) {
		for name, text := range files {
			name = filepath.Join(dir, name)
			if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	write(before)
	for _, args := range []string{"init -q", "add -A", "-c user.name=test -c user.email=test@example.com commit -q --allow-empty -m before"} {
		git := exec.Command("git", strings.Fields(args)...)
		git.Dir, git.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	for name := range before {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	write(after)
	c, err := change.Against(t.Context(), dir, "")
	if err != nil {
		t.Fatal(err)
	}
	return c
}
