//go:build e2e && linux

package e2e

import "testing"

func TestCodex(t *testing.T) {
	t.Parallel()

	// No hook reports that this patch was applied.
	t.Run("heredoc", func(t *testing.T) {
		h := codex("v1")
		tr := installed(t, h)
		tr.script("chief", h.shell("apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: "+plan+"\n+# Plan\n*** End Patch\nEOF"), h.spawn("momus", "momus"), pass)
		tr.script("momus", "APPROVED")
		tr.run("$ulw-plan the importer")
		tr.want("chief", "Your product is one file", 1)
	})

	t.Run("a child's task is no request", func(t *testing.T) {
		h := codex("v1")
		tr := installed(t, h)
		spawn := h.spawn(h.worker, "child")
		spawn[0].args = obj{"agent_type": h.worker, "message": "Use ulw-plan. " + task("child")}
		tr.script("chief", h.write(plan, "# Plan\n"), spawn, h.spawn("momus", "momus")[0], pass)
		tr.script("child", "Done.")
		tr.run("think")
		tr.want("chief", "The agent momus "+denial, 1)
	})

	t.Run("follow-up", func(t *testing.T) {
		h := codex("v2")
		tr := installed(t, h)
		again := call("collaboration.followup_task", obj{"target": "critic", "message": "again"})
		tr.script("chief", h.write(plan, "# Plan\n"), h.spawn("momus", "critic"), h.skill(tr, "start-work"), again, pass)
		tr.script("critic", "APPROVED")
		tr.run("ulw-plan the importer")
		tr.want("chief", "The agent momus "+denial, 1)
	})

	t.Run("a child's compaction", func(t *testing.T) {
		h := codex("v2")
		tr := installed(t, h)
		huge := h.shell("ls")
		huge.tokens = 900_000
		tr.script("chief", h.spawn(h.worker, "child"), "Done.")
		tr.script("child", huge, "Summary of "+task("child"), h.shell("ls"), "Done.")
		tr.run("delegate")
		tr.contains(tr.last("child"), "Summary of")
		tr.want("child", doctrine, 1)
	})
}
