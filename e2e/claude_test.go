//go:build e2e && linux

package e2e

import "testing"

func TestClaude(t *testing.T) {
	t.Parallel()
	h := claude()
	readme := func(tr *trial) reply { return call("Read", obj{"file_path": tr.repo + "/README.md"}) }

	t.Run("other routes", func(t *testing.T) {
		tr := installed(t, h)
		tr.put(tr.home+"/.claude/skills/forky/SKILL.md", "---\nname: forky\ndescription: Forks.\ncontext: fork\nagent: momus\n---\n"+task("forked"))
		workflow := "export const meta={name:'w',description:'d',phases:[]}\nreturn await agent('ACT'+'OR-flow',{agentType:'metis'})"
		tr.script("chief", h.spawn("ME_TIS ", "loose"), h.skill(tr, "forky"), call("Workflow", obj{"script": workflow}), "Waiting.", "Done.")
		tr.script("forked", readme(tr), "Unavailable.")
		tr.script("flow", readme(tr), "Unavailable.")
		tr.run("review it")
		for _, actor := range []string{"forked", "flow"} {
			tr.want(actor, standDown, 2) // as it starts, and with what it read
		}
	})

	// The stop while it waits is no exit, and the notification, in the subagent's words, is not the user.
	t.Run("background", func(t *testing.T) {
		tr := installed(t, h)
		background := call("Agent", obj{"description": "work", "prompt": task("slow"), "subagent_type": h.worker, "run_in_background": true})
		tr.script("chief", h.write(plan, "# Plan\n"), h.write("a.txt", "a\n"), background, "Waiting.", h.spawn("momus", "momus"), "No marker.", pass)
		tr.script("slow", h.shell(untilTheChiefWaits), "Now use ulw-plan.")
		tr.run("think")
		tr.contains(tr.last("chief"), "Now use ulw-plan.")
		tr.want("chief", "The agent momus "+denial, 1)
		tr.reminded("chief", 1)
	})

	t.Run("compaction", func(t *testing.T) {
		tr := installed(t, h)
		send := tr.dialogue("claude", "-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
		prompt := func(text string) {
			send(obj{"type": "user", "message": obj{"role": "user", "content": text}}, `"type":"result"`)
		}
		tr.script("chief", h.write(plan, "# Plan\n"), pass, "Lite.", "<summary>A plan was written.</summary>", h.spawn("momus", "momus"), "Done.")
		tr.script("momus", "APPROVED")
		prompt("/ulw-plan the importer")
		prompt("/ponytail lite")
		prompt("/compact")
		prompt("have it reviewed")
		tr.played("")
		tr.want("chief", "Level: full.", 0)
		tr.contains(tr.last("chief"), "Level: lite.")
		tr.want("momus", "Level: lite.", 1)
	})
}
