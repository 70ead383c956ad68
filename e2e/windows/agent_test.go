//go:build e2e && linux

package windows

import (
	"encoding/json"
	"maps"
	"os/exec"
	"strings"
	"testing"
)

const (
	binary = `C:\Program Files\Zoë’s 看 tools\stile.exe`
	home   = `C:\users\` + user
)

// An agent drives the Windows build as a host does, one process for each event, in a repository of its own.
type agent struct {
	*testing.T
	*machine
	host, repo string
}

func newAgent(t *testing.T, m *machine, name string) agent {
	a := agent{t, m, "claude", `C:\Dépôts\` + name}
	if out, err := m.linux("git", "init", "-q", m.unix(a.repo)).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return a
}

func (a agent) stile(args ...string) *exec.Cmd {
	cmd := a.linux("wine", append([]string{binary}, args...)...)
	cmd.Dir = a.unix(a.repo)
	return cmd
}

// run returns all that a command of stile's prints, and checks its exit code.
func (a agent) run(code int, args ...string) string {
	a.Helper()
	cmd := a.stile(args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		a.Errorf("stile %s: %v, want exit code %d\n%s", args, err, code, out)
	}
	return string(out)
}

// send runs a hook, which must exit 0 with one JSON object.
func (a agent) send(name string, fields obj) string {
	a.Helper()
	event := obj{"hook_event_name": name, "session_id": a.repo, "cwd": a.repo}
	maps.Copy(event, fields)
	data, _ := json.Marshal(event)
	cmd := a.stile("hook", a.host)
	cmd.Stdin = strings.NewReader(string(data))
	out, err := cmd.Output()
	if err != nil || json.Unmarshal(out, new(obj)) != nil {
		a.Errorf("the hook failed: %v: %s", err, out)
	}
	return string(out)
}

func (a agent) prompt(text string) { a.send("UserPromptSubmit", obj{"prompt": text}) }

func (a agent) stop(text string) string { return a.send("Stop", obj{"last_assistant_message": text}) }

func (a agent) spawn() string {
	return a.send("PreToolUse", obj{"tool_name": "Agent", "tool_input": obj{"subagent_type": "momus"}})
}

func (a agent) put(file, content string) { put(a.T, a.unix(a.repo+`\`+file), content) }

// tool reports a call around its effect, and returns the reply to its result.
func (a agent) tool(name string, input obj, effect func()) string {
	fields := obj{"tool_name": name, "tool_input": input}
	a.has(a.send("PreToolUse", fields), silent)
	effect()
	return a.send("PostToolUse", fields)
}

// write has a file tool write a file, which it calls by another spelling.
func (a agent) write(file, spelling, content string) string {
	return a.tool("Write", obj{"file_path": spelling}, func() { a.put(file, content) })
}

func (a agent) powerShell(command string) {
	a.tool("PowerShell", obj{"command": command}, func() {
		cmd := a.linux(pwsh, "-NoProfile", "-NonInteractive", "-Command", command)
		cmd.Dir = a.unix(a.repo)
		if out, err := cmd.CombinedOutput(); err != nil {
			a.Errorf("%s: %v: %s", command, err, out)
		}
	})
}

// What a reply holds.
const (
	silent   = "{}"
	reminder = "Ponytail check (from stile):"
	denial   = `"permissionDecision":"deny"`
	pass     = "PONYTAIL: PASS"
)

// has checks that a reply holds each text, or with a leading "!" that it does not.
func (a agent) has(reply string, texts ...string) {
	a.Helper()
	for _, text := range texts {
		if text, not := strings.CutPrefix(text, "!"); strings.Contains(reply, text) == not {
			a.Errorf("holds %q: %v in %.4000s", text, not, reply)
		}
	}
}
