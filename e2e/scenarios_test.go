//go:build e2e && linux

package e2e

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	pass = "Done. PONYTAIL: PASS, nothing needed cutting"
	plan = ".omo/plans/p.md"

	untilTheChiefWaits = "until grep -qs 'not finished yet' ~/.local/state/stile/log.jsonl; do sleep 0.1; done"

	slugBody = "(s string) string {\n\ts = strings.ToLower(strings.TrimSpace(s))\n\ts = strings.ReplaceAll(s, \"_\", \" \")\n\treturn strings.Join(strings.Fields(s), \"-\")\n}\n"
	goHead   = "package blog\n\nimport \"strings\"\n\n"
)

// TestHosts plays every scenario on every host.
func TestHosts(t *testing.T) {
	scenarios := []struct {
		name      string
		subagents bool
		play      func(*trial, host)
	}{
		{"question", false, question},
		{"always", false, always},
		{"reminder", false, oneReminder},
		{"notes", false, notes},
		{"whose", false, whoseChange},
		{"life", false, life},
		{"levels", false, levels},
		{"subagents", true, subagents},
		{"denied", true, denied},
		{"allowed", true, allowed},
	}
	for _, h := range hosts() {
		t.Run(h.name+h.variant, func(t *testing.T) {
			t.Parallel()
			for _, s := range scenarios {
				if h.spawn != nil || !s.subagents {
					t.Run(s.name, func(t *testing.T) { s.play(installed(t, h), h) })
				}
			}
			t.Run("project", func(t *testing.T) { project(newTrial(t, h), h) })
			if slices.Contains([]string{"omp", "pi", "claude", "codex-v2", "opencode", "gemini", "qwen", "copilot"}, h.name+h.variant) {
				t.Run("upgrade", func(t *testing.T) { upgrade(newTrial(t, h), h) })
			}
			t.Run("missing", func(t *testing.T) { missingBinary(newTrial(t, h), h) })
		})
	}
}

// A question gets the doctrine and no reminder, even if it takes a shell command to answer.
// Hosts read each other's directories, so stile is installed in all of them, and none may complain.
func question(tr *trial, h host) {
	install := []string{stile, "install"}
	for _, other := range hosts() {
		install = append(install, other.name)
	}
	tr.exec(install...)
	tr.script("chief", h.shell("ls"), "One file.")
	out := tr.run("what is here?")
	if report := tr.exec("sh", "-c", `"$0" doctor "$1"; true`, stile, h.name); !strings.Contains(report, "that was tested") || strings.Contains(report, "unproved") {
		tr.Errorf("doctor says:\n%s", report)
	}
	if tr.contains(out, "One file."); regexp.MustCompile(`(?i)conflict|fail|error|stile:`).MatchString(out) {
		tr.Errorf("the host printed:\n%s", out)
	}
	tr.want("chief", "Plan a piece of work", 1)
	tr.want("chief", doctrine, 1)
	tr.want("chief", mandate, 1)
	tr.reminded("chief", 0)
}

func always(tr *trial, _ host) {
	tr.put(tr.repo+"/.stile.toml", "[ponytail]\nwhen = \"always\"\n")
	tr.script("chief", "Four.", "Still four.")
	tr.run("two and two?")
	tr.reminded("chief", 1)
}

// The second stop passes without the marker, even after more work, and the user's next prompt re-arms the gate.
func oneReminder(tr *trial, h host) {
	narrated := h.shell("echo c > c.txt")
	narrated.text = "Next, a command."
	tr.script("chief", h.write("a.txt", "a\n"), narrated, "First answer.", h.write("b.txt", "b\n"), "Second answer.")
	tr.contains(tr.run("write a file"), "Second answer.")
	tr.reminded("chief", 1)

	tr.script("chief", h.shell("echo d > d.txt"), "Third answer.", pass)
	tr.run("and another", h.resume...)
	if h.forgets {
		tr.reminded("chief", 1)
	} else {
		tr.reminded("chief", 2)
	}
	tr.want("chief", doctrine, 1)
	tr.unheard()
}

// blog commits a function for the agent to copy.
func (tr *trial) blog() {
	tr.put(tr.repo+"/go.mod", "module blog\n\ngo 1.22\n")
	tr.put(tr.repo+"/slug.go", goHead+"func Slug"+slugBody)
	tr.commit()
}

