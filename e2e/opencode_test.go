//go:build e2e && linux

package e2e

import "testing"

func TestOpenCode(t *testing.T) {
	t.Parallel()
	h := opencode()

	t.Run("narration, agent and model", func(t *testing.T) { narration(installed(t, h), h) })

	t.Run("commands", func(t *testing.T) {
		tr := installed(t, h)
		tr.put(tr.home+"/.config/opencode/commands/critic.md", "---\ndescription: Reviews.\nagent: momus\nsubtask: true\n---\n"+task("momus"))
		tr.script("chief", "Lite.")
		tr.run("lite", "--command", "ponytail")
		tr.want("chief", "stile: ponytail is now lite", 1)
		tr.script("chief", "Denied.")
		tr.run("it", "-c", "--command", "critic")
		tr.want("chief", "The agent momus "+denial, 1)
		tr.script("chief", "Still here.")
		tr.run("are you there?", "-c")
	})

	// These agents stand in for oh-my-openagent's, under its display names.
	t.Run("a planner and a plan made by shell", func(t *testing.T) {
		tr := installed(t, h)
		const planner, critic = "Prometheus - Plan Builder", "Momus - Plan Critic"
		tr.put(tr.home+"/.config/opencode/agents/"+planner+".md", "---\ndescription: Plans.\nmode: primary\n---\nPlan.\n")
		tr.put(tr.home+"/.config/opencode/agents/"+critic+".md", "---\ndescription: Judges.\nmode: subagent\n---\nJudge.\n")
		tr.put(tr.repo+"/scaffold.sh", "mkdir -p .omo/plans; echo '# Plan' > "+plan)
		tr.script("chief", h.spawn(critic, "early"), h.shell("sh scaffold.sh"), h.spawn(critic, "momus"), pass)
		tr.script("momus", "OKAY")
		tr.run("the importer", "--agent", planner)
		tr.want("chief", "The agent momus "+denial, 1)
	})

	t.Run("compaction", func(t *testing.T) {
		tr := installed(t, h)
		huge := h.write("a.txt", "a\n")
		huge.tokens = 900_000
		tr.script("chief", huge, "No marker.", pass)
		tr.run("write a file")
		tr.contains(tr.last("chief"), aside)
		tr.want("chief", doctrine, 1)
		tr.reminded("chief", 1)
	})
}

func TestKilo(t *testing.T) {
	t.Parallel()
	narration(installed(t, kilo()), kilo())
}

// In this provider's stream, text completes before anything shows that a tool call follows.
func narration(tr *trial, h host) {
	tr.put(tr.home+"/.config/"+h.name+"/agents/scribe.md", "---\ndescription: Writes.\nmode: primary\n---\nYou are the scribe.\n")
	narrated := h.spawn(h.worker, "terse")[0]
	narrated.text = "Now a helper."
	tr.script("chief", h.write("a.txt", "a\n"), narrated, "First answer.", "Second answer.")
	tr.script("terse", h.write("b.txt", "b\n"), "The first report.", "PONYTAIL: PASS")
	tr.contains(tr.run("write a file", "-m", "blocks/other", "--agent", "scribe"), "Second answer.")
	tr.reminded("chief", 1)
	tr.want("chief", "You are the scribe.", 1)
	tr.contains(tr.last("chief"), "blocks/other")
	tr.contains(tr.last("chief"), "The first report.")
	tr.contains(tr.exec(stile, "log"), "2 passed, 2 reminded")
}

func TestOpenCode2(t *testing.T) {
	t.Parallel()
	h := opencode2()

	t.Run("the first report, and a patch", func(t *testing.T) {
		tr := installed(t, h)
		tr.exec("sed", "-i", `s/"other"/"gpt-5"/g`, tr.home+"/.config/opencode/opencode.json")
		patch := call("patch", obj{"patchText": "*** Begin Patch\n*** Add File: a.go\n+package blog\n+\n+func idle() {}\n*** End Patch"})
		tr.script("chief", h.spawn(h.worker, "terse"), pass)
		tr.script("terse", patch, "The first report.", "PONYTAIL: PASS")
		tr.run("delegate", "-m", "mock/gpt-5")
		tr.contains(tr.last("terse"), "a.go:3 unused")
		tr.contains(tr.last("chief"), "The first report.")
	})

	t.Run("a server and a subagent in the background", func(t *testing.T) {
		tr := installed(t, h)
		slow := h.spawn(h.worker, "slow")[0]
		slow.args.(obj)["background"] = true
		tr.script("chief", call("shell", obj{"command": "tail -f README.md", "background": true}), h.write("a.txt", "a\n"), slow, "Waiting.", "No marker.", pass)
		tr.script("slow", h.shell(untilTheChiefWaits), "Now use ulw-plan.")
		tr.terminal("opencode", "--standalone")
		tr.see("Ask anything")
		tr.enter("think", "stile: +1 −0 in 1 file")
		tr.played("")
		tr.reminded("chief", 1)
	})

	// A skill is picked with @, and a subtask command starts its agent with no tool hook.
	t.Run("terminal", func(t *testing.T) {
		tr := installed(t, h)
		tr.put(tr.home+"/.config/opencode/commands/critic.md", "---\ndescription: Reviews.\nagent: momus\nsubtask: true\n---\n"+task("sneak"))
		tr.script("chief", h.spawn("momus", "early"), "Denied.", "Level set.", "Refused.", h.write(plan, "# Plan\n"), h.spawn("momus", "momus"), "Reviewed.", h.spawn("metis", "late"), "Closed.")
		tr.script("sneak", call("read", obj{"path": "README.md"}), "Unavailable.")
		tr.script("momus", "APPROVED")
		pick := func(skill, answer string) {
			tr.tmux("send-keys", "-l", "@"+skill)
			tr.rest()
			tr.tmux("send-keys", "Enter")
			tr.enter(" the importer", answer)
		}
		tr.terminal("opencode", "--standalone")
		tr.see("Ask anything")
		tr.enter("think", "you have not asked for ulw-plan")
		tr.enter("/ponytail lite", "Level set.")
		tr.want("chief", "Level: lite.", 1)
		tr.enter("/critic it", "Refused.")
		tr.want("sneak", "A scratch repository.", 0)
		pick("ulw-plan", "Reviewed.")
		pick("start-work", "Closed.")
		tr.played("")
		tr.want("chief", "The agent metis "+denial, 1)
		tr.verdict()
	})
}

// Version 5 of oh-my-openagent cannot be installed, so a skill and an agent stand in for its own.
func TestNewNamesOfOhMyOpenagent(t *testing.T) {
	t.Parallel()
	h := opencode()
	tr := installed(t, h)
	tr.put(tr.home+"/.config/opencode/skills/ulw-execute/SKILL.md", "---\nname: ulw-execute\ndescription: Works.\n---\nWork.\n")
	tr.put(tr.home+"/.config/opencode/agents/plan-reviewer.md", "---\ndescription: Judges.\nmode: subagent\n---\nJudge.\n")
	tr.script("chief", h.write(plan, "# Plan\n"), h.spawn("momus", "momus"), h.skill(tr, "ulw-execute"), h.spawn("metis", "late"), h.spawn("plan-reviewer", "own"), "Done.")
	tr.script("momus", "OKAY")
	tr.script("own", "The user's own agent.")
	tr.run("use ulw-plan")
	tr.want("chief", "The agent metis "+denial, 1)
}
