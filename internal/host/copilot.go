package host

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/shell"
)

// copilot is GitHub Copilot CLI.
func copilot() Host {
	return Host{
		Name: "copilot", Title: "Copilot CLI", Tested: []string{"1.0.102"},
		Setup: copilotSetup, Diagnose: diagnoseCopilot,
		notes: copilotNotes, translate: copilotTranslate, preface: copilotProgress,
	}
}

func copilotDir(p Place) string {
	return p.dir(".github", p.Getenv("COPILOT_HOME"), filepath.Join(p.Home, ".copilot"))
}

func copilotNotes(p Place, path string) bool {
	return inside(copilotDir(p), "{copilot-instructions.md,session-state/**}", path)
}

func copilotSetup(p Place) Setup {
	dir := copilotDir(p)
	s := Setup{Dir: dir, Files: skills(filepath.Join(dir, "skills")), Shim: filepath.Join(dir, "hooks", "stile.json")}
	if p.Project != "" {
		s.Sign, s.Next = s.Shim, "Copilot CLI runs a project's hooks only once you trust the folder: start copilot there and accept."
	}
	for _, a := range agents() {
		s.Files = append(s.Files, a.markdown(filepath.Join(dir, "agents"), "name: "+a.name, "tools: Read, Grep, Glob"))
	}
	s.Files = append(s.Files, commandSkills(p, filepath.Join(dir, "skills"))...)
	s.Shell = func() []string { return p.starter("bash", "pwsh", "powershell") }
	// 1.0.102 ignores a matcher on postToolUseFailure.
	matchers := map[string]string{"preToolUse": copilotReaders.calls(), "postToolUse": copilotReaders.results()}
	events := map[string][]Reply{}
	for _, event := range []string{
		"sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "postToolUseFailure",
		"preCompact", "subagentStart", "subagentStop", "agentStop", "sessionEnd",
	} {
		notice := ""
		if event == "sessionStart" {
			notice = `{"type":"progress","message":"` + p.gatesOff() + `"}`
		}
		command := func(in shells) string { return p.hookCommand(in, p.hookArgs("copilot "+event), notice) }
		hook := Hook{Event: event, Matcher: matchers[event], Command: command(posix), Timeout: 20}
		if p.Windows {
			hook.Command = command(powerShell)
		}
		s.Hooks = append(s.Hooks, hook)
		handler := Reply{"type": "command", "bash": command(posix), "powershell": command(powerShell), "timeoutSec": hook.Timeout}
		events[event] = []Reply{handler.set("matcher", hook.Matcher)}
	}
	text, _ := json.MarshalIndent(Reply{"version": 1, "hooks": events}, "", "  ") // strings and numbers
	s.Files = append(s.Files, File{s.Shim, append(text, '\n')})
	return s
}

func copilotTranslate(in object, decide Decider) Reply {
	ev := gate.Event{Session: in.text("sessionId"), Dir: in.text("cwd"), Agent: gate.Agent{ID: in.text("agentId"), Type: in.text("agentType")}}
	if ev.Agent.ID != "" { // its sessionId is its own
		ev.Session, ev.Nested = in.text("parentAgentId"), true
	}
	chief := ev.Agent.ID == ""
	switch in.text("hook_event_name") {
	case "sessionStart":
		ev.Kind, ev.Channel = gate.Open, gate.Merged // a resume drops what was given here before
	case "sessionEnd":
		if chief && in.text("reason") != "complete" { // headless, that follows every turn, even one that waits for an agent
			ev.Kind = gate.Close
		}
	case "subagentStart":
		ev.Kind, ev.Channel = gate.Begin, gate.Appended
	case "preCompact":
		ev.Kind = gate.Compacted
	case "userPromptSubmitted":
		ev.Kind, ev.Channel, ev.Aside, ev.Text = gate.Prompt, gate.Appended, true, copilotTyped(in.text("prompt"))
		ev.Machine = strings.HasPrefix(ev.Text, "<system_notification>") || strings.HasPrefix(ev.Text, "[Scheduled prompt")
	case "preToolUse":
		ev.Kind, ev.Tool = gate.Call, copilotTool(in.text("toolName"), in)
		if in.text("toolName") == "manage_schedule" { // a command that it schedules comes back expanded, with no label
			ev.Scheduled = []string{in.at("toolArgs").text("prompt")}
		}
	case "postToolUse":
		ev.Kind, ev.Channel, ev.Tool = gate.Result, gate.Appended, copilotTool(in.text("toolName"), in)
	case "postToolUseFailure":
		ev.Kind, ev.Tool = gate.Result, copilotTool(in.text("toolName"), in)
		ev.Tool.Failed = true
	case "subagentStop":
		ev.Kind, ev.Text, ev.Reminded = gate.Exit, in.text("response"), in.flag("stop_hook_active")
	case "agentStop":
		if chief { // a subagent's is followed by subagentStop
			ev.Kind, ev.Reminded = gate.Exit, in.flag("stop_hook_active")
			ev.Text, ev.Ending = copilotEnding(in.text("transcriptPath"), in["timestamp"])
		}
	}
	switch d := decide(ev); {
	case d.Block != "" && ev.Kind == gate.Call:
		return Reply{"permissionDecision": "deny", "permissionDecisionReason": d.Block}
	case d.Block != "":
		return Reply{"decision": "block", "reason": d.Block}
	default:
		return Reply{}.set("additionalContext", additional(d))
	}
}

