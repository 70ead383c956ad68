//go:build e2e && linux

package e2e

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

// A matched host is one whose hooks have matchers.
type matched struct {
	host
	search, read, key string // two tools, and the name of the second's argument
	unknown           string // the tool of failingServer
	serve             func(tr *trial, server obj) (flags []string)
	afterSearch       int // how many hooks a search starts
}

func matchedHosts() []matched {
	inSettings := func(tr *trial, server obj) []string {
		file := tr.home + "/." + tr.host.name + "/settings.json"
		tr.put(file, strings.Replace(tr.exec("cat", file), "{", `{"mcpServers":`+marshal(obj{"disk": server})+",", 1))
		return nil
	}
	return []matched{
		{claude(), "Glob", "Read", "file_path", "mcp__disk__save", func(_ *trial, server obj) []string {
			return []string{"--mcp-config", marshal(obj{"mcpServers": obj{"disk": server}}), "--allowedTools", "mcp__disk__save,Glob"}
		}, 0},
		{gemini(), "glob", "read_file", "file_path", "mcp_disk_save", inSettings, 0},
		{qwen(), "glob", "read_file", "file_path", "mcp__disk__save", inSettings, 1},
		{copilot(), "glob", "view", "path", "disk-save", func(_ *trial, server obj) []string {
			server["tools"] = []string{"*"}
			return []string{"--additional-mcp-config", marshal(obj{"mcpServers": obj{"disk": server}})}
		}, 0},
	}
}

func (h matched) reads(tr *trial, file string) reply {
	return call(h.read, obj{h.key: tr.repo + "/" + file})
}

// installBehind installs stile so that each event passes through a filter first.
func installBehind(tr *trial, filter string) {
	binary := tr.home + "/stile"
	tr.exec("cp", stile, binary)
	tr.exec(binary, "install", tr.host.name)
	tr.put(binary, "#!/bin/sh\n"+filter+" | "+stile+` "$@"`+"\n")
}

// installCounted returns a function that counts the hooks that a tool has started.
func installCounted(tr *trial) func(tool string) int {
	events := tr.home + "/events"
	installBehind(tr, "tee -a "+events)
	return func(tool string) (n int) {
		text, _ := os.ReadFile(events)
		for all := json.NewDecoder(strings.NewReader(string(text))); all.More(); {
			var event obj
			if err := all.Decode(&event); err != nil {
				tr.Fatal(err)
			}
			if cmp.Or(event["tool_name"], event["toolName"]) == tool {
				n++
			}
		}
		return n
	}
}

func TestMatchers(t *testing.T) {
	t.Parallel()
	for _, h := range matchedHosts() {
		t.Run(h.name, func(t *testing.T) {
			t.Run("processes", func(t *testing.T) { fewerProcesses(newTrial(t, h.host), h) })
			if h.name != "gemini" { // its subagents have no names, so none is refused from inside
				t.Run("refused", func(t *testing.T) { refusedReader(newTrial(t, h.host), h) })
			}
		})
	}
}

// A search starts no hook and a read starts one, which still opens the plan gate. A server's tool starts both.
func fewerProcesses(tr *trial, h matched) {
	tr.put(tr.repo+"/"+plan, "# The plan\n")
	tr.put(tr.repo+"/found.xyz", "")
	tr.commit()
	count := installCounted(tr)
	tr.put(tr.home+"/server.js", failingServer)
	flags := h.serve(tr, obj{"command": "node", "args": []string{tr.home + "/server.js"}})
	save := call(h.unknown, obj{"file": tr.repo + "/a.go", "text": dead("halfDone")})
	tr.script("chief", call(h.search, obj{"pattern": "*.xyz"}), h.reads(tr, plan), h.spawn("momus", "momus"), save, pass, "It stays.")
	tr.script("momus", h.report("APPROVED by the critic"))
	tr.run("use ulw-plan for the importer", flags...)
	tr.contains(tr.request("chief", 1), "found.xyz")
	tr.contains(tr.last("chief"), "APPROVED by the critic")
	tr.contains(tr.last("chief"), "a.go:3 unused")
	got := []int{count(h.search), count(h.read), count(h.unknown)}
	if want := []int{h.afterSearch, 1, 2}; !slices.Equal(got, want) {
		tr.Errorf("a search, a read and an unknown tool started %v hooks, want %v", got, want)
	}
}

// The spawn's own event is lost, so the subagent is refused from inside. It may read, is told to stand down, and can do no more.
func refusedReader(tr *trial, h matched) {
	tr.put(tr.repo+"/.stile.toml", "[gate.work]\nagents = ['"+h.worker+"']\nrequires = ['never-asked']\n")
	tr.commit()
	installBehind(tr, `grep -v '"description":"work"'`)
	tr.script("chief", h.spawn(h.worker, "child"), "Done.")
	tr.script("child", h.reads(tr, "README.md"), h.write("a.txt", "a\n"), h.shell("touch b.txt"), "Unavailable.")
	tr.run("delegate")
	tr.contains(tr.request("child", 1), "A scratch repository.")
	for step := range 3 {
		if strings.Count(tr.request("child", step+1), standDown) <= strings.Count(tr.request("child", step), standDown) {
			tr.Errorf("its call %d did not tell it to stand down", step+1)
		}
	}
	if status := tr.exec("git", "status", "--short"); status != "" {
		tr.Errorf("it wrote:\n%s", status)
	}
}
