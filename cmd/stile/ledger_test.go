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
)

func dead(name string) string { return "package p\n\nfunc " + name + "() {}\n" }

func (a agent) sh(command string) { a.run(a.command("sh", "-ec", "cd "+a.repo+"; "+command)) }

// stored is the size of all that is kept for turns.
func (a agent) stored() (size int64) {
	for _, dir := range []string{filepath.Dir(a.record()) + "/work", a.state + "/stile/running"} {
		_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				info, _ := entry.Info()
				size += 1 + info.Size()
			}
			return nil
		})
	}
	return size
}

func TestTheLedgerIsBoundedAndGoes(t *testing.T) {
	a := newAgent(t)
	a.prompt("go")
	for i := range 40 {
		a.write("notes", strings.Repeat(fmt.Sprintln("draft", i), 5000))
		a.put("notes", "the user's\n")
		a.shell(fmt.Sprintf("yes | head -c 900000 >%d.csv", i))
	}
	a.write("z.go", dead("last"))
	if size := a.stored(); size > 16<<20 {
		t.Errorf("%d bytes are kept", size)
	}
	a.has(a.stop(pass), "no code refers to last", "!not reviewed")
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
	a.has(a.stop(pass), "refers to its", "!refers to theirs")
}

func TestAnotherSessionsCommandInsideALongOne(t *testing.T) {
	a := newAgent(t)
	b := a
	b.id = "another"
	a.put(a.home+"/gen", `echo "package p; func $1() {}" >$1.go`)
	a.prompt("go")
	b.prompt("go")
	a.tool("", "Bash", obj{"command": "sh ~/gen its"}, func() {
		a.sh("sh ~/gen its")
		b.shell("sh ~/gen theirs")
	})
	a.has(a.stop(pass), "refers to its", "!theirs")
	b.has(b.stop(pass), "refers to theirs", "!refers to its")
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
	a.has(send("Stop", obj{"last_assistant_message": pass}), "refers to below", "refers to beside")
}

func TestLedgerDamaged(t *testing.T) {
	a := newAgent(t)
	for _, damage := range []string{`{"version":1,"win`, `{"version":99}`, `{"version":1,"windows":[null]}`} {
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
			a.has(a.stop(pass), "to byTool", "to afterwards", "!to theirs", "!to committed", "!not reviewed", map[bool]string{true: "to unlisted", false: "!to unlisted"}[commands])
			if _, err := os.Stat(work); err == nil {
				t.Error("the baseline is left")
			}
		})
	}
}
