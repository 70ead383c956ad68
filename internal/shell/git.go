package shell

import (
	"slices"
	"strings"
)

// subcommand skips git's own options. dir is where they say to run.
func subcommand(args []string) (dir, name string, rest []string) {
	for ; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		if in(" -C -c -R --git-dir --work-tree ", args[0]) && len(args) > 1 {
			if args[0] == "-C" {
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

func (r *reader) versionControl(program string, args []string) {
	dir, name, args := subcommand(args)
	if dir != "" {
		defer func(back string) { r.dir = back }(r.dir)
		r.cd(dir)
	}
	first := strings.Join(args[:min(1, len(args))], "")
	switch {
	case program == "gh":
		r.Brings = r.Brings || in(" checkout co clone fork sync merge develop download ", first) || name == "co"
	case program == "git" && in(" apply mv rm ", name):
		r.open(args)
	case in(" status st diff log show blame grep ls-files ls-tree ls-remote rev-parse rev-list cat-file describe shortlog reflog "+
		"merge-base show-ref for-each-ref check-ignore diff-tree diff-index remote config branch bookmark tag fetch push add "+
		"update-index write-tree hash-object init help version ", name),
		in(" stash worktree submodule ", name) && in(" list show status ", first),
		name == "git" && first == "push":
	case in(" commit commit-tree update-ref symbolic-ref ", name),
		in(" checkout switch ", name) && len(operands(args)) == 1 && hasFlag(args, "bBcC"),
		name == "reset" && !slices.ContainsFunc(args, func(arg string) bool { return in(" --hard --merge --keep ", arg) }),
		name == "new" && len(args) == 0:
		r.Commits = true
	default:
		r.Brings = true
	}
}

// showsHistory reports whether a command prints text out of version control, which is not its caller's own.
func showsHistory(args []string) bool {
	if len(args) == 0 || !in(" git jj gh ", args[0]) {
		return false
	}
	_, name, _ := subcommand(args[1:])
	return in(" show cat-file diff format-patch archive stash file pr ", name)
}
