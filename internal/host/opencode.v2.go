package host

import (
	"slices"

	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/shell"
)

// The events and tools in which OpenCode 2 differs, as observed in 2.2.5.

func opencodePrompt(ev gate.Event, event object) gate.Event {
	if ev.Agent.ID != "" {
		ev.Kind = gate.Begin
		return ev
	}
	ev.Kind, ev.Aside, ev.Steering = gate.Prompt, true, event.flag("busy")
	ev.Text, ev.Picked = unquoted(event.text("text")), event.pluck("skills", "id")
	return withoutOMO(ev)
}

func opencodeStop(ev gate.Event, event object) gate.Event {
	if ev.Kind, ev.Text = gate.Exit, event.text("text"); ev.Agent.ID != "" {
		ev = handBack(ev, event["text"])
	}
	if slices.Contains(event.pluck("background", "kind"), "subagent") {
		ev.Ending, ev.Handback = gate.Paused, ""
	}
	return ev
}

func opencodeV2Tool(name string, input object) gate.Tool {
	switch name {
	case "read":
		return reads(input.text("path"))
	case "write", "edit":
		return writes(input.text("path"))
	case "patch":
		return writes(shell.Patch(input.text("patchText"))...)
	case "shell":
		return runs(opencodeShell(), input.text("command"), input.text("workdir"))
	case "skill":
		return skill(input.text("id"))
	case "subagent":
		return gate.Tool{Spawns: []string{input.text("agent")}}
	}
	return opencodeTool(name, input)
}
