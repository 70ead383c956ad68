package host

import (
	"path/filepath"
	"strings"

	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/shell"
)

// codex is Codex CLI, as observed in 0.169.0.
func codex() Host {
	return Host{Name: "codex", Title: "Codex", Setup: codexSetup, Diagnose: diagnoseCodex, notes: codexNotes, translate: codexTranslate}
}

func codexDir(p Place) string {
	return p.dir(".codex", p.Getenv("CODEX_HOME"), filepath.Join(p.Home, ".codex"))
}

func codexNotes(p Place, path string) bool {
	return inside(codexDir(p), "{AGENTS.md,AGENTS.override.md,memories/**}", path)
}

func codexSetup(p Place) Setup {
	dir := codexDir(p)
	files := skills(filepath.Join(dir, "skills")) // not the shared .agents, where other hosts would report a conflict
	for _, a := range agents() {
		files = append(files, tomlFile(filepath.Join(dir, "agents", a.name+".toml"), map[string]string{
			"name": a.name, "description": a.description, "developer_instructions": a.body, "sandbox_mode": "read-only",
		}))
	}
	// Codex has no user commands, so these are skills.
	for _, c := range commands(p) {
		file := c.markdown("", "name: "+c.name)
		files = append(files, File{filepath.Join(dir, "skills", c.name, "SKILL.md"), file.Content})
	}
	return Setup{
		Dir: dir, Files: files, Settings: filepath.Join(dir, "hooks.json"),
		Hooks: hooks(p, "codex", 1, "SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostCompact",
			"SubagentStart", "SubagentStop", "Stop", "SessionEnd"),
		Next: `Codex skips hooks until you trust them: start codex and choose "Trust all and continue", or review them with /hooks.`,
	}
}

func codexTranslate(in object, decide Decider) Reply {
	ev := lifecycle(in)
	switch {
	case in.text("hook_event_name") == "PostCompact":
		ev.Kind = gate.Compacted // a child gets no start event after it, so its next tool result carries the doctrine
	case ev.Kind == gate.Prompt && ev.Agent.ID != "":
		ev.Channel = 0 // its start event has carried the doctrine
	case ev.Kind == gate.Call || ev.Kind == gate.Result:
		ev.Tool = codexTool(in.text("tool_name"), in.at("tool_input"))
		ev.Tool.ID = in.text("tool_use_id")
	}
	return lifecycleReply(in, decide(ev))
}

func codexTool(name string, input object) gate.Tool {
	// The agent tools come with their namespace run into the name, or without it.
	name = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(name, "collaboration"), "multi_agent_v1"), "._")
	switch name {
	case "Bash":
		tool := runs(input.text("command"), input.text("workdir"))
		tool.Astray = tool.Dir == "" // 0.169.0 leaves workdir out
		return tool
	case "apply_patch":
		return writes(shell.Patch(input.text("command"))...)
	case "spawn_agent":
		return gate.Tool{Spawns: []string{input.text("agent_type")}, Label: input.text("task_name")}
	case "followup_task", "send_input":
		return gate.Tool{Wakes: input.text("target")}
	}
	return readOnly(name, "update_plan", "view_image", "web_search", "tool_search", "request_user_input",
		"wait_agent", "send_message", "interrupt_agent", "list_agents", "close_agent", "list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource")
}
