//go:build unix

// The tests that use this file need signals, modes and shell scripts that pose as programs. e2e/windows has their like for Windows.

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

type obj = map[string]any

// An agent drives the real binary as a host does, one process for each event, in a repository of its own.
type agent struct {
	userHome
	repo, id, host, program string
	env                     []string
}

func newAgent(t *testing.T) agent {
	t.Parallel()
	a := agent{userHome: userHome{t, t.TempDir(), t.TempDir()}, repo: t.TempDir(), id: "session", host: "claude", program: "stile"}
	a.run(a.command("git", "init", "-q", a.repo))
	return a
}

func (a agent) stile(args ...string) *exec.Cmd {
	cmd := a.command(a.program, args...)
	cmd.Dir, cmd.Env = a.repo, append(cmd.Env, a.env...)
	return cmd
}

func (a agent) event(name string, fields obj) string {
	event := obj{"hook_event_name": name, "session_id": a.id, "cwd": a.repo}
	return encoded(with(event, fields))
}

func (a agent) hook(input string) *exec.Cmd {
	cmd := a.stile("hook", a.host)
	cmd.Stdin = strings.NewReader(input)
	return cmd
}

// answer runs a hook, which must exit 0 with one JSON object.
func (a agent) answer(cmd *exec.Cmd) string {
	a.Helper()
	out, err := cmd.Output()
	if err != nil || json.Unmarshal(out, new(obj)) != nil {
		a.Errorf("the hook failed: %v: %s", err, out)
	}
	return strings.TrimSpace(string(out))
}

func (a agent) send(name string, fields obj) string { return a.answer(a.hook(a.event(name, fields))) }

// asBuilt has the deadlines that users have, for a test that means to reach one.
func (a agent) asBuilt() agent {
	a.program += "-as-built"
	return a
}

// onEveryHost runs a test for each host, in a session where the user has spoken.
func onEveryHost(t *testing.T, test func(a agent, d dialect, who speaker)) {
	for name, d := range dialects() {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t)
			who := speaker{session: a.id, cwd: a.repo}
			a.host = name
			a.say(d.prompt(who, "use ulw-plan"))
			test(a, d, who)
		})
	}
}

func encoded(event obj) string {
	data, _ := json.Marshal(event)
	return string(data)
}

// say sends events in the host's own words. Each hook must exit 0.
func (a agent) say(events ...obj) (replies string) {
	for _, event := range events {
		out, err := a.hook(encoded(event)).Output()
		if replies += string(out); err != nil {
			a.Errorf("the hook failed: %v: %s", err, out)
		}
	}
	return replies
}

// writeAs is write in the host's own words.
func (a agent) writeAs(d dialect, who speaker, file, content string) {
	call, result := d.write(who, file)
	a.say(call)
	a.put(file, content)
	a.say(result)
}

func (a agent) prompt(text string) string { return a.send("UserPromptSubmit", obj{"prompt": text}) }

func (a agent) stop(text string) string { return a.send("Stop", obj{"last_assistant_message": text}) }

func (a agent) spawn(kind string) string {
	return a.send("PreToolUse", obj{"tool_name": "Agent", "tool_input": obj{"subagent_type": kind}})
}

func (a agent) put(file, content string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(a.repo, file)
	}
	if os.MkdirAll(filepath.Dir(file), 0o700) != nil || os.WriteFile(file, []byte(content), 0o700) != nil {
		a.Error("cannot write", file)
	}
	return file
}

// tool reports a tool call around its effect. who is the subagent's id, or empty.
func (a agent) tool(who, name string, input obj, effect func()) {
	fields := obj{"tool_name": name, "tool_input": input, "agent_id": who}
	a.send("PreToolUse", fields)
	effect()
	a.send("PostToolUse", fields)
}

func (a agent) write(file, content string) {
	a.tool("", "Write", obj{"file_path": file}, func() { a.put(file, content) })
}

func (a agent) shell(command string) {
	a.tool("", "Bash", obj{"command": command}, func() {
		cmd := a.command("sh", "-c", command)
		cmd.Dir = a.repo
		_ = cmd.Run() // some are meant to fail
	})
}

func (a agent) unlock() {
	a.prompt("use ulw-plan")
	a.write(".omo/plans/p.md", "# Plan\n")
	a.write("words.txt", "A plan alone would need no marker.\n")
}

// record is the path of the only session record.
func (a agent) record() string {
	files, _ := filepath.Glob(a.state + "/stile/sessions/" + a.host + "/*/state.json")
	if len(files) != 1 {
		a.Fatalf("records: %q", files)
	}
	return files[0]
}

// What a reply holds.
const (
	silent   = "{}"
	doctrine = "the ladder"
	reminder = "Ponytail check (from stile):"
	denial   = `"permissionDecision":"deny"`
	pass     = "PONYTAIL: PASS"
)

// has checks that a reply holds each text, or with a leading "!" that it does not.
func (a agent) has(reply string, texts ...string) {
	a.Helper()
	for _, text := range texts {
		if text, not := strings.CutPrefix(text, "!"); strings.Contains(reply, text) == not {
			a.Errorf("holds %q: %v in %.1500s", text, not, reply)
		}
	}
}
