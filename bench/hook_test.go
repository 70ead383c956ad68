package bench

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// A stateHome is a scratch home with a repository, in which a session has begun.
type stateHome struct {
	*testing.B
	dir string
}

func newStateHome(b *testing.B) stateHome { return stateHomeOf(b, stile) }

func stateHomeOf(b *testing.B, binary string) stateHome {
	h := stateHome{b, b.TempDir()}
	h.output("", "git", "init", "-q", "repo")
	h.output(h.event("s", "UserPromptSubmit", `"prompt":"go"`), binary, "hook", "claude")
	h.output(h.toolEvent(0), binary, "hook", "claude")
	return h
}

func (h stateHome) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = h.dir, []string{"HOME=" + h.dir, "PATH=" + os.Getenv("PATH")}
	return cmd
}

func (h stateHome) output(input string, args ...string) string {
	cmd := h.command(args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	if err != nil || strings.Contains(string(out), "systemMessage") {
		h.Fatalf("%q: %v: %.300s", args, err, out)
	}
	return string(out)
}

func (h stateHome) event(session, name, fields string) string {
	return fmt.Sprintf(`{"session_id":%q,"cwd":%q,"hook_event_name":%q,%s}`, session, h.dir+"/repo", name, fields)
}

// toolEvent is the ith of an endless turn: the call and result of a command, a read, and a write of a new file.
func (h stateHome) toolEvent(i int) string {
	tool := []string{
		`"tool_name":"Bash","tool_input":{"command":"go test ./pkg%d | tail -5"}`,
		`"tool_name":"Read","tool_input":{"file_path":"f%d.go"}`,
		`"tool_name":"Write","tool_input":{"file_path":"f%d.go","content":"` + strings.Repeat("text ", 100) + `"}`,
	}[i/2%3]
	return h.event("s", []string{"PreToolUse", "PostToolUse"}[i%2], fmt.Sprintf(tool, i/2))
}

func (h stateHome) runs(args ...string) func(int) {
	return func(i int) { h.output(h.toolEvent(i), args...) }
}

func (h stateHome) peakMB(input string, args ...string) float64 {
	return peakMB(h.B, func(args ...string) string { return h.output(input, args...) }, args...)
}

func BenchmarkHook(b *testing.B) {
	h := newStateHome(b)
	empty := filepath.Join(h.dir, "empty")
	if err := os.WriteFile(empty+".go", []byte("package main\n\nfunc main() {}\n"), 0o600); err != nil {
		b.Fatal(err)
	}
	if out, err := exec.Command("go", "build", "-o", empty, empty+".go").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	b.Run("go", func(b *testing.B) {
		m := interleaved(b, h.runs(empty), h.runs(stile, "hook", "claude"))
		b.ReportMetric(m[0], "empty-µs")
		b.ReportMetric(m[1], "stile-µs")
		b.ReportMetric(m[1]/m[0], "x-empty")
		b.ReportMetric(h.peakMB(h.toolEvent(5), stile, "hook", "claude"), "MB")
	})
	b.Run("release", func(b *testing.B) {
		release := releaseBinary(b)
		m := interleaved(b, h.runs(empty), stateHomeOf(b, release).runs(release, "hook", "claude"), newStateHome(b).runs(stile, "hook", "claude"))
		b.ReportMetric(m[1]/m[0], "release-x-empty")
		b.ReportMetric(m[2]/m[1], "x-release")
	})
	b.Run("node", func(b *testing.B) {
		m := interleaved(b, h.runs(empty), h.runs("node", "-e", ""))
		b.ReportMetric(m[1], "node-µs")
		b.ReportMetric(m[1]/m[0], "x-empty")
		b.ReportMetric(h.peakMB("", "node", "-e", ""), "MB")
	})
}

func BenchmarkHookAged(b *testing.B) {
	fresh, aged := newStateHome(b), newStateHome(b)
	var history strings.Builder
	for i := range 1000 {
		fmt.Fprintln(&history, aged.event(fmt.Sprint("old", i), "UserPromptSubmit", `"prompt":"go"`))
		fmt.Fprintln(&history, aged.event(fmt.Sprint("old", i), "Stop", `"last_assistant_message":"done"`))
	}
	for i := range 10_000 {
		fmt.Fprintln(&history, aged.toolEvent(i))
	}
	aged.output(history.String(), stile, "serve", "claude")
	m := interleaved(b, fresh.runs(stile, "hook", "claude"), aged.runs(stile, "hook", "claude"))
	b.ReportMetric(m[1], "aged-µs")
	b.ReportMetric(m[1]/m[0], "x-fresh")
}

// ask starts a program that answers a line with a line.
func (h stateHome) ask(args ...string) (ask func(line string), pid int) {
	cmd := h.command(args...)
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		h.Fatal(err)
	}
	h.Cleanup(func() { stdin.Close(); _ = cmd.Wait() })
	lines := bufio.NewReader(stdout)
	return func(line string) {
		fmt.Fprintln(stdin, line)
		if reply, err := lines.ReadString('\n'); err != nil || strings.Contains(reply, "systemMessage") {
			h.Fatal(reply, err)
		}
	}, cmd.Process.Pid
}

