//go:build e2e && linux

package e2e

import (
	"os"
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
	for _, finding := range []string{"tool.go:3 unused: no code refers to byTool", "path.go:3 unused: no code refers to byPath", "shell.go:3 unused: no code refers to byShell"} {
		tr.contains(tr.last("chief"), finding)
	}
	tr.want("chief", "refers to their", 0)
}

// A server in the background is not something that the chief waits for.
func TestServerInTheBackground(t *testing.T) {
	t.Parallel()
	const serve = "tail -f README.md"
	check := func(tr *trial) {
		tr.played("")
		tr.contains(tr.last("chief"), "no code refers to idle")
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
