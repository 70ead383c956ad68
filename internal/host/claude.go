package host

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stile/stile/internal/gate"
)

// claude is Claude Code.
func claude() Host {
	return Host{
		Name: "claude", Title: "Claude Code", Tested: []string{"2.1.328"},
		Setup: claudeSetup, Diagnose: diagnoseClaude, notes: claudeNotes, translate: claudeTranslate,
	}
}

func claudeDir(p Place) string {
	return p.dir(".claude", p.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(p.Home, ".claude"))
}

func claudeNotes(p Place, path string) bool {
	return inside(claudeDir(p), "{CLAUDE.md,{projects,plans,todos,tasks,teams,agent-memory}/**}", path) ||
		anywhere("{CLAUDE.local.md,.claude/scheduled_tasks.json,.claude/{plans,agent-memory,agent-memory-local}/**,claude-[0-9]*/*/*/scratchpad/**}", path)
}

func claudeSetup(p Place) Setup {
	s := claudeLikeSetup(p, "claude", posix|powerShell, claudeDir(p), "Read, Grep, Glob").
		matching(claudeReaders.calls(), "PreToolUse", "PostToolUseFailure").
		matching(claudeReaders.results(), "PostToolUse")
	if p.Plugin { // a plugin's skill answers to its bare name, and its command does not
		s.Files = append(s.Files, commandSkills(p, filepath.Join(s.Dir, "skills"))...)
	}
	s.Shell = func() []string {
		return p.starter("sh", p.Getenv("CLAUDE_CODE_GIT_BASH_PATH"), `C:\Program Files\Git\bin\bash.exe`, gitBash(), "pwsh", "powershell")
	}
	return s
}

// claudeLikeSetup is for any host with this layout and these events. tools are its names for those that only read.
func claudeLikeSetup(p Place, name string, onWindows shells, dir, tools string) Setup {
	files := skills(filepath.Join(dir, "skills"))
	for _, a := range agents() {
		files = append(files, a.markdown(filepath.Join(dir, "agents"), "name: "+a.name, "tools: "+tools))
	}
	for _, c := range commands(p) {
		files = append(files, c.markdown(filepath.Join(dir, "commands"), "disable-model-invocation: true"))
	}
	return Setup{Dir: dir, Files: files, Settings: filepath.Join(dir, "settings.json")}.hooked(p, name, onWindows, 1,
		"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure",
		"SubagentStart", "SubagentStop", "Stop", "SessionEnd")
}

func claudeTranslate(in object, decide Decider) Reply {
	if claudeGuest(in) {
		return nil
	}
	ev, input := lifecycle(in), in.at("tool_input")
	switch name, tool := in.text("hook_event_name"), in.text("tool_name"); {
	case name == "SessionStart" || name == "SubagentStart":
		ev.Channel = gate.Merged
	case name == "SubagentStop" && ev.Agent.Type == "":
		ev.Kind = 0 // a compaction
	case ev.Kind == gate.Exit:
		ev.Scheduled = in.pluck("session_crons", "prompt")
		if !in.has("last_assistant_message") {
			ev.Ending = gate.Final // after SubagentHandback or StructuredOutput, a block is ignored
		}
		if name == "Stop" && slices.ContainsFunc(in.pluck("background_tasks", "type"), claudeAgentTask) {
			ev.Ending = gate.Paused
		}
	case name == "PreToolUse" && tool == "SubagentHandback" && ev.Agent.ID != "":
		ev = handBack(ev, input["message"])
	case ev.Kind == gate.Call && (tool == "CronCreate" || tool == "ScheduleWakeup"):
		// What they schedule comes back looking exactly like a prompt that the user typed.
		ev.Tool.Reach, ev.Scheduled = gate.Nothing, []string{input.text("prompt")}
	case name == "PostToolUseFailure":
		ev.Kind, ev.Tool = gate.Result, claudeTool(tool, input)
		ev.Tool.Failed = true
	case ev.Kind == gate.Call || ev.Kind == gate.Result:
		ev.Tool = claudeTool(tool, input)
	}
	ev.Tool.ID, ev.Tool.Took = in.text("tool_use_id"), time.Duration(decoded[float64](in["duration_ms"]))*time.Millisecond
	ev.Tool.Typed = string(in["tool_input"])
	d := decide(ev)
	if report := replacement(ev, d); report != nil && ev.Handback != "" {
		return specific(in, Reply{"updatedInput": input.with("message", report)})
	}
	if d.Block != "" && strings.HasSuffix(in.text("hook_event_name"), "Stop") {
		return specific(in, Reply{"additionalContext": d.Block}) // it gives a turn as a block does, and is not labelled a problem
	}
	return lifecycleReply(in, d)
}

