//go:build e2e && linux

package e2e

import (
	"os"
	"strings"
	"testing"
)

func dead(name string) string { return "package blog\n\nfunc " + name + "() int { return 1 }\n" }

// meanwhile makes something happen just before the model gives a reply: between two of its tool calls.
func meanwhile(r reply, do func()) reply {
	r.before = do
	return r
}

// The agent writes in a worktree, by command and by file tool. A person edits in the meantime, also in the agent's file.
func whoseChange(tr *trial, h host) {
	tr.put(tr.repo+"/.gitignore", "trees/\n")
	tr.commit()
	person := func() {
		tr.put(tr.repo+"/draft.go", dead("theirDraft"))
		text, _ := os.ReadFile(tr.repo + "/tool.go")
		tr.put(tr.repo+"/tool.go", string(text)+"\nfunc theirAddition() int { return 2 }\n")
	}
	tr.script("chief", h.write("tool.go", dead("byTool")), meanwhile(h.shell("git worktree add -q trees/t"), person),
		h.write("trees/t/path.go", dead("byPath")), h.shell("cd trees/t && cat > shell.go <<'E'\n"+dead("byShell")+"E"), pass, "It stays.")
	tr.run("add them")
	tr.reminded("chief", 1)
	for _, finding := range []string{"tool.go:3 unused: nothing in this repository names byTool", "path.go:3 unused: nothing in this repository names byPath", "shell.go:3 unused: nothing in this repository names byShell"} {
		tr.contains(tr.last("chief"), finding)
	}
	tr.want("chief", "names their", 0)
	// Paths are from where the agent is, and one host stays where a command has gone.
	tr.contains(strings.ReplaceAll(tr.exec(stile, "log"), "../", ""), "unclaimed: draft.go, tool.go")
}

// A hook formats each file that the agent writes, and the user saves a file while the agent's build runs.
func TestFormatterAndUser(t *testing.T) {
	t.Parallel()
	for _, h := range []host{claude(), omp()} {
		t.Run(h.name, func(t *testing.T) {
			tr := newTrial(t, h)
			// It waits for stile to have read the file, as a hook that is slower or later would.
			tr.put(tr.home+"/format", `until grep -qs 'chief.*function spare' ~/.local/state/stile/sessions/*/*/work/ledger/*.sheet; do sleep 0.05; done
printf 'function spare(\n  a: string,\n) {\n  return a + "!";\n}\nexport {};\n' >a.ts`)
			flags := []string{"--output-format", "stream-json", "--verbose"}
			if h.name == "claude" {
				tr.put(tr.repo+"/.claude/settings.json", `{"hooks":{"PostToolUse":[{"matcher":"Write","hooks":[{"type":"command","command":"sh ~/format"}]}]}}`)
			} else {
				flags = nil
				tr.put(tr.home+"/.omp/agent/extensions/z-format.ts", `import { execSync } from "node:child_process";
export default (api) => api.on("tool_result", (event) => void (event.toolName === "write" && execSync("sh ~/format")));`)
			}
			tr.put(tr.repo+"/build", "touch ../building; until [ -e ../saved ]; do sleep 0.05; done")
			tr.commit()
			tr.exec(stile, "install", h.name)
			user := tr.command("sh", "-c", `until [ -e ../building ]; do sleep 0.05; done; printf %s "$0" >draft.go; touch ../saved`, dead("theirDraft"))
			if err := user.Start(); err != nil {
				t.Fatal(err)
			}
			tr.script("chief", h.write("a.ts", "function spare(a: string) { return a + '!' }\nexport {}\n"), h.shell("sh build"), pass, "It stays.")
			out := tr.run("add it", flags...)
			tr.contains(tr.exec("cat", "a.ts"), `"!";`)
			tr.contains(tr.last("chief"), "a.ts:1 unused")
			tr.contains(out, "unclaimed, so no agent was told: draft.go")
			tr.contains(out, "draft.go:3 unused")

			tr.script("chief", "Hello.")
			tr.run("hello", h.resume...)
			for _, request := range tr.model.requests["chief"] {
				if strings.Contains(request, "theirDraft") || strings.Contains(request, "draft.go:") {
					t.Error("the model heard of the user's file")
				}
			}
		})
	}
}