// copilotTyped undoes the interface's expansion of "/skill arguments".
func copilotTyped(prompt string) string {
	rest, ok := strings.CutPrefix(prompt, `The user explicitly invoked the "`)
	if !ok {
		return prompt
	}
	command, body, _ := strings.Cut(rest, `"`)
	_, arguments, _ := strings.Cut(body, "\nARGUMENTS: ")
	return command + " " + strings.TrimSuffix(arguments, "\n</skill-context>")
}

// copilotProgress is the only way to show the user a notice.
func copilotProgress(notice string) Reply { return Reply{"type": "progress", "message": notice} }

// copilotEnding reads how the chief stopped from the transcript, which lags the event by about 0.1 s.
func copilotEnding(transcript string, stamp json.RawMessage) (string, gate.Ending) {
	for deadline := time.Now().Add(3 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		text, ending, whole := copilotTranscript(transcript, stamp)
		if whole || transcript == "" || time.Now().After(deadline) {
			return text, ending
		}
	}
}

// copilotTranscript is whole once it holds the start of the hook with this stamp. With no message, no marker can be asked for.
func copilotTranscript(path string, stamp json.RawMessage) (text string, ending gate.Ending, whole bool) {
	file, err := os.Open(path)
	if err != nil {
		return "", gate.Final, false
	}
	defer file.Close()
	var message []byte
	running := map[string]bool{}
	for rows := bufio.NewReader(file); err == nil; {
		var line []byte
		line, err = rows.ReadBytes('\n')
		is := func(kind string) bool { return bytes.Contains(line[:min(len(line), 40)], []byte(`"`+kind)) } // parsing each would be slow
		switch {
		case !whole && is(`assistant.message"`) && !decoded[object](line).has("agentId"):
			message = line
		case is(`subagent.started"`):
			running[decoded[object](line).text("agentId")] = true
		case is(`subagent.completed"`), is(`subagent.failed"`):
			delete(running, decoded[object](line).text("agentId"))
		case is(`session.resume"`):
			clear(running)
		case !whole && is(`hook.start"`) && bytes.Contains(line, stamp):
			whole = decoded[object](line).at("data").text("hookType") == "agentStop"
		}
	}
	if len(running) > 0 {
		ending = gate.Paused
	} else if message == nil {
		ending = gate.Final
	}
	return decoded[object](message).at("data").text("content"), ending, whole
}

var copilotReaders = readers{"view", []string{
	"grep", "rg", "glob", "web_fetch", "web_search", "fetch_copilot_cli_documentation", "session_store_sql",
	"read_bash", "list_bash", "read_agent", "list_agents", "report_intent", "sql",
}}

func copilotTool(name string, in object) gate.Tool {
	switch args := in.at("toolArgs"); name {
	case copilotReaders.file:
		return reads(args.text("path"))
	case "create", "edit":
		return writes(args.text("path"))
	case "apply_patch":
		return writes(shell.Patch(cmp.Or(in.text("toolArgs"), args.text("input")))...)
	case "bash", "powershell":
		return runs(shellOf(name), args.text("command"), "")
	case "skill":
		return skill(args.text("skill"))
	case "task":
		return gate.Tool{Spawns: []string{args.text("agent_type")}}
	case "write_agent":
		return gate.Tool{Reach: gate.Nothing, Wakes: args.text("agent_id")}
	case "store_memory", "manage_schedule", "stop_bash", "exit_plan_mode", "task_complete":
		return gate.Tool{Reach: gate.Nothing}
	}
	return other(name, in.at("toolArgs"), copilotReaders.searches...)
}

func diagnoseCopilot(e Exam) (d Diagnosis) {
	d.Probe = `{"sessionId":"doctor","cwd":".","source":"new"}`
	files := []string{filepath.Join(e.Dirs[0], "settings.json")}
	if len(e.Dirs) > 1 {
		files = append(files, filepath.Join(e.Dirs[1], "copilot", "settings.json"), filepath.Join(e.Dirs[1], "copilot", "settings.local.json"))
	}
	d.allHooksOff(e, files...)
	for _, s := range e.Installed {
		d.copilotMatchers(e, s)
	}
	var config struct {
		InstalledPlugins []struct {
			Name, Marketplace string
			Enabled           bool
		}
	}
	e.decode(&config, e.Dirs[0], "config.json")
	enabled := map[string]bool{}
	for _, plugin := range config.InstalledPlugins { // one installed straight from a URL is listed only here
		enabled[strings.TrimSuffix(plugin.Name+"@"+plugin.Marketplace, "@")] = plugin.Enabled
	}
	for _, file := range files {
		e.decode(&struct{ EnabledPlugins *map[string]bool }{&enabled}, file)
	}
	d.plugins(enabled, "copilot plugin uninstall")
	return d
}

// copilotMatchers reports a matcher that the user has narrowed. Install leaves an edited file as it is.
func (d *Diagnosis) copilotMatchers(e Exam, s Setup) {
	var file struct {
		Hooks map[string][]struct{ Bash, Matcher string }
	}
	e.decode(&file, s.Shim)
	for _, hook := range s.Hooks {
		for _, handler := range file.Hooks[hook.Event] {
			if strings.Contains(handler.Bash, " hook copilot ") && s.Hides(hook.Event, handler.Matcher) {
				d.fault("remove that file, then install stile again", "the %s hook in %s runs only for %q", hook.Event, s.Shim, handler.Matcher)
			}
		}
	}
}
