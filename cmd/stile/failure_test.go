//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stile/stile/internal/host"
)

func TestBadInputPasses(t *testing.T) {
	a := newAgent(t)
	for _, input := range []string{"", "{", "[]", "null x", `{"hook_event_name":"Stop"}`, strings.Repeat("[", 1<<20)} {
		want := "passed unchecked"
		if input == "null x" {
			want = silent
		}
		a.has(a.answer(a.hook(input)), want)
	}
	a.has(a.answer(a.stile("hook", "nobody", "--later-flag")), "unknown host")
	a.has(a.send("LaterEvent", obj{"prompt": 7}), silent)
}

func TestInstalledCommandSurvivesItsBinary(t *testing.T) {
	a := newAgent(t)
	crash := a.put(`it's "$x"/stile`, "#!/bin/sh\necho panic >&2\nexit 2\n")
	for _, h := range host.All() {
		for _, binary := range []string{crash, crash + "-gone"} {
			for _, hook := range h.Setup(host.Place{Binary: binary, Getenv: os.Getenv}).Hooks {
				out, err := a.command("sh", "-c", "PATH=/nowhere; "+hook.Command).Output() // with no stile to fall back on
				if told := strings.Contains(string(out), "gates are off"); err != nil || told != strings.EqualFold(hook.Event, "SessionStart") {
					t.Errorf("%s %s: %v: %s", h.Name, hook.Event, err, out)
				}
			}
		}
	}
}

func TestStateUnwritable(t *testing.T) {
	a := newAgent(t)
	a.state = a.put(a.home+"/a-file", "")
	a.has(a.send("SessionStart", nil), doctrine, "cannot save")
	a.has(a.prompt("/ponytail off"), "could not be saved")
	a.unlock()
	a.has(a.spawn("momus"), denial, "cannot save")
	a.has(a.spawn("worker"), silent)
	a.has(a.stop("no marker"), "!"+reminder, "cannot save")
}

// Modes do not bind root, so the disk is made full or read-only by a mount that only this test sees.
func TestStateOnAFullOrReadOnlyDisk(t *testing.T) {
	for want, faults := range map[string][2]string{
		"no space left":         {"! cat /dev/zero >$S/fill 2>/dev/null", "rm $S/fill"},
		"read-only file system": {"mount -o remount,ro $S", "mount -o remount,rw $S"},
	} {
		t.Run(want, func(t *testing.T) {
			a := newAgent(t)
			if out, err := a.command("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", a.state).CombinedOutput(); err != nil {
				t.Skipf("cannot mount in a private namespace: %v: %s", err, out)
			}
			a.unlock()
			script := `set -e; S=$XDG_STATE_HOME; cd $S; mount -t tmpfs -o size=1m tmpfs $S; cp -r stile $S; cd /
				send() { for event; do printf %s "$event" | stile hook claude; done; }
				` + faults[0] + `; send "$@"; ` + faults[1] + `; send "$@"`
			spawn := a.event("PreToolUse", obj{"tool_name": "Agent", "tool_input": obj{"subagent_type": "momus"}})
			out, err := a.command("unshare", "-rm", "sh", "-c", script, "sh", spawn, a.event("Stop", obj{"last_assistant_message": ""})).CombinedOutput()
			replies := strings.Split(strings.TrimSpace(string(out)), "\n")
			if err != nil || len(replies) != 4 {
				t.Fatalf("%v: %s", err, out)
			}
			a.has(replies[0], denial, want)
			a.has(replies[1], "!"+reminder, want)
			a.has(replies[2], silent)
			a.has(replies[3], reminder)
		})
	}
}

// The disk fills in the middle of a turn, and has room again by its exit.
func TestLedgerOnAFullDisk(t *testing.T) {
	onEveryHost(t, func(a agent, d dialect, who speaker) {
		if out, err := a.command("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", a.state).CombinedOutput(); err != nil {
			a.Skipf("cannot mount in a private namespace: %v: %s", err, out)
		}
		a.writeAs(d, who, "a.go", "package p\n")
		call, result := d.write(who, "b.go")
		const script = `set -e; S=$XDG_STATE_HOME; cd $S; mount -t tmpfs -o size=1m tmpfs $S; cp -r stile $S; cd "$1"
			send() { printf %s "$1" | stile hook $0; }
			! cat /dev/zero >$S/fill 2>/dev/null
			send "$2"; printf %s "$3" >b.go; send "$4"; rm $S/fill
			shift 4; for event; do send "$event"; done; stile stats --format json`
		cmd := a.command("unshare", "-rm", "sh", "-c", script, a.host, a.repo, encoded(call), dead("f"), encoded(result))
		for _, event := range d.ending(who, pass) {
			cmd.Args = append(cmd.Args, encoded(event))
		}
		out, err := cmd.CombinedOutput()
		if err != nil {
			a.Fatalf("%v: %s", err, out)
		}
		a.has(string(out), "not reviewed", "!deny", "!damaged", `"turns_checked": 0`, `"turns_unchecked": 1`)
	})
}

