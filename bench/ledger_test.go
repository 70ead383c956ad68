package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// A turn is one binary's session in a work tree, with a state directory of its own. It adds up the time that hooks take.
type turn struct {
	stateHome
	tree   *workTree
	binary string
	spent  map[string][]float64 // microseconds, by a label

	hooks func(event, tool string) [][]string // what the host starts for an event
}

// turns starts one for this checkout, and one for the last release.
func turns(b *testing.B, w *workTree) (now, release *turn) {
	return newTurn(w, stile), newTurn(w, releaseBinary(b))
}

func newTurn(w *workTree, binary string) *turn {
	t := &turn{stateHome: stateHome{w.b, w.b.TempDir()}, tree: w, binary: binary, spent: map[string][]float64{}}
	t.hooks = func(string, string) [][]string { return [][]string{{binary, "hook", "claude"}} }
	t.send("", "UserPromptSubmit", "prompt", "go")
	return t
}

// install sends the turn's events through the hooks that its binary installs, as Claude Code would.
func (t *turn) install() {
	t.output("", t.binary, "install", "claude")
	var settings struct {
		Hooks map[string][]struct {
			Matcher string
			Hooks   []struct{ Command string }
		}
	}
	text, err := os.ReadFile(filepath.Join(t.dir, ".claude", "settings.json"))
	if err := errors.Join(err, json.Unmarshal(text, &settings)); err != nil {
		t.Fatal(err)
	}
	answers := map[[2]string]string{}
	takes := func(matcher, tool string) bool {
		key := [2]string{matcher, tool}
		if answers[key] == "" { // Go has no lookahead
			answers[key] = t.output("", "node", "-p", "new RegExp(process.argv[1]).test(process.argv[2])", matcher, tool)
		}
		return answers[key] == "true\n"
	}
	t.hooks = func(event, tool string) (commands [][]string) {
		for _, group := range settings.Hooks[event] {
			if group.Matcher == "" || takes(group.Matcher, tool) {
				commands = append(commands, []string{"sh", "-c", group.Hooks[0].Command})
			}
		}
		return commands
	}
}

func (t *turn) send(label, name string, fields ...any) (reply string) {
	event := map[string]any{"session_id": "s", "cwd": t.tree.dir, "hook_event_name": name}
	for pair := range slices.Chunk(fields, 2) {
		event[pair[0].(string)] = pair[1]
	}
	data, _ := json.Marshal(event)
	tool, _ := event["tool_name"].(string)
	for _, command := range t.hooks(name, tool) {
		cmd := t.command(command...)
		cmd.Stdin = strings.NewReader(string(data))
		start := time.Now()
		out, err := cmd.Output()
		if t.spent[label] = append(t.spent[label], float64(time.Since(start))/1e3); err != nil {
			t.Fatal(err)
		}
		reply += string(out)
	}
	return reply
}

func (t *turn) tool(label, name, key, value string, effect func()) string {
	t.send(label+"-before", "PreToolUse", "tool_name", name, "tool_input", map[string]string{key: value})
	effect()
	return t.send(label+"-after", "PostToolUse", "tool_name", name, "tool_input", map[string]string{key: value})
}

func (t *turn) edit(label, file, text string) string {
	return t.tool(label, "Edit", "file_path", file, func() { t.tree.append(file, text) })
}

func (t *turn) shell(label, command string) { t.tool(label, "Bash", "command", command, func() {}) }

func median(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }

// both is the median of a call and its result together.
func (t *turn) both(label string) float64 {
	return median(t.spent[label+"-before"]) + median(t.spent[label+"-after"])
}

