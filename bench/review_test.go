package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stile/stile/internal/repo"
)

// BenchmarkReview reviews 20 new functions in five files, as a whole process, with no index and then with the one that this leaves.
func BenchmarkReview(b *testing.B) {
	w := sampleTree(b)
	w.addFunctions(20, 5)
	t := interleaved(b, func(int) { w.run("git", "grep", "-wF", "added0") }, w.reviewCold, w.review)
	b.ReportMetric(t[0]/1000, "git-grep-ms")
	for i, label := range []string{"cold", "warm"} {
		b.ReportMetric(t[1+i]/1000, label+"-ms")
		b.ReportMetric(t[1+i]/t[0], label+"-x-git-grep")
	}
	b.ReportMetric(w.reviewMB(), "peak-MB")
}

// BenchmarkReviewBesideRelease is the same review by this checkout and by the last release.
func BenchmarkReviewBesideRelease(b *testing.B) {
	release, w := releaseBinary(b), sampleTree(b)
	w.addFunctions(20, 5)
	t := interleaved(b, func(int) { w.run(release, "review") }, w.reviewCold, w.review)
	b.ReportMetric(t[1]/t[0], "cold-x-time")
	b.ReportMetric(t[2]/t[0], "warm-x-time")
	b.ReportMetric(w.reviewMB()/peakMB(b, w.run, release, "review"), "x-memory")
}

