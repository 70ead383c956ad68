//go:build e2e && linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A host is how to run one real program offline, and how its model spells the scenarios' steps.
type host struct {
	name, variant string
	prepare       func(*trial)
	trust         func(*trial) // what a project install needs besides
	command       []string
	prompt        func(text string) []string
	resume        []string
	ponytail      string   // how the user types the ponytail command
	echoes        int      // how many more copies of a reminder it shows the model
	quiet         bool     // run headless, it shows no receipt
	forgets       bool     // a resumed conversation lacks the reminders
	wrote         string   // what it tells the model of a file written
	events        []string // flags to print its events, where a shim rewrites a tool's result
	failed        string   // a pattern for exit code 3 in those, or else in what the model is told

	write  func(file, content string) reply
	shell  func(command string) reply
	skill  func(tr *trial, name string) reply
	worker string                            // a subagent that can write
	spawn  func(agent, actor string) []reply // start it, then wait for it; nil with no subagents
	report func(text string) reply           // a subagent hands back
	unseen bool                              // its subagents fire no events, and its reviewers are not stile's
}

func hosts() []host {
	return []host{omp(), pi(), senpi(), claude(), codex("v2"), codex("v1"), opencode(), opencode2(), kilo(), gemini(), qwen(), copilot()}
}

func call(tool string, args obj) reply { return reply{tool: tool, args: args} }
func say(text string) reply            { return reply{text: text} }
func dashP(text string) []string       { return []string{"-p", text} }
func bare(text string) []string        { return []string{text} }
func task(actor string) string         { return "Do your part, ACTOR-" + actor + "." }

func piModels(tr *trial) string {
	return marshal(obj{"providers": obj{"mock": obj{
		"baseUrl": tr.url + "/v1", "api": "openai-completions", "apiKey": "made-up",
		"models": []obj{{"id": "m", "contextWindow": 200000, "maxTokens": 4096}},
	}}})
}

func omp() host {
	return host{
		name: "omp",
		prepare: func(tr *trial) {
			tr.put(tr.home+"/.omp/agent/models.yml", piModels(tr))
			tr.put(tr.home+"/.omp/agent/config.yml", "disabledProviders: [ollama, llama.cpp, lm-studio]\n"+
				"startup: {checkUpdate: false, setupWizard: false}\nasync: {enabled: false}\n")
		},
		command: []string{"omp", "--model", "mock/m"}, prompt: dashP, resume: []string{"-c"}, ponytail: "/ponytail",
		wrote: "Successfully wrote", events: []string{"--mode", "json"}, failed: `"tool_execution_end".*out42.*bak:1 stray.*"exitCode":3.*"isError":true`,
		write:  func(file, content string) reply { return call("write", obj{"path": file, "content": content}) },
		shell:  func(command string) reply { return call("bash", obj{"command": command}) },
		skill:  func(_ *trial, name string) reply { return call("read", obj{"path": "skill://" + name}) },
		worker: "task",
		spawn: func(agent, actor string) []reply {
			return []reply{call("task", obj{"context": "none", "tasks": []obj{{"name": actor, "agent": agent, "task": task(actor)}}})}
		},
		report: func(text string) reply { return call("yield", obj{"data": text}) },
	}
}

func pi() host {
	h := omp()
	h.name, h.command, h.spawn = "pi", []string{"pi", "--model", "mock/m"}, nil
	h.failed = `"tool_execution_end".*out42.*code 3.*bak:1 stray.*"isError":true`
	h.prepare = func(tr *trial) {
		tr.put(tr.home+"/.pi/agent/models.json", piModels(tr))
		tr.env = append(tr.env, "PI_OFFLINE=1")
	}
	h.trust = func(tr *trial) { tr.host.command = append(tr.host.command, "--approve") }
	return h
}