func TestStateDamaged(t *testing.T) {
	a := newAgent(t)
	for _, damage := range []string{"", `{"version":1,"sta`, "null", `{"version":1,"state":{"policy":{"ponytail":{"level":"full"}},"facts":{"subagents":[null]}}}`} {
		a.unlock()
		a.put(a.record(), damage)
		a.has(a.spawn("momus"), denial, "was damaged")
		a.has(a.spawn("momus"), denial, "!was damaged")
		if kept, err := os.ReadFile(a.record() + ".damaged"); err != nil || string(kept) != damage {
			t.Errorf("set aside: %q, %v", kept, err)
		}
	}
}

func TestNewerStateIsLeftUntouched(t *testing.T) {
	a := newAgent(t)
	a.unlock()
	const newer = `{"version":99,"state":"of another shape"}`
	a.put(a.record(), newer)
	a.has(a.prompt("go"), doctrine, "version 99", "upgrade")
	a.has(a.send("SessionEnd", nil), "version 99")
	if now, _ := os.ReadFile(a.record()); string(now) != newer {
		t.Errorf("now %s", now)
	}
}

func TestBadConfig(t *testing.T) {
	a := newAgent(t)
	a.put(".stile.toml", "[ponytail]\nwhen = 'always'\n")
	a.prompt("go")
	a.put(".stile.toml", "[ponytail]\n\"le\\u001bvel\" = 'off'\n")
	a.has(a.prompt("go"), ".stile.toml:2: ponytail.le", `!\u001b`)
	a.has(a.stop("no marker"), reminder)

	a.id = "with no good config"
	if os.Remove(a.repo+"/.stile.toml") != nil || syscall.Mkfifo(a.repo+"/.stile.toml", 0o600) != nil {
		t.Fatal("cannot make a FIFO")
	}
	a.has(a.send("SessionStart", nil), doctrine, "not a regular file")
}

func TestInputNeverCloses(t *testing.T) {
	a := newAgent(t).asBuilt()
	for input, want := range map[string]string{a.event("SessionStart", nil): doctrine, `{"half":`: "within 2s"} {
		r, w, err := os.Pipe()
		if _, writeErr := w.WriteString(input); err != nil || writeErr != nil {
			t.Fatal(err, writeErr)
		}
		cmd := a.hook("")
		cmd.Stdin = r
		a.has(a.answer(cmd), want)
		w.Close()
	}
}

func TestEventOverTheLimit(t *testing.T) {
	a := newAgent(t)
	huge := strings.Repeat(" ", 64<<20) + a.event("SessionStart", nil) + "\n"
	serve := a.stile("serve", "omp")
	serve.Stdin = io.MultiReader(strings.NewReader(huge), strings.NewReader(`{"from":{"session":"s"},"event":{"type":"before_agent_start"}}`+"\n"))
	out, err := serve.Output()
	if first, second, _ := strings.Cut(string(out), "\n"); err != nil || !strings.Contains(first, "64 MiB") || !strings.Contains(second, doctrine) {
		t.Errorf("%v: %s", err, out)
	}
	// On a busy machine a hook meets its limit of time first. TestInputLimits holds which one it names.
	a.has(a.answer(a.hook(huge)), "passed unchecked", "!"+doctrine)
}

func TestWithoutGitTheMarkerAloneIsChecked(t *testing.T) {
	for name, arrange := range map[string]func(*agent){
		"missing":       func(a *agent) { a.env = []string{"PATH=" + a.home} },
		"no repository": func(a *agent) { a.repo = a.TempDir() },
		"hung": func(a *agent) {
			a.put(a.home+"/git", "#!/bin/sh\nsleep 600 &\necho $! $$ >>"+a.home+"/pids\nwait\n")
			a.env = []string{"PATH=" + a.home + ":" + os.Getenv("PATH")}
			*a = a.asBuilt()
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t)
			arrange(&a)
			a.put("slug.go", goFile("", "Slug"))
			for marker, want := range map[string]string{pass: "!" + reminder, "none": reminder} {
				a.prompt("go")
				a.write("key.go", goFile("// "+marker+"\n", "Key"))
				a.has(a.stop(marker), want, "!same body", "not reviewed")
			}
			a.noneLeft(a.home + "/pids")
		})
	}
}

