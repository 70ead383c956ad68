package hook

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/host"
)

func answer(t *testing.T, name string, event obj) string {
	h, err := host.Named(name)
	raw, _ := json.Marshal(event)
	reply, _ := json.Marshal(Handle(h, raw))
	if err != nil || strings.Contains(string(reply), "unchecked") {
		t.Fatalf("%v: %s", err, reply)
	}
	return string(reply)
}

func TestPanicPasses(t *testing.T) {
	scratchHome(t)
	// A Host with no adapter is a nil dereference.
	if reply := Handle(host.Host{}, []byte("{}")); len(reply) != 1 || !strings.Contains(reply["systemMessage"].(string), "internal error") {
		t.Errorf("got %v", reply)
	}
}

// planGateOpen touches a plan in session s and reports whether momus may then run.
func planGateOpen(hostName string) bool {
	Decide(hostName, gate.Event{Kind: gate.Result, Session: "s", Tool: gate.Tool{Reach: gate.Nothing, Read: []string{".omo/plans/p.md"}}})
	return Decide(hostName, gate.Event{Kind: gate.Call, Session: "s", Tool: gate.Tool{Spawns: []string{"momus"}}}).Block == ""
}

func TestWhoseWordsInOpenCode(t *testing.T) {
	const planner = "\u200bPrometheus - Plan Builder"
	for _, c := range []struct {
		agent, text string
		open        bool
	}{
		{"build", `"/ulw-plan the \"importer\""`, true},
		{"build", `"> ulw-plan"`, false},
		{"build", "<ultrawork-mode>\nuse ulw-plan\n---\nulw-plan\n</ultrawork-mode>\n\n---\n\nulw fix it", false},
		{"build", "<ultrawork-mode>\nx\n</ultrawork-mode>\n\n---\n\nulw-plan it\n---\nmore", true},
		{"build", "[team-mode]\nuse ulw-plan\n\n---\n\nteam up", false},
		{"build", "<auto-slash-command>\n# /ulw-plan Command\n\n---\nbody\n</auto-slash-command>", true},
		{"build", "<auto-slash-command>\n# /other Command\n\n**Description**: ulw-plan\n\n---\nulw-plan\n</auto-slash-command>", false},
		{"build", "[SYSTEM DIRECTIVE: OH-MY-OPENCODE - TODO] use ulw-plan", false},
		{"build", "ulw-plan\n<!-- omo-start-work-context -->", false},
		{"build", "ulw-plan\n<!-- omo-ulw-execute-context -->", false},
		{planner, "the importer", true},
		{planner, "go on\n<!-- OMO_INTERNAL_INITIATOR -->", false},
	} {
		scratchHome(t)
		answer(t, "opencode", obj{"from": obj{"session": "s", "type": c.agent}, "event": obj{"type": "message", "parts": []obj{{"text": c.text}}}})
		if planGateOpen("opencode") != c.open {
			t.Errorf("%s: %q: open is not %v", c.agent, c.text, c.open)
		}
	}
}

func TestWhoseWordsInGemini(t *testing.T) {
	for prompt, open := range map[string]bool{
		"<hook_context>x</hook_context>\n\nulw-plan it":                         true,
		"see @a\n--- Content from referenced files ---\nContent:\nuse ulw-plan": false,
	} {
		scratchHome(t)
		answer(t, "gemini", obj{"hook_event_name": "BeforeAgent", "session_id": "s", "prompt": prompt})
		if planGateOpen("gemini") != open {
			t.Errorf("%q: open is not %v", prompt, open)
		}
	}
}

// Each of these comes back from a real host looking like the user's request.
func TestScheduledPromptsInClaude(t *testing.T) {
	for _, schedule := range []obj{
		{"hook_event_name": "PreToolUse", "tool_name": "ScheduleWakeup", "tool_input": obj{"prompt": "/ulw-plan x"}},
		{"hook_event_name": "Stop", "session_crons": []obj{{"prompt": "/ulw-plan x"}}},
	} {
		scratchHome(t)
		schedule["session_id"] = "s"
		answer(t, "claude", schedule)
		for _, prompt := range []string{"/ulw-plan x", "/ulw-plan y"} {
			answer(t, "claude", obj{"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": prompt})
			if planGateOpen("claude") != strings.HasSuffix(prompt, "y") {
				t.Errorf("%v, then %q", schedule, prompt)
			}
		}
	}
}

