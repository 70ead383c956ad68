// Package host translates between each coding agent and the gates. It holds no policy.
package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/stile/stile/internal/gate"
)

// Host is one coding agent.
type Host struct {
	Name   string // also that of its program
	Title  string
	Tested []string // the versions that the end-to-end tests run
	Loads  bool     // it loads a shim; the others run a command
	Setup  func(Place) Setup

	Diagnose func(Exam) Diagnosis

	// Event is the name that the hook's command gave, for a host whose payloads leave it out.
	Event string

	notes     func(p Place, path string) bool // for IsNote
	translate func(event object, decide Decider) Reply
	preface   func(notice string) Reply // for Lines
}

// A Decider puts an event to the gates.
type Decider func(gate.Event) gate.Decision

// Reply is the JSON object that a host or shim gets back. It is nil, and nothing is printed, for another program's event.
type Reply map[string]any

// All lists the hosts.
func All() []Host {
	return []Host{omp(), pi(), senpi(), claude(), codex(), opencode(), kilo(), gemini(), qwen(), copilot()}
}

// Named finds a host.
func Named(name string) (Host, error) {
	var names []string
	for _, h := range All() {
		if strings.EqualFold(h.Name, name) {
			return h, nil
		}
		names = append(names, h.Name)
	}
	return Host{}, fmt.Errorf("unknown host %q; the hosts are %s", name, strings.Join(names, ", "))
}

// Answer decodes one of the host's events, has it decided, and encodes the decision.
func (h Host) Answer(event []byte, decide Decider) (Reply, error) {
	var in object
	if err := json.Unmarshal(event, &in); err != nil {
		return nil, fmt.Errorf("cannot read the event: %w", err)
	}
	if h.Event != "" && !in.has("hook_event_name") {
		in = in.with("hook_event_name", h.Event)
	}
	var err error
	reply := h.translate(in, func(ev gate.Event) gate.Decision {
		if ev.Kind != 0 && ev.Session == "" {
			err = errors.New("the event names no session")
			return gate.Decision{}
		}
		return decide(ev)
	})
	return reply, err
}

// Lines are what to print for a reply. A host that ignores its systemMessage gets that first, in a form of its own.
func (h Host) Lines(reply Reply) (lines []Reply) {
	if notice, ok := reply["systemMessage"].(string); ok && h.preface != nil {
		lines = append(lines, h.preface(notice))
	}
	if reply != nil {
		lines = append(lines, reply)
	}
	return lines
}

// set adds a field to the reply, unless its text is empty.
func (r Reply) set(key, text string) Reply {
	if text != "" {
		r[key] = text
	}
	return r
}

// other is a tool whose files the adapter does not know. Unless it is one of readers, or asks the user a question,
// it may write anything, and any text in its input may name a file.
func other(name string, input object, readers ...string) gate.Tool {
	switch {
	case slices.Contains(readers, name):
		return gate.Tool{Reach: gate.Nothing}
	case isQuestion(name):
		return gate.Tool{Reach: gate.Waits}
	}
	return gate.Tool{Input: leaves(decoded[any](encoded(input)))}
}

// isQuestion goes by the words of a tool's name, since extensions and servers bring many such tools.
func isQuestion(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"ask", "question", "questions", "questionnaire", "askuserquestion"}, word)
	})
}

func reads(files ...string) gate.Tool  { return gate.Tool{Reach: gate.Nothing, Read: files} }
func writes(files ...string) gate.Tool { return gate.Tool{Reach: gate.Files, Wrote: files} }
func skill(name string) gate.Tool      { return gate.Tool{Reach: gate.Nothing, Skills: []string{name}} }

// WasTested reports whether a version has the major version of one that stile was tested on.
func (h Host) WasTested(version string) bool {
	major, _, _ := strings.Cut(version, ".")
	return slices.ContainsFunc(h.Tested, func(tested string) bool { return strings.HasPrefix(tested, major+".") })
}
