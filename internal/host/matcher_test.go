package host

import (
	"encoding/json"
	"reflect"
	"regexp"
	"testing"

	"github.com/stile/stile/internal/gate"
)

// eachMatcher calls check for every hook that has a matcher, with the tools that this names.
func eachMatcher(t *testing.T, check func(h Host, hook Hook, named []string)) {
	n := 0
	for _, h := range All() {
		for _, hook := range h.Setup(Place{Binary: "stile", Getenv: func(string) string { return "" }}).Hooks {
			if hook.Matcher != "" {
				n++
				check(h, hook, regexp.MustCompile(`\w+`).FindAllString(hook.Matcher, -1))
			}
		}
	}
	if n == 0 {
		t.Fatal("no hook has a matcher")
	}
}

// takes applies a matcher. Go has no lookahead, so it is whatever the pattern inside that does not match.
func takes(t *testing.T, matcher, tool string) bool {
	inner := regexp.MustCompile(`^\^\(\?!(.*)\)\.\+$`).FindStringSubmatch(matcher)
	if inner == nil {
		t.Fatalf("%s is not one negative lookahead", matcher)
	}
	return !regexp.MustCompile(`^(?:` + inner[1] + `)`).MatchString(tool)
}

func TestMatchersLeaveOutOnlyWholeNames(t *testing.T) {
	eachMatcher(t, func(h Host, hook Hook, named []string) {
		for _, name := range named {
			if takes(t, hook.Matcher, name) {
				t.Errorf("%s: %s runs for %s", h.Name, hook.Event, name)
			}
			for _, unknown := range []string{name + "2", name + "_and_replace", "re" + name, "mcp__disk__" + name, "disk-" + name, name[1:], "Unheard"} {
				if !takes(t, hook.Matcher, unknown) {
					t.Errorf("%s: %s does not run for %s", h.Name, hook.Event, unknown)
				}
			}
		}
	})
}

// An event that a matcher leaves out would have changed no state and drawn no reply, from the chief or from a new subagent.
func TestWhatMatchersLeaveOutMattersToNoGate(t *testing.T) {
	const plan = "/repo/.omo/plans/p.md"
	input := Reply{"file_path": plan, "path": plan, "command": "rm a", "prompt": "go", "skill": "start-work", "name": "start-work"}
	eachMatcher(t, func(h Host, hook Hook, named []string) {
		for _, agent := range []string{"", "child"} {
			var state gate.State
			world := gate.Evidence{Repo: "/repo", Config: &gate.Config{Policy: gate.Default()}}
			gate.Decide(&state, gate.Event{Kind: gate.Prompt, Channel: gate.Appended, Dir: "/repo", Text: "use ulw-plan"}, world)
			send := func(event, tool string) (d gate.Decision) {
				_, err := h.Answer(encoded(Reply{
					"hook_event_name": event, "session_id": "s", "agent_id": agent, "tool_name": tool, "tool_input": input,
					"sessionId": "s", "parentAgentId": "s", "agentId": agent, "toolName": tool, "toolArgs": input,
				}), func(ev gate.Event) gate.Decision {
					d = gate.Decide(&state, ev, world)
					return d
				})
				if err != nil {
					t.Fatal(err)
				}
				return d
			}
			if agent != "" {
				send("SubagentStart", "")
				send("subagentStart", "")
			}
			before, _ := json.Marshal(state)
			for _, name := range named {
				d := send(hook.Event, name)
				if after, _ := json.Marshal(state); string(after) != string(before) || !reflect.DeepEqual(d, gate.Decision{}) {
					t.Errorf("%s: %s is left out of %s, and would have led to %+v and %s", h.Name, name, hook.Event, d, after)
				}
			}
			if send(hook.Event, "Unheard").Record == nil {
				t.Errorf("%s: %s did not reach the gate", h.Name, hook.Event)
			}
		}
	})
}
