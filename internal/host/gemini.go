package host

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stile/stile/internal/gate"
)

// gemini is Gemini CLI.
func gemini() Host {
	return Host{
		Name: "gemini", Title: "Gemini CLI", Tested: []string{"0.61.0"},
		Setup: geminiSetup, Diagnose: diagnoseGemini, notes: geminiNotes, translate: geminiTranslate,
	}
}

func geminiDir(p Place) string {
	return p.dir(".gemini", filepath.Join(cmp.Or(p.Getenv("GEMINI_CLI_HOME"), p.Home), ".gemini"))
}

func geminiNotes(p Place, path string) bool { return inside(geminiDir(p), "{GEMINI.md,tmp/**}", path) }

func geminiSetup(p Place) Setup {
	dir := geminiDir(p)
	files := skills(filepath.Join(dir, "skills"))
	for _, a := range agents() {
		files = append(files, a.markdown(filepath.Join(dir, "agents"), "name: "+a.name, "tools: [read_file, grep_search, glob, list_directory]"))
	}
	for _, c := range commands(p) {
		// Hooks see only a command's expanded text, so it opens with what the user typed.
		files = append(files, tomlFile(filepath.Join(dir, "commands", c.name+".toml"), map[string]string{
			"description": c.description, "prompt": "/" + c.name + " {{args}}\n\n" + c.body,
		}))
	}
	// In CI it empties a hook's environment, bar what the handler asks for. Without a name, it shows the whole command.
	env := map[string]string{}
	for _, name := range []string{"STILE_DISABLE", "PONYTAIL_DEFAULT_MODE", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "GEMINI_CLI_HOME"} {
		env[name] = "${" + name + ":-}"
	}
	options := map[string]any{"name": "stile", "env": env}
	return Setup{
		Dir: dir, Files: files, Settings: filepath.Join(dir, "settings.json"), Options: options,
		Shell: func() []string { return p.starter("bash", "pwsh", "powershell") },
	}.hooked(p, "gemini", powerShell, 1000, "SessionStart", "BeforeAgent", "BeforeModel", "BeforeTool", "AfterTool", "AfterAgent", "SessionEnd").
		matching(geminiReaders.calls(), "BeforeTool").
		matching(geminiReaders.results(), "AfterTool")
}

func geminiTranslate(in object, decide Decider) Reply {
	ev := gate.Event{Session: in.text("session_id"), Dir: in.text("cwd")}
	name, tool, input := in.text("hook_event_name"), in.text("tool_name"), in.at("tool_input")
	switch name {
	case "SessionStart":
		ev.Kind = gate.Open // context given here would make --resume drop the first prompt
	case "SessionEnd":
		ev.Kind = gate.Close
	case "BeforeAgent":
		ev.Kind, ev.Channel, ev.Aside = gate.Prompt, gate.Appended, true
		ev.Text, _, _ = strings.Cut(in.text("prompt"), "--- Content from referenced files ---")
	case "AfterAgent":
		ev.Kind, ev.Text, ev.Reminded = gate.Exit, in.text("prompt_response"), in.flag("stop_hook_active")
	case "BeforeModel":
		return geminiModel(in, ev, decide)
	case "BeforeTool", "AfterTool":
		ev.Kind, ev.Tool = gate.Call, geminiTool(tool, input)
		ev.Agent.Unnamed = !ev.Tool.Unnamed // only the chief can spawn
		switch {
		case name == "AfterTool":
			ev.Kind, ev.Tool.Failed = gate.Result, in.at("tool_response").has("error")
		case tool == "complete_task":
			ev = handBack(ev, input["result"])
		case ev.Tool.Unnamed:
			ev.Channel = gate.Rebuilt
		}
	}
	// A tool_input in the reply replaces the whole input, although the docs say that it is merged.
	d := decide(ev)
	switch report := replacement(ev, d); {
	case d.Block != "":
		return Reply{"decision": "deny", "reason": d.Block}
	case report != nil:
		return specific(in, Reply{"tool_input": input.with("result", report)})
	case d.Context != "" && ev.Kind == gate.Call:
		return specific(in, Reply{"tool_input": input.with("prompt", input.text("prompt")+"\n\n"+d.Context)})
	}
	return lifecycleReply(in, d)
}

