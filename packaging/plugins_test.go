// Package packaging_test writes and checks the files that make this repository a plugin.
package packaging_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stile/stile/internal/host"
)

var update = flag.Bool("update", false, "write the plugin's files afresh")

const (
	root = ".."
	// adapted holds the skills, agents and commands that the root does not have as a host needs them.
	adapted = "packaging/plugin"
)

type obj = map[string]any

// TestPlugins holds the plugin's files to what `stile install` would write.
func TestPlugins(t *testing.T) {
	files := generate(t)
	if *update {
		write(t, files)
	}
	const fix = "run go test ./packaging -update"
	for name, want := range files {
		if !bytes.Equal(read(name), want) {
			t.Errorf("%s is missing or out of date; %s", name, fix)
		}
	}
	err := fs.WalkDir(os.DirFS(root), adapted, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && files[name] == nil {
			t.Errorf("%s has no source; %s", name, fix)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

// generate returns each file by its path from the root. Every host has a manifest of its own, or it would take
// Claude Code's and run the wrong hooks.
func generate(t *testing.T) map[string][]byte {
	var about struct{ Name, Version, Description, License string }
	if err := json.Unmarshal(read("package.json"), &about); err != nil {
		t.Fatal(err)
	}
	p := plugin{t, map[string][]byte{}}
	owner := obj{"name": "stile"}
	// It adds no version, so that a host tells one copy from the next by its commit.
	manifest := func(name string, fields obj) {
		maps.Copy(fields, obj{"name": about.Name, "description": about.Description, "license": about.License, "author": owner})
		p.addJSON(name, fields)
	}
	claude, codex, copilot, qwen := p.setup("claude"), p.setup("codex"), p.setup("copilot"), p.setup("qwen")

	p.addJSON(".claude-plugin/marketplace.json", obj{
		"name": about.Name, "description": about.Description, "owner": owner,
		"plugins": []obj{{"name": about.Name, "description": about.Description, "source": "./"}},
	})
	// An empty list of commands keeps a host from the root's, which it has as skills.
	manifest(".claude-plugin/plugin.json", obj{
		"hooks": hooks(claude), "skills": folders(p.adopt(claude, "skills"), 2), "commands": []string{},
		"agents": p.adopt(claude, "agents"),
	})
	manifest(".codex-plugin/plugin.json", obj{
		"hooks": obj{"hooks": hooks(codex)}, "skills": folders(p.adopt(codex, "skills"), 2), "commands": []string{},
	})
	manifest(".github/plugin/plugin.json", obj{
		"hooks": p.ownHooks(copilot), "skills": folders(p.adopt(copilot, "skills"), 2), "commands": []string{},
		"agents": folders(p.adopt(copilot, "agents"), 1),
	})
	// It takes skills and agents from the root alone, and the commands' sources as they are. With no version, it
	// would always announce an update.
	manifest("qwen-extension.json", obj{"version": about.Version, "hooks": hooks(qwen), "commands": []string{"./commands", "./plugin"}})
	return p.files
}

type plugin struct {
	*testing.T
	files map[string][]byte
}

func (p plugin) setup(name string) host.Setup {
	h, err := host.Named(name)
	if err != nil {
		p.Fatal(err)
	}
	return h.Setup(host.Place{Getenv: func(string) string { return "" }}.AsPlugin())
}

func (p plugin) add(name string, content []byte) {
	if other := p.files[name]; other != nil && !bytes.Equal(other, content) {
		p.Fatalf("two hosts need different files at %s", name)
	}
	p.files[name] = content
}

func (p plugin) addJSON(name string, value obj) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		p.Fatal(err)
	}
	p.add(name, text.Bytes())
}

// adopt returns the paths of a host's files of one kind, and adds those that differ from the root's.
func (p plugin) adopt(s host.Setup, kind string) (paths []string) {
	for _, file := range s.Files {
		name := strings.TrimPrefix(filepath.ToSlash(file.Path), filepath.ToSlash(s.Dir)+"/")
		if !strings.HasPrefix(name, kind+"/") {
			continue
		}
		if !bytes.Equal(read(name), file.Content) {
			name = path.Join(adapted, name)
			p.add(name, file.Content)
		}
		paths = append(paths, "./"+name)
	}
	return paths
}

// folders lists, once each, the directories that lie so many levels above the files.
func folders(files []string, levels int) (dirs []string) {
	for _, dir := range files {
		for range levels {
			dir = path.Dir(dir)
		}
		if dir = "./" + dir; !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// hooks is the table of events that a settings file would get.
func hooks(s host.Setup) map[string][]obj {
	events := map[string][]obj{}
	for _, hook := range s.Hooks {
		handler := obj{"type": "command", "command": hook.Command, "timeout": hook.Timeout}
		maps.Copy(handler, s.Options)
		group := obj{"hooks": []obj{handler}}
		if hook.Matcher != "" {
			group["matcher"] = hook.Matcher
		}
		events[hook.Event] = append(events[hook.Event], group)
	}
	return events
}

// ownHooks is that table for a host that gets a file of hooks in a form of its own.
func (p plugin) ownHooks(s host.Setup) json.RawMessage {
	var file struct{ Hooks json.RawMessage }
	i := slices.IndexFunc(s.Files, func(f host.File) bool { return f.Path == s.Shim })
	if err := json.Unmarshal(s.Files[i].Content, &file); err != nil {
		p.Fatal(err)
	}
	return file.Hooks
}

// read returns nil for a file that is missing.
func read(name string) []byte {
	data, _ := os.ReadFile(filepath.Join(root, name))
	return data
}

func write(t *testing.T, files map[string][]byte) {
	if err := os.RemoveAll(filepath.Join(root, adapted)); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		name = filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
