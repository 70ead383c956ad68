package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"mvdan.cc/sh/v3/syntax"
)

// Exam is what a host's Diagnose is given.
type Exam struct {
	Place     Place                    // Project is the repository that the user is in, if any
	Here      string                   // the working directory
	Dirs      []string                 // the host's config directory for the user, then for that repository
	Installed []Setup                  // what stile install has put there, with the binary that each names
	Read      func(path string) []byte // nil for a file that is missing or unreadable
}

// Diagnosis is what only the host's own configuration can tell.
type Diagnosis struct {
	Probe    string   // an event that stile answers with the doctrine
	Sound    []string // what was checked and found in order
	Faults   []Fault  // what keeps the host from running stile
	Warnings []Fault  // what stile's presence makes worse, though it runs
	Plugins  []Plugin // those that are enabled
}

// Fault is something wrong, and what the user can do about it.
type Fault struct{ Problem, Fix string }

// Plugin is one that a host loads.
type Plugin struct {
	Name   string // as the host lists it: a package, a path or a URL
	Remove string // how to turn it off
}

// Is reports whether the plugin is the named program or a port of it, such as HOST-NAME.
func (p Plugin) Is(program string) bool {
	name := path.Base(filepath.ToSlash(strings.ToLower(p.Name)))
	name = name[strings.LastIndexByte(name, ':')+1:]
	if end := strings.IndexAny(name, "@#."); end >= 0 { // a version, marketplace, branch or extension
		name = name[:end]
	}
	return name == program || strings.HasSuffix(name, "-"+program)
}

func (d *Diagnosis) fault(fix, problem string, args ...any) {
	d.Faults = append(d.Faults, Fault{fmt.Sprintf(problem, args...), fix})
}

// allHooksOff reports "disableAllHooks", as the last of files that has it sets it.
func (d *Diagnosis) allHooksOff(e Exam, files ...string) {
	for _, file := range slices.Backward(files) {
		var settings struct{ DisableAllHooks *bool }
		if e.decode(&settings, file); settings.DisableAllHooks != nil {
			if *settings.DisableAllHooks {
				d.fault("remove that key", `"disableAllHooks" is true in %s`, file)
			}
			return
		}
	}
}

// plugins adds the enabled ones of a table. The command remove takes a name.
func (d *Diagnosis) plugins(enabled map[string]bool, remove string) {
	for _, name := range slices.Sorted(maps.Keys(enabled)) {
		if enabled[name] {
			d.Plugins = append(d.Plugins, Plugin{name, remove + " " + quoted(name)})
		}
	}
}

// extensions adds those in the user's directory of that name. One is on unless the last of its rules that covers
// this directory starts with "!".
func (d *Diagnosis) extensions(e Exam, remove string) {
	dir := filepath.Join(e.Dirs[0], "extensions")
	var rules map[string]struct{ Overrides []string }
	e.decode(&rules, dir, "extension-enablement.json")
	here := filepath.ToSlash(cmp.Or(e.Place.Project, e.Place.Home)) + "/"
	enabled := map[string]bool{}
	entries, _ := os.ReadDir(dir) // most users have no such directory
	for _, entry := range entries {
		enabled[entry.Name()] = entry.IsDir()
		for _, rule := range rules[entry.Name()].Overrides {
			rule, off := strings.CutPrefix(rule, "!")
			if under, wide := strings.CutSuffix(rule, "*"); here == under || wide && strings.HasPrefix(here, under) {
				enabled[entry.Name()] = !off
			}
		}
	}
	d.plugins(enabled, remove)
}

// onlyAsPlugin returns stile's plugin if the host has that and nothing from stile install.
func (d *Diagnosis) onlyAsPlugin(e Exam) (Plugin, bool) {
	i := slices.IndexFunc(d.Plugins, func(p Plugin) bool { return p.Is("stile") })
	if i < 0 || len(e.Installed) > 0 {
		return Plugin{}, false
	}
	return d.Plugins[i], true
}

// quoted is a name as one word of a command that the user may paste.
func quoted(name string) string {
	word, _ := syntax.Quote(name, syntax.LangBash) // empty for a name with a NUL, which no host has
	return word
}

// dropIns adds what a host loads from a directory, other than a shim, which stays idle if it is a second or another host's.
func (d *Diagnosis) dropIns(e Exam, dir string) {
	entries, _ := os.ReadDir(dir) // most users have no such directory
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		loads := entry.IsDir() || slices.Contains([]string{"", ".js", ".mjs", ".ts"}, filepath.Ext(name))
		if loads && !bytes.HasPrefix(e.Read(name), []byte(strings.TrimSpace(shimHead))) {
			d.Plugins = append(d.Plugins, Plugin{name, "remove " + name})
		}
	}
}

// decode reads what it can of a JSON file, over whatever v holds already, as hosts layer their settings.
func (e Exam) decode(v any, elem ...string) {
	text := bytes.TrimPrefix(e.Read(filepath.Join(elem...)), []byte("\ufeff"))
	if json.Unmarshal(text, v) != nil && bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) < 10_000 {
		text, _ = hujson.Standardize(append(text, '\n')) // recursive, hence the bound
		_ = json.Unmarshal(text, v)
	}
}

// rejected reports a settings file that stile can edit but that the host's stricter parser drops whole.
func (d *Diagnosis) rejected(file string, text []byte, hostAccepts string) bool {
	bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(any)))
	if !ok {
		return false
	}
	cause := bad.Error()
	if bytes.HasPrefix(text, []byte("\ufeff")) {
		cause = "it starts with a byte order mark"
	}
	line := 1 + bytes.Count(text[:bad.Offset], []byte("\n"))
	d.fault("save it as "+hostAccepts, "the host cannot read %s, so no hook in it runs: line %d: %s", file, line, cause)
	return true
}

// blankComments turns JSON's comments into spaces and leaves the rest, trailing commas included.
func blankComments(text []byte) []byte {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|//.*|/\*(?s:.*?)\*/`).ReplaceAllFunc(text, func(token []byte) []byte {
		if token[0] == '"' {
			return token
		}
		return append([]byte(" "), bytes.Repeat([]byte("\n"), bytes.Count(token, []byte("\n")))...)
	})
}

func resolved(dir string) string {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return dir
}