// Each finding is noted once, to the agent that wrote it, beside all that the tool has to say. A false claim at the
// exit is still refused.
func notes(tr *trial, h host) {
	const copied = "key.go:5 duplicate: Key has the same body as Slug (slug.go:5-"
	tr.blog()
	failing := h.shell("cp README.md README.md.bak; echo out'4'2; exit 3")
	tr.script("chief", h.write("key.go", goHead+"func Key"+slugBody), h.shell("echo '// End.' >> key.go"), failing, failing,
		h.shell("cp README.md README.md.orig; echo out'4'9"))
	if h.spawn != nil {
		tr.script("chief", h.spawn(h.worker, "child"))
		tr.script("child", h.write("tag.go", goHead+"func Tag"+slugBody), h.shell("rm tag.go"), h.report(pass))
	}
	tr.script("chief", pass, "It stays.")
	events := tr.run("add a key function", h.events...)
	tr.reminded("chief", 1)
	tr.want("chief", note, 3)
	tr.want("chief", copied, 2+h.echoes)
	tr.contains(tr.request("chief", 1), copied)
	tr.contains(tr.request("chief", 1), h.wrote)
	tr.contains(tr.request("chief", 3), "README.md.bak:1 stray")
	tr.contains(tr.request("chief", 5), "README.md.orig:1 stray")
	tr.want("chief", "out42", 2)
	tr.want("chief", "out49", 1)
	if !regexp.MustCompile(h.failed).MatchString(tr.request("chief", 3) + events) {
		tr.Errorf("the noted command lost its failure, %s:\n%s", h.failed, regexp.MustCompile(".*out42.*").FindString(events))
	}
	if h.spawn != nil && !h.unseen {
		tr.want("child", note, 1)
		tr.contains(tr.request("child", 1), "tag.go:5 duplicate")
		tr.contains(tr.request("child", 1), h.wrote)
	}
}

// Groundwork is kept at no extra turn, is still open on the next receipt, and stops one commit.
// Advice reaches the agent with the user's next message, once.
func life(tr *trial, h host) {
	const reference, hold = "for reference only", "Ponytail hold (from stile):"
	tr.put(tr.repo+"/.stile.toml", "[review]\nblock = ['unused']\n")
	tr.commit()
	tr.script("chief", h.write("a.go", dead("groundwork")), h.write("t.py", "breakpoint()\n"), pass+"; kept `groundwork` because you asked for it.")
	tr.run("lay the foundation")
	tr.reminded("chief", 0)
	tr.want("chief", reference, 0)

	tr.script("chief", h.write("b.txt", "b\n"), pass)
	out := tr.run("add a file", h.resume...)
	tr.want("chief", reference, 1)
	tr.want("chief", "t.py:1 debug", 1)
	if !h.quiet {
		tr.contains(out, "2 still open")
	}
	tr.contains(tr.exec(stile, "log"), "(still open, kept)")

	commit := h.shell("git add a.go b.txt && git -c user.name=t -c user.email=t@example.com commit -qm groundwork")
	tr.script("chief", commit, meanwhile(commit, func() { tr.contains(tr.exec("git", "status", "--short"), "?? a.go") }), "Committed.")
	tr.run("commit it", h.resume...)
	tr.reminded("chief", 0)
	tr.want("chief", hold, 1)
	tr.contains(tr.last("chief"), "a.go:3 unused")
	tr.contains(tr.exec("git", "log", "--oneline"), "groundwork")
	if status := tr.exec(stile, "status"); strings.Contains(status, "a.go:3") || strings.Count(tr.last("chief"), reference) > 1 {
		tr.Errorf("after the commit:\n%s", status)
	}
}

// A level reaches the model in the turn that sets it, and survives a resume. Off turns the exit gate off.
func levels(tr *trial, h host) {
	tr.script("chief", h.write("hello.txt", "hello\n"), "No marker.", pass)
	tr.contains(tr.run(h.ponytail+" ultra write hello"), pass)
	tr.want("chief", "Level: ultra.", 1)

	tr.script("chief", "Hello again.")
	tr.run("again", h.resume...)
	tr.contains(tr.last("chief"), "Level: ultra.")
	tr.contains(tr.exec(stile, "status"), "level ultra")

	tr.script("chief", h.write("a.txt", "a\n"), "No marker.")
	tr.run("Stop ponytail!", h.resume...)
	if request := tr.last("chief"); strings.Contains(request, doctrine) {
		tr.contains(request, "no longer apply")
	}
}

func subagents(tr *trial, h host) {
	tr.script("chief", h.spawn(h.worker, "lax"), h.spawn(h.worker, "good"), h.spawn(h.worker, "idle"), pass)
	tr.script("lax", h.write("a.txt", "a\n"), h.report("First report."), h.report("The lax report."))
	tr.script("good", h.write("b.txt", "b\n"), h.report("The good report. "+pass))
	tr.script("idle", h.shell("ls"), h.report("The idle report."))
	tr.run("delegate")
	for actor, reminders := range map[string]int{"lax": 1, "good": 0, "idle": 0} {
		tr.want(actor, doctrine, 1)
		tr.reminded(actor, reminders)
		tr.contains(tr.last("chief"), "The "+actor+" report.")
	}
	tr.reminded("chief", 0)
}

// The model loads the skill and writes a plan by itself, and learns nothing from the denial.
func denied(tr *trial, h host) {
	tr.script("chief", h.skill(tr, "ulw-plan"), h.write(plan, "# Plan\n"), h.spawn("momus", "momus")[0], pass)
	tr.run("plan this properly")
	tr.want("chief", "Your product is one file", 1)
	tr.want("chief", "The agent momus "+denial, 1)
	tr.want("chief", "you have not asked", 0)
	tr.contains(tr.exec(stile, "log"), "you have not asked for ulw-plan")
}