// claudeGuest reports whether an event comes from another program that runs Claude Code's hooks: oh-my-openagent, Cursor
// or Copilot CLI. The variable alone would not do, since a Claude Code started from there inherits it.
func claudeGuest(in object) bool {
	return in.text("hook_source") == "opencode-plugin" || in.has("cursor_version") || os.Getenv("COPILOT_CLI") != "" && in.has("timestamp")
}

// claudeAgentTask tells background agents from shells and monitors, which may run for ever.
func claudeAgentTask(kind string) bool {
	return strings.Contains(kind, "agent") || strings.Contains(kind, "workflow") || strings.Contains(kind, "teammate")
}

var claudeReaders = readers{"Read", []string{
	"Glob", "Grep", "LS", "LSP", "WebFetch", "WebSearch", "ToolSearch", "ListMcpResourcesTool", "ReadMcpResourceTool",
	"TodoWrite", "TaskCreate", "TaskUpdate", "TaskGet", "TaskList", "TaskOutput", "BashOutput", "CronList",
}}

func claudeTool(name string, input object) gate.Tool {
	switch name {
	case claudeReaders.file:
		return reads(input.text("file_path"))
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		return writes(input.text("file_path"), input.text("notebook_path"))
	case "Bash":
		return runs(posix, input.text("command"), "")
	case "PowerShell":
		return runs(powerShell, input.text("command"), "")
	case "Skill":
		return skill(input.text("skill"))
	case "Agent", "Task":
		return gate.Tool{Spawns: []string{input.text("subagent_type")}}
	case "SendMessage":
		return gate.Tool{Wakes: input.text("to")}
	case "EnterPlanMode", "ExitPlanMode", "CronCreate", "CronDelete", "ScheduleWakeup", "StructuredOutput", "SubagentHandback",
		"TaskStop", "KillShell", "Workflow", "EnterWorktree", "ExitWorktree":
		return gate.Tool{Reach: gate.Nothing}
	}
	return other(name, input, claudeReaders.searches...)
}

func diagnoseClaude(e Exam) (d Diagnosis) {
	d.Probe = startProbe
	for _, s := range e.Installed {
		d.rejected(s.Settings, bytes.TrimPrefix(e.Read(s.Settings), []byte("\ufeff")), "plain JSON, with no comments or trailing commas")
	}
	if root := e.Place.Project; len(e.Installed) == 1 && len(e.Dirs) > 1 && e.Installed[0].Dir == e.Dirs[1] && resolved(e.Here) != resolved(root) {
		d.fault("start claude in "+root+", or stile install claude", "a project's hooks run only if the host starts in its root, and not from %s", e.Here)
	}
	var files []string
	for _, dir := range e.Dirs {
		files = append(files, filepath.Join(dir, "settings.json"))
	}
	if len(e.Dirs) > 1 {
		files = append(files, filepath.Join(e.Dirs[1], "settings.local.json"))
	}
	d.allHooksOff(e, files...)
	enabled := map[string]bool{}
	for _, file := range files {
		e.decode(&struct{ EnabledPlugins *map[string]bool }{&enabled}, file)
	}
	d.plugins(enabled, "claude plugin disable")
	return d
}
