package hook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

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
	for line := range strings.Lines(strings.ReplaceAll(string(data), `"prompt":"STOP-REMINDER`, `"prompt":"Ponytail check (from stile):`)) {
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
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_STATE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("STILE_DISABLE", "")
	t.Setenv("PONYTAIL_DEFAULT_MODE", "")
}

// TestReplay plays payloads recorded from the real hosts. Each reply that says anything is listed by its line.
// The recordings ran under a probe and not under stile, so they go on after a denial. Their files are not here to change,
// so every exit is checked.
func TestReplay(t *testing.T) {
	files, _ := filepath.Glob("testdata/*/*.jsonl")
	if len(files) != len(replies)+len(decodings) {
		t.Errorf("%d recordings, %d expectations", len(files), len(replies)+len(decodings))
	}
	for name, want := range replies {
		scratchHome(t)
		file := "testdata/" + name + ".jsonl"
		if err := os.CopyFS(os.Getenv("XDG_CONFIG_HOME"), fstest.MapFS{"stile/config.toml": {Data: []byte("ponytail.when = 'always'")}}); err != nil {
			t.Fatal(err)
		}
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
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

// TestDecoding is for the recordings that draw no reply. It lists what the gate is told.
func TestDecoding(t *testing.T) {
	for name, want := range decodings {
		var got []string
		h, events := recorded(t, "testdata/"+name+".jsonl")
		for _, event := range slices.DeleteFunc(events, func(e []byte) bool { return e == nil }) {
			_, _ = h.Answer(event, func(ev gate.Event) gate.Decision {
				said := map[gate.Kind]string{gate.Open: "open", gate.Close: "close", gate.Prompt: "user", gate.Call: "before", gate.Result: "after"}[ev.Kind]
				if ev.Machine {
					said = "machine"
				}
				var files []string
				for _, file := range slices.Concat(ev.Tool.Read, ev.Tool.Wrote) {
					if file != "" && !slices.Contains(files, path.Base(file)) {
						files = append(files, path.Base(file))
					}
				}
				if files != nil {
					got = append(got, said+":"+strings.Join(files, ","))
				} else if ev.Kind != gate.Call && ev.Kind != gate.Result {
					got = append(got, said)
				}
				return gate.Decision{}
			})
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

var decodings = map[string]string{
	"omp/file-tools": "after:old.md after:SKILL.md after:SKILL.md after:plans after:old.md before:new.md after:new.md after:new.md " +
		"before:new.md after:new.md before:new.md,old.md after:new.md,old.md before:new.md after:new.md before:hdr.md after:hdr.md before:ev2.md after:ev2.md " +
		"after:old.md,ev.md,ev2.md after:old.md,new.md before:ap.md after:ap.md before:ap.md,ap2.md,b.txt after:ap2.md,b.txt,ap.md before:old.md after:old.md",
	"pi/rpc-lifecycle": "open user machine user close open close open close",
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
	"claude/fork-skill-and-workflow":              "1:doctrine 4:refuse 7:remind 9:doctrine 13:refuse 18:remind",
	"claude/nested-spawn-agent-message":           "1:doctrine 5:doctrine 7:deny 12:remind 14:remind",
	"claude/plugin-names":                         "1:doctrine 4:doctrine 8:remind",
	"claude/resume-fork-compact-clear":            "1:doctrine 3:remind 5:doctrine 7:remind 9:doctrine 11:remind 13:doctrine 17:doctrine 20:doctrine 22:remind 24:remind 26:doctrine 28:remind",
	"claude/scheduled-prompts":                    "1:doctrine 10:remind",
	"claude/slash-mention-agent-flag":             "1:doctrine 4:remind 6:doctrine 8:remind 10:doctrine 12:remind",
	"claude/structured-output":                    "1:doctrine",
	"claude/subagent-compaction":                  "1:doctrine 3:refuse 6:doctrine 9:remind",
	"claude/tools-subagent-stop":                  "1:doctrine 17:deny 18:deny 19:refuse 20:refuse 21:refuse 25:remind",
	"codex/resume-fork-compact":                   "1:doctrine 3:remind 7:remind 9:doctrine 11:remind 13:doctrine 19:doctrine 20:remind",
	"codex/review-and-null-message":               "1:doctrine 3:doctrine 5:remind",
	"codex/subagent-compaction-nested-spawn":      "1:doctrine 3:deny 5:refuse 6:refuse 9:refuse 10:refuse 12:remind",
	"codex/tui-stop-compact-clear":                "1:doctrine 3:remind 7:doctrine 9:remind 11:remind 12:doctrine 14:remind",
	"codex/v1-tools-subagents":                    "1:doctrine 10:doctrine 12:remind 18:remind",
	"codex/v2-tools-subagents":                    "1:doctrine 9:deny 10:deny 12:refuse 13:refuse 14:refuse 23:doctrine 25:deny 27:refuse 29:deny 30:remind",
	"gemini/commands-mentions-resume-parallel":    "2:doctrine 3:remind 7:remind 11:remind 14:doctrine 15:deny 16:doctrine 17:remind 23:remind 26:doctrine 27:remind 30:doctrine 31:remind",
	"gemini/interactive-skills-clear":             "2:doctrine 3:remind",
	"gemini/stop-hook-active-reset":               "1:doctrine 2:remind",
	"gemini/subagent-recovery-generalist":         "1:doctrine 2:remind 3:doctrine",
	"gemini/tools-deny-subagent":                  "2:doctrine 4:doctrine 19:doctrine 20:doctrine 23:remind 27:remind",
	"omp/no-session-link":                         "3:refuse 8:refuse",
	"omp/print-stop":                              "2:doctrine 4:remind 5:doctrine 8:doctrine 13:doctrine 18:doctrine",
	"omp/revive":                                  "2:doctrine 3:deny 4:refuse 5:doctrine 6:refuse 8:doctrine 11:refuse 12:refuse",
	"omp/rpc-lifecycle":                           "3:refuse",
	"omp/spawn-routes":                            "2:deny 3:deny 4:deny 5:deny 7:refuse 8:refuse 10:deny 12:refuse 13:refuse 15:deny",
	"omp/subagents":                               "2:doctrine 7:doctrine 9:deny 11:refuse 12:doctrine 14:doctrine 16:refuse 17:refuse 23:remind",
	"omp/task-forms":                              "1:deny 2:refuse 3:deny 4:refuse 6:remind 8:remind",
	"omp/tui-input":                               "5:refuse",
	"omp/yield-variants":                          "2:remind 6:remind 13:remind",
	"opencode/commands-mentions-patch-compaction": "7:deny 9:refuse 13:refuse 26:deny 27:refuse 28:deny",
	"opencode/extra-turn":                         "2:remind 6:remind",
	"opencode/tools-deny-subagent":                "25:remind 28:remind",
	"pi/print":                                    "3:doctrine 12:remind 15:doctrine 16:remind 20:doctrine 21:remind",
	"copilot/plan-subagent-stop":                  "1:doctrine 5:deny 9:doctrine 15:doctrine 20:remind 27:deny 28:remind",
	"kilo/plan-subagent-stop":                     "3:doctrine 6:doctrine 7:deny 8:doctrine 11:doctrine 14:doctrine 18:doctrine 21:doctrine 24:doctrine 25:remind 26:doctrine 30:doctrine 33:doctrine 34:deny 35:doctrine 36:remind 37:doctrine",
	"qwen/plan-subagent-stop":                     "1:doctrine 6:deny 19:doctrine 20:remind 27:deny 29:remind",
	"senpi/plan-subagent-stop":                    "3:doctrine 6:deny 10:doctrine 16:doctrine 20:remind 28:deny 29:remind",
	"pi/subagent":                                 "3:deny",
}
