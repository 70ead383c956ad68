//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"
)

type obj = map[string]any

// A reply is one answer of the model: text, a tool call, or both.
type reply struct {
	text string
	tool string
	args any // an object, or the raw input of a free-form tool
	// tokens is the size of the conversation as the model reports it, to bring on a compaction.
	tokens int
	// argsFrom makes args from the request, for a call that needs something the host has returned.
	argsFrom func(request string) any
	before   func() // what happens while the model thinks
}

// model plays a script for each actor, in any of four wire formats. The chief is "chief"; a subagent is known by the
// ACTOR-name in its task. With REQUESTS set to a directory, each request is saved there.
type model struct {
	mu       sync.Mutex
	scripts  map[string][]reply
	requests map[string][]string // every string in each request, by actor
	calls    int
}

// aside answers a host's own requests.
const aside = "A summary or a title."

var actorName = regexp.MustCompile(`ACTOR-(\w+)`)

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	var body obj
	if json.Unmarshal(data, &body) != nil || strings.Contains(strings.ToLower(r.URL.Path), "count") {
		fmt.Fprint(w, `{"input_tokens":1,"totalTokens":1}`)
		return
	}
	next, id := m.next(body)
	if dir := os.Getenv("REQUESTS"); dir != "" {
		_ = os.WriteFile(fmt.Sprintf("%s/%s-%s.json", dir, r.Host, id), data, 0o600) // only for a person to read
	}
	w.Header().Set("Content-Type", "text/event-stream")
	emit := func(event obj) {
		if kind, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", marshal(event))
	}
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/chat/completions"):
		chatCompletions(next, id, emit)
		fmt.Fprint(w, "data: [DONE]\n\n")
	case strings.HasSuffix(path, "/messages"):
		anthropicMessages(next, id, emit)
	case strings.HasSuffix(path, "/responses"):
		responses(next, id, emit)
	case strings.HasSuffix(path, ":generateContent"):
		w.Header().Set("Content-Type", "application/json")
		generateContent(next, func(event obj) { fmt.Fprint(w, marshal(event)) })
	default:
		generateContent(next, emit)
	}
}

func (m *model) next(body obj) (reply, string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls++
	id, request := fmt.Sprint("call_", m.calls), flatten(body, false)
	if isAside(body, request) {
		return reply{text: aside}, id
	}
	actor := "chief"
	if match := actorName.FindStringSubmatch(flatten(body, true)); match != nil {
		actor = match[1]
	}
	n := len(m.requests[actor])
	m.requests[actor] = append(m.requests[actor], request)
	if n >= len(m.scripts[actor]) {
		return reply{text: "UNSCRIPTED"}, id
	}
	next := m.scripts[actor][n]
	if next.before != nil {
		next.before()
	}
	if next.argsFrom != nil {
		next.args = next.argsFrom(request)
	}
	return next, id
}

// isAside reports whether a request is the host's own, for a title or a summary: it offers no tools.
// Codex lists its tools in the input, and does so for a title too, which only its instructions give away.
func isAside(body obj, request string) bool {
	tools, _ := body["tools"].([]any)
	return len(tools) == 0 && (!strings.Contains(request, "additional_tools") || strings.Contains(request, "Do not answer the request."))
}

// flatten joins the strings in a request. With prompts set it leaves out tool calls and their results.
func flatten(value any, prompts bool) string {
	var text strings.Builder
	switch value := value.(type) {
	case string:
		return value + "\n"
	case []any:
		for _, item := range value {
			text.WriteString(flatten(item, prompts))
		}
	case obj:
		kind := fmt.Sprint(value["type"], value["role"])
		if prompts && (strings.Contains(kind, "tool") || strings.Contains(kind, "function_call") || strings.Contains(kind, "assistant") ||
			value["functionCall"] != nil || value["functionResponse"] != nil) {
			return ""
		}
		for _, item := range value {
			text.WriteString(flatten(item, prompts))
		}
	}
	return text.String()
}

func marshal(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func chatCompletions(r reply, id string, emit func(obj)) {
	chunk := func(delta obj, finish any) {
		emit(obj{
			"id": id, "object": "chat.completion.chunk", "model": "m", "choices": []obj{{"index": 0, "delta": delta, "finish_reason": finish}},
			"usage": obj{"prompt_tokens": r.tokens, "completion_tokens": 1, "total_tokens": r.tokens + 1},
		})
	}
	if r.text != "" {
		chunk(obj{"role": "assistant", "content": r.text}, nil)
	}
	if r.tool == "" {
		chunk(obj{}, "stop")
		return
	}
	call := obj{"index": 0, "id": id, "type": "function", "function": obj{"name": r.tool, "arguments": marshal(r.args)}}
	chunk(obj{"role": "assistant", "tool_calls": []obj{call}}, nil)
	chunk(obj{}, "tool_calls")
}

func anthropicMessages(r reply, id string, emit func(obj)) {
	usage := obj{"input_tokens": 1, "output_tokens": 1}
	emit(obj{"type": "message_start", "message": obj{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "m", "content": []obj{}, "usage": usage}})
	index, stop := 0, "end_turn"
	block := func(start, delta obj) {
		emit(obj{"type": "content_block_start", "index": index, "content_block": start})
		emit(obj{"type": "content_block_delta", "index": index, "delta": delta})
		emit(obj{"type": "content_block_stop", "index": index})
		index++
	}
	if r.text != "" {
		block(obj{"type": "text", "text": ""}, obj{"type": "text_delta", "text": r.text})
	}
	if r.tool != "" {
		stop = "tool_use"
		block(obj{"type": "tool_use", "id": "toolu_" + id, "name": r.tool, "input": obj{}}, obj{"type": "input_json_delta", "partial_json": marshal(r.args)})
	}
	emit(obj{"type": "message_delta", "delta": obj{"stop_reason": stop}, "usage": usage})
	emit(obj{"type": "message_stop"})
}

func responses(r reply, id string, emit func(obj)) {
	emit(obj{"type": "response.created", "response": obj{"id": id}})
	item := func(item obj) { emit(obj{"type": "response.output_item.done", "item": item}) }
	if r.text != "" {
		item(obj{"type": "message", "role": "assistant", "id": "msg_" + id, "content": []obj{{"type": "output_text", "text": r.text}}})
	}
	if input, ok := r.args.(string); ok {
		item(obj{"type": "custom_tool_call", "call_id": id, "name": r.tool, "input": input})
	} else if r.tool != "" {
		call := obj{"type": "function_call", "call_id": id, "name": r.tool, "arguments": marshal(r.args)}
		if namespace, name, ok := strings.Cut(r.tool, "."); ok {
			call["namespace"], call["name"] = namespace, name
		}
		item(call)
	}
	usage := obj{"input_tokens": r.tokens, "output_tokens": 1, "total_tokens": r.tokens + 1}
	emit(obj{"type": "response.completed", "response": obj{"id": id, "usage": usage}})
}

func generateContent(r reply, emit func(obj)) {
	var parts []obj
	if r.text != "" {
		parts = append(parts, obj{"text": r.text})
	}
	if r.tool != "" {
		parts = append(parts, obj{"functionCall": obj{"name": r.tool, "args": r.args}})
	}
	emit(obj{
		"candidates":    []obj{{"content": obj{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": obj{"promptTokenCount": r.tokens},
	})
}