// BenchmarkAudit is stile review --all, beside the last release.
func BenchmarkAudit(b *testing.B) {
	release, w := releaseBinary(b), sampleTree(b)
	audit := func(binary string) (seconds, megabytes float64) {
		var user, system, kB float64
		_, usage, _ := strings.Cut(w.run("time", "-f", "usage: %U %S %M", binary, "review", "--all"), "\nusage: ")
		if _, err := fmt.Sscan(usage, &user, &system, &kB); err != nil {
			b.Fatal("an audit is measured with GNU time: ", err)
		}
		return user + system, kB / 1000
	}
	for b.Loop() {
		seconds, megabytes := audit(stile)
		oldSeconds, oldMegabytes := audit(release)
		b.ReportMetric(seconds, "cpu-s")
		b.ReportMetric(megabytes, "peak-MB")
		b.ReportMetric(seconds/oldSeconds, "x-cpu")
		b.ReportMetric(megabytes/oldMegabytes, "x-memory")
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkReviewBesideFallow needs STILE_BENCH_FALLOW, the path of fallow 3.49.0.
func BenchmarkReviewBesideFallow(b *testing.B) {
	fallow := os.Getenv("STILE_BENCH_FALLOW")
	if fallow == "" {
		b.Skip("STILE_BENCH_FALLOW is not set")
	}
	w := sampleTree(b)
	w.addFunctions(20, 5)
	t := interleaved(b, func(int) { w.run(fallow, "audit", "--only", "dead-code,dupes", "--base", "HEAD") }, w.review)
	b.ReportMetric(t[0]/1000, "fallow-ms")
	b.ReportMetric(t[1]/1000, "review-ms")
	b.ReportMetric(t[0]/t[1], "times-faster")
}

// BenchmarkReviewTenTimes multiplies the repository, then the diff, by ten.
func BenchmarkReviewTenTimes(b *testing.B) {
	for _, row := range []struct {
		name         string
		files, diffs [2]int
	}{
		{"repository", [2]int{6000, 60000}, [2]int{20, 20}},
		{"diff", [2]int{6000, 6000}, [2]int{20, 200}},
	} {
		b.Run(row.name, func(b *testing.B) {
			var w [2]*workTree
			for i := range w {
				w[i] = generatedTree(b, row.files[i])
				w[i].addFunctions(row.diffs[i], row.diffs[i]/4)
			}
			t := interleaved(b, w[0].review, w[1].review)
			b.ReportMetric(t[1]/t[0], "x-time")
			b.ReportMetric(w[1].reviewMB()/w[0].reviewMB(), "x-memory")
		})
	}
}

// BenchmarkReviewRepetition multiplies by ten what would make a search quadratic.
func BenchmarkReviewRepetition(b *testing.B) {
	for name, text := range map[string]func(times int) string{
		"200 similar functions": func(times int) (text string) {
			for i := range 20 * times {
				text += strings.ReplaceAll(`export function load#(input: any) {
  const rows = input.rows.filter((row) => row.kind === "kind#");
  if (rows.length === 0) throw new Error("no rows");
  for (const row of rows) input.seen.add(row.id.trim().toLowerCase());
  return rows.map((row) => row.field#).sort();
}
`, "#", fmt.Sprint(i))
			}
			return text
		},
		"1000 types with one field": func(times int) (text string) {
			for i := range 100 * times {
				text += fmt.Sprintf("export class Box%d {\n  private size = %d;\n}\n", i, i)
			}
			return text
		},
		"10000 similar lines": func(times int) (text string) {
			for i := range 1000 * times {
				text += fmt.Sprintf("  out.push(out.length + %d);\n", i)
			}
			return "export function fill(out: any) {\n" + text + "}\n"
		},
		"10000 repeated lines": func(times int) string {
			return "export function fill(out: any) {\n" + strings.Repeat("  out.push(out.length + 1);\n", 1000*times) + "}\n"
		},
	} {
		b.Run(name, func(b *testing.B) {
			var jobs []func(int)
			for _, times := range []int{1, 10} {
				w := generatedTree(b, 20)
				w.append("src/p0/d0/f0.ts", text(times))
				jobs = append(jobs, func(int) {
					if out := w.run(stile, "review"); strings.Contains(out, "skipped") {
						b.Fatal(out)
					}
				})
			}
			t := interleaved(b, jobs...)
			b.ReportMetric(t[1]/1000, "review-ms")
			b.ReportMetric(t[1]/t[0], "x-time")
		})
	}
}

// A workTree is a scratch TypeScript repository.
type workTree struct {
	b         *testing.B
	dir, home string
	random    *rand.Rand
}

func newTree(b *testing.B) *workTree {
	return &workTree{b: b, dir: b.TempDir(), home: b.TempDir(), random: rand.New(rand.NewPCG(1, 1))}
}

// sampleTree is a copy of the files tracked in STILE_BENCH_REPO, or else 6,000 generated ones.
func sampleTree(b *testing.B) *workTree {
	from := os.Getenv("STILE_BENCH_REPO")
	if from == "" {
		return generatedTree(b, 6000)
	}
	w := newTree(b)
	names := w.run("git", "-C", from, "ls-files", "-z")
	for name := range strings.SplitSeq(names, "\x00") {
		if text, err := os.ReadFile(filepath.Join(from, name)); err == nil { // not a submodule or a broken link
			w.append(name, string(text))
		}
	}
	return w.commit()
}

// generatedTree has files of about 2.7 kB, half of them tests, in directories of 20.
func generatedTree(b *testing.B, files int) *workTree {
	w := newTree(b)
	w.append("package.json", `{"name": "bench", "main": "src/p0/d0/f0.ts"}`)
	for i := range files {
		text := ""
		for j := 0; len(text) < 2500; j++ {
			text += "export " + w.function(fmt.Sprintf("f%d_%d", i, j))
		}
		w.append(fmt.Sprintf("src/p%d/d%d/f%d%s.ts", i/400, i/20, i, []string{"", ".test"}[i%2]), text)
	}
	return w.commit()
}

// function writes one from a small vocabulary, so that most files hold most of its words.
func (w *workTree) function(name string) string {
	words := strings.Fields("id name path value type message status error options config session items length result data key text index source target")
	statements := []string{
		"  if (!input.%s || input.%s === undefined) return null;\n",
		"  out.push(input.%s.map((x) => x.%s).join(\", \"));\n",
		"  // Keep the %s in step with the %s.\n",
		"  for (const entry of input.%s) out.push(`${entry.%s}`.trim());\n",
		"  if (typeof input.%s !== \"string\") throw new Error(\"bad %s\");\n",
	}
	text := "function " + name + "(input: any) {\n  const out: string[] = [];\n"
	for range 5 + w.random.IntN(4) {
		text += fmt.Sprintf(statements[w.random.IntN(len(statements))], words[w.random.IntN(len(words))], words[w.random.IntN(len(words))])
	}
	return text + "  return out;\n}\n\n"
}

// addFunctions spreads n new functions over some of the source files. One is dead, and a copy of another.
func (w *workTree) addFunctions(n, files int) {
	out := w.run("git", "ls-files", "-z", "*src/*.ts")
	names := slices.DeleteFunc(strings.Split(out, "\x00"), func(name string) bool {
		return name == "" || repo.RoleOf(name) != repo.Product || strings.HasSuffix(name, ".d.ts")
	})
	if len(names) < files {
		w.b.Fatalf("the repository needs %d TypeScript files under src", files)
	}
	for i := range n - 1 {
		name, text := names[i%files*len(names)/files], w.function(fmt.Sprint("added", i))
		if w.append(name, "\nexport "+text); i == 0 {
			w.append(name, strings.Replace(text, "added0", "copied", 1))
		}
	}
}

func (w *workTree) review(int) {
	out := w.run(stile, "review")
	if !strings.Contains(out, "copied has the same body as added0") || !strings.Contains(out, "nothing in this repository names copied") {
		w.b.Fatalf("the planted faults were not found:\n%s", out)
	}
}

func (w *workTree) reviewCold(i int) {
	w.home = w.b.TempDir()
	w.review(i)
}

func (w *workTree) reviewMB() float64 { return peakMB(w.b, w.run, stile, "review") }

func (w *workTree) append(name, text string) {
	name = filepath.Join(w.dir, name)
	old, _ := os.ReadFile(name) // a new file has none
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		w.b.Fatal(err)
	}
	if err := os.WriteFile(name, append(old, text...), 0o600); err != nil {
		w.b.Fatal(err)
	}
}

func (w *workTree) commit() *workTree {
	time.Sleep(time.Second) // git rereads, every time, a file as new as its index
	w.run("git", "init", "-q")
	w.run("git", "add", "-Af")
	w.run("git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit", "-qm", "sample")
	return w
}

// run takes exit 1, which means findings, as success.
func (w *workTree) run(args ...string) string {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = w.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + w.home, "TMPDIR=" + w.home, "DO_NOT_TRACK=1"}
	out, err := cmd.CombinedOutput()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		w.b.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}
