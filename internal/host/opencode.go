package host

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/shell"
)

// opencode is OpenCode, in version 1 with or without the oh-my-openagent plugin (4.19).
func opencode() Host {
	h := opencodeFork("opencode", "OpenCode", opencodeTool, "opencode.v2", "opencode")
	h.Tested = []string{"1.18.33", "2.2.5"}
	return h
}

// opencodeFork is OpenCode, or a fork that puts its own name in every path and variable. modules are those of its shim.
func opencodeFork(name, title string, tool func(name string, args object) gate.Tool, modules ...string) Host {
	return Host{
		Name: name, Title: title, Loads: true,
		Setup:     func(p Place) Setup { return opencodeSetup(p, name, modules) },
		Diagnose:  func(e Exam) Diagnosis { return diagnoseOpenCode(e, name) },
		notes:     func(p Place, path string) bool { return opencodeNotes(p, name, path) },
		translate: func(in object, decide Decider) Reply { return opencodeTranslate(in, tool, decide) },
	}
}

func opencodeUsual(p Place, name string) string {
	return filepath.Join(cmp.Or(p.Getenv("XDG_CONFIG_HOME"), filepath.Join(p.Home, ".config")), name)
}

func opencodeDir(p Place, name string) string {
	return p.dir("."+name, p.Getenv(strings.ToUpper(name)+"_CONFIG_DIR"), opencodeUsual(p, name))
}

func opencodeNotes(p Place, name, path string) bool {
	data := cmp.Or(p.Getenv("XDG_DATA_HOME"), filepath.Join(p.Home, ".local", "share"))
	return inside(opencodeDir(p, name), "AGENTS.md", path) || inside(data, name+"/plans/**", path) ||
		anywhere("{."+name+"/{plans,plan}/**,{.omo,.sisyphus}/{notepads/**,boulder.json}}", path)
}

func opencodeSetup(p Place, name string, modules []string) Setup {
	dir := opencodeDir(p, name)
	code := shim(p, filepath.Join(dir, "plugins", "stile.ts"), append([]string{"child", "drafts"}, modules...)...)
	files := append(skills(filepath.Join(dir, "skills")), code)
	for _, a := range agents() {
		files = append(files, a.markdown(filepath.Join(dir, "agents"), "mode: subagent", "permission:", "  edit: deny", "  bash: deny"))
	}
	for _, c := range commands(p) {
		c.body = "/" + c.name + " $ARGUMENTS\n\n" + c.body // version 2 shows hooks only a command's expanded text
		files = append(files, c.markdown(filepath.Join(dir, "commands")))
	}
	return Setup{Dir: dir, Files: files, Shim: code.Path}
}

func opencodeTranslate(in object, tool func(name string, args object) gate.Tool, decide Decider) Reply {
	ev, event := forwarded(in)
	switch name := event.text("type"); name {
	case "open":
		ev.Kind = gate.Open
	case "close":
		ev.Kind = gate.Close
	case "idle":
		ev.Kind = gate.Settle
	case "retract":
		ev.Kind = gate.Retract
	case "system":
		ev.Kind, ev.Channel = gate.Brief, gate.Rebuilt
	case "message":
		return opencodeMessage(ev, event, decide)
	case "text":
		if ev.Kind, ev.Text, ev.Draft = gate.Exit, event.text("text"), true; ev.Agent.ID != "" {
			ev = handBack(ev, event["text"])
		} else if event.flag("waiting") {
			ev.Ending = gate.Paused
		}
	case "prompt":
		ev = opencodePrompt(ev, event)
	case "stop":
		ev = opencodeStop(ev, event)
	case "before", "after", "execute.before", "execute.after":
		if strings.HasPrefix(name, "execute.") {
			tool = opencodeV2Tool
		}
		args := event.at("args")
		if ev.Kind, ev.Tool = gate.Call, tool(event.text("tool"), args); strings.HasSuffix(name, "after") {
			ev.Kind, ev.Tool.Failed = gate.Result, event.has("error")
			ev.Tool.Took = time.Duration(decoded[float64](event["sinceApproval"])) * time.Millisecond
			ev.Tool.Typed = string(event["args"])
		}
		if why := event.text("error"); strings.Contains(why, "rejected permission") || strings.HasPrefix(why, "Permission denied: ") {
			return Reply{} // it was refused, so it never ran
		}
		// A subtask command was judged with its message. A denial here would be retried at every later prompt.
		if args.has("command") && strings.HasPrefix(event.text("callID"), "prt_") {
			ev.Tool.Spawns = nil
		}
	}
	d := decide(ev)
	return shimReply(d).set("text", decoded[string](replacement(ev, d)))
}

