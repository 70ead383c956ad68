package install

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stile/stile/internal/host"

	"github.com/stile/stile/internal/change"
)

// Checkup is the state of stile in one host.
type Checkup struct {
	Installed bool     // for the user, for the repository or as a plugin
	Facts     []string // what was checked and needs no action
	Faults    []host.Fault
	Warnings  []host.Fault // what does not keep stile from running
}

func (c *Checkup) fact(format string, args ...any) {
	c.Facts = append(c.Facts, fmt.Sprintf(format, args...))
}

func (c *Checkup) fault(fix, problem string, args ...any) {
	c.Faults = append(c.Faults, host.Fault{Problem: fmt.Sprintf(problem, args...), Fix: fix})
}

// CheckState reports a state directory that cannot be written, or a record that cannot be used.
func (in Installer) CheckState() (c Checkup) {
	dir := in.State
	if absent := missing(dir); len(absent) > 0 {
		dir = filepath.Dir(absent[len(absent)-1])
	}
	f, err := os.CreateTemp(dir, "doctor")
	if err == nil {
		_, err = f.WriteString("\n")
		err = cmp.Or(err, f.Close(), os.Remove(f.Name()))
	}
	if err != nil {
		c.fault("make "+in.State+" writable, or set XDG_STATE_HOME", "cannot write state, so exits pass unchecked and gated agents are denied: %v", err)
	} else if p, err := in.plan(); err != nil {
		c.fault("upgrade stile, or move that file away", "%v", err)
	} else if len(p.edits) > 0 {
		c.fault("stile install", "%s is damaged", p.recordPath())
	}
	return c
}

// Diagnose examines one host, for the user and for the repository at project unless that is empty.
func (in Installer) Diagnose(h host.Host, project string) (c Checkup) {
	plans, d := in.examine(h, project)
	for _, p := range plans {
		s := p.site(h)
		file := cmp.Or(s.setup.Shim, s.setup.Settings)
		switch {
		case errors.Is(s.err, errOutside):
			c.fact("not examined: %v", s.err)
		case s.err != nil:
			c.fault("mend it, then "+s.reinstall(), "%v", s.err)
		case s.binary == "" && len(s.receipts) > 0:
			c.fault(s.reinstall()+", or uninstall to forget it", "was installed, but is gone from %s", file)
		case s.binary != "":
			c.Installed = true
			c.fact("installed in %s", file)
			if c.try(p, s, d.Probe) {
				c.complete(p, s)
			}
		}
	}
	for _, plugin := range d.Plugins {
		switch {
		case !plugin.Is(Program):
		case c.Installed:
			c.fault(plugin.Remove, "also loaded as the plugin %s, so events can be handled twice", plugin.Name)
		default:
			c.Installed = true
			c.fact("loaded as the plugin %s", plugin.Name)
			if !strings.Contains(plugin.Name, npmPackage) {
				c.tryPath(h, in.Place, d.Probe)
			}
		}
	}
	if c.Installed {
		c.Facts, c.Faults = append(c.Facts, d.Sound...), append(c.Faults, conflicts(d)...)
		c.Warnings = d.Warnings
	}
	return c
}

// npmPackage is the one plugin that brings its own binary.
const npmPackage = "@stile/stile"

// tryPath runs the stile on PATH as a host's plugin does.
func (c *Checkup) tryPath(h host.Host, place host.Place, probe string) {
	argv := []string{Program, "serve", h.Name}
	if !h.Loads {
		argv = []string{Program, "hook", h.Name, h.Setup(place).Hooks[0].Event}
	}
	if err := trial(argv, probe); err != nil {
		c.fault("put a working "+Program+" on PATH", "the plugin needs %s on PATH, which does not run: %v", Program, err)
	} else {
		c.fact("the %s on PATH runs and answers", Program)
	}
}

// Obstacles lists what, in a host's own configuration, keeps an install from working as it should.
func (in Installer) Obstacles(h host.Host) []host.Fault {
	_, d := in.examine(h, in.Place.Project)
	return append(conflicts(d), d.Warnings...)
}

func conflicts(d host.Diagnosis) []host.Fault {
	c := Checkup{Faults: d.Faults}
	for _, plugin := range d.Plugins {
		if plugin.Is("ponytail") {
			c.fault(plugin.Remove, "the plugin %s is enabled too, so agents get the doctrine twice", plugin.Name)
		}
	}
	return c.Faults
}

