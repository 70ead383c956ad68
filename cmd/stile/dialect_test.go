//go:build unix

package main

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

// A speaker is an agent in a session. The chief's id is empty.
type speaker struct{ session, id, cwd string }

// A dialect is how one host, or its shim, words the events of a turn. A tool gives its call and its result.
type dialect struct {
	prompt  func(s speaker, text string) obj
	write   func(s speaker, file string) (call, result obj)
	shell   func(s speaker, command string) (call, result obj)
	tool    func(s speaker, name string, input obj) (call, result obj)
	failure func(result obj) obj // the same result, of a tool that failed
	stop    func(s speaker, text string) obj
	begin   func(s speaker) obj // nil if subagents have no identity
	wait    func(s speaker) obj // the chief stops while a subagent runs; nil if the host reports no such stop
	idle    func(s speaker) obj // the last stop stands; nil if every stop does
	server  obj                 // what a stop holds while a server runs in the background
}

// ending is the events of a chief's last stop.
func (d dialect) ending(s speaker, text string) []obj {
	if d.idle == nil {
		return []obj{d.stop(s, text)}
	}
	return []obj{d.stop(s, text), d.idle(s)}
}

func with(a, b obj) obj {
	out := maps.Clone(a)
	maps.Copy(out, b)
	return out
}

func dialects() map[string]dialect {
	hook := func(s speaker, name string, fields obj) obj {
		return with(obj{"hook_event_name": name, "session_id": s.session, "cwd": s.cwd, "agent_id": s.id, "agent_type": s.id}, fields)
	}
	hooked := func(s speaker, before, after, tool string, input obj) (obj, obj) {
		fields := obj{"tool_name": tool, "tool_input": input}
		return hook(s, before, fields), hook(s, after, fields)
	}
	claude := dialect{
		prompt: func(s speaker, text string) obj { return hook(s, "UserPromptSubmit", obj{"prompt": text}) },
		write: func(s speaker, file string) (obj, obj) {
			return hooked(s, "PreToolUse", "PostToolUse", "Write", obj{"file_path": file})
		},
		shell: func(s speaker, command string) (obj, obj) {
			return hooked(s, "PreToolUse", "PostToolUse", "Bash", obj{"command": command})
		},
		stop: func(s speaker, text string) obj {
			return hook(s, map[bool]string{true: "Stop", false: "SubagentStop"}[s.id == ""], obj{"last_assistant_message": text})
		},
		begin: func(s speaker) obj { return hook(s, "SubagentStart", nil) },
		tool: func(s speaker, name string, input obj) (obj, obj) {
			return hooked(s, "PreToolUse", "PostToolUse", name, input)
		},
		failure: func(result obj) obj { return with(result, obj{"hook_event_name": "PostToolUseFailure"}) },
	}
	codex := claude
	codex.failure = func(result obj) obj { return result } // it does not say
	codex.write = func(s speaker, file string) (obj, obj) {
		return hooked(s, "PreToolUse", "PostToolUse", "apply_patch", obj{"command": "*** Begin Patch\n*** Update File: " + file + "\n*** End Patch"})
	}
	claude.server = obj{"background_tasks": []obj{{"type": "shell", "status": "running"}, {"type": "monitor", "status": "running"}}}
	claude.wait = func(s speaker) obj {
		return with(claude.stop(s, "Waiting."), obj{"background_tasks": []obj{{"type": "shell"}, {"type": "subagent"}}})
	}
	gemini := dialect{
		prompt: func(s speaker, text string) obj { return hook(s, "BeforeAgent", obj{"prompt": text}) },
		write: func(s speaker, file string) (obj, obj) {
			return hooked(s, "BeforeTool", "AfterTool", "write_file", obj{"file_path": file})
		},
		shell: func(s speaker, command string) (obj, obj) {
			return hooked(s, "BeforeTool", "AfterTool", "run_shell_command", obj{"command": command})
		},
		stop: func(s speaker, text string) obj { return hook(s, "AfterAgent", obj{"prompt_response": text}) },
		tool: func(s speaker, name string, input obj) (obj, obj) {
			return hooked(s, "BeforeTool", "AfterTool", name, input)
		},
		failure: func(result obj) obj { return with(result, obj{"tool_response": obj{"error": "no"}}) },
	}
	qwen := claude
	qwen.prompt = func(s speaker, text string) obj { return hook(s, "UserPromptSubmit", obj{"submitted_prompt": text}) }
	qwen.write = func(s speaker, file string) (obj, obj) {
		return hooked(s, "PreToolUse", "PostToolUse", "write_file", obj{"file_path": file})
	}
	qwen.shell = func(s speaker, command string) (obj, obj) {
		return hooked(s, "PreToolUse", "PostToolUse", "run_shell_command", obj{"command": command})
	}
	qwen.server = obj{"background_tasks": []obj{{"status": "completed"}}}
	qwen.wait = func(s speaker) obj {
		return with(qwen.stop(s, "Waiting."), obj{"background_tasks": []obj{{"status": "running"}}})
	}

	line := func(s speaker, kind string, fields obj) obj {
		return obj{"from": obj{"session": s.session, "cwd": s.cwd, "agent": s.id, "type": s.id}, "event": with(obj{"type": kind}, fields)}
	}
	extension := func(s speaker, tool string, input, details obj) (obj, obj) {
		fields := obj{"toolName": tool, "input": input}
		return line(s, "tool_call", fields), line(s, "tool_result", with(fields, obj{"details": details}))
	}
	adding := func(fields obj) func(obj) obj {
		return func(result obj) obj { return with(result, obj{"event": with(result["event"].(obj), fields)}) }
	}
	pi := dialect{
		tool:    func(s speaker, name string, input obj) (obj, obj) { return extension(s, name, input, nil) },
		failure: adding(obj{"isError": true}),
		prompt:  func(s speaker, text string) obj { return line(s, "input", obj{"text": text}) },
		write: func(s speaker, file string) (obj, obj) {
			return extension(s, "write", obj{"path": file}, obj{"resolvedPath": file})
		},
		shell: func(s speaker, command string) (obj, obj) { return extension(s, "bash", obj{"command": command}, nil) },
		stop: func(s speaker, text string) obj {
			return line(s, "agent_before_settle", obj{"outcome": "completed", "lastMessage": text})
		},
	}
	senpi := pi
	senpi.stop = func(s speaker, text string) obj { return line(s, "agent_end", obj{"lastMessage": text}) }
	senpi.wait = func(s speaker) obj { return line(s, "agent_end", obj{"waiting": true}) }
	omp := pi
	omp.prompt = func(s speaker, text string) obj {
		return line(s, "message_end", obj{"message": obj{"role": "user", "attribution": "user", "content": text}})
	}
	omp.stop = func(s speaker, text string) obj {
		if s.id != "" {
			return line(s, "tool_call", obj{"toolName": "yield", "input": obj{"data": text}})
		}
		return line(s, "session_stop", obj{"last_assistant_message": obj{"content": text}})
	}
	omp.begin = func(s speaker) obj { return line(s, "agent_start", nil) }
	omp.wait = func(s speaker) obj { return line(s, "last_message", obj{"jobs": []string{"bash", "task"}}) }

	plugin := func(s speaker, tool string, args obj) (obj, obj) {
		return line(s, "before", obj{"tool": tool, "args": args}), line(s, "after", obj{"tool": tool, "args": args})
	}
	opencode := dialect{
		tool:    plugin,
		failure: adding(obj{"error": "no"}),
		prompt:  func(s speaker, text string) obj { return line(s, "message", obj{"parts": []obj{{"text": text}}}) },
		write:   func(s speaker, file string) (obj, obj) { return plugin(s, "write", obj{"filePath": file}) },
		shell:   func(s speaker, command string) (obj, obj) { return plugin(s, "bash", obj{"command": command}) },
		stop:    func(s speaker, text string) obj { return line(s, "text", obj{"text": text}) },
		begin:   func(s speaker) obj { return line(s, "message", nil) },
		idle:    func(s speaker) obj { return line(s, "idle", nil) },
		wait:    func(s speaker) obj { return line(s, "text", obj{"text": "Waiting.", "waiting": true}) },
	}
	if testing.Short() { // one that runs commands, and one that loads a shim
		return map[string]dialect{"claude": claude, "omp": omp}
	}
	return map[string]dialect{
		"claude": claude, "codex": codex, "gemini": gemini, "qwen": qwen, "copilot": copilotDialect(),
		"pi": pi, "senpi": senpi, "omp": omp, "opencode": opencode, "kilo": opencode,
	}
}

