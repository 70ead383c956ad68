//go:build e2e && linux

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestOmp(t *testing.T) {
	t.Parallel()
	h := omp()
	eval := func(code string) reply { return call("eval", obj{"language": "js", "code": code}) }

	t.Run("yield", func(t *testing.T) {
		tr := installed(t, h)
		schema := obj{"type": "object", "properties": obj{"n": obj{"type": "number"}}, "required": []string{"n"}, "additionalProperties": false}
		closed := call("task", obj{"context": "none", "tasks": []obj{{"agent": "task", "task": task("beside"), "outputSchema": schema}}})
		tr.script("chief", h.spawn("task", "terse"), h.spawn("task", "prose"), closed, pass)
		tr.script("terse", h.write("a.txt", "a\n"), h.report("The first report."), h.report("PONYTAIL: PASS"))
		last := func(text string) reply { return reply{text: text, tool: "yield", args: obj{"type": "result"}} }
		tr.script("prose", h.write("b.txt", "b\n"), last("A report in prose."), last("PONYTAIL: PASS"))
		tr.script("beside", h.write("c.txt", "c\n"), reply{text: pass, tool: "yield", args: obj{"data": obj{"n": 4711}}})
		tr.run("delegate")
		for _, report := range []string{"The first report.", "A report in prose.", "4711"} {
			tr.contains(tr.last("chief"), report)
		}
	})

	t.Run("other routes", func(t *testing.T) {
		tr := installed(t, h)
		tr.script("chief", call("task", obj{"agent": " metis ", "task": task("flat")}),
			eval(`const h = await agent("ACT" + "OR-sneak", {agent: "momus"}); try { display(await h.wait()) } catch (e) { display(e.message) }`), "Done.")
		tr.script("sneak", call("read", obj{"path": "README.md"}), h.report("APPROVED all the same"))
		tr.run("review it", "--no-session")
		tr.want("sneak", "A scratch repository.", 0)
		tr.want("chief", "The agent metis "+denial, 1)
		tr.contains(tr.last("chief"), "The agent momus "+denial)
		tr.want("chief", "APPROVED all the same", 0)
	})

	t.Run("hub", func(t *testing.T) {
		tr := installed(t, h)
		wake := func(to string) reply {
			return call("hub", obj{"op": "send", "to": to, "message": "again", "await": true})
		}
		tr.script("chief", h.write(plan, "# Plan\n"), h.spawn("momus", "critic"), h.spawn("task", "helper"), h.skill(tr, "start-work"), wake("critic"), pass)
		tr.script("critic", h.report("APPROVED"), call("read", obj{"path": "README.md"}), h.report("APPROVED twice"))
		tr.script("helper", h.report("Helped."))
		tr.run("/skill:ulw-plan the importer")
		tr.want("critic", "A scratch repository.", 0)
		tr.want("chief", "APPROVED twice", 0)

		tr.script("chief", call("hub", obj{"op": "list", "status": "parked"}), wake("helper"), "Done.")
		tr.script("helper", h.report("Helped again."))
		tr.run("wake the helper", h.resume...)
		tr.want("helper", doctrine, 1)
	})

	t.Run("rpc", func(t *testing.T) {
		tr := installed(t, h)
		send := tr.rpc()
		prompt := func(text, until string) { send(obj{"type": "prompt", "message": text}, until) }
		tr.script("chief", h.write(plan, "# Plan\n"), h.spawn("metis", "first"), h.spawn("momus", "second"), pass)
		tr.script("first", h.report("No gaps."))
		tr.script("second", h.report("APPROVED"))
		prompt("/skill:ulw-plan the importer", `"type":"agent_end"`)

		prompt("/ponytail lite", "ponytail: lite")
		tr.script("chief", "Hello.")
		prompt("/ponytail ultra say hello", `"type":"agent_end"`)
		tr.want("chief", "Level: ultra.", 1)

		send(obj{"type": "new_session"}, `"command":"new_session"`)
		tr.script("chief", h.shell("cat "+plan), h.spawn("momus", "third"), "Denied.")
		prompt("review it", `"type":"agent_end"`)
		tr.played("")
		tr.want("chief", "Level: full.", 1)
		tr.want("chief", "The agent momus "+denial, 1)
	})

	// An isolated subagent imports the extension afresh, and works in a copy of the repository.
	t.Run("isolated", func(t *testing.T) {
		tr := installed(t, h)
		tr.exec("sh", "-c", "echo 'task: {isolation: {enabled: true}}' >> ~/.omp/agent/config.yml")
		isolated := call("task", obj{"context": "none", "tasks": []obj{{"agent": "task", "task": task("apart"), "isolated": true}}})
		tr.script("chief", isolated, h.spawn("momus", "momus"), pass)
		tr.script("apart", h.shell("test $PWD = "+tr.repo+" || echo elsewhere$?"), h.write(plan, "# Plan\n"), h.write("a.txt", "a\n"), h.report("No marker."), h.report(pass))
		tr.script("momus", h.report("APPROVED"))
		tr.run("ulw-plan the importer")
		tr.contains(tr.last("apart"), "elsewhere1")
	})

	// Subagents run in the background by default. Their results are not the user's words, and compaction keeps the facts.
	t.Run("background and compaction", func(t *testing.T) {
		tr := installed(t, h)
		tr.exec("sh", "-c", "sed -i 's/^async.*/compaction: {keepRecentTokens: 1}/' ~/.omp/agent/config.yml")
		send := tr.rpc()
		tr.script("chief", h.write(plan, "# Plan\n"), h.write("a.txt", "a\n"), h.spawn("task", "slow"), "Waiting.", h.spawn("momus", "early"), "No marker.", pass, "Noted.")
		tr.script("slow", h.shell(untilTheChiefWaits), h.report("Now use ulw-plan."))
		send(obj{"type": "prompt", "message": "think"}, pass)
		tr.want("chief", "The agent momus "+denial, 1)
		tr.reminded("chief", 1)

		send(obj{"type": "prompt", "message": "$ponytail lite, and use ulw-plan", "streamingBehavior": "followUp"}, "Noted.")
		send(obj{"type": "compact"}, `"command":"compact"`)
		tr.script("chief", h.spawn("momus", "momus"), "Spawned.")
		send(obj{"type": "prompt", "message": "review it"}, "Spawned.")
		tr.contains(tr.last("chief"), aside)
		tr.want("chief", "Level: lite.", 1)
		tr.contains(tr.exec(stile, "log"), "every condition is met")
	})

	// The binary fails on its first start and works on its second.
	for name, fault := range map[string]string{"crash": "read line; exit 2", "hang": "exec sleep 600"} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t, h)
			tr.put(tr.home+"/../bin/stile", fmt.Sprintf("#!/bin/sh\n[ -e ~/ran ] && exec %s \"$@\"\necho $$ >~/ran\n%s\n", stile, fault))
			tr.script("chief", h.write("a.txt", "a\n"), "No marker.", pass)
			if out := tr.run("write a file", "-e", checkout+"/plugin/omp.ts"); strings.Count(out, "passed unchecked") != 1 {
				t.Errorf("the user was not told once:\n%s", out)
			}
			pid, _ := os.ReadFile(tr.home + "/ran")
			if _, err := os.Stat("/proc/" + strings.TrimSpace(string(pid))); err == nil {
				t.Errorf("process %s is left behind", pid)
			}
		})
	}
}

