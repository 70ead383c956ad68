package host

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stile/stile/internal/gate"
)

// qwen is Qwen Code.
func qwen() Host {
	return Host{
		Name: "qwen", Title: "Qwen Code", Tested: []string{"0.24.4"},
		Setup: qwenSetup, Diagnose: diagnoseQwen, notes: qwenNotes, translate: qwenTranslate,
	}
}

func qwenDir(p Place) string {
	return p.dir(".qwen", p.Getenv("QWEN_HOME"), filepath.Join(p.Home, ".qwen"))
}

func qwenNotes(p Place, path string) bool {
	return inside(qwenDir(p), "{QWEN.md,{projects,memories,plans,todos,tasks,teams,tmp}/**}", path) || anywhere(".qwen/{QWEN.local.md,{team-memory,tmp}/**}", path)
}

func qwenSetup(p Place) Setup {
	// No quoted path survives its way of calling cmd.exe, so a user's handlers ask for PowerShell.
	onWindows, program := powerShell, "powershell"
	if p.Project != "" {
		onWindows, program = posix|powerShell|cmdExe, qwenShell(p.Getenv)
	}
	// The hooks after a tool have no matcher: a subagent's first result, even a search's, must bring it the doctrine.
	s := claudeLikeSetup(p, "qwen", onWindows, qwenDir(p), "read_file, grep_search, glob").matching(qwenReaders.calls(), "PreToolUse")
	s.Shell = func() []string { return p.starter("bash", program) }
	if p.shells(onWindows) == powerShell {
		s.Options = map[string]any{"shell": "powershell"}
	} else if p.Project == "" {
		s.Foreign = map[string]string{"shell": "powershell"}
	}
	if p.Plugin { // it shows only what a stop hook says
		stop := slices.IndexFunc(s.Hooks, func(h Hook) bool { return h.Event == "Stop" })
		s.Hooks[stop].Command = p.hookCommand(posix, p.hookArgs("qwen"), systemMessage(p.gatesOff()))
	}
	return s
}

// qwenShell is the program that it uses on Windows, which depends on where it was started.
func qwenShell(getenv func(string) string) string {
	system, term := getenv("MSYSTEM"), getenv("TERM")
	if strings.HasPrefix(system, "MINGW") || strings.HasPrefix(system, "MSYS") || strings.Contains(term, "msys") || strings.Contains(term, "cygwin") {
		return "bash"
	}
	return cmp.Or(getenv("ComSpec"), "cmd")
}

func qwenTranslate(in object, decide Decider) Reply {
	ev, name := lifecycle(in), in.text("hook_event_name")
	ev.Mute = name != "Stop"
	switch tool, input := in.text("tool_name"), in.at("tool_input"); name {
	case "SessionStart":
		ev.Channel = gate.Merged // into the system prompt, which a resume builds afresh
	case "SubagentStart":
		// Context given here reaches only an agent whose definition asks for it, so its first tool result carries the doctrine.
		ev.Channel = 0
		decide(ev)
		ev.Kind = gate.Compacted
	case "UserPromptSubmit":
		// It also fires after each round of tools, and for a stop hook's reason. Only the user's own has this field.
		if ev.Text = in.text("submitted_prompt"); ev.Text == "" {
			return Reply{}
		}
	case "Stop":
		ev.Scheduled = in.pluck("crons", "prompt")
		if slices.Contains(in.pluck("background_tasks", "status"), "running") {
			ev.Ending = gate.Paused
		}
	case "PreToolUse", "PostToolUse":
		ev.Tool = qwenTool(tool, input)
	case "PostToolUseFailure":
		ev.Kind, ev.Channel, ev.Tool = gate.Result, gate.Appended, qwenTool(tool, input)
		ev.Tool.Failed = true
	}
	ev.Tool.ID = in.text("tool_use_id")
	return lifecycleReply(in, decide(ev))
}

var qwenReaders = readers{"read_file", []string{
	"glob", "grep_search", "list_directory", "lsp", "web_fetch", "web_search", "tool_search", "read_mcp_resource", "zoom_image",
	"todo_write", "task_list", "cron_list", "list_agents", "get_goal",
}}

func qwenTool(name string, input object) gate.Tool {
	switch name {
	case qwenReaders.file:
		return reads(input.text("file_path"))
	case "write_file", "edit", "notebook_edit":
		return writes(input.text("file_path"), input.text("notebook_path"))
	case "run_shell_command":
		return runs(here(shellOf(qwenShell(os.Getenv))), input.text("command"), input.text("directory"))
	case "skill":
		return skill(input.text("skill"))
	case "agent":
		return gate.Tool{Spawns: []string{input.text("subagent_type")}}
	case "send_message":
		return gate.Tool{Reach: gate.Nothing, Wakes: cmp.Or(input.text("task_id"), input.text("to"))}
	case "save_memory", "enter_plan_mode", "exit_plan_mode", "enter_worktree", "exit_worktree", "cron_create", "cron_delete", "loop_wakeup",
		"task_create", "task_update", "task_stop", "propose_goal", "update_goal", "report_findings", "structured_output", "display_image", "workflow":
		return gate.Tool{Reach: gate.Nothing}
	}
	return other(name, input, qwenReaders.searches...)
}

func diagnoseQwen(e Exam) (d Diagnosis) {
	d.Probe = startProbe
	var files []string
	for _, dir := range e.Dirs {
		files = append(files, filepath.Join(dir, "settings.json"))
	}
	for _, s := range e.Installed {
		d.rejected(s.Settings, blankComments(bytes.TrimPrefix(e.Read(s.Settings), []byte("\ufeff"))), "JSON with no trailing commas")
	}
	d.allHooksOff(e, files...)
	d.extensions(e, "qwen extensions uninstall")
	return d
}