func opencodeMessage(ev gate.Event, event object, decide Decider) Reply {
	var typed []string
	ev.Machine = true
	for _, part := range event.list("parts") {
		if !part.flag("synthetic") {
			typed, ev.Machine = append(typed, part.text("text")), false
		}
	}
	if ev.Agent.ID != "" {
		ev.Kind = gate.Begin
		return shimReply(decide(ev))
	}
	ev.Kind, ev.Steering, ev.Text = gate.Prompt, event.flag("busy"), strings.Join(typed, "\n")
	ev.Aside = event.flag("aside")
	ev = withoutOMO(ev)
	if command := event.at("command"); command != nil { // the parts are its expansion
		ev.Text = "/" + command.text("command") + " " + unquoted(command.text("arguments"))
	}
	ev.Text = unquoted(ev.Text)
	reply := shimReply(decide(ev))
	if subtasks := event.pluck("parts", "agent"); len(subtasks) > 0 {
		reply.set("block", decide(gate.Event{Kind: gate.Call, Session: ev.Session, Dir: ev.Dir, Tool: gate.Tool{Spawns: subtasks}}).Block)
	}
	return reply
}

// unquoted undoes the quoting that `opencode run` puts around an argument with spaces.
func unquoted(text string) string {
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
		return text
	}
	return strings.ReplaceAll(text[1:len(text)-1], `\"`, `"`)
}

// withoutOMO undoes what oh-my-openagent does to a message in place.
func withoutOMO(ev gate.Event) gate.Event {
	if strings.Contains(ev.Text, "<!-- OMO_INTERNAL_INITIATOR -->") || strings.Contains(ev.Text, "[SYSTEM DIRECTIVE: OH-MY-OPENCODE") {
		ev.Machine = true
	}
	for _, skill := range []string{"start-work", "ulw-execute"} {
		if strings.Contains(ev.Text, "<!-- omo-"+skill+"-context -->") {
			ev.Picked = append(ev.Picked, skill)
		}
	}
	if prose.SameName(ev.Agent.Type, "prometheus") { // choosing its planner is how its users pick the skill
		ev.Picked = append(ev.Picked, "ulw-plan")
	}
	// Its keyword modes come first, ending in a rule.
	for _, mode := range []string{"<ultrawork-mode>", "<hyperplan-mode>", "<hyperplan-ultrawork-mode>", "[team-mode]", "[search-mode]", "[analyze-mode]"} {
		if strings.HasPrefix(strings.TrimSpace(ev.Text), mode) {
			tail := ev.Text[strings.LastIndex(ev.Text, "-mode>")+1:]
			if _, own, ok := strings.Cut(tail, "\n---\n"); ok {
				ev.Text = strings.TrimSpace(own)
			}
			break
		}
	}
	// A slash command is replaced by its expansion, headed "# /NAME Command".
	if _, expansion, ok := strings.Cut(ev.Text, "<auto-slash-command>\n# /"); ok {
		head, _, _ := strings.Cut(expansion, "\n---\n")
		name, _, _ := strings.Cut(head, " ")
		_, arguments, _ := strings.Cut(head, "**User Arguments**: ")
		arguments, _, _ = strings.Cut(arguments, "\n**")
		ev.Text = "/" + name + " " + arguments
	}
	return ev
}

// opencodeShell is the language of the tool that is named bash on every system.
func opencodeShell() shells { return here(shellOf(cmp.Or(os.Getenv("SHELL"), "pwsh"))) }

func opencodeTool(name string, args object) gate.Tool {
	switch name {
	case "read":
		return reads(args.text("filePath"))
	case "write", "edit", "multiedit":
		return writes(args.text("filePath"))
	case "apply_patch":
		return writes(shell.Patch(args.text("patchText"))...)
	case "bash":
		return runs(opencodeShell(), args.text("command"), args.text("workdir"))
	case "skill":
		return skill(args.text("name"))
	case "task":
		tool := gate.Tool{Skills: args.texts("load_skills"), Wakes: args.text("task_id")}
		if kind := args.text("subagent_type"); kind != "" {
			tool.Spawns, tool.Wakes = []string{kind}, ""
		}
		return tool
	}
	return other(name, args, "glob", "grep", "list", "lsp", "webfetch", "websearch", "codesearch", "todowrite", "todoread", "invalid")
}

func diagnoseOpenCode(e Exam, name string) (d Diagnosis) {
	d.Probe = `{"from":{"session":"doctor","cwd":"."},"event":{"type":"system"}}`
	dirs := slices.Clone(e.Dirs)
	// OPENCODE_CONFIG_DIR adds to the usual directory and does not replace it.
	if usual := opencodeUsual(e.Place, name); usual != dirs[0] {
		dirs = append(dirs, usual)
	}
	for _, dir := range dirs {
		d.dropIns(e, filepath.Join(dir, "plugins"))
		d.dropIns(e, filepath.Join(dir, "plugin"))
	}
	if e.Place.Project != "" {
		dirs = append(dirs, e.Place.Project)
	}
	for _, dir := range dirs {
		for _, file := range []string{filepath.Join(dir, name+".json"), filepath.Join(dir, name+".jsonc")} {
			var config struct{ Plugin []any }
			e.decode(&config, file)
			for _, item := range config.Plugin {
				if withOptions, ok := item.([]any); ok && len(withOptions) > 0 {
					item = withOptions[0]
				}
				if name, ok := item.(string); ok {
					d.Plugins = append(d.Plugins, Plugin{name, `remove it from "plugin" in ` + file})
				}
			}
		}
	}
	return d
}