// examine returns an empty plan for the user and one for the repository, and the host's own diagnosis.
func (in Installer) examine(h host.Host, project string) (plans []*plan, d host.Diagnosis) {
	in.Copy, in.Place.Project = "", ""
	scopes := []Installer{in}
	if repo := in; project != "" && realPath(project) != realPath(in.Place.Home) {
		repo.Place.Project, repo.Place.Binary = project, Program
		if realPath(h.Setup(repo.Place).Dir) != realPath(h.Setup(in.Place).Dir) {
			scopes = append(scopes, repo)
		}
	}
	exam := host.Exam{Place: scopes[len(scopes)-1].Place}
	exam.Here, _ = os.Getwd() // the caller has found the project from it
	exam.Read = func(path string) []byte {
		if root := exam.Place.Project; root != "" && !change.Within(root, in.Place.Home) && change.Within(root, path) && !change.Within(realPath(root), realPath(path)) {
			return nil // a repository's symlink to elsewhere
		}
		data, _ := readFile(path, maxText)
		return data
	}
	for _, scope := range scopes {
		exam.Dirs = append(exam.Dirs, h.Setup(scope.Place).Dir)
		p, err := scope.plan()
		if err != nil {
			p = &plan{Installer: scope} // CheckState reports it
		}
		plans = append(plans, p)
		if s := p.site(h); s.binary != "" {
			exam.Installed = append(exam.Installed, s.with(s.binary))
		}
	}
	return plans, h.Diagnose(exam)
}

// reinstall is the command that mends most faults at a site.
func (s site) reinstall() string {
	if s.place.Project != "" {
		return "stile install --project " + s.Name
	}
	return "stile install " + s.Name
}

// try runs what a site's shim or hooks run, once for each binary, and reports whether all of it works.
func (c *Checkup) try(p *plan, s site, probe string) bool {
	runs, mend := map[string][][]string{}, s.reinstall()
	if s.setup.Shim != "" {
		program := s.binary
		content, _ := p.readHost(realPath(s.setup.Shim))
		if gone(s.binary) && s.oursFile(inRealDir(s.setup.Shim), content) {
			program = Program // as this release's shim does
		}
		runs[s.binary] = [][]string{{program, "serve", s.Name}}
		path := inRealDir(s.setup.Shim)
		if content, _, _ := p.readOwn(path); !p.wrote(s, path, content) {
			mend = "remove " + s.setup.Shim + ", which install keeps as yours, then " + mend
		}
	}
	if hooks := s.with(s.binary).Hooks; s.setup.Shim != "" && hooks != nil {
		s.entries = []entry{{Hook: hooks[0]}} // as install would write it, since a clone's file could say anything
	}
	stale := map[string]bool{}
	for _, e := range s.entries {
		binary := host.BinaryOf(e.Command)
		runs[binary] = [][]string{append(s.setup.Shell(), e.Command)}
		if binary != Program && !gone(binary) { // first by itself, since the command's fallback would hide its failure
			runs[binary] = slices.Insert(runs[binary], 0, []string{binary, "hook", s.Name, e.Event})
		}
		stale[binary] = !hasCommand(s.with(binary).Hooks, e.Command)
	}
	faults := len(c.Faults)
	for _, binary := range slices.Sorted(maps.Keys(runs)) {
		fix := mend
		switch {
		case binary == Program && stale[binary]: // it may be for another shell
			fix += ", and put a working " + Program + " on PATH"
		case binary == Program:
			fix = "put a working " + Program + " on PATH"
		case s.place.Project != "":
			// A clone's files must not choose what doctor runs.
			c.fault(fix, "the repository names the binary %s, not the %s on PATH; it was not run", binary, Program)
			continue
		}
		var err error
		for _, argv := range runs[binary] {
			if err == nil {
				err = trial(argv, probe)
			}
		}
		switch {
		case err != nil && stale[binary]:
			c.fault(fix, "the hooks are out of date, and %s does not run: %v", binary, err)
		case err != nil:
			c.fault(fix, "%s does not run: %v", binary, err)
		case gone(binary):
			c.fact("%s is gone, and the %s on PATH runs and answers in its place", binary, Program)
		default:
			c.fact("%s runs and answers", binary)
		}
	}
	return len(c.Faults) == faults
}

func gone(binary string) bool { return binary != Program && len(missing(binary)) > 0 }

// complete compares a site with what an install of the same binary would leave.
func (c *Checkup) complete(p *plan, s site) {
	for _, e := range s.entries {
		if s.setup.Hides(e.Event, e.Matcher) && !e.ownsMatcher() { // or else it is out of date
			c.fault("give it a group with no matcher, then "+s.reinstall(), "the %s hook in %s runs only for %q", e.Event, s.setup.Settings, e.Matcher)
		}
	}
	p.Place.Binary = s.binary
	if err := p.add(s.Host); err != nil {
		c.fault("mend it, then "+s.reinstall(), "%v", err)
		return
	}
	var paths []string
	for _, change := range p.report.Outcomes[0].Changes {
		paths = append(paths, change.Path)
	}
	if len(paths) > 0 {
		c.fault(s.reinstall(), "missing or out of date: %s", strings.Join(paths, ", "))
	}
	for _, kept := range p.report.Outcomes[0].Kept {
		c.fact("keeps %s: %s", kept.Path, kept.Why)
	}
}
