package host

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/shell"
)

// codex is Codex CLI.
func codex() Host {
	return Host{
		Name: "codex", Title: "Codex", Tested: []string{"0.169.0"},
		Setup: codexSetup, Diagnose: diagnoseCodex, notes: codexNotes, translate: codexTranslate,
	}
}

func codexDir(p Place) string {
	return p.dir(".codex", p.Getenv("CODEX_HOME"), filepath.Join(p.Home, ".codex"))
}

func codexNotes(p Place, path string) bool {
	return inside(codexDir(p), "{AGENTS.md,AGENTS.override.md,memories/**}", path)
}

// codexSetup sets no matchers. Codex reads and searches by its shell tool, which must be seen, and it skips a hook whose
// matcher has changed until the user trusts it again.
func codexSetup(p Place) Setup {
	dir := codexDir(p)
	files := skills(filepath.Join(dir, "skills")) // not the shared .agents, where other hosts would report a conflict
	for _, a := range agents() {
		files = append(files, tomlFile(filepath.Join(dir, "agents", a.name+".toml"), map[string]string{
			"name": a.name, "description": a.description, "developer_instructions": a.body, "sandbox_mode": "read-only",
		}))
	}
	files = append(files, commandSkills(p, filepath.Join(dir, "skills"))...)
	s := Setup{
		Dir: dir, Files: files, Settings: filepath.Join(dir, "hooks.json"),
		Shell: func() []string { return p.starter("sh", "pwsh", "powershell") },
		Next:  `Codex skips hooks until you trust them: start codex and choose "Trust all and continue", or review them with /hooks.`,
	}.hooked(p, "codex", powerShell, 1, "SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostCompact",
		"SubagentStart", "SubagentStop", "Stop", "SessionEnd")
	if p.Plugin {
		s.Hooks = append(s.Hooks, telling("SessionStart", codexPluginLacks()))
	}
	return s
}

func codexPluginLacks() Fault {
	return Fault{
		"Codex loads no agents from a plugin, so the plan reviewers metis and momus are missing",
		"stile install codex, then codex plugin remove stile@stile",
	}
}

func codexTranslate(in object, decide Decider) Reply {
	ev := lifecycle(in)
	switch {
	case in.text("hook_event_name") == "PostCompact":
		ev.Kind = gate.Compacted // a child gets no start event after it, so its next tool result carries the doctrine
	case ev.Kind == gate.Prompt && ev.Agent.ID != "":
		ev.Channel = 0 // its start event has carried the doctrine
	case ev.Kind == gate.Call || ev.Kind == gate.Result:
		ev.Tool = codexTool(in.text("tool_name"), in.at("tool_input"))
		ev.Tool.ID = in.text("tool_use_id")
	}
	return lifecycleReply(in, decide(ev))
}

func codexTool(name string, input object) gate.Tool {
	// The agent tools come with their namespace run into the name, or without it.
	name = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(name, "collaboration"), "multi_agent_v1"), "._")
	switch name {
	case "Bash":
		tool := runs(here(powerShell), input.text("command"), input.text("workdir"))
		tool.Astray = tool.Dir == "" // 0.169.0 leaves workdir out
		return tool
	case "apply_patch":
		return writes(shell.Patch(input.text("command"))...)
	case "request_user_input":
		return gate.Tool{Reach: gate.Waits}
	case "spawn_agent":
		return gate.Tool{Spawns: []string{input.text("agent_type")}, Label: input.text("task_name")}
	case "followup_task", "send_input":
		return gate.Tool{Wakes: input.text("target")}
	}
	return other(name, input, "update_plan", "view_image", "web_search", "tool_search",
		"wait_agent", "send_message", "interrupt_agent", "list_agents", "close_agent", "list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource")
}

// codexConfig is the part of Codex's config.toml that bears on hooks.
type codexConfig struct {
	Features map[string]any
	Plugins  map[string]struct{ Enabled *bool }
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	}
	Hooks struct {
		State map[string]struct {
			Enabled *bool
			Hash    string `toml:"trusted_hash"`
		}
	}
}

func diagnoseCodex(e Exam) (d Diagnosis) {
	d.Probe = startProbe
	var config codexConfig
	file := filepath.Join(e.Dirs[0], "config.toml")
	if err := toml.Unmarshal(bytes.TrimPrefix(e.Read(file), []byte("\ufeff")), &config); err != nil {
		d.fault("mend that file", "cannot tell whether the hooks are trusted: %s: %v", file, err)
		return d
	}
	for _, key := range []string{"hooks", "codex_hooks"} {
		if config.Features[key] == false {
			d.fault("remove that line", "%s = false under [features] in %s turns all hooks off", key, file)
		}
	}
	for _, s := range e.Installed {
		var beside struct{ Hooks map[string]any }
		other := filepath.Join(s.Dir, "config.toml")
		_ = toml.Unmarshal(bytes.TrimPrefix(e.Read(other), []byte("\ufeff")), &beside) // the user's has been parsed above
		if delete(beside.Hooks, "state"); len(beside.Hooks) > 0 {
			d.Warnings = append(d.Warnings, Fault{other + " has hooks too, so Codex warns at each start", "move them into " + s.Settings})
		}
		// Codex 0.169 resolves symlinks in CODEX_HOME and in the working directory, but not in ~/.codex.
		dir := s.Dir
		if dir != e.Dirs[0] {
			project := resolved(e.Place.Project)
			// A linked work tree has the hooks, and the trust, of its main checkout.
			main := project
			if link, ok := strings.CutPrefix(string(e.Read(filepath.Join(project, ".git"))), "gitdir: "); ok {
				if root, _, ok := strings.Cut(link, "/.git/worktrees/"); ok {
					main = filepath.Clean(root)
				}
			}
			dir = filepath.Join(main, filepath.Base(dir))
			if cmp.Or(byPath(config.Projects, project).Trust, byPath(config.Projects, main).Trust) != "trusted" {
				d.fault("start codex there and trust the folder", "%s is not a trusted project, so its hooks are not loaded", project)
			}
		} else if e.Place.Getenv("CODEX_HOME") != "" {
			dir = resolved(dir)
		}
		d.codexTrust(config, s, filepath.Join(dir, filepath.Base(s.Settings)), e.Read(s.Settings))
	}
	enabled := map[string]bool{}
	for name, plugin := range config.Plugins {
		enabled[name] = plugin.Enabled == nil || *plugin.Enabled
	}
	d.plugins(enabled, "codex plugin remove")
	if plugin, ok := d.onlyAsPlugin(e); ok {
		d.Warnings = append(d.Warnings, codexPluginLacks())
		d.codexPluginTrust(config, codexSetup(e.Place.AsPlugin()), plugin.Name)
	}
	return d
}