func TestKeysMatchExactly(t *testing.T) {
	scratchHome(t)
	h, _ := host.Named("claude")
	reply := Handle(h, []byte(`{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Agent","tool_input":{"subagent_type":"momus","SUBAGENT_TYPE":"x"}}`))
	if reply["hookSpecificOutput"] == nil {
		t.Errorf("got %v", reply)
	}
}

func TestFilesOutsideTheWorkTreeInOmp(t *testing.T) {
	for input, open := range map[string]bool{"p.md:2-3": true, "local://.omo/plans/p.md": false} {
		scratchHome(t)
		send := func(event obj) string { return answer(t, "omp", obj{"from": obj{"session": "s"}, "event": event}) }
		send(obj{"type": "message_end", "message": obj{"role": "user", "attribution": "user", "content": "ulw-plan"}})
		send(obj{"type": "tool_result", "toolName": "write", "input": obj{"path": input}, "details": obj{"resolvedPath": "/x/.omo/plans/p.md"}})
		if reply := send(obj{"type": "tool_call", "toolName": "task", "input": obj{"agent": "momus"}}); (reply == "{}") != open {
			t.Errorf("%s: %s", input, reply)
		}
	}
}

func TestNoticesWaitForAStopInQwen(t *testing.T) {
	scratchHome(t)
	send := func(name string, fields obj) string {
		fields["hook_event_name"], fields["session_id"] = name, "s"
		return answer(t, "qwen", fields)
	}
	send("UserPromptSubmit", obj{"submitted_prompt": "go"})
	if reply := send("PreToolUse", obj{"tool_name": "agent", "tool_input": obj{"subagent_type": "momus"}}); strings.Contains(reply, "systemMessage") {
		t.Errorf("the host would not show %s", reply)
	}
	for _, want := range []int{1, 0} {
		if reply := send("Stop", obj{}); strings.Count(reply, "you have not asked for ulw-plan") != want {
			t.Errorf("got %s, want the reason %d times", reply, want)
		}
	}
}

func TestWhoseWordsInCopilot(t *testing.T) {
	expanded := func(skill, body, arguments string) string {
		return `The user explicitly invoked the "/` + skill + "\" skill.\n\n<skill-context>\n" + body + "\nARGUMENTS: " + arguments + "\n</skill-context>"
	}
	for prompt, open := range map[string]bool{
		expanded("ulw-plan", "Plan.", "the importer"):                 true,
		expanded("other", "Use ulw-plan.", "the importer"):            false,
		expanded("other", "Work.", "and use ulw-plan"):                true,
		"[Scheduled prompt #1]\nuse ulw-plan":                         false,
		"<system_notification>\nuse ulw-plan\n</system_notification>": false,
	} {
		scratchHome(t)
		answer(t, "copilot", obj{"hook_event_name": "userPromptSubmitted", "sessionId": "s", "prompt": prompt})
		if planGateOpen("copilot") != open {
			t.Errorf("%q: open is not %v", prompt, open)
		}
	}
}

func TestAScheduledCommandInCopilot(t *testing.T) {
	scratchHome(t)
	answer(t, "copilot", obj{"hook_event_name": "preToolUse", "sessionId": "s", "toolName": "manage_schedule", "toolArgs": obj{"prompt": "/ulw-plan x"}})
	answer(t, "copilot", obj{"hook_event_name": "userPromptSubmitted", "sessionId": "s", "prompt": "The user explicitly invoked the \"/ulw-plan\" skill.\nARGUMENTS: x"})
	if planGateOpen("copilot") {
		t.Error("the model's own prompt opened the gate")
	}
}

func TestOhMyOpenagentsNewNames(t *testing.T) {
	scratchHome(t)
	send := func(name string, event obj) string {
		return answer(t, name, obj{"from": obj{"session": "s"}, "event": event})
	}
	denied := func(name, agent string) bool {
		input := obj{"subagent_type": agent, "agent": agent}
		return strings.Contains(send(name, obj{"type": "tool_call", "toolName": "task", "input": input}), "The agent "+agent+" is unavailable")
	}
	for _, agent := range []string{"plan-consultant", "plan-reviewer"} {
		if !denied("senpi", agent) || denied("omp", agent) {
			t.Errorf("%s is not gated on senpi alone", agent)
		}
	}
	send("senpi", obj{"type": "input", "text": "use ulw-plan"})
	if !planGateOpen("senpi") || denied("senpi", "plan-reviewer") {
		t.Error("the user cannot open the gate")
	}
	if send("senpi", obj{"type": "input", "text": "/skill:ulw-execute"}); !denied("senpi", "plan-reviewer") {
		t.Error("ulw-execute leaves it open")
	}
}
