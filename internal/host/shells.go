package host

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/stile/stile/internal/gate"
)

// shells is a set of the languages in which a host may run a command. A host says which it uses on Windows; elsewhere
// it is posix. All that follows from that choice is in this file.
type shells int

const (
	posix      shells = 1 << iota // Git Bash too
	powerShell                    // 5.1 too, which has no || or &&
	cmdExe
)

// shells are those that must all understand what is installed here. A project's files go to every system.
func (p Place) shells(onWindows shells) shells {
	if p.Project != "" {
		return posix | onWindows
	} else if p.Windows {
		return onWindows
	}
	return posix
}

// word is the binary as a command in one shell.
// Some hosts expand $NAME in their settings, inside quotes too, so a name never follows a "$" directly.
func (p Place) word(shell shells) string {
	path := filepath.ToSlash(p.Binary)
	if path == "stile" {
		return path
	} else if shell == posix {
		return "'" + strings.NewReplacer("'", `'\''`, "$", "$''").Replace(path) + "'"
	}
	path = "'" + regexp.MustCompile(psQuote).ReplaceAllString(path, "$0$0") + "'"
	if strings.Contains(path, "$") {
		return "& (" + strings.ReplaceAll(path, "$", "$'+'") + ")"
	}
	return "& " + path
}

// psQuote matches whatever PowerShell takes for a single quote.
const psQuote = "['‘’‚‛]"

// A command for two shells is fork, the POSIX part, join, the PowerShell part. Each sees the other's as a comment.
const (
	fork = "echo `# <#` >/dev/null; "
	join = "; exit #> | Out-Null; "
)

// hookCommand runs the hook, or else prints notice, and exits 0: hosts read 2, as from a crash, and some read 127, as a denial.
// A user's falls back on PATH, since their binary may move, and says whose it is, since a project's may run as well.
func (p Place) hookCommand(in shells, args, notice string) string {
	hook, alone := " hook "+args, p.Binary == "stile"
	steps := func(shell shells) []string {
		steps := []string{p.word(shell) + hook + " --user", "stile" + hook + " --user"}
		if alone {
			steps = []string{"stile" + hook}
		}
		if notice != "" {
			return append(steps, "echo '"+notice+"'")
		} else if shell == posix {
			return append(steps, "true")
		}
		return steps
	}
	switch {
	case in == posix:
		return strings.Join(steps(posix), " || ")
	case in == powerShell:
		steps := steps(powerShell)
		return strings.Join(steps, "; if (!$?) { ") + strings.Repeat(" }", len(steps)-1) + "; exit 0"
	case in&cmdExe != 0: // it passes all before the || as arguments, which stile ignores
		return "stile" + hook + " ; exit 0 # || exit 0"
	case alone && notice == "":
		return "stile" + hook + "; exit 0"
	}
	return fork + p.hookCommand(posix, args, notice) + join + p.hookCommand(powerShell, args, notice)
}

// BinaryOf returns the program that a hook's command starts first, or "". It expands nothing, so a word that a
// shell would expand does not come back as it was written.
func BinaryOf(command string) string {
	command = strings.TrimPrefix(command, fork)
	if rest, ok := strings.CutPrefix(command, "& "); ok {
		word := regexp.MustCompile(`^\(?'((?:\$'\+'|[^']|'')*)'`).FindStringSubmatch(rest)
		if word == nil {
			return ""
		}
		return regexp.MustCompile(`(\$)'\+'|(`+psQuote+`)`+psQuote).ReplaceAllString(word[1], "$1$2")
	}
	var word strings.Builder
	quoted := false
	for i := 0; i < len(command); i++ {
		switch c := command[i]; {
		case c == '\'':
			quoted = !quoted
		case !quoted && c == ' ':
			return word.String()
		case !quoted && c == '\\' && i+1 < len(command):
			i++
			fallthrough
		default:
			word.WriteByte(command[i])
		}
	}
	return ""
}

// starter is a host's way to start a command: with the first of programs that is here, as Windows has them, or else with
// elsewhere. An empty name is left out.
func (p Place) starter(elsewhere string, programs ...string) []string {
	if !p.Windows {
		return []string{elsewhere, "-c"}
	}
	for len(programs) > 1 && lookPath(programs[0]) == "" {
		programs = programs[1:]
	}
	switch shellOf(programs[0]) {
	case powerShell:
		return []string{programs[0], "-NoProfile", "-NonInteractive", "-Command"}
	case cmdExe:
		return []string{programs[0], "/d", "/s", "/c"}
	}
	return []string{programs[0], "-c"}
}

func lookPath(program string) string {
	path, _ := exec.LookPath(program) // empty if it is not there
	return path
}

// gitBash is where Git for Windows keeps its shell. The bash on PATH may be WSL's.
func gitBash() string {
	if git := lookPath("git"); git != "" {
		return filepath.Join(git, "..", "..", "bin", "bash.exe")
	}
	return ""
}

// shellOf is the language of a shell's program on Windows.
func shellOf(program string) shells {
	switch strings.TrimSuffix(strings.ToLower(filepath.Base(program)), ".exe") {
	case "pwsh", "powershell":
		return powerShell
	case "cmd":
		return cmdExe
	}
	return posix
}

// here is the language of a shell tool that has another on Windows.
func here(onWindows shells) shells {
	if runtime.GOOS == "windows" {
		return onWindows
	}
	return posix
}

// runs is a shell tool's call. Commands for cmd.exe are read as PowerShell, which has the common ones as aliases.
func runs(shell shells, command, dir string) gate.Tool {
	return gate.Tool{Reach: gate.Shell, Command: command, PowerShell: shell != posix, Dir: dir}
}