// BenchmarkLedger is each kind of tool call, beside the last release.
func BenchmarkLedger(b *testing.B) {
	w := sampleTree(b)
	now, release := turns(b, w)
	var status []float64
	for i := 0; b.Loop(); i++ {
		for j, t := range []*turn{now, release} {
			file := fmt.Sprintf("src/large%d.ts", j)
			if i == 0 {
				for range 115 { // 50 kB
					w.append(file, w.function("large"))
				}
			}
			t.tool("read", "Read", "file_path", file, func() {})
			t.shell("reading", "grep -rn x src | head")
			t.edit("edit", file, "// More.\n")
			t.shell("command", "npm run build")
			t.shell("naming", "cd src && sed -i s/a/b/ large0.ts")
		}
		start := time.Now()
		w.run("git", "status")
		status = append(status, float64(time.Since(start))/1e3)
	}
	for _, label := range []string{"read", "reading", "edit", "command", "naming"} {
		b.ReportMetric(now.both(label)/1000, label+"-ms")
		b.ReportMetric(now.both(label)/release.both(label), label+"-x-release")
	}
	b.ReportMetric(median(status)/1000, "git-status-ms")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkLedgerStatus counts how often git status runs: in a turn of reads, in one of 20 commands, and in its review.
func BenchmarkLedgerStatus(b *testing.B) {
	t := newTurn(sampleTree(b), stile)
	trace := filepath.Join(b.TempDir(), "trace")
	git, _ := exec.LookPath("git")
	if err := os.WriteFile(filepath.Join(filepath.Dir(trace), "git"), fmt.Appendf(nil, "#!/bin/sh\necho $1 >>%s\nexec %s \"$@\"\n", trace, git), 0o700); err != nil {
		b.Fatal(err)
	}
	b.Setenv("PATH", filepath.Dir(trace)+":"+os.Getenv("PATH"))
	report := func(label string) {
		ran, _ := os.ReadFile(trace) // there is none until git runs
		b.ReportMetric(float64(strings.Count(string(ran), "status")), label)
		_ = os.Remove(trace)
	}
	for b.Loop() {
		t.send("", "UserPromptSubmit", "prompt", "why?")
		t.tool("", "Read", "file_path", "package.json", func() {})
		t.shell("", "grep -rn x src | head")
		t.send("", "Stop", "last_assistant_message", "Because.")
		report("in-reads")
		t.send("", "UserPromptSubmit", "prompt", "go")
		for range 20 {
			t.shell("", "npm run build")
		}
		report("in-commands")
		t.send("", "Stop", "last_assistant_message", "PONYTAIL: PASS")
		report("in-review")
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkLedgerExit is the exit after 20 new functions in five files.
func BenchmarkLedgerExit(b *testing.B) {
	w := sampleTree(b)
	now, release := turns(b, w)
	w.addFunctions(20, 5)
	files := strings.Fields(w.run("git", "diff", "--name-only"))
	w.run("git", "stash", "-q")
	for b.Loop() {
		for _, t := range []*turn{now, release} {
			t.send("", "UserPromptSubmit", "prompt", "go")
			for _, file := range files {
				t.tool("", "Edit", "file_path", file, func() { w.run("git", "restore", "--source=stash", file) })
			}
			if reply := t.send("exit", "Stop", "last_assistant_message", "PONYTAIL: PASS"); !strings.Contains(reply, "duplicate: copied ") {
				b.Fatal(reply)
			}
			t.send("", "Stop", "last_assistant_message", "PONYTAIL: PASS")
			w.run("git", "checkout", "-q", ".")
		}
	}
	b.ReportMetric(median(now.spent["exit"])/1000, "exit-ms")
	b.ReportMetric(median(now.spent["exit"])/median(release.spent["exit"]), "x-release")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkOpenFindings is an exit with 50 open findings after 200 turns, beside the first such exit of another session.
func BenchmarkOpenFindings(b *testing.B) {
	w := sampleTree(b)
	files := strings.Fields(w.run("git", "ls-files", "*src/*[^t].ts"))
	const pass = "PONYTAIL: PASS"
	start := func(files []string) *turn {
		t := newTurn(w, stile)
		for i := range 50 {
			t.edit("", files[i%5], w.function(fmt.Sprint("spare", len(files), "n", i)))
		}
		t.send("finding", "Stop", "last_assistant_message", pass)
		t.send("", "Stop", "last_assistant_message", pass)
		return t
	}
	next := func(t *turn, label, file string) {
		t.send("", "UserPromptSubmit", "prompt", "go")
		t.edit("", file, "// More.\n")
		if reply := t.send(label, "Stop", "last_assistant_message", pass); !regexp.MustCompile(` 5\d still open`).MatchString(reply) {
			b.Fatal(reply)
		}
	}
	old := start(files)
	for _, file := range files[10:210] {
		next(old, "", file)
	}
	young := start(files[5:])
	for b.Loop() {
		next(old, "exit", files[300])
		next(young, "exit", files[301])
	}
	b.ReportMetric(median(old.spent["exit"])/1000, "exit-ms")
	b.ReportMetric(median(old.spent["exit"])/median(young.spent["exit"]), "x-first")
	b.ReportMetric(median(old.spent["exit"])/young.spent["finding"][0], "x-finding-them")
	b.ReportMetric(old.stored(), "stored-kB")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkLedgerLongTurn is a turn that has had 2,000 steps in 200 files, beside one that has just begun in a tree as dirty.
func BenchmarkLedgerLongTurn(b *testing.B) {
	w := sampleTree(b)
	files := strings.Fields(w.run("git", "ls-files", "*src/*.ts"))[:200]
	long := newTurn(w, stile)
	for i := range 2000 {
		if i%10 == 0 {
			long.shell("", "npm run build")
		} else {
			long.edit("", files[i*7%len(files)], fmt.Sprintf("// Step %d.\n", i))
		}
	}
	stored := long.stored()
	short := newTurn(w, stile)
	for b.Loop() {
		for i, t := range []*turn{long, short} {
			t.edit("edit", files[1+i], "// More.\n")
			t.shell("command", "npm run build")
		}
	}
	for _, label := range []string{"edit", "command"} {
		b.ReportMetric(long.both(label)/short.both(label), label+"-x-first")
	}
	long.send("", "Stop", "last_assistant_message", "PONYTAIL: PASS")
	b.ReportMetric(stored, "stored-kB")
	b.ReportMetric(long.stored(), "left-kB")
	b.ReportMetric(0, "ns/op")
}

// stored is the size of the state, less the index, which grows with the repository and not with the session.
func (t *turn) stored() (kB float64) {
	_ = filepath.WalkDir(t.dir, func(_ string, entry fs.DirEntry, _ error) error {
		if entry.Name() == "index" {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && !entry.IsDir() {
			kB += float64(info.Size()) / 1000
		}
		return nil
	})
	return kB
}

// BenchmarkLedgerHugeTree is the wait of a turn's first command among 100,000 files, and of the others.
func BenchmarkLedgerHugeTree(b *testing.B) {
	w := generatedTree(b, 100_000)
	t := newTurn(w, stile)
	for b.Loop() {
		t.shell("command", "npm run build")
	}
	start := time.Now()
	w.run("git", "status")
	b.ReportMetric(float64(time.Since(start))/1e6, "git-status-ms")
	b.ReportMetric((slices.Max(t.spent["command-before"])+slices.Max(t.spent["command-after"]))/1000, "first-ms")
	b.ReportMetric(t.both("command")/1000, "median-ms")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkTurn is all that stile adds to a turn of 60 reads and searches, 20 edits, 20 commands and an exit, through the
// installed hooks. Half of the 60 are reads, every other edit adds a function, and every other command may write.
func BenchmarkTurn(b *testing.B) {
	w := sampleTree(b)
	now, release := turns(b, w)
	files := strings.Fields(w.run("git", "ls-files", "*src/*[^t].ts"))
	parts := []string{"reads", "edits", "commands", "exit"}
	sums := map[*turn]map[string][]float64{now: {}, release: {}} // one for each turn played, by part
	processes := map[*turn]int{}
	now.install()
	release.install()
	for b.Loop() {
		for _, t := range []*turn{now, release} {
			clear(t.spent)
			t.play(files)
			for _, part := range append(parts, "") {
				sums[t][part] = append(sums[t][part], sum(t.times(part)))
			}
			processes[t] = len(t.times(""))
			t.send("", "Stop", "last_assistant_message", "PONYTAIL: PASS")
			w.run("git", "checkout", "-q", ".")
		}
	}
	for _, part := range parts {
		b.ReportMetric(median(sums[now][part])/1000, part+"-ms")
		b.ReportMetric(median(sums[release][part])/1000, part+"-release-ms")
	}
	b.ReportMetric(float64(processes[now]), "processes")
	b.ReportMetric(float64(processes[release]), "release-processes")
	b.ReportMetric(median(sums[now][""])/1000, "turn-ms")
	b.ReportMetric(median(sums[now][""])/median(sums[release][""]), "x-release")
	b.ReportMetric(0, "ns/op")
}

func (t *turn) play(files []string) {
	t.send("prompt", "UserPromptSubmit", "prompt", "go")
	for i := range 20 {
		file := files[i%5*len(files)/5]
		for j := range 3 {
			if (i+j)%2 == 0 {
				t.tool("reads", "Read", "file_path", file, func() {})
			} else {
				t.tool("reads", "Grep", "pattern", "added", func() {})
			}
		}
		t.edit("edits", file, []string{"export " + t.tree.function(fmt.Sprint("added", i)), "// More.\n"}[i%2])
		t.shell("commands", []string{"npm run build", "grep -rn x src | head"}[i%2])
	}
	reply := t.send("exit", "Stop", "last_assistant_message", "PONYTAIL: PASS")
	if !regexp.MustCompile(`in 5 files|the diff has findings`).MatchString(reply) || strings.Contains(reply, "not reviewed") {
		t.Fatalf("the exit did not review the edits: %s", reply)
	}
}

// times are those of the hooks whose labels have a prefix.
func (t *turn) times(prefix string) (all []float64) {
	for label, times := range t.spent {
		if strings.HasPrefix(label, prefix) {
			all = append(all, times...)
		}
	}
	return all
}

func sum(times []float64) (total float64) {
	for _, took := range times {
		total += took
	}
	return total
}
