//go:build e2e && linux

package e2e

import "testing"

func TestCopilot(t *testing.T) {
	t.Parallel()
	h := copilot()

	t.Run("a grandchild is of the chief's session", func(t *testing.T) {
		tr := installed(t, h)
		tr.script("chief", h.write(plan, "# Plan\n"), h.spawn(h.worker, "child"), pass)
		tr.script("child", h.spawn(h.worker, "grand"), "Relayed.")
		tr.script("grand", h.write("a.go", dead("idle")), h.spawn("momus", "momus"), pass, "It stays.")
		tr.script("momus", "APPROVED")
		tr.run("use ulw-plan")
		tr.want("grand", doctrine, 1)
		tr.contains(tr.last("grand"), "nothing in this repository names idle")
		tr.contains(tr.exec(stile, "status"), "nothing in this repository names idle")
	})

	// The stop while it waits is no exit, and ends neither the turn nor the session.
	t.Run("background", func(t *testing.T) {
		tr := installed(t, h)
		background := h.spawn(h.worker, "slow")[0]
		background.args.(obj)["mode"] = "background"
		tr.script("chief", h.write(plan, "# Plan\n"), h.write("a.txt", "a\n"), background, "Waiting.", h.spawn("momus", "momus"), "No marker.", pass)
		tr.script("slow", h.shell(untilTheChiefWaits), "Done.")
		tr.script("momus", "APPROVED")
		tr.run("use ulw-plan")
		tr.reminded("chief", 1)
	})

	t.Run("beside a project's Claude Code hooks", func(t *testing.T) {
		tr := installed(t, h)
		tr.exec("ln", "-s", stile, tr.home+"/../bin/stile")
		tr.exec("stile", "install", "--project", "claude")
		h.trust(tr)
		tr.script("chief", h.write("a.txt", "a\n"), "No marker.", pass)
		tr.contains(tr.run("write a file"), "stile: +1 −0 in 1 file")
		tr.reminded("chief", 1)
		if seen := tr.exec("ls", tr.home+"/.local/state/stile/sessions"); seen != "copilot\n" {
			t.Errorf("events were counted under %s", seen)
		}
	})
}