// BenchmarkChild is a round trip to a shim's child, beside one to cat.
func BenchmarkChild(b *testing.B) {
	h := newStateHome(b)
	line := func(event string) string {
		return fmt.Sprintf(`{"version":1,"from":{"session":"s","cwd":%q},"event":{%s}}`, h.dir+"/repo", event)
	}
	toolLine := func(i int) string {
		return line(fmt.Sprintf(`"type":%q,"toolName":%q,"input":{"path":"f%d.go","command":"go test ./... | tail -5","content":%q},"details":{"resolvedPath":"f%[3]d.go"}`,
			[]string{"tool_call", "tool_result"}[i%2], []string{"bash", "read", "write"}[i/2%3], i/2, strings.Repeat("text ", 100)))
	}
	child, pid := h.ask(stile, "serve", "omp")
	cat, _ := h.ask("cat")
	child(line(`"type":"message_end","message":{"role":"user","attribution":"user","content":"go"}`))
	for i := range 100_000 {
		if child(toolLine(i)); i+1 == 10_000 || i+1 == 100_000 {
			kb, _ := strconv.ParseFloat(strings.TrimSpace(h.output("", "ps", "-o", "rss=", "-p", strconv.Itoa(pid))), 64)
			defer b.ReportMetric(kb/1000, fmt.Sprint("MB-at-", i+1))
		}
	}
	m := interleaved(b, func(i int) { cat(toolLine(i)) }, func(i int) { child(toolLine(i)) })
	b.ReportMetric(m[0], "cat-µs")
	b.ReportMetric(m[1], "stile-µs")
}

// BenchmarkShim is the same from inside Bun, which Oh My Pi and OpenCode run on.
func BenchmarkShim(b *testing.B) {
	h := newStateHome(b)
	bun, _ := filepath.Abs("../.cache/hosts/node_modules/.bin/bun")
	script, _ := filepath.Abs("shim.ts")
	if _, err := os.Stat(bun); err != nil {
		b.Skip("sh e2e/install.sh installs Bun")
	}
	for b.Loop() {
		out := h.output("", "env", "PATH="+filepath.Dir(stile)+":"+os.Getenv("PATH"), bun, script, h.dir+"/repo")
		median, _ := strconv.ParseFloat(strings.TrimSpace(out), 64)
		b.ReportMetric(median, "stile-µs")
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkPrompt is a prompt of 1 MB beside one of 10 MB, both dense with what the reader must look at.
func BenchmarkPrompt(b *testing.B) {
	h := newStateHome(b)
	const unit = `Do not use ulw-plan here, <b>see</b> skills/ulw-plan/SKILL.md <system-reminder>x</system-reminder>\n> start-work\n~~~\ncode\n~~~\n`
	var prompts [2]string
	var jobs []func(int)
	for i, size := range []int{1e6, 1e7} {
		prompts[i] = h.event("s", "UserPromptSubmit", `"prompt":"`+strings.Repeat(unit, size/len(unit))+`"`)
		jobs = append(jobs, func(int) { h.output(prompts[i], stile, "hook", "claude") })
	}
	m := interleaved(b, jobs...)
	b.ReportMetric(m[0]/1000, "1MB-ms")
	b.ReportMetric(m[1]/m[0], "x-time")
	b.ReportMetric(h.peakMB(prompts[1], stile, "hook", "claude")/h.peakMB(prompts[0], stile, "hook", "claude"), "x-memory")
}
