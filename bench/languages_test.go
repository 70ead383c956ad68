package bench

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/syntax"
)

// BenchmarkReviewJavaOrC is BenchmarkReview for a STILE_BENCH_REPO in one of those languages.
func BenchmarkReviewJavaOrC(b *testing.B) {
	const functions, files = 20, 5
	const body = `int %s(int count, int limit) {
	int total = 0;
	for (int i = 0; i < count; i++) {
		if (lookup%[2]d(i) == 0 || i > limit)
			return -1;
		total += measure%[2]d(i, "item") * %[2]d;
	}
	return total;
}
`
	if os.Getenv("STILE_BENCH_REPO") == "" {
		b.Skip("STILE_BENCH_REPO is not set")
	}
	w := sampleTree(b)
	list := func(glob string) []string {
		return slices.DeleteFunc(strings.Fields(w.run("git", "ls-files", glob)), func(name string) bool { return repo.RoleOf(name).IsTest() })
	}
	names, form, shared := list("*.c"), "%[2]s", ""
	if java := list("*.java"); len(java) > len(names) {
		names, form, shared = java, "class Added%d {\n%s}\n", "public static "
	}
	if len(names) < files {
		b.Skip("the repository has too little Java or C")
	}
	for i := range functions - 1 {
		text := shared + fmt.Sprintf(body, fmt.Sprint("added", i), i)
		if i == 0 {
			text += "static " + fmt.Sprintf(body, "added0Again", i)
		}
		w.append(names[i%files*len(names)/files], fmt.Sprintf(form, i, text))
	}
	t := interleaved(b, func(int) { w.run("git", "grep", "-wF", "added0") }, func(int) {
		if out := w.run(stile, "review"); !strings.Contains(out, "added0Again has the same body as") || !strings.Contains(out, "names added0Again") {
			b.Fatalf("the planted faults were not found:\n%s", out)
		}
	})
	b.ReportMetric(t[0]/1000, "git-grep-ms")
	b.ReportMetric(t[1]/1000, "review-ms")
	b.ReportMetric(t[1]/t[0], "x-git-grep")
}

// BenchmarkParse counts, by language, the files of STILE_BENCH_REPO that parse with no error.
func BenchmarkParse(b *testing.B) {
	from := os.Getenv("STILE_BENCH_REPO")
	if from == "" {
		b.Skip("STILE_BENCH_REPO is not set")
	}
	all, clean := map[string]float64{}, map[string]float64{}
	for name := range strings.SplitSeq(newTree(b).run("git", "-C", from, "ls-files", "-z"), "\x00") {
		raw, _ := os.ReadFile(filepath.Join(from, name)) // not a submodule or a broken link
		text := []byte(strings.NewReplacer("\ufeff", "", "\r\n", "\n").Replace(string(raw)))
		if !syntax.IsSource(name, text) || change.Unauthored(name, text) != "" {
			continue
		}
		language := strings.Fields(syntax.LangOf(name).Name)[0]
		all[language]++
		if f, err := syntax.Parse(b.Context(), name, text); err == nil && f.Spoiled == nil {
			clean[language]++
		}
	}
	for language := range maps.Keys(all) {
		b.ReportMetric(all[language], language+"-files")
		b.ReportMetric(clean[language], language+"-clean")
	}
}
