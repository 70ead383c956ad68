package host

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/shell"
)

// omp is Oh My Pi.
func omp() Host {
	return Host{
		Name: "omp", Title: "Oh My Pi", Tested: []string{"18.2.3"},
		Loads: true, Setup: ompSetup, Diagnose: diagnoseOmp, notes: ompNotes, translate: ompTranslate,
	}
}

func ompNotes(p Place, path string) bool {
	root, _ := ompRoot(p)
	dirs := []string{filepath.Join(root, "agent"), p.Getenv("PI_CODING_AGENT_DIR")}
	return slices.ContainsFunc(dirs, func(dir string) bool {
		return inside(dir, "{AGENTS.md,{sessions,memories,plans,managed-skills}/**}", path)
	}) ||
		inside(p.Getenv("XDG_DATA_HOME"), "omp/sessions/**", path) || inside(p.Getenv("XDG_STATE_HOME"), "omp/memories/**", path) ||
		anywhere(".omp/plans/**", path)
}

func ompSetup(p Place) Setup {
	root, profile := ompRoot(p)
	usual := p.dir(".omp", filepath.Join(root, "agent"))
	dir := usual
	if !profile {
		dir = p.dir(".omp", p.Getenv("PI_CODING_AGENT_DIR"), usual) // it moves everything but the agents
	}
	code := shim(p, filepath.Join(dir, "extensions", "stile.ts"), "child", "extension", "omp")
	files := append(skills(filepath.Join(dir, "skills")), code, reviewCommand(p).markdown(filepath.Join(dir, "commands")))
	for _, a := range agents() {
		files = append(files, a.markdown(filepath.Join(usual, "agents"), "name: "+a.name, "tools: read, grep, glob"))
	}
	return Setup{Dir: dir, Sign: usual, Files: files, Shim: code.Path}
}

// ompRoot is the user's directory for Oh My Pi, and whether it is that of a named profile.
func ompRoot(p Place) (dir string, profile bool) {
	dir = filepath.Join(p.Home, cmp.Or(p.Getenv("PI_CONFIG_DIR"), ".omp"))
	if name := strings.TrimSpace(cmp.Or(p.Getenv("OMP_PROFILE"), p.Getenv("PI_PROFILE"))); name != "" && name != "default" {
		return filepath.Join(dir, "profiles", name), true
	}
	return dir, false
}

func ompTranslate(in object, decide Decider) Reply {
	ev, event := forwarded(in)
	ev = piEvent(ev, event)
	switch event.text("type") {
	case "agent_start":
		ev.Kind = gate.Begin
	case "before_agent_start":
		if ev.Agent.ID == "" {
			ev.Text = event.text("prompt") // its message_end comes later
		}
	case "message_end":
		message := event.at("message")
		ev.Text, ev.Steering = content(message), message.flag("steering")
		ev.Machine = message.text("attribution") != "user"
		if details := message.at("details"); message.text("customType") == "skill-prompt" {
			ev.Kind, ev.Text, ev.Picked = gate.Prompt, details.text("prompt"), []string{details.text("name")}
		} else if message.text("role") == "user" {
			ev.Kind = gate.Prompt
		}
	case "session_stop", "last_message": // it holds the first back while any job runs, even a server
		last := event.at("last_assistant_message")
		ev.Kind, ev.Text, ev.Reminded = gate.Exit, content(last), event.flag("stop_hook_active")
		if reason := last.text("stopReason"); reason == "aborted" || reason == "error" {
			ev.Ending = gate.Failed
		} else if slices.Contains(event.texts("jobs"), "task") {
			ev.Ending = gate.Paused
		}
	case "tool_call", "tool_result":
		if ev.Kind == gate.Call && event.text("toolName") == "yield" && ev.Agent.ID != "" {
			return ompYield(ev, event, decide)
		}
		ev.Tool = ompTool(event)
		ev.Tool.Failed = event.flag("isError")
	}
	return shimReply(decide(ev))
}

func ompYield(ev gate.Event, event object, decide Decider) Reply {
	input := event.at("input")
	report := input["data"]
	if ev.Beside = event.text("lastMessage"); !input.has("data") {
		report = encoded(ev.Beside) // {type: "result"} hands over the last message
	}
	ev = handBack(ev, report)
	switch {
	case input.text("error") != "":
		ev.Ending, ev.Text = gate.Failed, input.text("error")
	case len(input.texts("type")) > 0 || input.has("key"):
		ev.Ending = gate.Paused // a section, or one item of a work pool
	}
	d := decide(ev)
	reply := shimReply(d)
	if report := replacement(ev, d); d.Refusal != "" && input.has("key") {
		reply["input"] = object{"key": input["key"], "error": report}
	} else if d.Refusal != "" {
		reply["input"] = object{"error": report}
	} else if report != nil {
		reply["input"] = object{"data": report}
	}
	return reply
}

