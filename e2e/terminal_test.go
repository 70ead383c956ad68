//go:build e2e && linux

package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// terminal starts a host's own interface under tmux. With SCREENS set, its last screen is logged even if the test passes.
func (tr *trial) terminal(args ...string) {
	tr.tmux(append([]string{"new-session", "-d", "-x", "150", "-y", "60"}, args...)...)
	tr.Cleanup(func() {
		if tr.Failed() || os.Getenv("SCREENS") != "" {
			tr.Log("\n" + strings.TrimSpace(tr.tmux("capture-pane", "-p")))
		}
		tr.tmux("kill-server")
	})
}

func (tr *trial) tmux(args ...string) string {
	tr.Helper()
	return tr.exec(append([]string{"tmux", "-u", "-S", tr.home + "/tmux.sock"}, args...)...)
}

// await polls the screen until it passes a test.
func (tr *trial) await(what string, ready func(screen string) bool) {
	tr.Helper()
	for start := time.Now(); !ready(tr.tmux("capture-pane", "-p")); time.Sleep(200 * time.Millisecond) {
		if time.Since(start) > 90*time.Second {
			tr.Fatalf("no %s on the screen", what)
		}
	}
}

// see waits for text to be on the screen.
func (tr *trial) see(text string) {
	tr.Helper()
	tr.await(text, func(screen string) bool { return strings.Contains(screen, text) })
}

// rest waits for the screen to stop changing: no spinner turns, and what was typed has been taken in.
func (tr *trial) rest() {
	tr.Helper()
	var screens []string
	tr.await("rest", func(screen string) bool {
		screens = append(screens, strings.ReplaceAll(screen, "●", " ")) // it blinks while a prompt waits
		return len(screens) >= 4 && len(slices.Compact(slices.Clone(screens[len(screens)-4:]))) == 1
	})
}

// enter types a line and waits for the answer. Enter comes apart from the text, or it would be taken for part of a paste.
func (tr *trial) enter(line, answer string) {
	tr.Helper()
	tr.rest()
	tr.tmux("send-keys", "-l", line)
	tr.rest()
	tr.tmux("send-keys", "Enter")
	tr.see(answer)
}

// approveUntil answers yes to each of Claude Code's permission prompts until text is on the screen.
func (tr *trial) approveUntil(text string) {
	tr.Helper()
	asks := func(screen string) bool {
		return strings.Contains(screen, "Do you want to") || strings.Contains(screen, "Enter to stay in auto mode")
	}
	tr.await(text, func(screen string) bool {
		if !asks(screen) && !strings.Contains(screen, "❯ No") {
			return strings.Contains(screen, text)
		}
		if tr.rest(); strings.Contains(tr.tmux("capture-pane", "-p"), "❯ No") {
			tr.tmux("send-keys", "Down")
		} else {
			tr.tmux("send-keys", "Enter")
		}
		return false
	})
}

// verdict plays a false claim that the agent stands by. Its notice and a receipt of several lines must be on the screen
// together once the host is at rest, and the model must have neither in the next turn.
func (tr *trial) verdict() {
	tr.Helper()
	tr.rest()
	tr.blog()
	copies := "cat > key.go <<'E'\n" + goHead + "func Key" + slugBody + "\nfunc idle() {}\nE\necho 'x = 1' > k.lua"
	tr.script("chief", tr.host.shell(copies), pass, "It stays.", "You are welcome.")
	tr.enter(tr.host.ponytail+" full add them", "ponytail is now full")
	tr.approveUntil("It stays.")
	tr.rest()
	tr.await("notice and receipt", func(screen string) bool {
		return !slices.ContainsFunc([]string{
			"stile: reminded the agent, which gets one more turn: ", "stile: +12 −0 in 2 files, 2 findings:", "key.go:11 unused", "not read: Lua",
		}, func(text string) bool { return !strings.Contains(screen, text) })
	})
	tr.enter("thanks", "You are welcome.")
	tr.unheard()
}

