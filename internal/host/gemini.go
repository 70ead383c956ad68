package host

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stile/stile/internal/gate"
)

// gemini is Gemini CLI, as observed in 0.61.0.
func gemini() Host {
	return Host{Name: "gemini", Title: "Gemini CLI", Setup: geminiSetup, Diagnose: diagnoseGemini, notes: geminiNotes, translate: geminiTranslate}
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
	return Setup{Dir: dir, Files: files, Settings: filepath.Join(dir, "settings.json"), Hooks: hooks(p, "gemini", 1000,
		"SessionStart", "BeforeAgent", "BeforeModel", "BeforeTool", "AfterTool", "AfterAgent", "SessionEnd")}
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
		ev.Kind, ev.Channel = gate.Prompt, gate.Appended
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
			if ev.Kind = gate.Result; in.at("tool_response").has("error") {
				ev.Tool.Read, ev.Tool.Wrote = nil, nil
			}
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

func geminiTool(name string, input object) gate.Tool {
	switch name {
	case "read_file":
		return reads(input.text("file_path"))
	case "write_file", "replace":
		return writes(input.text("file_path"))
	case "run_shell_command":
		return runs(input.text("command"), input.text("dir_path"))
	case "activate_skill":
		tool := skill(input.text("name"))
		tool.ByUser = true
		return tool
	case "invoke_agent":
		return gate.Tool{Spawns: []string{input.text("agent_name")}, Unnamed: true}
	}
	return readOnly(name, "read_many_files", "list_directory", "glob", "grep_search", "search_file_content",
		"google_web_search", "web_fetch", "write_todos", "save_memory", "ask_user", "get_internal_docs", "update_topic",
		"enter_plan_mode", "exit_plan_mode", "complete_task")
}
