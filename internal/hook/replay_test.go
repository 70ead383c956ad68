package hook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/host"
)

type obj = map[string]any

// get follows a dotted path through decoded JSON.
func get(value any, path string) any {
	for key := range strings.SplitSeq(path, ".") {
		object, _ := value.(obj)
		value = object[key]
	}
	return value
}

func text(value any, path string) string {
	s, _ := get(value, path).(string)
	return s
}

// recorded returns a recording's events as stile receives them, a nil for each line that a shim would not forward.
func recorded(t testing.TB, file string) (h host.Host, events [][]byte) {
	h, err := host.Named(filepath.Base(filepath.Dir(file)))
	data, readErr := os.ReadFile(file)
	if err != nil || readErr != nil {
		t.Fatal(err, readErr)
	}
	s := shim{parents: map[string]string{}}
	for line := range strings.Lines(string(data)) {
		var event any
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatal(err)
		}
		switch h.Name {
		case "gemini":
			event = get(event, "in")
		case "omp", "pi":
			event = s.extension(event)
		case "opencode":
			event = s.plugin(event)
		}
		raw, _ := json.Marshal(event)
		if event == nil {
			raw = nil
		}
		events = append(events, raw)
	}
	return h, events
}

// shim does to a recording the little that the TypeScript does to a live event.
type shim struct {
	chief   string
	parents map[string]string
	command any
}

func (s *shim) extension(line any) any {
	event, ok := get(line, "event").(obj)
	if !ok {
		return nil
	}
	from := obj{"cwd": "/repo"}
	if kind := text(line, "ctx.initAgent"); kind == "" {
		s.chief = text(line, "ctx.sessionId")
	} else if from["agent"], from["type"] = text(line, "ctx.sessionId"), kind; event["type"] == "session_start" {
		event["type"] = "agent_start"
	}
	from["session"] = s.chief
	event["lastMessage"] = cmp.Or(text(line, "lastMessageUpdateText"), text(line, "lastAssistantTextInBranch"))
	return obj{"from": from, "event": event}
}

func (s *shim) plugin(line any) any {
	event, _ := get(line, "input").(obj)
	id := text(event, "sessionID")
	switch hook := text(line, "hook"); hook {
	case "command.execute.before":
		s.command = event
		return nil
	case "chat.message":
		parts, _ := get(line, "output.parts").([]any)
		for _, part := range parts {
			if text(part, "type") != "subtask" {
				delete(part.(obj), "agent")
			}
		}
		if agent := text(line, "output.message.agent"); agent != "build" {
			s.parents[id] = s.chief
		} else {
			s.chief = id
		}
		if strings.HasSuffix(text(parts[0], "text"), "REMINDER") {
			return nil
		}
		event, s.command = obj{"type": "message", "parts": parts, "command": s.command}, nil
	case "tool.execute.before":
		event["type"], event["args"] = "before", get(line, "output.args")
	case "tool.execute.after":
		event["type"] = "after"
	case "experimental.text.complete":
		event = obj{"type": "text", "text": get(line, "output.text")}
	default:
		return nil
	}
	from := obj{"cwd": "/repo", "session": cmp.Or(s.parents[id], id)}
	if s.parents[id] != "" {
		from["agent"], from["type"] = id, get(line, "output.message.agent")
	}
	return obj{"from": from, "event": event}
}

func scratchHome(t testing.TB) {
	for _, name := range []string{"HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("STILE_DISABLE", "")
	t.Setenv("PONYTAIL_DEFAULT_MODE", "")
}

// TestReplay plays payloads recorded from the real hosts. Each reply that says anything is listed by its line.
// The recordings ran under a probe and not under stile, so they go on after a denial.
func TestReplay(t *testing.T) {
	files, _ := filepath.Glob("testdata/*/*.jsonl")
	if len(files) != len(replies) {
		t.Errorf("%d recordings, %d expectations", len(files), len(replies))
	}
	for _, file := range files {
		scratchHome(t)
		h, events := recorded(t, file)
		var got []string
		for i, event := range events {
			if event == nil {
				continue
			}
			reply, _ := json.Marshal(Handle(h, event))
			for _, sign := range [][2]string{
				{"unchecked", "fault"},
				{"Ponytail check", "remind"},
				{"has done no work", "refuse"},
				{"was not made", "deny"},
				{"the ladder", "doctrine"},
			} {
				if strings.Contains(string(reply), sign[0]) {
					got = append(got, fmt.Sprint(i+1, ":", sign[1]))
					break
				}
			}
		}
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(file), "testdata/"), ".jsonl")
		if got := strings.Join(got, " "); got != replies[name] {
			t.Errorf("%s:\n got %s\nwant %s", name, got, replies[name])
		}
	}
}