func copilotDialect() dialect {
	hook := func(s speaker, name string, fields obj) obj {
		if fields = with(obj{"hook_event_name": name, "sessionId": s.session, "cwd": s.cwd, "timestamp": 1}, fields); s.id == "" {
			return fields
		}
		return with(fields, obj{"sessionId": s.id, "agentId": s.id, "agentType": s.id, "parentAgentId": s.session})
	}
	hooked := func(s speaker, tool string, args obj) (obj, obj) {
		fields := obj{"toolName": tool, "toolArgs": args}
		return hook(s, "preToolUse", fields), hook(s, "postToolUse", fields)
	}
	// What the chief said is only in its transcript.
	stop := func(s speaker, transcript string) obj {
		path, _ := filepath.Abs("testdata/transcripts/" + transcript + ".jsonl")
		return hook(s, "agentStop", obj{"transcriptPath": path})
	}
	return dialect{
		tool:    hooked,
		failure: func(result obj) obj { return with(result, obj{"hook_event_name": "postToolUseFailure"}) },
		prompt:  func(s speaker, text string) obj { return hook(s, "userPromptSubmitted", obj{"prompt": text}) },
		write:   func(s speaker, file string) (obj, obj) { return hooked(s, "create", obj{"path": file}) },
		shell:   func(s speaker, command string) (obj, obj) { return hooked(s, "bash", obj{"command": command}) },
		stop: func(s speaker, text string) obj {
			if s.id != "" {
				return hook(s, "subagentStop", obj{"response": text})
			}
			return stop(s, map[bool]string{true: "marked", false: "unmarked"}[strings.Contains(text, "PASS")])
		},
		begin: func(s speaker) obj { return hook(s, "subagentStart", nil) },
		wait:  func(s speaker) obj { return stop(s, "waiting") },
	}
}
