//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

var hookKills = flag.Int("hook-kills", 100, "how many times TestHookSurvivesSIGKILL kills stile")

// race runs 64 hook processes at once, and counts the replies that hold text.
func race(text string, hook func(i int) string) (n int) {
	var group sync.WaitGroup
	replies := make([]string, 64)
	for i := range replies {
		group.Go(func() { replies[i] = hook(i) })
	}
	group.Wait()
	return strings.Count(strings.Join(replies, "\n"), text)
}

func TestRacingHooks(t *testing.T) {
	a := newAgent(t)
	config := "[gate.all]\nagents = ['auditor']\n"
	for i := range 64 {
		config += fmt.Sprintf("[gate.g%d]\nagents = ['auditor']\nartifact = 'f%[1]d'\n", i)
	}
	a.put(".stile.toml", config)
	a.unlock()
	if n := race(silent, func(int) string { return a.spawn("momus") }); n != 5 {
		t.Errorf("%d spawns, want 5", n)
	}
	if n := race(reminder, func(int) string { return a.stop("no marker") }); n != 1 {
		t.Errorf("%d reminders, want 1", n)
	}
	a.has(a.spawn("auditor"), denial)
	race("", func(i int) string {
		return a.send("PostToolUse", obj{"tool_name": "Read", "tool_input": obj{"file_path": fmt.Sprint("f", i)}})
	})
	a.has(a.spawn("auditor"), silent)
}

func TestParallelSessionsShareNothing(t *testing.T) {
	a := newAgent(t)
	b := a
	b.id = "another"
	b.prompt("why?")
	a.prompt("/ponytail lite")
	a.unlock()
	a.has(a.stop(""), reminder)
	b.has(b.stop(""), silent)
	b.has(b.spawn("momus"), denial)
	b.has(b.send("SubagentStart", obj{"agent_id": "1", "agent_type": "w"}), "Level: full")
	b.prompt("/start-work")
	b.send("SessionEnd", nil)
	a.has(a.spawn("momus"), silent)
}

func TestHookSurvivesSIGKILL(t *testing.T) {
	a := newAgent(t)
	a.unlock()
	events := []string{
		a.event("UserPromptSubmit", obj{"prompt": "/ponytail lite"}),
		a.event("PreToolUse", obj{"tool_name": "Agent", "tool_input": obj{"subagent_type": "metis"}}),
		a.event("PreToolUse", obj{"tool_name": "Write", "tool_input": obj{"file_path": "a.go"}}),
		a.event("PostToolUse", obj{"tool_name": "Write", "tool_input": obj{"file_path": "a.go"}}),
		a.event("Stop", obj{"last_assistant_message": ""}),
		a.event("UserPromptSubmit", obj{"prompt": "/ponytail full"}),
	}
	// The aim drifts so that about half of the processes finish first.
	aim, finished := 5*time.Millisecond, 0
	for kills := 0; kills < *hookKills; {
		a.put("a.go", fmt.Sprintln("package p //", kills, finished))
		cmd := a.hook(events[rand.N(len(events))])
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(aim/2 + rand.N(aim))
		_ = cmd.Process.Kill() // it may have finished
		if _ = cmd.Wait(); cmd.ProcessState.Exited() {
			aim, finished = aim-aim/10, finished+1
		} else {
			aim, kills = aim+aim/10, kills+1
		}
		if data, err := os.ReadFile(a.record()); err != nil || !json.Valid(data) {
			t.Fatalf("the record holds %q: %v", data, err)
		}
		for _, pattern := range []string{filepath.Dir(a.record()) + "/work/ledger/*.json", a.state + "/stile/stats/*"} {
			files, _ := filepath.Glob(pattern)
			for _, file := range files {
				data, _ := os.ReadFile(file)
				for line := range bytes.Lines(data) {
					if !json.Valid(line) {
						t.Fatalf("%s holds %q", file, line)
					}
				}
			}
		}
		lock := flock.New(filepath.Join(filepath.Dir(a.record()), "lock"))
		// A git that was being started shares the lock until its exec, a moment later.
		if free, err := lock.TryLockContext(t.Context(), time.Millisecond); !free || lock.Close() != nil {
			t.Fatal("the lock is held:", err)
		}
	}
	a.has(a.prompt("go on")+a.stop(pass), "!damaged")
	a.has(a.spawn("momus"), silent)
	t.Logf("%d kills, and %d hooks that finished first", *hookKills, finished)
}

func TestRacingWritersLoseNoStepAndNoCount(t *testing.T) {
	a := newAgent(t)
	a.prompt("go")
	race("", func(i int) string { a.write(fmt.Sprint(i, "x.go"), dead(fmt.Sprint("f", i))); return "" })
	a.has(a.stop(pass), reminder, "54 more")
	a.has(a.stop(pass), "+192 −0 in 64 files, 64 findings")
	race("", func(i int) string {
		b := a
		b.id = fmt.Sprint(i)
		return b.spawn("momus")
	})
	stats, _ := a.stile("stats", "--format", "json").Output()
	a.has(string(stats), `"denials": 64`, `"found": 64`, `"extra_turns": 1,`)
}

func TestATouchLostToTheLockIsTold(t *testing.T) {
	a := newAgent(t)
	a.prompt("use ulw-plan")
	lock := flock.New(filepath.Join(filepath.Dir(a.record()), "lock"))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	a.has(a.send("PostToolUse", obj{"tool_name": "Read", "tool_input": obj{"file_path": ".omo/plans/p.md"}}), "touched no plan", "is busy")
}
