//go:build unix

package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// holding lists the files of stile's state that hold a text.
func (a agent) holding(text string) string {
	out, _ := a.command("grep", "-rl", text, a.state).Output() // it fails when there is none
	return string(out)
}

func TestOnlyWhatAReviewReadsIsCopied(t *testing.T) {
	a := newAgent(t)
	a.put(".gitignore", ".env\nlocal*.py\n")
	for _, file := range []string{a.home + "/.ssh/id_rsa", a.home + "/outside.py", ".env", "local.py", "token.txt"} {
		a.put(file, "key = 'SECRET'\n")
	}
	a.prompt("go")
	a.write("a.go", dead("source"))
	a.put("local2.py", "key = 'SECRET'\n")
	a.shell("sh /dev/null ~/.ssh/id_rsa ~/outside.py .env local.py local2.py token.txt")
	for _, file := range []string{".env", "local.py", "local3.py", "token.txt", "new.pem"} {
		a.write(file, "key = 'SECRET2'\n")
	}
	if files := a.holding("SECRET"); files != "" || a.holding("func source") == "" {
		t.Errorf("copied into %s", files)
	}
	a.has(a.stop(pass), "names source")
	a.has(a.stop(pass), "+5 −1 in 3 files", "!unclaimed")
}

// putVersion1 stores a ledger as that version did, in the middle of a turn: a tool has written a.go, and a command is running.
func (a agent) putVersion1(command string) {
	digest := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:20] }
	dir, paths := filepath.Dir(a.record())+"/work/ledger/", ""
	for file, rows := range map[string]string{
		a.repo + "/a.go":        "+0 chief\t\t" + strings.ReplaceAll("\x00exists\n"+strings.TrimSpace(dead("byTool")), "\n", "\n+0 chief\t\t"),
		a.repo + "/.env":        "+\t\t\x00exists\n+\t\tSECRET",
		a.repo + "/token.txt":   "+\t\t\x00exists\n+\t\tSECRET",
		a.home + "/.ssh/id_rsa": "+\t\t\x00exists\n+\t\tSECRET",
	} {
		header := obj{}
		if strings.HasPrefix(file, a.repo) {
			header["root"] = a.repo
		}
		a.put(dir+digest(file), encoded(header)+"\n"+rows+"\n")
		paths += file + "\x00"
	}
	a.put(dir+"paths", paths)
	a.put(dir+digest(a.repo)+".json", encoded(obj{"seen": 1, "unknown": []string{".env", ".git/", ".gitignore"}}))
	a.put(dir+"book.json", encoded(obj{"version": 1, "calls": 2, "sheets": 4, "windows": []obj{
		{"call": 2, "key": digest(command), "by": "0 chief", "start": 2, "named": []string{a.repo + "/b.go"}, "trees": obj{a.repo: true}},
	}}))
	a.put(a.state+"/stile/expired", "\n")
}

func TestEarlierCopiesGoAndTheTurnOpensWhole(t *testing.T) {
	for name, upgrade := range map[string]func(a agent){
		"another session starts": func(a agent) { a.id = "another"; a.send("SessionStart", nil) },
		"install":                func(a agent) { a.run(a.stile("install", "claude")) },
		"its own next event":     func(a agent) { a.shell("true >/dev/null; make") },
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t)
			a.repo, _ = filepath.EvalSymlinks(a.repo)
			a.put(".git/info/exclude", ".env\n")
			a.put("token.txt", "SECRET\n")
			a.prompt("go")
			a.put("a.go", dead("byTool"))
			a.putVersion1("sh gen b.go")
			if upgrade(a); a.holding("SECRET") != "" {
				t.Errorf("left in %s", a.holding("SECRET"))
			}
			a.put("b.go", dead("byCommand"))
			a.put("c.go", dead("unnamed"))
			a.send("PostToolUse", obj{"tool_name": "Bash", "tool_input": obj{"command": "sh gen b.go"}})
			a.has(a.stop(pass), "names byTool", "names byCommand", "!unnamed", "!not reviewed")
			a.has(a.stop(pass), "no agent was told: c.go\\n", "names unnamed")
		})
	}
}

func TestTheLastUninstallRemovesAllCopies(t *testing.T) {
	a := newAgent(t)
	a.run(a.stile("install", "claude", "codex"))
	a.prompt("go")
	a.write("a.go", dead("private"))
	a.run(a.stile("uninstall", "codex"))
	if a.run(a.stile("uninstall", "--dry-run")); a.holding("private") == "" {
		t.Error("the work went while a host still has stile")
	}
	if err := os.MkdirAll(a.state+"/stile/index/some", 0o700); err != nil {
		t.Fatal(err)
	}
	a.run(a.stile("uninstall", "claude"))
	claims, _ := os.ReadDir(a.state + "/stile/written")
	if indexes, _ := os.ReadDir(a.state + "/stile/index"); a.holding("private") != "" || len(claims)+len(indexes) > 0 {
		t.Errorf("left: %s %v %v", a.holding("private"), claims, indexes)
	}
}
