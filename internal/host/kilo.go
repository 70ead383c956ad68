package host

import "github.com/stile/stile/internal/gate"

// kilo is Kilo CLI, a fork of OpenCode.
func kilo() Host {
	h := opencodeFork("kilo", "Kilo", kiloTool, "kilo")
	h.Tested = []string{"7.7.7"}
	return h
}

func kiloTool(name string, args object) gate.Tool {
	if name == "background_process" && args.text("action") == "start" {
		return runs(opencodeShell(), args.text("command"), args.text("workdir"))
	}
	if tool := other(name, nil, "background_process", "schedule_wakeup", "cancel_wakeup", "board_post", "board_read", "kilo_local_recall",
		"suggest", "notify_user"); tool.Reach == gate.Nothing {
		return tool
	}
	return opencodeTool(name, args)
}
