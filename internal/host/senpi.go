package host

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/shell"
)

// senpi is a fork of pi, with oh-my-openagent's plugin (4.19.1), which brings its agents.
func senpi() Host {
	return Host{
		Name: "senpi", Title: "senpi", Tested: []string{"2026.8.22-2"},
		Loads: true, Setup: senpiSetup, Diagnose: diagnoseSenpi, notes: senpiNotes, translate: senpiTranslate,
	}
}

func senpiMoved(p Place) string {
	return cmp.Or(p.Getenv("SENPI_CODING_AGENT_DIR"), p.Getenv("PI_CODING_AGENT_DIR"))
}

func senpiNotes(p Place, path string) bool {
	return inside(piFamilyDir(p, "senpi", senpiMoved(p)), piKeeps, path) || anywhere(".omo/{senpi-task,start-work,ulw-execute}/**", path)
}

func senpiSetup(p Place) Setup { return piFamilySetup(p, "senpi", senpiMoved(p)) }

func senpiTranslate(in object, decide Decider) Reply {
	ev, event := forwarded(in)
	ev.Roles = map[string]string{"plan-consultant": "metis", "plan-reviewer": "momus"} // since the plugin's version 5
	switch ev = piSession(ev, event, senpiTool); event.text("type") {
	case "agent_end":
		ev.Kind, ev.Text, ev.Afresh = gate.Exit, event.text("lastMessage"), true
		if event.flag("willRetry") || event.flag("waiting") {
			ev.Ending = gate.Paused
		} else if reason := event.text("stopReason"); event.flag("aborted") || reason == "aborted" || reason == "error" {
			ev.Ending = gate.Failed
		}
	case "task_wake":
		ev.Kind, ev.Tool.Spawns = gate.Call, []string{event.at("task").text("agent_type")}
	case "task_start":
		begin := ev
		begin.Kind, begin.Channel = gate.Begin, gate.Appended
		d := decide(begin)
		decide(senpiWork(ev, gate.Call, event.text("prompt")))
		return shimReply(d)
	case "task_end":
		return senpiEnd(ev, event, decide)
	}
	return shimReply(decide(ev))
}

// senpiWork stands for all the tool calls of a child, which fire no events, as one that lasts its whole run.
// It names the files in its task and its report.
func senpiWork(ev gate.Event, kind gate.Kind, texts ...string) gate.Event {
	ev.Kind, ev.Tool = kind, gate.Tool{Reach: gate.Shell, ID: ev.Agent.ID, Input: texts, Blind: true}
	readOnly := []string{"explore", "librarian", "oracle", "metis", "momus", "plan-consultant", "plan-reviewer"}
	if slices.Contains(readOnly, strings.TrimSpace(ev.Agent.Type)) {
		ev.Tool.Reach = gate.Nothing
	}
	return ev
}

func senpiEnd(ev gate.Event, event object, decide Decider) Reply {
	task, exit := event.at("task"), ev
	var note string
	if task != nil { // or else it never ran
		note = decide(senpiWork(ev, gate.Result, event.text("prompt"), task.text("final_response"))).Context
	}
	if exit.Kind, exit.Text = gate.Exit, task.text("final_response"); task.text("status") != "completed" {
		exit.Ending = gate.Failed
	} else if event.flag("final") {
		exit.Ending = gate.Final
	}
	d := decide(exit)
	if d.Block != "" {
		decide(senpiWork(ev, gate.Call, event.text("prompt")))
	}
	return shimReply(d).set("context", note)
}

func senpiTool(name string, input object) gate.Tool {
	switch name {
	case "apply_patch":
		return writes(shell.Patch(input.text("input"))...)
	case "task":
		tool := gate.Tool{Spawns: []string{input.text("subagent_type")}, Skills: input.texts("load_skills")}
		if items := input.list("tasks"); len(items) > 0 {
			tool.Spawns = nil
			for _, item := range items {
				tool.Spawns = append(tool.Spawns, cmp.Or(item.text("subagent_type"), input.text("subagent_type")))
				tool.Skills = append(tool.Skills, item.texts("load_skills")...)
			}
		}
		return tool
	}
	if tool := piTool(name, input); tool.Reach != 0 {
		return tool
	}
	return other(name, input, "todo", "webfetch", "web_search", "tool_search", "create_goal", "get_goal", "update_goal", "schedule_wakeup",
		"bash_output", "bash_resize", "kill_bash", "lsp_diagnostics", "lsp_find_references", "lsp_goto_definition", "lsp_symbols",
		"task_output", "task_send", "task_cancel", "task_create", "task_get", "task_list", "task_update", "mcp_list_resources", "mcp_read_resource")
}

func diagnoseSenpi(e Exam) Diagnosis {
	d := diagnosePi(e)
	if senpiMoved(e.Place) != "" || !slices.ContainsFunc(e.Installed, func(s Setup) bool { return s.Dir == e.Dirs[0] }) {
		return d
	}
	for dir := resolved(e.Here); dir != resolved(e.Place.Home) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		own := filepath.Join(dir, ".senpi", "agent")
		if _, err := os.Stat(own); err == nil {
			if e.Read(filepath.Join(own, "extensions", "stile-senpi.ts")) == nil {
				d.fault("SENPI_CODING_AGENT_DIR="+quoted(own)+" stile install senpi", "from here, %s takes the place of your own directory", own)
			}
			break
		}
	}
	return d
}