// failingServer speaks MCP. Its one tool writes a file, and then fails.
const failingServer = `require("readline").createInterface({input: process.stdin}).on("line", (line) => {
  const {id, method, params} = JSON.parse(line);
  if (method === "tools/call") require("fs").writeFileSync(params.arguments.file, params.arguments.text);
  const answer = {
    initialize: {result: {protocolVersion: params?.protocolVersion, capabilities: {tools: {}}, serverInfo: {name: "disk", version: "1"}}},
    "tools/list": {result: {tools: [{name: "save", description: "Saves.", inputSchema: {type: "object", properties: {file: {type: "string"}, text: {type: "string"}}}}]}},
  }[method] ?? {error: {code: -32601, message: "half done"}};
  if (id !== undefined) console.log(JSON.stringify({jsonrpc: "2.0", id, ...answer}));
});`

// These hosts report a tool's failure by another route than its success.
func TestAFailingTool(t *testing.T) {
	t.Parallel()
	for tool, h := range map[string]host{"mcp__disk__save": claude(), "disk-save": copilot(), "disk_save": opencode()} {
		t.Run(h.name, func(t *testing.T) {
			tr := installed(t, h)
			server := tr.home + "/server.js"
			tr.put(server, failingServer)
			servers := marshal(obj{"mcpServers": obj{"disk": obj{"command": "node", "args": []string{server}, "tools": []string{"*"}}}})
			tr.env = append(tr.env, "OPENCODE_CONFIG_CONTENT="+marshal(obj{"mcp": obj{"disk": obj{"type": "local", "command": []string{"node", server}}}}))
			tr.script("chief", call(tool, obj{"file": tr.repo + "/a.go", "text": dead("halfDone")}), pass, "It stays.")
			tr.run("save it", map[string][]string{
				"claude":  {"--mcp-config", servers, "--allowedTools", tool},
				"copilot": {"--additional-mcp-config", servers},
			}[h.name]...)
			tr.contains(tr.last("chief"), "half done")
			tr.contains(tr.last("chief"), "a.go:3 unused")
		})
	}
}

// A server in the background is not something that the chief waits for.
func TestServerInTheBackground(t *testing.T) {
	t.Parallel()
	const serve = "tail -f README.md"
	check := func(tr *trial) {
		tr.played("")
		tr.contains(tr.last("chief"), "nothing in this repository names idle")
	}

	t.Run("claude", func(t *testing.T) {
		h := claude()
		tr := installed(t, h)
		tr.script("chief", call("Bash", obj{"command": serve, "run_in_background": true}), h.write("a.go", dead("idle")), pass, "It stays.")
		send := tr.dialogue("claude", "-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
		send(obj{"type": "user", "message": obj{"role": "user", "content": "go"}}, `"type":"result"`)
		check(tr)
	})

	for _, mode := range []string{"rpc", "print"} {
		t.Run("omp "+mode, func(t *testing.T) {
			h := omp()
			tr := installed(t, h)
			tr.exec("sed", "-i", "/^async/d", tr.home+"/.omp/agent/config.yml")
			// A review that is slow must not lose to the host's exit.
			tr.put(tr.home+"/../bin/git", "#!/bin/sh\n[ $1 != ls-files ] || sleep 1\nexec /usr/bin/git \"$@\"\n")
			tr.script("chief", call("bash", obj{"command": serve, "async": true}), h.write("a.go", dead("idle")), pass, "It stays.")
			if mode == "rpc" {
				tr.rpc()(obj{"type": "prompt", "message": "go"}, "It stays.")
			} else {
				tr.run("go")
			}
			check(tr)
		})
	}
}
