package shell

import (
	"path"
	"slices"
	"strings"
)

// Lists of PowerShell's commands and their aliases, in lower case. Programs are looked up as for any other shell.
const (
	// contentReaders show the files that they are given.
	contentReaders = " get-content gc cat type "
	// contentHandlers read them without showing them whole.
	contentHandlers = " select-string sls findstr "
	// contentWriters write the one file that they are given.
	contentWriters = " set-content add-content ac out-file tee-object tee "
	movers         = " set-location sl cd chdir push-location pushd pop-location popd "
	// harmlessCmdlets write no file. The commands in their script blocks are read like any others.
	harmlessCmdlets = " get-childitem gci ls dir get-item gi get-itemproperty gp get-location gl pwd test-path resolve-path rvpa convert-path " +
		"split-path join-path get-command gcm get-date get-process gps get-member gm get-help get-filehash get-variable " +
		"select-object select where-object where ? sort-object sort group-object group measure-object measure compare-object compare diff get-unique " +
		"format-table ft format-list fl format-wide fw format-hex out-string out-null out-host write-output write echo write-host write-error write-warning " +
		"convertfrom-json convertto-json convertfrom-csv convertto-csv import-csv start-sleep "
	loops = " foreach-object foreach % "
)

// finish takes one command of a pipeline, and reports whether that holds git's output from here on.
// called says that the command follows "&".
func (s *scanner) finish(words []word, outputs []string, called, fromGit bool) bool {
	args, naming := s.cmdlet(words, called, s.depth)
	s.add(&s.Handled, outputs...)
	s.Writes = s.Writes || outputs != nil
	if fromGit || isHistory(args) {
		s.Brings = s.Brings || s.Writes
		return true
	}
	if s.texts = append(s.texts, outputs...); naming {
		s.texts = append(s.texts, args...)
	}
	return false
}

// cmdlet reads a command. It returns its name and arguments, and whether those may name files that it writes.
func (r *reader) cmdlet(words []word, called bool, depth int) (all []string, naming bool) {
	for _, w := range words {
		if flag, value, ok := strings.Cut(w.text, ":"); ok && w.first == '-' && strings.HasSuffix(strings.ToLower(flag), "path") {
			all = append(all, flag, slashed(value))
		} else {
			all = append(all, slashed(w.text))
		}
	}
	if len(words) == 0 || !called && words[0].value() {
		return all, true
	}
	name, args := strings.ToLower(all[0]), all[1:]
	listed := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "," })
	switch {
	case in(contentReaders, name):
		r.add(&r.Read, listed...)
	case in(contentHandlers, name):
		r.add(&r.Handled, listed...)
	case in(contentWriters, name):
		r.add(&r.Handled, pathArgument(listed))
		r.Writes = true
	case in(movers, name):
		if to := pathArgument(slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "/d" })); to != "" { // a flag of cmd.exe's
			r.cd(to)
		} else {
			r.dir = unknown
		}
	case in(harmlessCmdlets, name):
	case in(loops, name): // any other argument may name a method
		r.Writes = r.Writes || slices.ContainsFunc(words[1:], func(w word) bool { return w.first != '{' && w.first != '-' })
	case strings.Contains(name, unknown), strings.Contains(name, "/") && !strings.HasSuffix(name, ".exe"):
		r.Writes = true
	default:
		all[0] = strings.TrimSuffix(strings.TrimSuffix(path.Base(name), ".exe"), ".cmd")
		if in(" pwsh powershell sh bash ", all[0]) { // their argument is a script, and no path
			all = all[:1]
			for _, w := range words[1:] {
				all = append(all, w.text)
			}
		}
		return all, r.call(unwrapped(all), depth)
	}
	return all, true
}

// pathArgument is the file that a cmdlet is given by name or as its first argument, or "".
func pathArgument(args []string) string {
	for i, arg := range args {
		if in(" -path -literalpath -filepath -lp ", strings.ToLower(arg)) && i+1 < len(args) {
			return args[i+1]
		}
	}
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		return args[0]
	}
	return ""
}
