//go:build e2e && linux

package e2e

import "testing"

func TestGemini(t *testing.T) {
	t.Parallel()
	h := gemini()

	t.Run("the off switch in CI", func(t *testing.T) {
		tr := installed(t, h)
		tr.env = append(tr.env, "GITHUB_SHA=0", "STILE_DISABLE=1")
		tr.script("chief", "Hello.")
		tr.run("hello")
		tr.want("chief", doctrine, 0)
	})

	t.Run("reports are never lost", func(t *testing.T) {
		tr := installed(t, h)
		general := func(text string) reply { return call("complete_task", obj{"result": obj{"response": text}}) }
		tr.script("chief", h.spawn(h.worker, "late"), h.spawn(h.worker, "terse"), h.spawn("generalist", "general"), pass)
		tr.script("late", h.write("a.txt", "a\n"), "Stopping in plain text.", h.report("The recovered report."))
		tr.script("terse", h.write("b.txt", "b\n"), h.report("The first report."), h.report("PONYTAIL: PASS"))
		tr.script("general", h.write("c.txt", "c\n"), general("The general report."), general("PONYTAIL: PASS"))
		tr.run("delegate")
		for _, report := range []string{"The recovered report.", "The first report.", "The general report."} {
			tr.contains(tr.last("chief"), report)
		}
	})
}