// senpi is in no registry. It runs if it is on PATH, with its subagents from the plugin at OMO_SENPI.
func senpi() host {
	h := pi()
	plugins := append([]string{}, filepath.SplitList(os.Getenv("OMO_SENPI"))...)
	h.name, h.command, h.worker, h.report, h.unseen = "senpi", []string{"senpi"}, "worker", say, true
	h.prepare = func(tr *trial) {
		program, err := exec.LookPath("senpi")
		if err != nil {
			tr.Skip("senpi is not on PATH")
		}
		tr.exec("ln", "-s", program, tr.home+"/../bin/senpi")
		tr.put(tr.home+"/.senpi/agent/models.json", piModels(tr))
		tr.put(tr.home+"/.senpi/agent/settings.json", marshal(obj{"defaultProvider": "mock", "defaultModel": "m", "packages": plugins}))
		mock := obj{"model": "mock/m"}
		tr.put(tr.home+"/.config/omo/omo.json", marshal(obj{"agents": obj{"momus": mock, "metis": mock, "worker": mock}}))
		tr.env = append(tr.env, "PI_OFFLINE=1", "OMO_DISABLE_POSTHOG=1")
	}
	h.skill = func(tr *trial, name string) reply {
		return call("read", obj{"path": tr.home + "/.senpi/agent/skills/" + name + "/SKILL.md"})
	}
	if len(plugins) > 0 {
		h.spawn = func(agent, actor string) []reply {
			return []reply{call("task", obj{"subagent_type": agent, "prompt": task(actor)})}
		}
	}
	return h
}

