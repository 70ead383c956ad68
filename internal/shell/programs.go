package shell

import (
	"path"
	"slices"
	"strings"
)

// Lists of programs, each between spaces.
const (
	// readers show the content of the files that they are given.
	readers = " cat bat head tail less more nl tac sed awk "
	// handlers read or write such files without showing them whole.
	handlers = " grep egrep rg wc diff sort cut perl tee touch cp mv install "
	// wrappers run the command that follows them.
	wrappers = " command env sudo time nice exec nohup timeout xargs rtk "
	// harmless programs write no file, whatever their arguments.
	harmless = " : [ test true false exit return wait sleep set unset shift read pwd cd pushd popd echo printf seq date which type whereis " +
		"ls stat file du df basename dirname realpath readlink cat bat head tail less more nl tac od strings wc grep egrep fgrep rg " +
		"diff cmp comm cut tr paste column rev jq md5sum sha1sum sha256sum shasum cksum ps pgrep lsof kill uname whoami id hostname " +
		"printenv nproc mkdir chmod "
	// launchers are the words that come before "test", or before one of testRunners.
	launchers   = " go cargo npm pnpm yarn bun deno npx bunx uv poetry python python3 bundle dotnet mvn gradle gradlew make run exec "
	testRunners = " pytest unittest jest vitest mocha rspec phpunit "
)

func in(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// onlyReads reports whether a program is known to write nothing with these arguments.
func onlyReads(program string, args []string) bool {
	switch program {
	case "find":
		return !hasOption(args, "-exec -ok -delete -fprint -fls")
	case "fd":
		return !hasOption(args, "-x -X --exec")
	case "sort", "tree":
		return !hasOption(args, "-o --output")
	case "uniq":
		return len(operands(args)) < 2
	case "sed":
		return !hasOption(args, "-f") && !strings.Contains(strings.Join(args, " "), "w ")
	case "awk":
		script := strings.Join(args, " ")
		return !hasOption(args, "-f") && !strings.ContainsAny(script, ">|") && !strings.Contains(script, "system")
	case "go":
		return in(" vet list doc version env ", first(args))
	case "cargo":
		return in(" check clippy tree metadata ", first(args)) && !hasOption(args, "--fix")
	case "stile":
		return in(" review status log stats debt doctrine ", first(args))
	}
	return in(harmless, program)
}

// isTestRun reports whether a command runs tests, and is not told to rewrite their snapshots.
func isTestRun(args []string) bool {
	if hasOption(args, "--fix -u --update --snapshot-update") {
		return false
	}
	for i, word := range operands(args) {
		if name := path.Base(word); in(testRunners, name) || i > 0 && word == "test" {
			return true
		} else if !in(launchers, name) {
			break
		}
	}
	return false
}

func first(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

// hasOption reports whether an argument begins as one of some options do.
func hasOption(args []string, options string) bool {
	for option := range strings.FieldsSeq(options) {
		if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, option) }) {
			return true
		}
	}
	return false
}

// hasFlag reports whether one of the letters is among a program's short flags.
func hasFlag(args []string, letters string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && strings.ContainsAny(arg, letters)
	})
}

func operands(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

// unwrapped drops wrappers, with their flags, numbers and assignments.
func unwrapped(args []string) []string {
	for len(args) > 0 && in(wrappers, args[0]) {
		wrapper := args[0]
		for args = args[1:]; len(args) > 0 && (strings.IndexAny(args[0], "-0123456789{") == 0 || strings.Contains(args[0], "=")); {
			if wrapper == "command" && args[0] == "-v" {
				return nil
			}
			args = args[1:]
		}
		if wrapper == "xargs" && len(args) > 0 {
			args = append(slices.Clone(args), unknown)
		}
	}
	return args
}

// call reads one simple command, and reports whether its arguments may name files that the whole command writes.
func (r *reader) call(args []string, depth int) (naming bool) {
	switch {
	case len(args) == 0:
		return true
	case isTestRun(args):
		r.Tests = true
		return false
	case isHistory(args):
		r.versionControl(path.Base(args[0]), args[1:])
		return false
	}
	// A program that is called by another path is somebody's script, whatever its name.
	program, args := strings.TrimPrefix(strings.TrimPrefix(args[0], "/usr/bin/"), "/bin/"), args[1:]
	inPlace := in(" sed awk ", program) && (hasFlag(args, "i") || hasOption(args, "--in-place"))
	if in(handlers, program) || inPlace {
		r.add(&r.Handled, args...)
	} else if in(readers, program) {
		r.add(&r.Read, args...)
	}
	switch {
	case in(" cd pushd ", program) && len(args) > 0:
		r.cd(args[len(args)-1])
	case program == "popd":
		r.dir = unknown
	case program == "eval":
		r.script(strings.Join(args, " "), depth+1)
		return false
	case program == "git" && in(" mv rm ", first(args)): // they stage what they do
		r.Writes = true
		r.stage(args[1:])
	case program == "apply_patch":
		r.patch(strings.Join(args, "\n"))
	case in(" sh bash zsh ", program) && len(args) > 1 && hasFlag(args[:1], "c"):
		r.script(args[1], depth+1)
		r.texts = append(r.texts, args[2:]...)
		return false
	case in(" pwsh powershell pwsh.exe powershell.exe ", program):
		at := slices.IndexFunc(args, func(arg string) bool { return in(" -c -command ", strings.ToLower(arg)) })
		if script := strings.Join(args[at+1:], " "); at >= 0 && len(operands(args[:at])) == 0 && script != "-" {
			r.powerShell(script, depth+1)
			return false
		}
		r.Writes = true
	case inPlace || !onlyReads(program, args):
		r.Writes = true
	}
	return true
}
