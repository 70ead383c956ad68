package shell

import (
	"path"
	"strings"
)

// subcommand skips git's own options. dir is where they say to run.
func subcommand(args []string) (dir, name string, rest []string) {
	for ; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		if in(" -C -c -R --git-dir --work-tree ", args[0]) && len(args) > 1 {
			if args[0] == "-C" || args[0] == "-R" {
				dir = args[1]
			}
			args = args[1:]
		}
	}
	if len(args) == 0 {
		return dir, "help", nil
	}
	return dir, args[0], args[1:]
}

// isHistory reports whether a command is one of version control, whose arguments and output are nobody's own text.
// Three of git's commands write as any other program does.
func isHistory(args []string) bool {
	if len(args) == 0 || !in(" git jj gh ", path.Base(args[0])) {
		return false
	}
	_, name, _ := subcommand(args[1:])
	return !in(" apply mv rm ", name)
}

// leavesFiles lists the commands of git and jj that change no file in the work tree.
const leavesFiles = " status st diff log show blame grep ls-files ls-tree ls-remote rev-parse rev-list cat-file describe shortlog reflog " +
	"merge-base show-ref for-each-ref check-ignore diff-tree diff-index remote config branch bookmark tag fetch push " +
	"write-tree hash-object help version "

func (r *reader) versionControl(program string, args []string) {
	dir, name, args := subcommand(args)
	if dir != "" {
		defer func(back string) { r.dir = back }(r.dir)
		r.dir = r.abs(dir)
	}
	switch {
	case program == "gh":
		r.Brings = r.Brings || in(" checkout co clone fork sync merge develop download ", first(args)) || name == "co"
	case name == "commit" || program == "jj" && name == "ci":
		r.commit(program, args)
	case in(" add stage update-index ", name):
		r.stage(args)
	case in(leavesFiles, name):
	case in(" stash worktree submodule ", name) && in(" list show status ", first(args)):
	case name == "git" && first(args) == "push":
	default:
		if r.Brings = true; in(" reset restore checkout stash ", name) && !hasFlag(args, "bBm") {
			r.staged.Except = append(r.staged.Except, r.pathspecs(operands(args))...)
		}
	}
}
