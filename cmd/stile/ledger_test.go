//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func dead(name string) string { return "package p\n\nfunc " + name + "() {}\n" }

func (a agent) sh(command string) { a.run(a.command("sh", "-ec", "cd "+a.repo+"; "+command)) }

// stored is the size of all that is kept for turns.
func (a agent) stored() (size int64) {
	_ = filepath.WalkDir(filepath.Dir(a.record())+"/work", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			info, _ := entry.Info()
			size += 1 + info.Size()
		}
		return nil
	})
	return size
}

func TestTheLedgerIsBoundedAndGoes(t *testing.T) {
	a := newAgent(t)
	a.prompt("go")
	for i := range 20 {
		a.write("notes", strings.Repeat(fmt.Sprintln("draft", i), 5000))
		a.put("notes", "the user's\n")
		a.shell(fmt.Sprintf("yes | head -c 900000 >%d.csv", i))
	}
	a.write("z.go", dead("last"))
	if size := a.stored(); size > 16<<20 {
		t.Errorf("%d bytes are kept", size)
	}
	a.has(a.stop(pass), "nothing in this repository names last", "!not reviewed")
	a.shell("rm z.go")
	if a.stop(pass); a.stored() > 0 {
		t.Errorf("%d bytes are left", a.stored())
	}
}

// No result is reported for a call that was refused, nor by one host for a patch in a command.
func TestACallThatNeverReturns(t *testing.T) {
	a := newAgent(t)
	a.prompt("go")
	for _, command := range []string{"sh gen b.go", "apply_patch <<E\n*** Add File: a.go\n+package p\n+\n+func its() {}\nE"} {
		a.send("PreToolUse", obj{"tool_name": "Bash", "tool_input": obj{"command": command}})
	}
	a.send("PreToolUse", obj{"tool_name": "Edit", "tool_input": obj{"file_path": "c.go"}})
	a.put("a.go", dead("its"))
	for _, name := range []string{"b", "c", "d"} {
		a.put(name+".go", dead("theirs"+name))
	}
	a.shell("sh /dev/null")
	a.has(a.stop(pass), "names its", "!names theirs")
}

// The host says how long a call ran. What the user did while it waited for their approval is no part of it.
func TestAWaitForApproval(t *testing.T) {
	a := newAgent(t)
	a.put("c.go", "package p\n")
	a.prompt("go")
	fields := obj{"tool_name": "Bash", "tool_input": obj{"command": "sh gen a.go b.go c.go"}}
	a.send("PreToolUse", fields)
	a.put("a.go", dead("theirs"))
	time.Sleep(1200 * time.Millisecond) // longer than stile allows for its own start
	a.put("b.go", "package p\n")
	a.put("c.go", dead("theirsToo")+"\n// Its own.\n") // the user's save, and then the call's
	a.send("PostToolUse", with(fields, obj{"duration_ms": 5}))
	a.has(a.stop(pass), "!"+reminder, "unclaimed, so no agent was told: a.go, c.go", "theirs", "theirsToo")
}

func TestAnEditThatWaitsForApproval(t *testing.T) {
	a := newAgent(t)
	a.put("a.go", "package p\n\n// Old.\n")
	a.prompt("go")
	fields := obj{"tool_name": "Edit", "tool_input": obj{"file_path": "a.go", "old_string": "p\n", "new_string": "p\nfunc its() {}\n"}}
	a.send("PreToolUse", fields)
	time.Sleep(1200 * time.Millisecond) // longer than stile allows for its own start
	a.put("a.go", "package p\nfunc its() {}\n\n// Old.\nfunc theirs() {}\n")
	a.send("PostToolUse", with(fields, obj{"duration_ms": 5}))
	a.has(a.stop(pass), reminder, "names its", "!names theirs")
}

func TestACommandInADirectoryThatTheHostDoesNotReport(t *testing.T) {
	a := newAgent(t)
	a.sh("git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m x; git worktree add -q " + a.home + "/tree; mkdir d")
	send := func(name string, fields obj) string {
		cmd := a.stile("hook", "codex")
		cmd.Stdin = strings.NewReader(a.event(name, fields))
		return a.answer(cmd)
	}
	send("UserPromptSubmit", obj{"prompt": "go"})
	for name, dir := range map[string]string{"below": "d", "beside": a.home + "/tree"} {
		command := "echo 'package p; func " + name + "() {}' >a.go"
		fields := obj{"tool_name": "Bash", "tool_input": obj{"command": command}}
		send("PreToolUse", fields)
		a.sh("cd " + dir + "; " + command)
		send("PostToolUse", fields)
	}
	a.has(send("Stop", obj{"last_assistant_message": pass}), "names below", "names beside")
}

