//go:build e2e && linux

package e2e

import "testing"

func TestQwen(t *testing.T) {
	t.Parallel()
	h := qwen()

	// Finished tasks stay in the list that says whether the chief waits.
	t.Run("background and loose names", func(t *testing.T) {
		tr := installed(t, h)
		background := h.spawn(h.worker, "slow")[0]
		background.args.(obj)["run_in_background"] = true
		tr.script("chief", h.write(plan, "# Plan\n"), h.write("a.txt", "a\n"), background, "Waiting.", h.spawn("MoMus", "momus"), "No marker.", pass)
		tr.script("slow", h.shell(untilTheChiefWaits), "Now use ulw-plan.")
		tr.run("think")
		tr.want("chief", "The agent momus "+denial, 1)
		tr.reminded("chief", 1)
	})
}
