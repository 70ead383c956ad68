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
)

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
			if cmp.Or(config.Projects[project].Trust, config.Projects[main].Trust) != "trusted" {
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
	return d
}

func resolved(dir string) string {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return dir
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
		event := strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(hook.Event, "_$0"))
		for g, group := range events[hook.Event] {
			for h, handler := range group.Hooks {
				if handler["command"] != hook.Command {
					continue
				}
				state := config.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", source, event, g, h)]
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
