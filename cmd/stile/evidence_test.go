//go:build unix

package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhatCountsAsChanged(t *testing.T) {
	for name, c := range map[string]struct {
		work func(agent)
		want string
	}{
		"a command that reads":     {func(a agent) { a.shell("cat dirty") }, silent},
		"a command that writes":    {func(a agent) { a.shell("echo more >>dirty") }, reminder},
		"a deletion":               {func(a agent) { a.shell("rm dirty") }, reminder},
		"an edit that was undone":  {func(a agent) { a.write("dirty", "new"); a.write("dirty", "the user's") }, silent},
		"a file outside":           {func(a agent) { a.write(a.home+"/notes", "x") }, reminder},
		"an ignored file":          {func(a agent) { a.write("ignored", "x") }, reminder},
		"a write that was refused": {func(a agent) { a.send("PreToolUse", obj{"tool_name": "Write", "tool_input": obj{"file_path": "/x"}}) }, silent},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t)
			a.put("dirty", "the user's")
			a.put(".gitignore", "ignored\n")
			a.prompt("go")
			c.work(a)
			a.has(a.stop("done"), c.want)
		})
	}
}

const copyOf = "(s string) string {\n\ts = strings.ToLower(strings.TrimSpace(s))\n\ts = strings.ReplaceAll(s, \"_\", \" \")\n\treturn strings.Join(strings.Fields(s), \"-\")\n}\n"

func goFile(comment, name string) string {
	return "package blog\n\nimport \"strings\"\n\n" + comment + "func " + name + copyOf
}

func TestASubagentAnswersForItsOwnFiles(t *testing.T) {
	a := newAgent(t)
	a.put("slug.go", goFile("", "Slug"))
	a.prompt("go")
	end := func(who, text string) string {
		return a.send("SubagentStop", obj{"agent_id": who, "agent_type": "w", "last_assistant_message": text})
	}
	for _, who := range []string{"reader", "writer", "copier"} {
		a.send("SubagentStart", obj{"agent_id": who, "agent_type": "w"})
	}
	a.tool("reader", "Bash", obj{"command": "ls"}, func() {})
	a.tool("writer", "Write", obj{"file_path": "notes"}, func() { a.put("notes", "x") })
	a.tool("copier", "Write", obj{"file_path": "key.go"}, func() { a.put("key.go", goFile("", "Key")) })
	a.has(end("reader", "no marker"), silent)
	a.has(end("writer", pass), silent)
	a.has(end("copier", pass), reminder, "Key has the same body as Slug")

	a.tool("copier", "Write", obj{"file_path": "key.go"}, func() { a.put("key.go", "package blog\n") })
	a.has(end("copier", pass), silent)
	a.has(a.stop(pass), "!"+reminder, "1 finding fixed, none left")
	log, _ := a.stile("log").Output()
	a.has(string(log), "4 passed, 1 reminded", "gone after the reminder: 1 of 1")
}

func TestTheUserIsToldOfAWaiver(t *testing.T) {
	a := newAgent(t)
	a.put("slug.go", goFile("", "Slug"))
	a.prompt("go")
	a.write("key.go", goFile("// ponytail: keys will diverge\n", "Key"))
	a.has(a.stop(pass), "!"+reminder, "systemMessage", "waived", "key.go:6")
}

func TestShellTouches(t *testing.T) {
	for command, want := range map[string]string{
		"cat .omo/plans/old.md":                       silent,
		"cd .omo && head plans/*.md":                  silent,
		"sh scaffold":                                 silent,
		"cat .omo/plans/missing.md":                   denial,
		"echo .omo/plans/old.md; ls .omo/plans":       denial,
		"cat .omo/plans/old.md s/start-work/SKILL.md": denial,
	} {
		t.Run(command, func(t *testing.T) {
			a := newAgent(t)
			a.put(".omo/plans/old.md", "")
			a.put("scaffold", "mkdir -p app/.omo/plans; date > app/.omo/plans/new.md")
			a.prompt("ulw-plan it")
			a.shell(command)
			a.has(a.spawn("momus"), want)
		})
	}
}

func TestStateIsPrivateAndHoldsNoPrompt(t *testing.T) {
	a := newAgent(t)
	a.id = "../../SECRET/x"
	a.put("dirty", "SECRET of the user's")
	a.prompt("SECRET: use ulw-plan")
	a.send("PreToolUse", obj{"tool_name": "CronCreate", "tool_input": obj{"prompt": "SECRET later"}})
	a.shell("echo SECRET >new")
	a.has(a.stop("SECRET answer"), reminder)
	a.stop("SECRET answer")
	err := filepath.WalkDir(a.state+"/stile", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		data, _ := os.ReadFile(path)
		if info, _ := entry.Info(); info.Mode().Perm()&0o077 != 0 || strings.Contains(path+string(data), "SECRET") {
			t.Errorf("%s, mode %s: %s", path, info.Mode(), data)
		}
		return nil
	})
	if left, _ := os.ReadDir(a.repo); err != nil || len(left) != 3 {
		t.Errorf("the repository holds %v: %v", left, err)
	}
}
