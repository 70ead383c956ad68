//go:build e2e && linux

package windows

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stile/stile/internal/host"
)

// TestCommands runs each command that is installed on Windows, in PowerShell and, where a host may use that too, in sh.
func TestCommands(t *testing.T) {
	t.Parallel()
	const event = `{"prompt":"Zoë’s 看 $x"}` + "\n"
	root := t.TempDir()
	answers := func(dir, name string) string {
		put(t, filepath.Join(root, dir, "stile"), "#!/bin/sh\necho "+name+` "$@"; exec /bin/cat`)
		return filepath.Join(root, dir, "stile")
	}
	odd, dollars, onPath := answers("Zoë O'Brien’s (x86) 看 & ;#`", "own"), answers(`$HOME/${x} "a$"`, "own"), answers("path", "path")
	crash, gone := filepath.Join(root, "crash/stile"), filepath.Join(root, "gone/stile")
	put(t, crash, "#!/bin/sh\necho panic >&2; exit 2")
	// conda-forge's pwsh is a script that needs this program. The rest of PATH could hold a stile.
	put(t, root+"/tools/dirname", "#!/bin/sh\necho \"${1%/*}\"")

	var forPowerShell []string
	for _, c := range []struct{ name, binary, path, answerer string }{
		{"an odd path", odd, onPath, "own"},
		{"a path with dollars", dollars, onPath, "own"},
		{"moved", gone, onPath, "path"},
		{"crashing", crash, crash, ""},
		{"missing", gone, gone, ""},
		{"a project", "stile", onPath, "path"},
		{"a project, crashing", "stile", crash, ""},
		{"a project, missing", "stile", gone, ""},
	} {
		place, flag := host.Place{Home: root, Binary: c.binary, Windows: true, Getenv: func(string) string { return "" }}, " --user"
		if c.binary == "stile" {
			place.Project, flag = root, ""
		}
		for _, h := range host.All() {
			hooks := h.Setup(place).Hooks
			for i, hook := range hooks {
				if slices.ContainsFunc(hooks[:i], func(other host.Hook) bool { return other.Command == hook.Command }) {
					continue
				}
				forPowerShell = append(forPowerShell, hook.Command)
				if i > 1 && c.answerer == "" { // the rest differ from the second by an event's name alone
					continue
				}
				shells, args, want := [][]string{{pwsh, "-NoProfile", "-NonInteractive", "-Command"}}, h.Name, ""
				if h.Name == "copilot" { // it has a command for each event and shell
					args += " " + hook.Event
				} else if h.Name == "claude" || place.Project != "" {
					shells = append(shells, []string{"/bin/sh", "-c"}, []string{"/bin/bash", "-c"})
				}
				// Qwen Code would not show the notice, and its project's command must suit cmd.exe too.
				told := c.answerer == "" && strings.EqualFold(hook.Event, "SessionStart") && (h.Name != "qwen" || place.Project == "")
				if c.answerer != "" {
					want = fmt.Sprintf("%s hook %s%s\n%s", c.answerer, args, flag, event)
				}
				for _, shell := range shells {
					t.Run(strings.Join([]string{c.name, h.Name, hook.Event, filepath.Base(shell[0])}, "/"), func(t *testing.T) {
						t.Parallel()
						cmd := exec.Command(shell[0], append(shell[1:], hook.Command)...)
						cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(event)
						cmd.Env = []string{"HOME=" + root, "TMPDIR=" + root, "PATH=" + filepath.Dir(c.path) + ":" + root + "/tools", "POWERSHELL_TELEMETRY_OPTOUT=1"}
						out, err := cmd.Output()
						if err != nil || told != isNotice(out) || !told && string(out) != want {
							t.Errorf("%s: %v: %q", hook.Command, err, out)
						}
					})
				}
			}
		}
	}
	const control = "a || b"
	if got := newerThan5(t, root, append(forPowerShell, control)); got != control {
		t.Errorf("PowerShell 5.1 would reject:\n%s\nwant only %s", got, control)
	}
}

// newerThan5 returns, one to a line, those of commands in which PowerShell's parser finds a kind of token that 5.1 may lack.
func newerThan5(t *testing.T, home string, commands []string) string {
	cmd := exec.Command(pwsh, "-NoProfile", "-NonInteractive", "-Command", `$input | Where-Object {
		$tokens = $null
		$null = [Management.Automation.Language.Parser]::ParseInput($_, [ref]$tokens, [ref]$null)
		$tokens.Kind -notmatch '^(Identifier|Generic|StringLiteral|Number|Variable|Comment|Ampersand|Semi|Pipe|Plus|Exclaim|[LR]Paren|[LR]Curly|If|Exit|EndOfInput)$'
	}`)
	cmd.Stdin = strings.NewReader(strings.Join(commands, "\n"))
	cmd.Env = []string{"HOME=" + home, "TMPDIR=" + home, "PATH=" + home + "/tools", "POWERSHELL_TELEMETRY_OPTOUT=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return strings.TrimSpace(string(out))
}

func isNotice(out []byte) bool {
	return json.Valid(out) && strings.Contains(string(out), "gates are off")
}
