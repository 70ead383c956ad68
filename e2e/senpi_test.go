//go:build e2e && linux

package e2e

import "testing"

func TestSenpi(t *testing.T) {
	t.Parallel()
	h := senpi()
	if h.spawn == nil {
		t.Skip("OMO_SENPI does not name oh-my-openagent's plugin")
	}

	// The plugin's keyword brings a directive that names ulw-plan.
	t.Run("a read of the skill is no request", func(t *testing.T) {
		tr := installed(t, h)
		batch := call("task", obj{"subagent_type": " momus ", "tasks": []obj{{"prompt": task("a")}, {"prompt": task("b"), "subagent_type": "worker"}}})
		tr.script("chief", h.skill(tr, "ulw-plan"), h.write(plan, "# Plan\n"), batch, pass)
		tr.run("ulw the importer")
		tr.contains(tr.last("chief"), "<ultrawork-mode>")
		tr.want("chief", "The agent momus "+denial, 1)
	})

	// An agent stands in for that of the plugin's version 5.
	t.Run("a new name", func(t *testing.T) {
		tr := installed(t, h)
		tr.exec("sed", "-i", `s/"metis"/"plan-reviewer"/`, tr.home+"/.config/omo/omo.json")
		tr.script("chief", h.spawn("plan-reviewer", "early"), "Denied.", h.write(plan, "# Plan\n"), h.spawn("plan-reviewer", "critic"), "Reviewed.")
		tr.script("critic", "APPROVED")
		tr.exec(append(h.command, "-p", "think")...)
		tr.want("chief", "The agent plan-reviewer "+denial, 1)
		tr.run("use ulw-plan")
	})

	t.Run("batches, first reports and waking", func(t *testing.T) {
		tr := installed(t, h)
		batch := call("task", obj{"subagent_type": "momus", "tasks": []obj{{"prompt": task("critic"), "name": "critic"}, {"prompt": task("terse"), "subagent_type": "worker"}}})
		tr.script("chief", h.write(plan, "# Plan\n"), batch, h.skill(tr, "start-work"), call("task_send", obj{"to": "critic", "message": "again"}), pass)
		tr.script("critic", "APPROVED")
		tr.script("terse", h.write("a.go", dead("idle")), "The first report. It is in a.go.", h.shell("rm a.go"), "PONYTAIL: PASS")
		tr.run("/skill:ulw-plan the importer")
		tr.want("critic", doctrine, 1)
		tr.contains(tr.last("terse"), "nothing in this repository names idle")
		tr.contains(tr.last("chief"), "The first report.")
		tr.want("chief", "The agent momus "+denial, 1)
	})

	t.Run("an answer that the host cuts off as a repeat", func(t *testing.T) {
		tr := installed(t, h)
		tr.script("chief", h.write("a.go", dead("idle")), pass, pass, "It stays.")
		tr.rpc()(obj{"type": "prompt", "message": "write a file"}, "stile: +3 −0 in 1 file, 1 finding:")
		tr.played("")
		tr.reminded("chief", 1)
		tr.contains(tr.request("chief", 2), "in new words")
		tr.contains(tr.last("chief"), "repetitive-turns")
	})

	t.Run("the work of a child in the background is unclaimed", func(t *testing.T) {
		tr := installed(t, h)
		background := call("task", obj{"subagent_type": "worker", "prompt": task("slow"), "run_in_background": true})
		tr.script("chief", background, "Waiting.", pass)
		tr.script("slow", h.shell(untilTheChiefWaits), h.write("a.go", dead("idle")), "Written.")
		tr.rpc()(obj{"type": "prompt", "message": "delegate"}, "unclaimed, so no agent was told: a.go")
		tr.played("")
		tr.want("chief", "a.go:3", 0)
	})
}
