package shell

import (
	"slices"
	"strings"
)

// A Commit is what a command would commit, as far as its text tells. Its paths are absolute.
type Commit struct {
	Dir     string   // where it runs, or "" if that is not known
	All     bool     // every change in the work tree, or there is no telling
	Tracked bool     // every change to a file that git knows
	Staged  bool     // what is in the index now
	Paths   []string // files, folders and globs
	Except  []string // files and folders that it takes back out
}

// stage notes what git add would put in the index, for a commit later in the command.
func (r *reader) stage(args []string) {
	if hasFlag(args, "n") || hasOption(args, "--dry-run") {
		return
	}
	var paths []string
	r.staged.Except = nil // it may put them back
	for _, word := range operands(args) {
		if path := strings.NewReplacer(":!", "", ":^", "", ":(exclude)", "").Replace(word); path != word {
			r.staged.Except = append(r.staged.Except, r.abs(path))
		} else {
			paths = append(paths, word)
		}
	}
	r.staged.Paths = append(r.staged.Paths, r.pathspecs(paths)...)
	if len(paths) == 0 && (hasFlag(args, "u") || slices.Contains(args, "--update")) {
		r.staged.Tracked = true
	} else if len(paths) == 0 {
		r.staged.All = true
	}
}

// commit reads the arguments of git commit or jj commit.
func (r *reader) commit(program string, args []string) {
	const takesValue = " --message --file --author --date --cleanup --fixup --squash --template --trailer --reuse-message --reedit-message --tool "
	var flags, paths []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch value := strings.IndexAny(arg, "mFCct"); {
		case !strings.HasPrefix(arg, "-"):
			paths = append(paths, arg)
		case in(takesValue, arg):
			i++
		case strings.HasPrefix(arg, "--") || value < 0:
			flags = append(flags, arg)
		default: // as in "-am TEXT" or "-mTEXT"
			if flags = append(flags, arg[:value]); value == len(arg)-1 {
				i++
			}
		}
	}
	if hasFlag(flags, "h") || hasOption(flags, "--help --dry-run") {
		return
	}
	c := r.staged
	switch c.Staged = true; {
	case paths != nil && !hasFlag(flags, "i") && !hasOption(flags, "--include"):
		c = Commit{}
	case program == "jj" || hasOption(flags, "--pathspec-from-file"):
		c.All = true
	case hasFlag(flags, "a") || slices.Contains(flags, "--all"):
		c.Tracked = true
	}
	if c.Paths = slices.Concat(c.Paths, r.pathspecs(paths)); r.dir != unknown {
		c.Dir = r.dir
	}
	c.All = c.All || slices.Contains(c.Paths, unknown)
	r.Commits = append(r.Commits, c)
}

func (r *reader) pathspecs(words []string) (paths []string) {
	for _, word := range words {
		paths = append(paths, r.abs(word))
	}
	return paths
}