// Git answers for the first tree, and then hangs on the second until the review's time is up.
func TestReviewOutOfTime(t *testing.T) {
	a := newAgent(t)
	a.put("slug.go", goFile("", "Slug"))
	a.run(a.command("git", "init", "-q", a.repo+"/second"))
	a.prompt("go")
	a.write("key.go", goFile("", "Key"))
	a.write("second/key.go", goFile("", "key"))
	a.slowGit(`case $1$PWD in ls-files*/second) echo $$ >>` + a.home + `/pids; exec sleep 600;; esac`)
	a.has(a.asBuilt().stop(pass), reminder, "Key has the same body as Slug", "not reviewed: second: ", "did not finish")
	a.noneLeft(a.home + "/pids")
}

// slowGit puts a line of shell before every git command.
func (a *agent) slowGit(line string) {
	git, _ := exec.LookPath("git")
	a.put(a.home+"/git", "#!/bin/sh\n"+line+"\nexec "+git+` "$@"`+"\n")
	a.env = []string{"PATH=" + a.home + ":" + os.Getenv("PATH")}
}

// While git status hangs, calls go ahead. The files that they name are reviewed, and the user is told once of the rest.
func TestWhereGitIsSlow(t *testing.T) {
	a := newAgent(t)
	a.put("gen", "echo 'package p; func unnamed() {}' >b.go")
	a.slowGit("[ $1 != status ] || { echo $$ >>" + a.home + "/pids; exec sleep 600; }")
	for turn, told := range []string{"not reviewed: ", "!not reviewed"} {
		a.prompt("go")
		name := fmt.Sprint("named", turn)
		for _, command := range []string{"sh gen", "echo 'package p; func " + name + "() {}' >>" + name + ".go"} {
			fields := obj{"tool_name": "Bash", "tool_input": obj{"command": command}}
			a.has(a.asBuilt().send("PreToolUse", fields), "!systemMessage")
			a.sh(command)
			a.send("PostToolUse", fields)
		}
		a.has(a.stop(pass), "nothing in this repository names "+name, "!unnamed", told)
		a.has(a.stop(pass), "!not reviewed", "!no findings")
	}
	if pids, _ := os.ReadFile(a.home + "/pids"); strings.Count(string(pids), "\n") > 2 {
		t.Errorf("git was waited for twice in a turn: %s", pids)
	}
	a.noneLeft(a.home + "/pids")
	a.has(a.stats(), `"turns_unchecked": 2`)
}

// noneLeft checks that the processes listed in a file have ended.
func (a agent) noneLeft(file string) {
	pids, _ := os.ReadFile(file)
	for pid := range strings.FieldsSeq(string(pids)) {
		if state, _ := a.command("ps", "-o", "stat=", "-p", pid).Output(); len(state) > 0 && state[0] != 'Z' {
			a.Errorf("process %s is left behind", pid)
		}
	}
}

func TestWhatStartsGit(t *testing.T) {
	a := newAgent(t)
	a.slowGit(`echo $1 >>` + a.home + `/ran`)
	ran := func() string { text, _ := os.ReadFile(a.home + "/ran"); return string(text) }
	a.send("SessionStart", nil)
	a.prompt("why?")
	a.tool("", "Read", obj{"file_path": "x"}, func() {})
	a.shell("ls | wc -l")
	a.has(a.stop("because"), silent)
	if ran() != "" {
		t.Errorf("a turn of reads ran git %s", ran())
	}
	a.prompt("go")
	a.write("x", "")
	first := ran()
	for range 5 {
		a.shell("sh x; make")
		a.write("x", "# More.\n")
	}
	if ran() != first || strings.Count(first, "status") != 1 {
		t.Errorf("the first call ran git %s, and all of them %s", first, ran())
	}
	if a.stop(pass); strings.Count(ran(), "status") != 2 {
		t.Errorf("with its review, the turn ran git %s", ran())
	}
}

func TestDisabled(t *testing.T) {
	a := newAgent(t)
	a.env = []string{"STILE_DISABLE=1"}
	a.has(a.send("SessionStart", nil)+a.spawn("momus")+a.stop(""), "{}{}{}")
	if left, _ := os.ReadDir(a.state); len(left) > 0 {
		t.Errorf("it wrote %v", left)
	}
}

func TestOldSessionsExpire(t *testing.T) {
	a := newAgent(t)
	a.prompt("go")
	old, long := filepath.Dir(a.record()), time.Now().AddDate(0, 0, -31)
	if err := cmp.Or(os.Chtimes(old, long, long), os.Chtimes(a.state+"/stile/expired", long, long)); err != nil {
		t.Fatal(err)
	}
	a.id = "new"
	if a.send("SessionStart", nil); filepath.Dir(a.record()) == old {
		t.Error("the new session went instead of the old")
	}
}
