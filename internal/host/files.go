package host

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/stile/stile"
)

// dir is the project's directory of this name or, for a user's install, the first of choices that is set.
func (p Place) dir(inProject string, choices ...string) string {
	if p.Project != "" {
		return filepath.Join(p.Project, inProject)
	}
	return cmp.Or(choices...)
}

// AsPlugin is the Place for which the plugin manifests in stile's repository are written.
func (p Place) AsPlugin() Place {
	p.Project, p.Binary, p.Plugin = ".", "stile", true
	return p
}

// gatesOff is what a hook says when it cannot run the binary. Like every notice in a command, it holds no quote.
func (p Place) gatesOff() string {
	if p.Plugin {
		return "stile did not run, so its gates are off. The plugin needs the stile program on your PATH: " +
			"run go install ./cmd/stile in a clone of https://github.com/stile/stile"
	}
	return "stile did not run, so its gates are off. Install it again, or remove its hooks."
}

func systemMessage(text string) string { return `{"systemMessage":"` + text + `"}` }

// telling is a hook that only shows the user what a plugin lacks, and the remedy.
func telling(event string, lack Fault) Hook {
	return Hook{Event: event, Command: "echo '" + systemMessage("stile: "+lack.Problem+". Run "+lack.Fix+".") + "'", Timeout: 20}
}

// hookArgs marks a plugin's command, so that an event counts once where a project's hooks run as well.
func (p Place) hookArgs(args string) string {
	if p.Plugin {
		return args + " --plugin"
	}
	return args
}

// hooked adds the settings entries for events. perSecond is the host's unit of time.
func (s Setup) hooked(p Place, name string, onWindows shells, perSecond int, events ...string) Setup {
	args, sayOff := p.hookArgs(name), systemMessage(p.gatesOff())
	plain, first := p.hookCommand(p.shells(onWindows), args, ""), p.hookCommand(p.shells(onWindows), args, sayOff)
	for _, event := range events {
		hook := Hook{Event: event, Command: plain, Timeout: 20 * perSecond}
		switch event {
		case "SessionStart":
			hook.Command = first
		case "SessionEnd":
			hook.Timeout = 3 * perSecond
		}
		s.Hooks = append(s.Hooks, hook)
	}
	s.Former = []string{p.word(posix) + " hook " + name + " || true", p.word(posix) + " hook " + name + " || echo '" + sayOff + "'"}
	for _, in := range []shells{posix, onWindows} {
		s.Former = append(s.Former, p.hookCommand(in, name, ""), p.hookCommand(in, name, sayOff))
	}
	return s
}

const shimHead = "// Installed by stile. `stile uninstall` removes it.\n"

func asset(name string) string {
	data, _ := stile.Assets.ReadFile(name)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// shim joins modules of plugin/ into one file whose only export is the last one's, and which runs p's binary.
func shim(p Place, file string, modules ...string) File {
	var code strings.Builder
	code.WriteString(shimHead)
	for i, module := range modules {
		for line := range strings.Lines(asset("plugin/" + module + ".ts")) {
			if i < len(modules)-1 {
				line = strings.TrimPrefix(line, "export ")
			}
			if !strings.Contains(line, ` from "./`) {
				code.WriteString(line)
			}
		}
	}
	return File{file, []byte(strings.Replace(code.String(), `const binary = "stile";`, fmt.Sprintf("const binary = %s;", encoded(p.Binary)), 1))}
}

func skills(dir string) (files []File) {
	names, _ := fs.Glob(stile.Assets, "skills/*/SKILL.md")
	for _, name := range names {
		files = append(files, File{filepath.Join(dir, strings.TrimPrefix(name, "skills/")), []byte(asset(name))})
	}
	return files
}

// A prompt is an agent or a command, to be written in a host's own format.
type prompt struct{ name, description, body string }

func loadPrompt(name string) prompt {
	head, body, _ := strings.Cut(asset(name), "\n---\n")
	_, description, _ := strings.Cut(head, "description: ")
	description, _, _ = strings.Cut(description, "\n")
	return prompt{strings.TrimSuffix(path.Base(name), ".md"), description, strings.TrimSpace(body) + "\n"}
}

func agents() []prompt { return []prompt{loadPrompt("agents/metis.md"), loadPrompt("agents/momus.md")} }

func commands(p Place) []prompt { return []prompt{loadPrompt("plugin/ponytail.md"), reviewCommand(p)} }

// commandSkills are the commands for a host that has none of the user's own.
func commandSkills(p Place, dir string) (files []File) {
	for _, c := range commands(p) {
		files = append(files, File{filepath.Join(dir, c.name, "SKILL.md"), c.markdown("", "name: "+c.name).Content})
	}
	return files
}

func reviewCommand(p Place) prompt {
	c := loadPrompt("commands/ponytail-review.md")
	command := "    " + p.word(posix) + " review"
	if p.Windows && p.Project == "" {
		command += "\n\nIn PowerShell, that is:\n\n    " + p.word(powerShell) + " review"
	}
	c.body = strings.Replace(c.body, "    stile review", command, 1)
	return c
}

// markdown writes the prompt under front matter that holds these lines and its description.
func (c prompt) markdown(dir string, front ...string) File {
	head := strings.Join(append(front, "description: "+c.description), "\n")
	return File{filepath.Join(dir, c.name+".md"), []byte("---\n" + head + "\n---\n\n" + c.body)}
}

func tomlFile(file string, fields map[string]string) File {
	data, _ := toml.Marshal(fields) // strings always encode
	return File{file, data}
}