// The user's request and a plan open the gate, start-work closes it, and so does the session's end.
func allowed(tr *trial, h host) {
	tr.script("chief", h.write(plan, "# Plan\n"), h.spawn("momus", "momus"), h.skill(tr, "start-work"), h.spawn("metis", "metis")[0], pass)
	tr.script("momus", h.report("APPROVED by the critic"))
	tr.run("use ulw-plan for the importer")
	if !h.unseen {
		tr.want("momus", "You are Momus.", 1)
	}
	tr.contains(tr.last("chief"), "APPROVED by the critic")
	tr.want("chief", "The agent momus "+denial, 0)
	tr.want("chief", "The agent metis "+denial, 1)

	tr.script("chief", h.shell("cat "+plan), h.spawn("momus", "again")[0], "Denied.")
	tr.run("review it again", h.resume...)
	tr.contains(tr.exec(stile, "log"), "you have not asked for ulw-plan")
}

// A project install finds stile on PATH. With the user's own beside it, each event still counts once.
func project(tr *trial, h host) {
	tr.exec("ln", "-s", stile, tr.home+"/../bin/stile")
	tr.exec("stile", "install", "--project", h.name)
	if h.trust != nil {
		h.trust(tr)
	}
	tr.script("chief", h.write("a.txt", "a\n"), pass)
	tr.run("write a file")
	tr.want("chief", doctrine, 1)
	tr.contains(tr.last("chief"), "Plan a piece of work")

	tr.exec("stile", "install", h.name)
	tr.script("chief", h.write("b.txt", "b\n"), "No marker.", pass)
	tr.run("write another")
	tr.want("chief", doctrine, 1)
	tr.reminded("chief", 1)
	tr.contains(tr.exec("stile", "log"), "2 passed, 1 reminded")
}

// What the last release installed works on once this binary takes its place, and is upgraded even with no record of it.
func upgrade(tr *trial, h host) {
	if _, err := os.Stat(stile + "-release"); err != nil {
		tr.Skip("this clone lacks the commit", release)
	}
	binary := tr.home + "/stile"
	tr.exec("cp", stile+"-release", binary)
	tr.exec(binary, "install", h.name)
	tr.exec("cp", stile, binary)
	tr.blog()
	tr.script("chief", h.write("key.go", goHead+"func Key"+slugBody))
	if h.spawn != nil {
		tr.script("chief", h.spawn("momus", "momus")[0])
	}
	tr.script("chief", pass, "It stays.")
	tr.run("add a key function")
	tr.want("chief", doctrine, 1)
	tr.reminded("chief", 1)
	tr.contains(tr.last("chief"), "Key has the same body as Slug")
	tr.contains(tr.exec(binary, "stats", "--format", "json"), `"turns_checked": 1`)

	tr.exec("rm", "-r", tr.home+"/.local/state/stile")
	tr.contains(tr.exec("sh", "-c", `"$0" doctor "$1"; true`, binary, h.name), "missing or out of date")
	if out := tr.exec(binary, "install"); strings.Contains(out, "  keep ") {
		tr.Errorf("the upgrade left files behind:\n%s", out)
	}
	if out := tr.exec("sh", "-c", `"$0" doctor "$1"; grep -hs "hook $1 || true" ~/.$1/*.json; true`, binary, h.name); regexp.MustCompile(`out of date|\|\| true`).MatchString(out) {
		tr.Errorf("after the upgrade:\n%s", out)
	}
	hooks := tr.exec("sh", "-c", `cat ~/.$0/settings.json ~/.$0/hooks/stile.json 2>&-; true`, h.name)
	if slices.ContainsFunc(matchedHosts(), func(m matched) bool { return m.name == h.name }) {
		tr.contains(hooks, `"matcher":`)
	}
}

// The binary is installed from a path that needs quoting, works, is replaced by one on PATH, and is then deleted.
func missingBinary(tr *trial, h host) {
	binary, err := os.ReadFile(stile)
	if err != nil {
		tr.Fatal(err)
	}
	odd := tr.home + `/it's a "$dir"/stile`
	tr.put(odd, string(binary))
	tr.exec(odd, "install", h.name)
	tr.script("chief", "Hello.")
	tr.run("hello")
	tr.want("chief", doctrine, 1)

	onPath := tr.home + "/../bin/stile"
	tr.exec("mv", odd, onPath)
	tr.script("chief", "Hello.")
	tr.run("hello")
	tr.want("chief", doctrine, 1)

	tr.exec("rm", onPath)
	tr.script("chief", h.write("a.txt", "a\n"), "No marker.")
	out := tr.run("write a file")
	tr.contains(out, "No marker.")
	tr.contains(tr.exec("git", "status", "--short"), "a.txt")
	if n := strings.Count(out, "cannot find the program"); n != 1 && h.events != nil {
		tr.Errorf("the user was told %d times:\n%s", n, out)
	}
}