// codexPluginTrust checks that the user has trusted the plugin's hooks. Their hashes end in a digest of the whole
// plugin, which only Codex can make, so trust that an update has voided is not seen.
func (d *Diagnosis) codexPluginTrust(config codexConfig, s Setup, plugin string) {
	var skipped []string
	for _, hook := range s.Hooks {
		state := config.Hooks.State[plugin+":plugin.json#hooks[0]:"+codexEvent(hook.Event)+":0:0"]
		off := state.Hash == "" || state.Enabled != nil && !*state.Enabled
		if off && !slices.Contains(skipped, hook.Event) {
			skipped = append(skipped, hook.Event)
		}
	}
	if len(skipped) > 0 {
		d.fault(s.Next, "hooks of the plugin %s are not trusted or are turned off, so they are skipped: %s", plugin, strings.Join(skipped, ", "))
	} else {
		d.Sound = append(d.Sound, "hooks of the plugin "+plugin+" are trusted, unless it has been updated since")
	}
}

// codexEvent is an event's name as the keys of trust spell it.
func codexEvent(name string) string {
	return strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(name, "_$0"))
}

// byPath looks up a key that starts with a path, however Windows has spelled that.
func byPath[T any](table map[string]T, path string) T {
	for key, value := range table {
		if change.Fold(filepath.ToSlash(strings.TrimPrefix(key, `\\?\`))) == change.Fold(filepath.ToSlash(path)) {
			return value
		}
	}
	return table[path]
}

// codexTrust checks that the user has trusted each of stile's handlers as it stands now. Trust is
// kept by file, event and position, and `codex exec` skips an untrusted hook without a word.
func (d *Diagnosis) codexTrust(config codexConfig, s Setup, source string, text []byte) {
	if d.rejected(s.Settings, text, "plain JSON, with no comments, trailing commas or byte order mark") {
		return
	}
	var keys map[string]json.RawMessage
	var events map[string][]struct {
		Matcher *string
		Hooks   []map[string]any
	}
	_ = json.Unmarshal(text, &keys) // stile's handlers were found in it, so it is an object
	_ = json.Unmarshal(keys["hooks"], &events)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if key != "hooks" && key != "description" {
			d.fault("remove that key", "the host cannot read %s, so no hook in it runs: unknown key %q", s.Settings, key)
			return
		}
	}
	var untrusted, stale, disabled []string
	for _, hook := range s.Hooks {
		event := codexEvent(hook.Event)
		for g, group := range events[hook.Event] {
			for h, handler := range group.Hooks {
				if handler["command"] != hook.Command {
					continue
				}
				state := byPath(config.Hooks.State, fmt.Sprintf("%s:%s:%d:%d", source, event, g, h))
				switch {
				case state.Hash == "":
					untrusted = append(untrusted, hook.Event)
				case state.Hash != codexHash(event, group.Matcher, handler):
					stale = append(stale, hook.Event)
				case state.Enabled != nil && !*state.Enabled:
					disabled = append(disabled, hook.Event)
				}
			}
		}
	}
	report := func(events []string, state, fix string) {
		if len(events) > 0 {
			d.fault(fix, "hooks in %s %s, so they are skipped: %s", s.Settings, state, strings.Join(events, ", "))
		}
	}
	report(untrusted, "are not trusted", s.Next)
	report(stale, "have changed or moved since they were trusted", s.Next)
	report(disabled, "are turned off", "start codex and turn them on in /hooks")
	if len(untrusted)+len(stale)+len(disabled) == 0 {
		d.Sound = append(d.Sound, "hooks in "+s.Settings+" are trusted")
	}
}

// codexHash is the hash by which Codex 0.169 knows a handler: of its event, matcher and options,
// defaults filled in, as compact JSON with sorted keys.
func codexHash(event string, matcher *string, handler map[string]any) string {
	timeout, limit := 600.0, math.Inf(1)
	if event == "session_end" {
		timeout, limit = 1, 3
	}
	if set, ok := handler["timeout"].(float64); ok {
		timeout = min(max(set, 1), limit)
	}
	normal := map[string]any{"async": false, "timeout": timeout}
	for _, key := range []string{"type", "command", "async", "statusMessage", "additionalContextLimit"} {
		if handler[key] != nil {
			normal[key] = handler[key]
		}
	}
	identity := map[string]any{"event_name": event, "hooks": []any{normal}}
	if matcher != nil && event != "stop" && event != "user_prompt_submit" {
		identity["matcher"] = *matcher
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(identity) // it came from JSON
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(text.Bytes())))
}
