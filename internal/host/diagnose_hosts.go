package host

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func diagnoseClaude(e Exam) (d Diagnosis) {
	d.Probe = startProbe
	for _, s := range e.Installed {
		d.rejected(s.Settings, bytes.TrimPrefix(e.Read(s.Settings), []byte("\ufeff")), "plain JSON, with no comments or trailing commas")
	}
	var files []string
	for _, dir := range e.Dirs {
		files = append(files, filepath.Join(dir, "settings.json"))
	}
	if len(e.Dirs) > 1 {
		files = append(files, filepath.Join(e.Dirs[1], "settings.local.json"))
	}
	enabled, disabledBy := map[string]bool{}, ""
	for _, file := range files {
		var settings struct {
			DisableAllHooks *bool
			EnabledPlugins  map[string]bool
		}
		e.decode(&settings, file)
		maps.Copy(enabled, settings.EnabledPlugins)
		if off := settings.DisableAllHooks; off != nil && *off {
			disabledBy = file
		} else if off != nil {
			disabledBy = ""
		}
	}
	if disabledBy != "" {
		d.fault("remove that key", `"disableAllHooks" is true in %s`, disabledBy)
	}
	d.plugins(enabled, "claude plugin disable")
	return d
}

func diagnoseGemini(e Exam) (d Diagnosis) {
	d.Probe = `{"hook_event_name":"BeforeAgent","session_id":"doctor","cwd":".","prompt":"hello"}`
	for _, s := range e.Installed {
		d.rejected(s.Settings, blankComments(e.Read(s.Settings)), "JSON with no trailing commas and no byte order mark")
	}
	disabledBy := ""
	for _, dir := range e.Dirs {
		var settings struct {
			HooksConfig struct {
				Enabled  *bool
				Disabled []string
			}
		}
		file := filepath.Join(dir, "settings.json")
		e.decode(&settings, file)
		if on := settings.HooksConfig.Enabled; on != nil && *on {
			disabledBy = ""
		} else if on != nil {
			disabledBy = file
		}
		if slices.ContainsFunc(e.Installed, func(s Setup) bool { return slices.Contains(settings.HooksConfig.Disabled, s.Hooks[0].Command) }) {
			d.fault("remove it from that list", `stile's command is in "hooksConfig.disabled" in %s`, file)
		}
	}
	if disabledBy != "" {
		d.fault("remove that key", `"hooksConfig.enabled" is false in %s`, disabledBy)
	}
	// An extension is on unless the last of its rules that covers this directory starts with "!".
	dir := filepath.Join(e.Dirs[0], "extensions")
	var rules map[string]struct{ Overrides []string }
	e.decode(&rules, dir, "extension-enablement.json")
	here := filepath.ToSlash(cmp.Or(e.Place.Project, e.Place.Home)) + "/"
	enabled := map[string]bool{}
	entries, _ := os.ReadDir(dir) // most users have no such directory
	for _, entry := range entries {
		enabled[entry.Name()] = entry.IsDir()
		for _, rule := range rules[entry.Name()].Overrides {
			rule, off := strings.CutPrefix(rule, "!")
			if under, wide := strings.CutSuffix(rule, "*"); here == under || wide && strings.HasPrefix(here, under) {
				enabled[entry.Name()] = !off
			}
		}
	}
	d.plugins(enabled, "gemini extensions uninstall")
	return d
}

// blankComments turns JSON's comments into spaces and leaves the rest, trailing commas included.
func blankComments(text []byte) []byte {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|//.*|/\*(?s:.*?)\*/`).ReplaceAllFunc(text, func(token []byte) []byte {
		if token[0] == '"' {
			return token
		}
		return append([]byte(" "), bytes.Repeat([]byte("\n"), bytes.Count(token, []byte("\n")))...)
	})
}

func diagnoseOmp(e Exam) (d Diagnosis) {
	d.Probe = piProbe
	root, _ := ompRoot(e.Place)
	roots := []string{filepath.Join(root, "plugins")}
	if data := e.Place.Getenv("XDG_DATA_HOME"); data != "" {
		roots = append(roots, filepath.Join(data, "omp", "plugins"))
	}
	var overrides struct{ Disabled []string }
	for i, dir := range e.Dirs {
		d.dropIns(e, filepath.Join(dir, "extensions"))
		if i > 0 {
			roots = append(roots, filepath.Join(dir, "plugins"))
			e.decode(&overrides, dir, "plugin-overrides.json")
		}
	}
	enabled := map[string]bool{}
	for _, root := range roots {
		var manifest struct{ Dependencies map[string]string }
		var lock struct {
			Plugins map[string]struct{ Enabled bool }
		}
		e.decode(&manifest, root, "package.json")
		e.decode(&lock, root, "omp-plugins.lock.json")
		for name := range manifest.Dependencies {
			enabled[name] = true
		}
		for name, plugin := range lock.Plugins {
			enabled[name] = plugin.Enabled
		}
	}
	for _, name := range overrides.Disabled {
		delete(enabled, name)
	}
	d.plugins(enabled, "omp plugin disable")
	return d
}

func diagnosePi(e Exam) (d Diagnosis) {
	d.Probe = piProbe
	for _, dir := range e.Dirs {
		d.dropIns(e, filepath.Join(dir, "extensions"))
		var settings struct{ Packages, Extensions []any }
		file := filepath.Join(dir, "settings.json")
		e.decode(&settings, file)
		for _, item := range slices.Concat(settings.Packages, settings.Extensions) {
			// A package may be {"source": NAME, "extensions": FILTER}, where an empty filter loads none.
			if filtered, ok := item.(map[string]any); ok {
				if filter, ok := filtered["extensions"].([]any); !ok || len(filter) > 0 {
					item = filtered["source"]
				}
			}
			if name, ok := item.(string); ok && !strings.HasPrefix(name, "!") && !strings.HasPrefix(name, "-") {
				d.Plugins = append(d.Plugins, Plugin{name, "remove it from " + file})
			}
		}
	}
	return d
}

func diagnoseOpenCode(e Exam) (d Diagnosis) {
	d.Probe = `{"from":{"session":"doctor","cwd":"."},"event":{"type":"system"}}`
	dirs := slices.Clone(e.Dirs)
	// OPENCODE_CONFIG_DIR adds to the usual directory and does not replace it.
	if usual := filepath.Join(cmp.Or(e.Place.Getenv("XDG_CONFIG_HOME"), filepath.Join(e.Place.Home, ".config")), "opencode"); usual != dirs[0] {
		dirs = append(dirs, usual)
	}
	for _, dir := range dirs {
		d.dropIns(e, filepath.Join(dir, "plugins"))
		d.dropIns(e, filepath.Join(dir, "plugin"))
	}
	if e.Place.Project != "" {
		dirs = append(dirs, e.Place.Project)
	}
	for _, dir := range dirs {
		for _, file := range []string{filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc")} {
			var config struct{ Plugin []any }
			e.decode(&config, file)
			for _, item := range config.Plugin {
				if withOptions, ok := item.([]any); ok && len(withOptions) > 0 {
					item = withOptions[0]
				}
				if name, ok := item.(string); ok {
					d.Plugins = append(d.Plugins, Plugin{name, `remove it from "plugin" in ` + file})
				}
			}
		}
	}
	return d
}