func TestLedgerDamaged(t *testing.T) {
	a := newAgent(t)
	for _, damage := range []string{`{"version":1,"win`, `{"version":99}`, `{"version":2,"running":[null]}`} {
		a.prompt("go")
		a.write("a.go", dead("its"))
		a.put(filepath.Dir(a.record())+"/work/ledger/book.json", damage)
		a.has(a.send("PreToolUse", obj{"tool_name": "Write", "tool_input": obj{"file_path": "b.go"}}), "cannot record", "!"+denial)
		a.has(a.stop(pass), "not reviewed", "!"+reminder)
	}
}

// The state, baseline and journal are as version 1 wrote them, after a file tool and perhaps a command.
func TestUpgradeInTheMiddleOfATurn(t *testing.T) {
	for _, commands := range []bool{false, true} {
		t.Run(fmt.Sprint(commands), func(t *testing.T) {
			a := newAgent(t)
			a.repo, _ = filepath.EvalSymlinks(a.repo)
			a.put("old.go", dead("committed"))
			a.sh("git add -A; git -c user.name=t -c user.email=t@example.com commit -qm x")
			head, _ := a.command("git", "-C", a.repo, "rev-parse", "HEAD").Output()
			a.put("dirty.go", dead("theirs"))
			a.prompt("go")
			work := filepath.Dir(a.record()) + "/work/chief/"
			store := func(file string, v obj) { data, _ := json.Marshal(v); a.put(file, string(data)+"\n") }
			store(a.record(), obj{"version": 1, "state": obj{
				"dir": a.repo, "repo": a.repo, "chief": obj{"work": obj{"seen": true, "armed": true, "baseline": true, "opaque": commands}},
				"policy": obj{"ponytail": obj{"level": "full", "when": "changed"}, "review": obj{"block": []string{"unused"}}},
			}})
			store(work+"baseline/baseline.json", obj{"version": 1, "root": []byte(a.repo), "head": strings.TrimSpace(string(head)), "dirty": []obj{
				{"path": []byte("dirty.go"), "mode": "100644", "data": []byte(dead("theirs"))},
			}})
			store(work+"writes.jsonl", obj{"path": a.repo + "/dirty.go", "done": true})
			a.put("dirty.go", dead("theirs")+"\nfunc byTool() {}\n")
			a.put("old.go", dead("committed")+"\nfunc unlisted() {}\n")

			a.write("new.go", dead("afterwards"))
			a.has(a.stop(pass), "names byTool", "names afterwards", "!names theirs", "!names committed", "!not reviewed", "!names unlisted")
			a.has(a.stop(pass), "unclaimed", "names unlisted", "!names theirs", "!names committed")
			if _, err := os.Stat(work); err == nil {
				t.Error("the baseline is left")
			}
		})
	}
}

// A subagent that fires no events is held to the files in its task and its report, as they were when it began.
func TestASubagentThatFiresNoEvents(t *testing.T) {
	a := newAgent(t)
	a.host = "senpi"
	d, chief := dialects()["omp"], speaker{session: a.id, cwd: a.repo}
	send := func(event obj) string {
		return a.say(obj{"from": obj{"session": a.id, "cwd": a.repo, "agent": "1", "type": "worker"}, "event": with(event, obj{"prompt": "Add one to a.go."})})
	}
	call, _ := d.shell(chief, "make")
	a.say(call)
	a.put("sub/b.go", dead("theirs"))
	send(obj{"type": "task_start"})
	a.put("a.go", dead("asked"))
	a.put("sub/b.go", dead("theirs")+"\nfunc reported() {}\n")
	a.put("c.go", dead("unnamed"))
	reply := send(obj{"type": "task_end", "task": obj{"status": "completed", "final_response": "I changed `b.go` too. " + pass}})
	a.has(reply, "Ponytail check", "names asked", "names reported", "!names theirs", "!names unnamed")
}

// The review dies, as by a fault in a parser's C code or at the host's limit of time.
func TestAFailedReviewIsNotTriedAgain(t *testing.T) {
	a := newAgent(t)
	a.prompt("go")
	a.write("a.go", dead("fatal"))
	a.slowGit("kill -9 $PPID")
	if a.hook(a.event("Stop", obj{"last_assistant_message": pass})).Run() == nil {
		t.Fatal("the review lived")
	}
	a.env = nil
	a.has(a.prompt("next"), "the last review did not finish")
	a.write("b.go", dead("afterwards"))
	a.has(a.stop(pass), "names afterwards", "!fatal")
}

func TestWhatWasNotReadIsNamed(t *testing.T) {
	a := newAgent(t)
	for file, text := range map[string]string{
		"a.ipynb": "{}", "bin/tool": "#!/usr/bin/env python3\nprint(1)\n", "vendor/a.go": dead("f"), "a.min.js": "f()\n",
	} {
		a.prompt("go")
		a.write(file, text)
		a.has(a.stop(pass), "no findings in what was read", "not read: ")
	}
}