func claude() host {
	return host{
		name: "claude", quiet: true,
		prepare: func(tr *trial) {
			tr.put(tr.home+"/.claude/settings.json",
				`{"permissions":{"defaultMode":"default","allow":["Bash","Read","Write","Edit","Agent","Skill","Workflow"]}}`)
			tr.env = append(tr.env, "ANTHROPIC_BASE_URL="+tr.url, "ANTHROPIC_API_KEY=sk-ant-made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
		},
		command: []string{"claude"}, prompt: dashP, resume: []string{"-c"}, ponytail: "/ponytail",
		wrote: "File created successfully", failed: "Exit code 3",
		write:  func(file, content string) reply { return call("Write", obj{"file_path": file, "content": content}) },
		shell:  func(command string) reply { return call("Bash", obj{"command": command}) },
		skill:  func(_ *trial, name string) reply { return call("Skill", obj{"skill": name}) },
		worker: "general-purpose",
		spawn: func(agent, actor string) []reply {
			return []reply{call("Agent", obj{"description": "work", "prompt": task(actor), "subagent_type": agent, "run_in_background": false})}
		},
		report: say,
	}
}

// codex has two tool sets, chosen by the model's name.
func codex(agents string) host {
	patch := func(file, content string) string {
		return "*** Begin Patch\n*** Add File: " + file + "\n+" + strings.ReplaceAll(strings.TrimSpace(content), "\n", "\n+") + "\n*** End Patch\n"
	}
	h := host{
		name: "codex", variant: "-" + agents, quiet: true,
		prepare: func(tr *trial) {
			tr.put(tr.home+"/.codex/config.toml", "model_provider = 'mock'\n[analytics]\nenabled = false\n[model_providers.mock]\n"+
				"name = 'mock'\nwire_api = 'responses'\nenv_key = 'MOCK_KEY'\nbase_url = '"+tr.url+"/v1'\n")
			tr.env = append(tr.env, "MOCK_KEY=made-up")
		},
		trust: func(tr *trial) {
			tr.exec("sh", "-c", `printf "[projects.'%s']\ntrust_level = 'trusted'\n" "$PWD" >> ~/.codex/config.toml`)
		},
		command: []string{"codex", "exec", "--dangerously-bypass-hook-trust", "-s", "danger-full-access"},
		prompt:  bare, resume: []string{"resume", "--last"}, ponytail: "$ponytail",
		wrote: "Script completed", failed: `"exit_code":3`,
		write: func(file, content string) reply {
			return reply{tool: "exec", args: "await tools.apply_patch(" + marshal(patch(file, content)) + ")"}
		},
		shell: func(command string) reply {
			return reply{tool: "exec", args: "text(await tools.exec_command(" + marshal(obj{"cmd": command}) + "))"}
		},
		worker: "worker",
		spawn: func(agent, actor string) []reply {
			return []reply{
				call("collaboration.spawn_agent", obj{"task_name": actor, "agent_type": agent, "message": task(actor), "fork_turns": "none"}),
				call("collaboration.wait_agent", obj{"timeout_ms": 120000}),
			}
		},
		report: say,
	}
	if agents == "v1" {
		h.command = append(h.command, "-m", "gpt-5.5")
		h.wrote, h.failed = "Success. Updated", "exited with code 3"
		h.write = func(file, content string) reply { return reply{tool: "apply_patch", args: patch(file, content)} }
		h.shell = func(command string) reply { return call("exec_command", obj{"cmd": command}) }
		h.spawn = func(agent, actor string) []reply {
			wait := reply{tool: "multi_agent_v1.wait_agent", argsFrom: func(request string) any {
				ids := regexp.MustCompile(`"agent_id":"([^"]+)"`).FindAllStringSubmatch(`"agent_id":"none"`+request, -1)
				return obj{"targets": ids[len(ids)-1][1:], "timeout_ms": 120000}
			}}
			return []reply{call("multi_agent_v1.spawn_agent", obj{"agent_type": agent, "message": task(actor)}), wait}
		}
	}
	h.skill = func(tr *trial, name string) reply {
		return tr.host.shell("cat " + tr.home + "/.codex/skills/" + name + "/SKILL.md")
	}
	return h
}

func opencode() host { return opencodeFork("opencode", `"@opencode-ai/plugin":"1.18.33"`) }
func kilo() host     { return opencodeFork("kilo", `"@kilocode/plugin":"7.7.7"`) }

// opencode2 is in a package whose launcher would take the place of version 1's, so only its program is installed.
func opencode2() host {
	h := opencode()
	prepare := h.prepare
	h.variant, h.quiet, h.trust = "-2", true, nil
	h.prepare = func(tr *trial) {
		prepare(tr)
		programs, _ := filepath.Glob(checkout + "/.cache/hosts/node_modules/@opencode/cli-*/bin/opencode")
		tr.exec(slices.Concat([]string{"ln", "-s"}, programs, []string{tr.home + "/../bin"})...)
	}
	h.command = []string{"opencode", "run", "--standalone", "--title", "t"}
	h.wrote, h.events, h.failed = "Created file successfully", nil, "code 3"
	h.write = func(file, content string) reply { return call("write", obj{"path": file, "content": content}) }
	h.shell = func(command string) reply { return call("shell", obj{"command": command}) }
	h.skill = func(_ *trial, name string) reply { return call("skill", obj{"id": name}) }
	h.spawn = func(agent, actor string) []reply {
		return []reply{call("subagent", obj{"description": "work", "prompt": task(actor), "agent": agent})}
	}
	return h
}

func opencodeFork(name, plugin string) host {
	// Otherwise start-up waits for an npm install in each config directory to fail.
	offline := func(tr *trial, dir string) {
		dependencies := `{"dependencies":{` + plugin + `}}`
		tr.put(dir+"/node_modules/.keep", "")
		tr.put(dir+"/package.json", dependencies)
		tr.put(dir+"/package-lock.json", `{"packages":{"":`+dependencies+`}}`)
	}
	return host{
		name:  name,
		trust: func(tr *trial) { offline(tr, tr.repo+"/."+name) },
		prepare: func(tr *trial) {
			dir := tr.home + "/.config/" + name
			provider := func(npm string) obj {
				return obj{"npm": npm, "options": obj{"baseURL": tr.url + "/v1", "apiKey": "made-up"}, "models": obj{"m": obj{"limit": obj{"context": 200000, "output": 4096}}, "other": obj{}}}
			}
			tr.put(dir+"/"+name+".json", marshal(obj{"model": "mock/m", "provider": obj{
				"mock": provider("@ai-sdk/openai-compatible"), "blocks": provider("@ai-sdk/anthropic"),
			}}))
			offline(tr, dir)
			prefix := strings.ToUpper(name)
			tr.env = append(tr.env, prefix+"_DISABLE_MODELS_FETCH=1", prefix+"_DISABLE_AUTOUPDATE=1", prefix+"_TELEMETRY_LEVEL=off")
		},
		command: []string{name, "run", "--title", "t"}, prompt: bare, resume: []string{"-c"}, ponytail: "/ponytail",
		wrote: "Wrote file successfully.", events: []string{"--format", "json"}, failed: `out42.*bak:1 stray.*"exit":3`,
		write:  func(file, content string) reply { return call("write", obj{"filePath": file, "content": content}) },
		shell:  func(command string) reply { return call("bash", obj{"command": command, "description": "run"}) },
		skill:  func(_ *trial, name string) reply { return call("skill", obj{"name": name}) },
		worker: "general",
		spawn: func(agent, actor string) []reply {
			return []reply{call("task", obj{"description": "work", "prompt": task(actor), "subagent_type": agent})}
		},
		report: say,
	}
}

func gemini() host {
	return host{
		name: "gemini", quiet: true,
		prepare: func(tr *trial) {
			tr.put(tr.home+"/.gemini/settings.json", `{"security":{"auth":{"selectedType":"gemini-api-key"}},
"privacy":{"usageStatisticsEnabled":false},"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false}}`)
			tr.put(tr.home+"/.gemini/agents/worker.md", "---\nname: worker\ndescription: Works.\n---\nWork.\n")
			tr.env = append(tr.env, "GEMINI_API_KEY=made-up", "GOOGLE_GEMINI_BASE_URL="+tr.url, "GEMINI_CLI_TRUST_WORKSPACE=true")
		},
		command: []string{"gemini", "-m", "gemini-2.5-flash", "--yolo"}, prompt: dashP, resume: []string{"--resume", "latest"}, ponytail: "/ponytail",
		wrote: "Successfully created", failed: "Exit Code: 3",
		write: func(file, content string) reply {
			return call("write_file", obj{"file_path": file, "content": content})
		},
		shell:  func(command string) reply { return call("run_shell_command", obj{"command": command}) },
		skill:  func(_ *trial, name string) reply { return call("activate_skill", obj{"name": name}) },
		worker: "worker",
		spawn: func(agent, actor string) []reply {
			return []reply{call("invoke_agent", obj{"agent_name": agent, "prompt": task(actor)})}
		},
		report: func(text string) reply { return call("complete_task", obj{"result": text}) },
	}
}

func copilot() host {
	return host{
		name: "copilot",
		prepare: func(tr *trial) {
			tr.env = append(tr.env, "COPILOT_OFFLINE=true", "COPILOT_MODEL=m", "COPILOT_PROVIDER_BASE_URL="+tr.url+"/v1", "COPILOT_PROVIDER_API_KEY=made-up",
				"COPILOT_PKG_CACHE_HOME="+checkout+"/.cache/hosts/copilot") // or it unpacks itself in each trial
			tr.put(tr.repo+"/"+filepath.Dir(plan)+"/.keep", "") // its file tool makes no directory
		},
		trust:   func(tr *trial) { tr.env = append(tr.env, "COPILOT_ALLOW_ALL=true") },
		command: []string{"copilot", "--allow-all-tools"}, prompt: dashP, resume: []string{"--continue"}, ponytail: "/ponytail",
		wrote: "Created file", failed: "exit code 3",
		write:  func(file, content string) reply { return call("create", obj{"path": file, "file_text": content}) },
		shell:  func(command string) reply { return call("bash", obj{"command": command, "description": "run"}) },
		skill:  func(_ *trial, name string) reply { return call("skill", obj{"skill": name}) },
		worker: "general-purpose",
		spawn: func(agent, actor string) []reply {
			return []reply{call("task", obj{"agent_type": agent, "prompt": task(actor), "name": actor, "description": "work", "mode": "sync"})}
		},
		report: say,
	}
}

func qwen() host {
	return host{
		name: "qwen", forgets: true,
		prepare: func(tr *trial) {
			tr.put(tr.home+"/.qwen/settings.json", `{"security":{"auth":{"selectedType":"openai"}},
"privacy":{"usageStatisticsEnabled":false},"general":{"enableAutoUpdate":false},
"memory":{"enableManagedAutoMemory":false},"ui":{"enableFollowupSuggestions":false}}`)
			tr.env = append(tr.env, "OPENAI_BASE_URL="+tr.url+"/v1", "OPENAI_API_KEY=made-up", "OPENAI_MODEL=m")
		},
		command: []string{"qwen", "--yolo"}, prompt: dashP, resume: []string{"-c"}, ponytail: "/ponytail",
		wrote: "Successfully created", failed: "Exit Code: 3",
		write: func(file, content string) reply {
			return reply{tool: "write_file", argsFrom: func(request string) any { // it takes only absolute paths
				return obj{"file_path": regexp.MustCompile(`/\S*trial\d+/repo`).FindString(request) + "/" + file, "content": content}
			}}
		},
		shell:  func(command string) reply { return call("run_shell_command", obj{"command": command}) },
		skill:  func(_ *trial, name string) reply { return call("skill", obj{"skill": name}) },
		worker: "general-purpose",
		spawn: func(agent, actor string) []reply {
			return []reply{call("agent", obj{"description": "work", "prompt": task(actor), "subagent_type": agent, "run_in_background": false})}
		},
		report: say,
	}
}