// FuzzDecoders holds that no payload makes an adapter panic, or gives a reply that cannot be encoded.
func FuzzDecoders(f *testing.F) {
	files, _ := filepath.Glob("testdata/*/*.jsonl")
	for _, file := range files {
		_, events := recorded(f, file)
		for _, event := range events {
			f.Add(event)
		}
	}
	f.Fuzz(func(t *testing.T, event []byte) {
		for _, h := range host.All() {
			for _, d := range []gate.Decision{{Block: "b"}, {Context: "c"}, {Refusal: "r"}, {Restored: `{"a":1}`}} {
				reply, _ := h.Answer(event, func(gate.Event) gate.Decision { return d })
				if _, err := json.Marshal(reply); err != nil {
					t.Error(h.Name, err)
				}
			}
		}
	})
}

var replies = map[string]string{
	"claude/agent-name-variants":                  "1:deny 2:refuse 3:deny 4:refuse 5:deny 6:refuse 8:doctrine 10:doctrine",
	"claude/auto-mode-handback":                   "1:doctrine 3:deny 4:refuse 7:refuse 8:refuse 12:remind",
	"claude/background-agent":                     "1:doctrine 3:deny 5:refuse 10:deny 11:refuse 17:remind",
	"claude/fork-skill-and-workflow":              "1:doctrine 4:refuse 9:doctrine 13:refuse 18:remind",
	"claude/nested-spawn-agent-message":           "1:doctrine 5:doctrine 7:deny 12:remind 14:remind",
	"claude/plugin-names":                         "1:doctrine 4:doctrine 8:remind",
	"claude/resume-fork-compact-clear":            "1:doctrine 5:doctrine 9:doctrine 13:doctrine 17:doctrine 20:doctrine 26:doctrine",
	"claude/scheduled-prompts":                    "1:doctrine 10:remind",
	"claude/slash-mention-agent-flag":             "1:doctrine 6:doctrine 10:doctrine",
	"claude/structured-output":                    "1:doctrine",
	"claude/subagent-compaction":                  "1:doctrine 3:refuse 6:doctrine",
	"claude/tools-subagent-stop":                  "1:doctrine 17:deny 18:deny 19:refuse 20:refuse 25:remind",
	"codex/resume-fork-compact":                   "1:doctrine 9:doctrine 13:doctrine 19:doctrine 20:remind",
	"codex/review-and-null-message":               "1:doctrine 3:doctrine",
	"codex/subagent-compaction-nested-spawn":      "1:doctrine 3:deny 5:refuse 6:refuse 9:refuse 10:doctrine 12:remind",
	"codex/tui-stop-compact-clear":                "1:doctrine 7:doctrine 12:doctrine",
	"codex/v1-tools-subagents":                    "1:doctrine 10:doctrine 18:remind",
	"codex/v2-tools-subagents":                    "1:doctrine 9:deny 10:deny 12:refuse 13:refuse 23:doctrine 25:deny 27:refuse 29:deny 30:remind",
	"gemini/commands-mentions-resume-parallel":    "2:doctrine 14:doctrine 15:deny 16:doctrine 23:remind 26:doctrine 30:doctrine",
	"gemini/interactive-skills-clear":             "2:doctrine",
	"gemini/stop-hook-active-reset":               "1:doctrine",
	"gemini/subagent-recovery-generalist":         "1:doctrine 3:doctrine",
	"gemini/tools-deny-subagent":                  "2:doctrine 4:doctrine 19:doctrine 20:doctrine 27:remind",
	"omp/file-tools":                              "",
	"omp/no-session-link":                         "3:refuse 8:refuse",
	"omp/print-stop":                              "2:doctrine 5:doctrine 8:doctrine 13:doctrine 18:doctrine",
	"omp/revive":                                  "2:doctrine 3:deny 4:refuse 5:doctrine 6:refuse 8:doctrine 11:refuse 12:refuse",
	"omp/rpc-lifecycle":                           "3:refuse",
	"omp/spawn-routes":                            "2:deny 3:deny 4:deny 5:deny 7:refuse 8:refuse 10:deny 12:refuse 13:refuse 15:deny",
	"omp/subagents":                               "2:doctrine 7:doctrine 9:deny 11:refuse 12:doctrine 14:doctrine 16:refuse 17:refuse 23:remind",
	"omp/task-forms":                              "1:deny 2:refuse 3:deny 4:refuse 6:remind 8:remind",
	"omp/tui-input":                               "5:refuse",
	"omp/yield-variants":                          "2:remind 6:remind 13:remind",
	"opencode/commands-mentions-patch-compaction": "7:deny 9:refuse 13:refuse 26:deny 27:refuse 28:deny",
	"opencode/extra-turn":                         "15:remind",
	"opencode/tools-deny-subagent":                "28:remind",
	"pi/print":                                    "3:doctrine 12:remind 15:doctrine 20:doctrine",
	"pi/rpc-lifecycle":                            "",
	"pi/subagent":                                 "3:deny",
}
