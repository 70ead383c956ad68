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
)

func in(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// writingFlags lists how the arguments begin that make a program write which otherwise only reads.
// Tests count as reading: they run long, and what changes meanwhile is more likely a person's edit than theirs.
func writingFlags(program string, args []string) (flags string, known bool) {
	switch sub := strings.Join(args[:min(1, len(args))], ""); {
	case program == "find":
		return "-exec -ok -delete -fprint -fls", true
	case program == "fd":
		return "-x -X --exec", true
	case program == "sort", program == "tree":
		return "-o --output", true
	case program == "uniq":
		return "", len(operands(args)) < 2
	case program == "sed", program == "awk":
		script := strings.Join(args, " ")
		return "-f", !strings.Contains(script, "w ") && (program == "sed" || !strings.ContainsAny(script, ">|") && !strings.Contains(script, "system"))
	case program == "go" && in(" test vet list doc version env ", sub),
		program == "cargo" && in(" test check clippy tree metadata ", sub),
		in(" npm pnpm yarn bun ", program) && sub == "test",
		program == "stile" && in(" review status log stats debt doctrine ", sub),
		program == "pytest":
		return "--fix -u --update --snapshot-update", true
	}
	return "", in(harmless, program)
}

func onlyReads(program string, args []string) bool {
	flags, known := writingFlags(program, args)
	for flag := range strings.FieldsSeq(flags) {
		known = known && !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, flag) })
	}
	return known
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

// call reads one simple command.
func (r *reader) call(args []string, depth int) {
	if len(args) == 0 {
		return
	}
	program, args := path.Base(args[0]), args[1:]
	inPlace := in(" sed awk ", program) && (hasFlag(args, "i") || slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--in-place") }))
	if in(handlers, program) || inPlace {
		r.add(&r.Handled, args...)
	} else if in(readers, program) {
		r.add(&r.Read, args...)
	}
	switch {
	case in(" cd pushd ", program) && len(args) > 0:
		r.cd(args[len(args)-1])
	case program == "apply_patch":
		patch := strings.Join(args, "\n")
		r.add(&r.Patched, Patch(patch)...)
		r.target(Patch(patch)...)
		r.Spelled = append(r.Spelled, additions(patch)...)
		r.Open = r.Open || len(Patch(patch)) == 0
	case in(" sh bash zsh ", program) && len(args) > 1 && strings.HasPrefix(args[0], "-") && strings.HasSuffix(args[0], "c"):
		r.script(args[1], depth+1)
	case in(" pwsh powershell pwsh.exe powershell.exe ", program):
		at := slices.IndexFunc(args, func(arg string) bool { return in(" -c -command ", strings.ToLower(arg)) })
		if script := strings.Join(args[at+1:], " "); at >= 0 && len(operands(args[:at])) == 0 && script != "-" {
			r.powerShell(script, depth+1)
		} else {
			r.open(args)
		}
	case in(" git jj gh ", program):
		r.versionControl(program, args)
	case in(" echo printf ", program):
		for _, arg := range operands(args) {
			r.spell(strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`).Replace(arg))
		}
	case program == "mkdir":
		r.add(&r.Named, args...)
	case in(" tee touch ", program), program == "rm" && !hasFlag(args, "rRd") && !slices.Contains(args, "--recursive"):
		r.target(operands(args)...)
	case inPlace || !onlyReads(program, args):
		r.open(args)
	}
}

// open notes a program that may write anything. Most likely that is among its arguments, or they are moved into the last.
func (r *reader) open(args []string) {
	r.Open = true
	args = operands(args)
	r.add(&r.Named, args...)
	for _, arg := range args[:max(0, min(len(args)-1, 20))] {
		r.add(&r.Named, args[len(args)-1]+"/"+path.Base(arg))
	}
}