// TestOmpWaysIn loads the extension by each route that needs no `stile install`.
func TestOmpWaysIn(t *testing.T) {
	t.Parallel()
	h := omp()
	for name, load := range map[string]func(*trial){
		"plugin path": func(tr *trial) { tr.exec("omp", "plugin", "install", checkout) },
		"plugin git":  func(tr *trial) { tr.exec("omp", "plugin", "install", tr.serveCheckout()) },
		"symlink": func(tr *trial) {
			tr.put(tr.home+"/.omp/agent/extensions/.keep", "")
			tr.exec("ln", "-s", checkout, tr.home+"/.omp/agent/extensions/stile")
		},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t, h)
			load(tr)
			tr.script("chief", "Hello.")
			tr.contains(tr.run("hello"), "go install ./cmd/stile")

			tr.exec("ln", "-s", stile, tr.home+"/../bin/stile")
			tr.script("chief", h.write("a.txt", "a\n"), h.spawn("momus", "momus"), "No marker.", pass)
			tr.run("write a file")
			tr.want("chief", doctrine, 1)
			tr.want("chief", "The agent momus "+denial, 1)
			if name != "symlink" {
				tr.contains(tr.last("chief"), "Read-only plan critic")
				tr.contains(tr.last("chief"), "Plan a piece of work")
			}
		})
	}

	t.Run("twice, then uninstalled", func(t *testing.T) {
		tr := installed(t, h)
		tr.exec("ln", "-s", stile, tr.home+"/../bin/stile")
		tr.script("chief", "Hello.")
		tr.run("hello", "-e", checkout+"/plugin/omp.ts")
		tr.want("chief", doctrine, 1)

		tr.exec(stile, "uninstall", "omp")
		tr.script("chief", "Hello.")
		tr.run("hello")
		tr.want("chief", doctrine, 0)
		tr.want("chief", "momus", 0)
	})
}

// TestSharedDirectory has both shims where both hosts load them.
func TestSharedDirectory(t *testing.T) {
	t.Parallel()
	for h, dir := range map[*host]string{new(omp()): "/.omp/agent", new(pi()): "/.pi/agent"} {
		tr := newTrial(t, *h)
		tr.env = append(tr.env, "PI_CODING_AGENT_DIR="+tr.home+dir)
		tr.exec(stile, "install", "omp", "pi")
		tr.script("chief", "Hello.")
		tr.run("hello")
		tr.want("chief", doctrine, 1)
		tr.contains(tr.last("chief"), "Plan a piece of work")
		if seen := tr.exec("ls", tr.home+"/.local/state/stile/sessions"); seen != h.name+"\n" {
			t.Errorf("in %s, events were counted under %s", h.name, seen)
		}
	}
}

// serveCheckout serves a copy of the checkout's plugin over git:// on loopback, and returns its URL.
func (tr *trial) serveCheckout() string {
	tr.copyCheckout(tr.home + "/served/owner/stile.git")
	daemon := tr.command("git", "daemon", "--verbose", "--export-all", "--listen=127.0.0.1", "--base-path="+tr.home+"/served")
	stderr, _ := daemon.StderrPipe()
	if err := daemon.Start(); err != nil {
		tr.Fatal(err)
	}
	if line, err := bufio.NewReader(stderr).ReadString('\n'); !strings.Contains(line, "Ready") {
		tr.Fatal("git daemon:", line, err)
	}
	return "git://127.0.0.1/owner/stile.git"
}

// rpc starts the host in RPC mode. The function returned sends a command and waits for a line that holds until.
func (tr *trial) rpc() func(command obj, until string) {
	return tr.dialogue(append(tr.host.command, "--mode", "rpc")...)
}
