package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkNote is a write that copies a function from another file, after one exit in the repository.
func BenchmarkNote(b *testing.B) {
	b.Run("sample", func(b *testing.B) { benchmarkNote(sampleTree(b)) })
	for _, files := range []int{12_000, 37_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) { benchmarkNote(generatedTree(b, files)) })
	}
}

func benchmarkNote(w *workTree) {
	b, files := w.b, strings.Fields(w.run("git", "ls-files", "*src/*[^t].ts"))
	mine, theirs := files[len(files)/2], files[len(files)/2+1] // near, since a copy in another project is no finding
	original := "export " + w.function("original")
	w.append(theirs, original)
	w.run("git", "add", theirs)
	t, missed := newTurn(w, stile), 0
	t.edit("", "README.md", "More.\n")
	var greps []float64
	for i := 0; b.Loop(); i++ {
		t.send("", "Stop", "last_assistant_message", "PONYTAIL: PASS, kept "+mine)
		w.run("git", "checkout", "-q", mine)
		t.send("", "UserPromptSubmit", "prompt", "go")
		name := fmt.Sprint("copied", i)
		if reply := t.edit("copy", mine, strings.Replace(original, "original", name, 1)); !strings.Contains(reply, name+" has the same body as original") {
			missed++
		}
		start := time.Now()
		w.run("git", "grep", "-wF", "added0")
		greps = append(greps, float64(time.Since(start))/1e3)
	}
	b.ReportMetric(median(t.spent["copy-after"])/1000, "note-ms")
	b.ReportMetric(median(t.spent["copy-after"])/median(greps), "x-git-grep")
	b.ReportMetric(slices.Max(t.spent["copy-after"])/1000, "longest-ms")
	b.ReportMetric(float64(missed), "missed")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkLongFile is an edit that adds a function to a file of 20,000 lines, beside the last release.
func BenchmarkLongFile(b *testing.B) {
	w := sampleTree(b)
	var text strings.Builder
	for i, lines := 0, 0; lines < 20_000; i++ {
		function := "export " + w.function(fmt.Sprint("long", i))
		text.WriteString(function)
		lines += strings.Count(function, "\n")
	}
	now, release := turns(b, w)
	files := map[*turn]string{now: "src/long0.ts", release: "src/long1.ts"}
	for _, file := range files {
		w.append(file, text.String())
	}
	for i := 0; b.Loop(); i++ {
		for t, file := range files {
			t.edit("edit", file, "export "+w.function(fmt.Sprint("added", i)))
		}
	}
	b.ReportMetric(now.both("edit")/1000, "edit-ms")
	b.ReportMetric(now.both("edit")/release.both("edit"), "x-release")
	b.ReportMetric(0, "ns/op")
}
