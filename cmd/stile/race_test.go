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

var hookKills = flag.Int("hook-kills", 200, "how many times TestHookSurvivesSIGKILL kills stile, over all hosts")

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
	onEveryHost(t, func(a agent, d dialect, who speaker) {
		a.writeAs(d, who, ".omo/plans/p.md", "# Plan\n")
		events := []obj{d.prompt(who, "/ponytail lite"), d.stop(who, "Done."), d.prompt(who, "/ponytail full")}
		call, result := d.write(who, "a.go")
		events = append(events, call, result)
		call, result = d.shell(who, "./generate")
		events = append(events, call, result)
		if a.host == "claude" {
			events = append(events, with(call, obj{"tool_name": "Agent", "tool_input": obj{"subagent_type": "metis"}}))
		}
		a.killAmong(events, *hookKills/len(dialects()))
		a.has(a.say(d.prompt(who, "/ponytail full"), d.prompt(who, "go on")), "!damaged")
		a.writeAs(d, who, "b.go", dead("afterwards"))
		if a.has(a.say(d.stop(who, pass)), "afterwards", "!damaged"); a.host == "claude" {
			a.has(a.spawn("momus"), silent)
		}
	})
}

// killAmong kills so many hooks, each with one of the events, and checks the state after each.
func (a agent) killAmong(events []obj, times int) {
	// The aim drifts so that about half of the processes finish first.
	aim, finished := 5*time.Millisecond, 0
	for kills := 0; kills < times; {
		a.put("a.go", fmt.Sprintln("package p //", kills, finished))
		cmd := a.hook(encoded(events[rand.N(len(events))]))
		if err := cmd.Start(); err != nil {
			a.Fatal(err)
		}
		time.Sleep(aim/2 + rand.N(aim))
		_ = cmd.Process.Kill() // it may have finished
		if _ = cmd.Wait(); cmd.ProcessState.Exited() {
			aim, finished = aim-aim/10, finished+1
		} else {
			aim, kills = aim+aim/10, kills+1
		}
		if data, err := os.ReadFile(a.record()); err != nil || !json.Valid(data) {
			a.Fatalf("the record holds %q: %v", data, err)
		}
		for _, pattern := range []string{filepath.Dir(a.record()) + "/work/ledger/*.json", a.state + "/stile/stats/*"} {
			files, _ := filepath.Glob(pattern)
			for _, file := range files {
				data, _ := os.ReadFile(file)
				for line := range bytes.Lines(data) {
					if !json.Valid(line) {
						a.Fatalf("%s holds %q", file, line)
					}
				}
			}
		}
		lock := flock.New(filepath.Join(filepath.Dir(a.record()), "lock"))
		// A git that was being started shares the lock until its exec, a moment later.
		if free, err := lock.TryLockContext(a.Context(), time.Millisecond); !free || lock.Close() != nil {
			a.Fatal("the lock is held:", err)
		}
	}
	a.Logf("%d kills, and %d hooks that finished first", times, finished)
}

func TestRacingWritersLoseNoStep(t *testing.T) {
	onEveryHost(t, func(a agent, d dialect, who speaker) {
		race("", func(i int) string { a.writeAs(d, who, fmt.Sprint(i, "x.go"), dead(fmt.Sprint("f", i))); return "" })
		a.has(a.say(d.stop(who, pass)), "Ponytail check", "54 more")
		a.has(a.say(d.ending(who, pass)...), "+192 −0 in 64 files, 64 findings")
		a.has(a.stats(), `"found": 64`, `"extra_turns": 1,`)
	})
}

func TestRacingExitsGetOneReminder(t *testing.T) {
	onEveryHost(t, func(a agent, d dialect, who speaker) {
		a.writeAs(d, who, "a.go", dead("f"))
		if n := race("Ponytail check", func(int) string { return a.say(d.stop(who, pass)) }); n != 1 {
			a.Errorf("%d reminders, want 1", n)
		}
	})
}

func (a agent) stats() string {
	out, _ := a.stile("stats", "--format", "json").Output()
	return string(out)
}

func TestRacingSessionsLoseNoCount(t *testing.T) {
	a := newAgent(t)
	race("", func(i int) string {
		b := a
		b.id = fmt.Sprint(i)
		return b.spawn("momus")
	})
	a.has(a.stats(), `"denials": 64`)
}

func TestATouchLostToTheLockIsTold(t *testing.T) {
	a := newAgent(t)
	a.prompt("use ulw-plan")
	lock := flock.New(filepath.Join(filepath.Dir(a.record()), "lock"))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	a.has(a.asBuilt().send("PostToolUse", obj{"tool_name": "Write", "tool_input": obj{"file_path": ".omo/plans/p.md"}}), "touched no plan", "is busy")
	lock.Close()
	a.has(a.stop(pass), "not reviewed")
	a.prompt("again")
	a.write("a.go", "package p\n")
	a.has(a.stop(pass), "no findings", "!not reviewed")
}
