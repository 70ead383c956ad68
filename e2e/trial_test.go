//go:build e2e && linux

package e2e

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// What the model is expected to receive.
const (
	doctrine = "## Ponytail: the ladder"
	mandate  = "## Ponytail: the mandate"
	reminder = "Ponytail check (from stile):"
	note     = "Ponytail note (from stile):"
	denial   = "is unavailable"

	standDown = "Use no tools. End now"
)

// A trial is one host in a scratch home and repository, with an environment of its own and a scripted model.
type trial struct {
	*testing.T
	host            host
	home, repo, url string
	env             []string
	model           *model
}

// newTrial sets a host up without stile.
func newTrial(t *testing.T, h host) *trial {
	root, err := os.MkdirTemp("", "trial")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(root) }) // a host's helper process may still be writing
	tr := &trial{T: t, host: h, home: root + "/home", repo: root + "/repo"}
	tr.model = &model{scripts: map[string][]reply{}, requests: map[string][]string{}}
	server := httptest.NewServer(tr.model)
	t.Cleanup(server.Close)
	tr.url = server.URL
	tr.env = []string{
		"HOME=" + tr.home, "TMPDIR=" + root + "/tmp", "LANG=C.UTF-8", "TERM=xterm-256color", "SHELL=/bin/bash",
		"PATH=" + root + "/bin:" + checkout + "/.cache/hosts/node_modules/.bin:" + checkout + "/.cache/node/bin:/usr/bin:/bin",
	}
	tr.put(root+"/tmp/.keep", "")
	tr.put(root+"/bin/.keep", "")
	tr.put(tr.home+"/.gitconfig", "[user]\nname = test\nemail = test@example.com\n")
	tr.put(tr.repo+"/README.md", "A scratch repository.\n")
	tr.exec("git", "init", "-q")
	tr.commit()
	h.prepare(tr)
	return tr
}

// installed is newTrial after `stile install`.
func installed(t *testing.T, h host) *trial {
	tr := newTrial(t, h)
	tr.exec(stile, "install", h.name)
	return tr
}

func (tr *trial) put(file, content string) {
	tr.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		tr.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o755); err != nil {
		tr.Fatal(err)
	}
}

func (tr *trial) commit() {
	tr.exec("git", "add", "-A")
	tr.exec("git", "commit", "-qm", "work")
}

// command prepares a program to run in the repository, in its own process group, with the trial's environment alone.
func (tr *trial) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 4*time.Minute)
	cmd := exec.CommandContext(ctx, "/usr/bin/env", args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = tr.repo, tr.env, 2*time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	tr.Cleanup(func() {
		if cancel(); cmd.Process != nil {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // usually all gone already
		}
	})
	return cmd
}

// exec runs a program, which must succeed, and returns all that it printed.
func (tr *trial) exec(args ...string) string {
	tr.Helper()
	var out bytes.Buffer
	cmd := tr.command(args...)
	cmd.Stdout, cmd.Stderr = &out, &out
	if err := cmd.Run(); err != nil && (cmd.ProcessState == nil || !cmd.ProcessState.Success()) {
		tr.Fatalf("%q: %v\n%s", args, err, &out)
	}
	return out.String()
}

// script adds to what an actor will answer. Each step is a reply, a list of them, or text.
func (tr *trial) script(actor string, steps ...any) {
	tr.model.mu.Lock()
	defer tr.model.mu.Unlock()
	for _, step := range steps {
		switch step := step.(type) {
		case string:
			tr.model.scripts[actor] = append(tr.model.scripts[actor], reply{text: step})
		case reply:
			tr.model.scripts[actor] = append(tr.model.scripts[actor], step)
		default:
			tr.model.scripts[actor] = append(tr.model.scripts[actor], step.([]reply)...)
		}
	}
}

// run gives the host one prompt, and checks that every actor was asked for exactly its script.
func (tr *trial) run(prompt string, flags ...string) string {
	tr.Helper()
	out := tr.exec(slices.Concat(tr.host.command, flags, tr.host.prompt(prompt))...)
	tr.played(out)
	return out
}

func (tr *trial) played(out string) {
	tr.Helper()
	tr.model.mu.Lock()
	defer tr.model.mu.Unlock()
	for actor, requests := range tr.model.requests {
		if tr.model.scripts[actor] == nil {
			tr.Errorf("%s ran, with %d requests", actor, len(requests))
		}
	}
	for actor, script := range tr.model.scripts {
		if n := len(tr.model.requests[actor]); n != len(script) {
			tr.Errorf("%s made %d requests, want %d", actor, n, len(script))
		}
	}
	if tr.Failed() {
		log, _ := os.ReadFile(tr.home + "/.local/state/stile/log.jsonl")
		tr.Fatalf("the host printed:\n%s\nstile logged:\n%s", out[max(0, len(out)-4000):], log)
	}
}

// request is the one that an actor made after n steps of its script, or with -1 its latest.
func (tr *trial) request(actor string, n int) string {
	tr.Helper()
	tr.model.mu.Lock()
	defer tr.model.mu.Unlock()
	requests := tr.model.requests[actor]
	if len(requests) <= max(n, 0) {
		tr.Fatalf("%s made only %d requests", actor, len(requests))
	}
	return requests[(n+len(requests))%len(requests)]
}

func (tr *trial) last(actor string) string {
	tr.Helper()
	return tr.request(actor, -1)
}

// unheard checks that the chief, in a turn after the user had a receipt and a reminder's notice, has had neither.
func (tr *trial) unheard() {
	tr.Helper()
	tr.want("chief", "−0 in ", 0)
	tr.want("chief", "gets one more turn", 0)
}

// want checks how often a text stands in the actor's latest request.
func (tr *trial) want(actor, text string, times int) {
	tr.Helper()
	if n := strings.Count(tr.last(actor), text); n != times {
		tr.Errorf("%s received %q %d times, want %d", actor, text, n, times)
	}
}

func (tr *trial) reminded(actor string, times int) {
	tr.Helper()
	tr.want(actor, reminder, times*(1+tr.host.echoes))
}

func (tr *trial) contains(got, want string) {
	tr.Helper()
	if !strings.Contains(got, want) {
		tr.Errorf("no %q in:\n%s", want, got[max(0, len(got)-1000):])
	}
}

// dialogue starts a program that talks JSON lines. The function returned sends one, and waits for a line that holds until.
func (tr *trial) dialogue(args ...string) func(message obj, until string) {
	cmd := tr.command(args...)
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		tr.Fatal(err)
	}
	lines := bufio.NewReader(stdout)
	return func(message obj, until string) {
		tr.Helper()
		fmt.Fprintln(stdin, marshal(message))
		for seen := ""; ; {
			line, err := lines.ReadString('\n')
			if seen += line; strings.Contains(line, until) {
				return
			} else if err != nil {
				tr.Fatalf("no %s after %v:\n%s", until, message, seen[max(0, len(seen)-3000):])
			}
		}
	}
}
