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