// ompTool takes a result's files from its details, because an input may hold a line range, a list or a bare suffix.
func ompTool(event object) gate.Tool {
	name, input, details := event.text("toolName"), event.at("input"), event.at("details")
	if event.flag("isError") {
		details = nil
	}
	scheme, _, internal := strings.Cut(input.text("path"), "://")
	switch name {
	case "read", "write", "edit":
		if (scheme == "conflict" || scheme == "xd") && name != "read" {
			return gate.Tool{} // it names no file, and may resolve many, or have a device apply an earlier preview
		} else if internal && scheme != "skill" && scheme != "file" {
			return reads() // session storage
		}
		files := slices.Concat(details.texts("displayReadTargetLinks"), details.pluck("perFileResults", "path"),
			[]string{details.text("path"), cmp.Or(details.text("resolvedPath"), details.at("meta").at("source").text("value"))})
		if name == "read" {
			return reads(files...)
		}
		tool := writes(files...)
		if event.text("type") == "tool_call" || details == nil {
			tool = writes(ompTargets(input)...)
		}
		tool.Input, tool.Before = ompTargets(input), map[string]string{} // it finds a file by the end of its path
		for _, file := range append(details.list("perFileResults"), details) {
			if tool.Wrote = append(tool.Wrote, file.text("sourcePath")); file.has("oldText") && !file.has("move") {
				tool.Before[file.text("path")] = file.text("oldText")
			}
		}
		return tool
	case "bash":
		return runs(posix, input.text("command"), input.text("cwd"))
	case "eval":
		tool := other(name, input)
		tool.Reach = gate.Shell
		for _, cell := range details.list("cells") {
			for _, status := range cell.list("statusEvents") {
				if op := status.text("op"); op == "read" && !status.has("error") {
					tool.Read = append(tool.Read, status.text("path"))
				} else if op == "write" && !status.has("error") {
					tool.Wrote = append(tool.Wrote, status.text("path"))
				}
			}
		}
		return tool
	case "task":
		if input.has("tasks") {
			return gate.Tool{Spawns: input.pluck("tasks", "agent")}
		}
		return gate.Tool{Spawns: []string{input.text("agent")}}
	}
	return other(name, input, "grep", "glob", "ast_grep", "todo", "think", "goal", "web_search", "yield", "hub",
		"checkpoint", "rewind", "context_notes", "new_context", "memory_edit", "retain", "recall", "reflect", "learn")
}

// ompTargets are the files that a write or an edit is about to change. One may be given as "[path#TAG]".
func ompTargets(input object) []string {
	file := strings.TrimPrefix(input.text("path"), "file://")
	if inner, ok := strings.CutPrefix(file, "["); ok && strings.HasSuffix(inner, "]") && strings.Contains(inner, "#") {
		file = inner[:strings.LastIndex(inner, "#")]
	}
	return slices.Concat([]string{file}, input.texts("paths"), input.pluck("edits", "rename"), shell.Patch(input.text("input")))
}

func diagnoseOmp(e Exam) (d Diagnosis) {
	d.Probe = piProbe
	root, _ := ompRoot(e.Place)
	roots := []string{filepath.Join(root, "plugins")}
	if data := e.Place.Getenv("XDG_DATA_HOME"); data != "" {
		roots = append(roots, filepath.Join(data, "omp", "plugins"))
	}
	var overrides struct{ Disabled []string }
	for i, dir := range e.Dirs {
		d.dropIns(e, filepath.Join(dir, "extensions"))
		if i > 0 {
			roots = append(roots, filepath.Join(dir, "plugins"))
			e.decode(&overrides, dir, "plugin-overrides.json")
		}
	}
	enabled := map[string]bool{}
	for _, root := range roots {
		var manifest struct{ Dependencies map[string]string }
		var lock struct {
			Plugins map[string]struct{ Enabled bool }
		}
		e.decode(&manifest, root, "package.json")
		e.decode(&lock, root, "omp-plugins.lock.json")
		for name := range manifest.Dependencies {
			enabled[name] = true
		}
		for name, plugin := range lock.Plugins {
			enabled[name] = plugin.Enabled
		}
	}
	for _, name := range overrides.Disabled {
		delete(enabled, name)
	}
	d.plugins(enabled, "omp plugin disable")
	return d
}
