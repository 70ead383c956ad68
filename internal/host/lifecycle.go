package host

import (
	"strings"

	"github.com/stile/stile/internal/gate"
)

// lifecycle decodes what is common to the hosts whose hooks are named SessionStart, PreToolUse, Stop and so on.
func lifecycle(in object) gate.Event {
	ev := gate.Event{
		Session: in.text("session_id"),
		Dir:     in.text("cwd"),
		Agent:   gate.Agent{ID: in.text("agent_id"), Type: in.text("agent_type")},
	}
	switch in.text("hook_event_name") {
	case "SessionStart":
		ev.Kind, ev.Channel = gate.Open, gate.Appended
		if in.text("source") == "compact" || ev.Agent.ID != "" {
			ev.Kind = gate.Compacted
		}
	case "SubagentStart":
		ev.Kind, ev.Channel = gate.Begin, gate.Appended
	case "UserPromptSubmit":
		ev.Kind, ev.Channel, ev.Aside, ev.Text = gate.Prompt, gate.Appended, true, in.text("prompt")
	case "PreToolUse":
		ev.Kind = gate.Call
	case "PostToolUse":
		ev.Kind, ev.Channel = gate.Result, gate.Appended
	case "Stop", "SubagentStop":
		ev.Kind, ev.Text, ev.Reminded = gate.Exit, in.text("last_assistant_message"), in.flag("stop_hook_active")
	case "SessionEnd":
		if ev.Agent.ID == "" {
			ev.Kind = gate.Close
		}
	}
	return ev
}

// lifecycleReply encodes a decision for those hosts. One of them voids a reply that has any field it does not know.
func lifecycleReply(in object, d gate.Decision) Reply {
	switch {
	case d.Block != "" && in.text("hook_event_name") == "PreToolUse":
		return specific(in, Reply{"permissionDecision": "deny", "permissionDecisionReason": d.Block})
	case d.Block != "":
		return Reply{"decision": "block", "reason": d.Block}
	case additional(d) != "":
		return specific(in, Reply{"additionalContext": additional(d)})
	}
	return Reply{}
}

// additional is all that a decision has for the model, for a host that has one way to carry it.
func additional(d gate.Decision) string { return strings.TrimSpace(d.Context + "\n\n" + d.Aside) }

// specific wraps the fields that belong to one kind of event.
func specific(in object, fields Reply) Reply {
	return Reply{"hookSpecificOutput": fields.set("hookEventName", in.text("hook_event_name"))}
}

const startProbe = `{"hook_event_name":"SessionStart","session_id":"doctor","cwd":".","source":"startup"}`
