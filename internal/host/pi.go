package host

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stile/stile/internal/gate"
)

// pi is the pi coding agent.
func pi() Host {
	return Host{
		Name: "pi", Title: "pi", Tested: []string{"1.10.0"},
		Loads: true, Setup: piSetup, Diagnose: diagnosePi, notes: piNotes, translate: piTranslate,
	}
}

// piFamilyDir is the directory of pi or of a fork, unless a variable has moved it.
func piFamilyDir(p Place, name, moved string) string {
	dir := p.dir("."+name, moved, filepath.Join(p.Home, "."+name, "agent"))
	if rest, ok := strings.CutPrefix(dir, "~/"); ok { // pi expands this itself
		return filepath.Join(p.Home, rest)
	}
	return dir
}

const piKeeps = "{AGENTS.md,sessions/**}"

func piNotes(p Place, path string) bool {
	return inside(piFamilyDir(p, "pi", p.Getenv("PI_CODING_AGENT_DIR")), piKeeps, path)
}

func piSetup(p Place) Setup { return piFamilySetup(p, "pi", p.Getenv("PI_CODING_AGENT_DIR")) }

func piFamilySetup(p Place, name, moved string) Setup {
	dir := piFamilyDir(p, name, moved)
	code := shim(p, filepath.Join(dir, "extensions", "stile-"+name+".ts"), "child", "extension", name)
	files := append(skills(filepath.Join(dir, "skills")), code, reviewCommand(p).markdown(filepath.Join(dir, "prompts")))
	setup := Setup{Dir: dir, Sign: piFamilyDir(p, name, ""), Files: files, Shim: code.Path}
	if p.Project != "" {
		setup.Next = name + " loads a project's extensions only once you trust the project: start " + name + " there and accept."
	}
	return setup
}

func piTranslate(in object, decide Decider) Reply {
	ev, event := forwarded(in)
	if ev = piSession(ev, event, piTool); event.text("type") == "agent_before_settle" {
		if ev.Kind, ev.Text = gate.Exit, event.text("lastMessage"); event.text("outcome") != "completed" {
			ev.Ending = gate.Failed
		} else if event.flag("continue") {
			ev.Ending = gate.Paused // another extension has more for it to do
		}
	}
	return shimReply(decide(ev))
}

// piSession decodes all but the exit.
func piSession(ev gate.Event, event object, tool func(name string, input object) gate.Tool) gate.Event {
	switch ev = piEvent(ev, event); event.text("type") {
	case "input":
		ev.Kind, ev.Text = gate.Prompt, event.text("text")
		ev.Machine, ev.Steering = event.text("source") == "extension", event.has("streamingBehavior")
	case "tool_call", "tool_result":
		ev.Tool = tool(event.text("toolName"), event.at("input"))
		ev.Tool.Failed = event.flag("isError")
	}
	return ev
}

func piTool(name string, input object) gate.Tool {
	file := strings.TrimPrefix(input.text("path"), "@")
	switch name {
	case "read":
		return reads(file)
	case "write", "edit":
		return writes(file)
	case "bash", "powershell":
		return runs(shellOf(name), input.text("command"), "")
	case "subagent": // pi's example extension
		return gate.Tool{Spawns: slices.Concat([]string{input.text("agent")}, input.pluck("tasks", "agent"), input.pluck("chain", "agent"))}
	}
	return other(name, input, "grep", "find", "ls")
}

// piEvent decodes the events that pi and its descendants have in common.
func piEvent(ev gate.Event, event object) gate.Event {
	switch chief := ev.Agent.ID == ""; event.text("type") {
	case "session_start":
		if chief {
			ev.Kind = gate.Open
		}
	case "session_shutdown":
		if chief {
			ev.Kind = gate.Close
		}
	case "before_agent_start":
		ev.Kind, ev.Channel, ev.Aside = gate.Brief, gate.Rebuilt, event.flag("aside")
	case "command":
		ev.Kind, ev.Text, ev.Steering = gate.Prompt, event.text("text"), event.flag("busy")
	case "tool_call":
		ev.Kind = gate.Call
	case "tool_result":
		ev.Kind = gate.Result
	}
	return ev
}

const piProbe = `{"from":{"session":"doctor","cwd":"."},"event":{"type":"before_agent_start"}}`

func diagnosePi(e Exam) (d Diagnosis) {
	d.Probe = piProbe
	for _, dir := range e.Dirs {
		d.dropIns(e, filepath.Join(dir, "extensions"))
		var settings struct{ Packages, Extensions []any }
		file := filepath.Join(dir, "settings.json")
		e.decode(&settings, file)
		for _, item := range slices.Concat(settings.Packages, settings.Extensions) {
			// A package may be {"source": NAME, "extensions": FILTER}, where an empty filter loads none.
			if filtered, ok := item.(map[string]any); ok {
				if filter, ok := filtered["extensions"].([]any); !ok || len(filter) > 0 {
					item = filtered["source"]
				}
			}
			if name, ok := item.(string); ok && !strings.HasPrefix(name, "!") && !strings.HasPrefix(name, "-") {
				d.Plugins = append(d.Plugins, Plugin{piPackageName(e, dir, name), "remove " + name + " from " + file})
			}
		}
	}
	return d
}

// piPackageName is the name in a local package's manifest, since a clone's directory may have any. Otherwise it is source.
func piPackageName(e Exam, settingsDir, source string) string {
	dir := source
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(settingsDir, dir)
	}
	var manifest struct{ Name string }
	e.decode(&manifest, dir, "package.json")
	return cmp.Or(manifest.Name, source)
}