// geminiModel reads a request on its way to the model, which is the only sign of a subagent's recovery turn, and
// of a compaction that has dropped the doctrine.
func geminiModel(in object, ev gate.Event, decide Decider) Reply {
	messages := in.at("llm_request").list("messages")
	if len(messages) == 0 {
		return Reply{}
	}
	ev.Kind, ev.Channel, ev.Agent.Unnamed = gate.Brief, gate.Rebuilt, true
	if last := messages[len(messages)-1]; strings.Contains(last.text("content"), "You have one final chance") {
		ev.Kind = gate.LastChance
	}
	doctrine := decide(ev).Context
	escaped := strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(doctrine) // as additionalContext arrives
	if slices.ContainsFunc(messages, func(m object) bool {
		content := m.text("content")
		return strings.Contains(content, doctrine) || strings.Contains(content, escaped)
	}) {
		return Reply{}
	}
	messages[0] = messages[0].with("content", messages[0].text("content")+"\n\n"+doctrine)
	// Sending the config back would erase parts of it.
	return specific(in, Reply{"llm_request": Reply{"messages": messages}})
}

var geminiReaders = readers{"read_file", []string{
	"read_many_files", "list_directory", "glob", "grep_search", "search_file_content",
	"google_web_search", "web_fetch", "get_internal_docs", "write_todos", "update_topic",
}}

func geminiTool(name string, input object) gate.Tool {
	switch name {
	case geminiReaders.file:
		return reads(input.text("file_path"))
	case "write_file", "replace":
		tool := writes(input.text("file_path"))
		tool.Input = tool.Wrote // it takes "@name" for a path, and looks for a bare name in every folder
		return tool
	case "run_shell_command":
		return runs(here(powerShell), input.text("command"), input.text("dir_path"))
	case "activate_skill":
		tool := skill(input.text("name"))
		tool.ByUser = true
		return tool
	case "invoke_agent":
		return gate.Tool{Spawns: []string{input.text("agent_name")}, Unnamed: true}
	case "save_memory", "enter_plan_mode", "exit_plan_mode", "complete_task":
		return gate.Tool{Reach: gate.Nothing}
	}
	return other(name, input, geminiReaders.searches...)
}

func diagnoseGemini(e Exam) (d Diagnosis) {
	d.Probe = `{"hook_event_name":"BeforeAgent","session_id":"doctor","cwd":".","prompt":"hello"}`
	for _, s := range e.Installed {
		d.rejected(s.Settings, blankComments(e.Read(s.Settings)), "JSON with no trailing commas and no byte order mark")
	}
	disabledBy := ""
	for _, dir := range e.Dirs {
		var settings struct {
			HooksConfig struct {
				Enabled  *bool
				Disabled []string
			}
		}
		file := filepath.Join(dir, "settings.json")
		e.decode(&settings, file)
		if on := settings.HooksConfig.Enabled; on != nil && *on {
			disabledBy = ""
		} else if on != nil {
			disabledBy = file
		}
		off := settings.HooksConfig.Disabled
		if slices.Contains(off, "stile") || slices.ContainsFunc(e.Installed, func(s Setup) bool { return slices.Contains(off, s.Hooks[0].Command) }) {
			d.fault("remove it from that list", `stile's command is in "hooksConfig.disabled" in %s`, file)
		}
	}
	if disabledBy != "" {
		d.fault("remove that key", `"hooksConfig.enabled" is false in %s`, disabledBy)
	}
	d.extensions(e, "gemini extensions uninstall")
	return d
}
