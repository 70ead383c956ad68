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

// command is the binary as one word of a shell command.
func (p Place) command() string {
	if p.Binary == "stile" {
		return p.Binary
	}
	// Gemini CLI expands $NAME in its settings, inside quotes too, so a name never follows a "$" directly.
	return "'" + strings.NewReplacer("'", `'\''`, "$", "$''").Replace(filepath.ToSlash(p.Binary)) + "'"
}

// hooks are the settings entries for events. perSecond is the host's unit of time.
// Hosts read exit code 2, as from a crash, and some read 127, as a denial; "||" lets the action pass.
func hooks(p Place, name string, perSecond int, events ...string) (all []Hook) {
	for _, event := range events {
		hook := Hook{Event: event, Command: p.command() + " hook " + name + " || true", Timeout: 20 * perSecond}
		switch event {
		case "SessionStart":
			hook.Command = strings.TrimSuffix(hook.Command, "true") +
				`echo '{"systemMessage":"stile did not run, so its gates are off. Install it again, or remove its hooks."}'`
		case "SessionEnd":
			hook.Timeout = 3 * perSecond
		}
		all = append(all, hook)
	}
	return all
}

func asset(name string) string {
	data, _ := stile.Assets.ReadFile(name)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// shim joins modules of plugin/ into one file whose only export is the last one's, and which runs p's binary.
func shim(p Place, file string, modules ...string) File {
	var code strings.Builder
	code.WriteString("// Installed by stile. `stile uninstall` removes it.\n")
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

func reviewCommand(p Place) prompt {
	c := loadPrompt("commands/ponytail-review.md")
	c.body = strings.Replace(c.body, "    stile review", "    "+p.command()+" review", 1)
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