// TestTerminal covers what shows, or happens, only in the hosts' interactive interfaces.
func TestTerminal(t *testing.T) {
	t.Parallel()
	const why = "you have not asked for ulw-plan"

	t.Run("omp", func(t *testing.T) {
		t.Parallel()
		h := omp()
		tr := installed(t, h)
		tr.exec(stile, "install", "claude", "codex", "opencode", "gemini", "pi") // it reads their commands too
		tr.script("chief", h.write(plan, "# Plan\n"), h.write("a.txt", "a\n"), h.spawn("momus", "early"), "No marker.", pass, "Ultra.", h.spawn("momus", "momus"), "Reviewed.", "Audited.")
		tr.script("momus", h.report("APPROVED"))
		tr.terminal(h.command...)
		tr.see("ponytail: full")
		tr.enter("think", "PONYTAIL: PASS")
		tr.see(why)
		tr.enter("/ponytail", "ponytail is full")
		tr.enter("$ponytail ultra", "ponytail: ultra")
		tr.see("Ultra.")
		tr.enter("/ponytail lite", "ponytail: lite")
		tr.enter("/skill:ulw-plan the importer", "Reviewed.")
		tr.enter("/ponytail-review please", "Audited.")
		tr.played("")
		tr.want("chief", "Level: lite.", 1)
		tr.contains(tr.last("chief"), stile+"' review")
		tr.verdict()

		// Nothing is drawn between these two notices, so the second could take the place of the first.
		both := call("task", obj{"context": "none", "tasks": []obj{{"agent": "task", "task": task("one")}, {"agent": "task", "task": task("two")}}})
		tr.script("chief", both, "Both done. "+pass)
		for _, actor := range []string{"one", "two"} {
			tr.script(actor, h.write(actor+".txt", "a\n"), h.report("No marker."), h.report(pass))
		}
		tr.enter("delegate", "Both done.")
		tr.await("two notices", func(screen string) bool { return strings.Count(screen, "stile: reminded task") == 2 })
	})

	t.Run("pi", func(t *testing.T) {
		t.Parallel()
		tr := installed(t, pi())
		tr.script("chief", "Hello there.", "Audited.")
		tr.terminal(tr.host.command...)
		tr.see("ponytail: full")
		tr.enter("/ponytail ultra say hello", "Hello there.")
		tr.see("ponytail: ultra")
		tr.enter("/ponytail-review please", "Audited.")
		tr.want("chief", "Level: ultra.", 1)
		tr.contains(tr.last("chief"), stile+"' review")
		tr.verdict()
	})

	t.Run("senpi", func(t *testing.T) {
		t.Parallel()
		tr := installed(t, senpi())
		tr.terminal(tr.host.command...)
		tr.see("ponytail: full")
		tr.verdict()
	})

	// Only in auto mode does a subagent end through SubagentHandback, and only here can auto mode be approved by hand.
	t.Run("claude", func(t *testing.T) {
		t.Parallel()
		h := claude()
		tr := installed(t, h)
		tr.put(tr.home+"/.claude.json", marshal(obj{
			"hasCompletedOnboarding": true, "customApiKeyResponses": obj{"approved": []string{"sk-ant-made-up"}},
			"projects": obj{tr.repo: obj{"hasTrustDialogAccepted": true}},
		}))
		handBack := func(text string) reply { return call("SubagentHandback", obj{"message": text}) }
		tr.script("chief", "Level set.", h.spawn("momus", "momus"), h.spawn(h.worker, "terse"), "Waiting.", "No marker.", pass)
		tr.script("terse", h.write("a.txt", "a\n"), handBack("The first report."), handBack("PONYTAIL: PASS"))
		tr.terminal("claude", "--permission-mode", "auto")
		tr.see("auto mode")
		tr.enter("/ponytail lite", "ponytail is now lite")
		tr.enter("delegate", why)
		tr.approveUntil("nothing needed cutting")
		tr.contains(tr.last("terse"), reminder)
		tr.contains(tr.last("chief"), "The first report.")
		tr.verdict()
		if screen := tr.tmux("capture-pane", "-p", "-S", "-"); strings.Contains(screen, "reported a problem") {
			t.Error("a reminder is labelled a problem")
		}
	})

	t.Run("codex", func(t *testing.T) {
		t.Parallel()
		h := codex("v2")
		tr := installed(t, h)
		h.trust(tr)
		tr.script("chief", "Level set.")
		tr.terminal("codex", "--no-daemon", "-s", "danger-full-access")
		tr.see("Trust all and continue")
		tr.enter("2", "Ask Codex")
		tr.enter("$ponytail lite now", "ponytail is now lite")
		tr.see("Level set.")
		tr.contains(tr.last("chief"), "Level: lite.")
		tr.exec(stile, "doctor")
		tr.verdict()
	})

	for _, h := range []host{opencode(), kilo()} {
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			tr := installed(t, h)
			tr.script("chief", h.write("a.txt", "a\n"), h.spawn("momus", "momus"), "No marker.", pass, "Level set.")
			tr.terminal(h.name)
			tr.see("Ask anything")
			tr.enter("write a file", "momus was denied") // first, because a toast raised on the home screen hides the next
			tr.see("PONYTAIL: PASS")
			tr.enter("/ponytail lite", "ponytail is now lite")
			tr.see("Level set.")
			tr.played("")
			tr.verdict()
		})
	}

	// It shows only what a stop hook says, so other notices wait for that.
	t.Run("qwen", func(t *testing.T) {
		t.Parallel()
		h := qwen()
		tr := installed(t, h)
		tr.script("chief", h.spawn("momus", "early"), "Denied.", h.write(plan, "# Plan\n"), h.spawn("momus", "momus"), pass, "Compacted.")
		tr.script("momus", "APPROVED")
		tr.terminal(h.command...)
		tr.see("Type your message")
		tr.enter("think", why)
		tr.enter("/ulw-plan the importer", "PONYTAIL: PASS")
		tr.enter("/compress", "compressed")
		tr.enter("go on", "Compacted.")
		tr.played("")
		tr.want("chief", doctrine, 1)
		tr.verdict()
	})

	// A skill reaches the hook expanded.
	t.Run("copilot", func(t *testing.T) {
		t.Parallel()
		h := copilot()
		tr := installed(t, h)
		h.trust(tr)
		tr.script("chief", h.spawn("momus", "early"), "Denied.", h.write(plan, "# Plan\n"), h.spawn("momus", "momus"), pass, "A summary.", "Compacted.")
		tr.script("momus", "APPROVED")
		tr.terminal(h.command...)
		tr.see("/ commands")
		tr.enter("think", why)
		tr.enter("/ulw-plan the importer", "PONYTAIL: PASS")
		tr.enter("/compact", "Compaction completed")
		tr.enter("go on", "Compacted.")
		tr.played("")
		tr.want("chief", doctrine, 1)
		tr.verdict()
	})

	// The user's choice of a skill looks like the model's, and compaction has no event of its own.
	t.Run("gemini", func(t *testing.T) {
		t.Parallel()
		h := gemini()
		tr := installed(t, h)
		huge := say("Level set.")
		huge.tokens = 900_000
		tr.script("chief", h.write(plan, "# Plan\n"), h.spawn("momus", "momus"), pass, huge, "Compacted.")
		tr.script("momus", h.report("APPROVED"))
		tr.terminal(h.command...)
		tr.see("Type your message")
		tr.enter("/ulw-plan the importer", "PONYTAIL: PASS")
		tr.enter("/ponytail lite", "ponytail is now lite")
		tr.see("Level set.")
		tr.enter("go on", "Compacted.")
		tr.played("")
		tr.contains(tr.last("chief"), aside)
		tr.want("chief", "Level: lite.", 1)
		tr.verdict()
	})
}
