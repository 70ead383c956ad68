// Package demo plays a scripted session through the hook path, in a scratch repository.
package demo

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/hook"
)

// Line is one thing said in the session. Who is "" for a scene's title.
type Line struct{ Who, Text string }

const (
	pass   = "PONYTAIL: PASS, nothing needed cutting."
	header = "package blog\n\nimport \"strings\"\n\n"
	body   = `(s string) string {
	s = strings.ToLower(strings.TrimSpace(s))
	s = strings.ReplaceAll(s, "_", " ")
	return strings.Join(strings.Fields(s), "-")
}
`
)

func (p *player) script() {
	p.scene("Every agent gets the doctrine, which `stile doctrine` prints. A copy draws a note while it is one edit to fix")
	p.user("Give each post a cache key.")
	p.write("key.go", header+"func Key"+body)
	p.write("key.go", "package blog\n\nfunc Key(title string) string { return \"post:\" + Slug(title) }\n")
	p.stop("Added Key. PONYTAIL: PASS, cut a copy of Slug.")

	p.scene("What you asked for is kept, at no extra turn")
	p.user("Lay the groundwork for RSS.")
	p.write("rss.go", "package blog\n\nfunc feed() string { return \"/rss\" }\n")
	p.stop("Added it. PONYTAIL: PASS, nothing needed cutting; kept feed as groundwork.")

	p.scene("Work that ends without the marker gets one reminder. The finding is still open")
	p.user("Add a changelog.")
	p.write("CHANGELOG.md", "# Changelog\n")
	p.stop("Added it.")
	p.stop("Added it. " + pass)

	p.scene("It stops one commit")
	p.user("Commit that.")
	p.run("git add -A && git commit -m RSS")
	p.run("git add -A && git commit -m RSS")

	p.scene("The model cannot open the plan gate by itself. You can")
	p.user("Think about tags for posts.")
	p.write(".omo/plans/tags.md", "# Tags\n")
	p.tool("spawns momus", gate.Tool{Spawns: []string{"momus"}}, nil)
	p.user("Use ulw-plan for the tags.")
	p.tool("spawns momus", gate.Tool{Spawns: []string{"momus"}}, nil)
}

// Play returns the session's transcript. It replaces the process's environment, so that none of the user's
// config, state or git settings is read or written.
func Play() (lines []Line, err error) {
	root, err := os.MkdirTemp("", "stile-demo")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(root)) }()
	root, _ = filepath.Abs(root)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") || name == "PONYTAIL_DEFAULT_MODE" {
			os.Unsetenv(name)
		}
	}
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		err = errors.Join(err, os.Setenv(name, root))
	}
	p := &player{repo: filepath.Join(root, "blog"), err: err}
	p.put("slug.go", header+"func Slug"+body)
	if out, err := exec.Command("git", "init", "-q", p.repo).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("the demo needs git: %w %s", err, out)
	}
	p.script()
	return p.lines, p.err
}

type player struct {
	repo  string
	lines []Line
	err   error
}

func (p *player) say(who, text string) { p.lines = append(p.lines, Line{who, text}) }
func (p *player) scene(title string)   { p.say("", title) }

func (p *player) user(text string) {
	p.say("you", text)
	p.send(gate.Event{Kind: gate.Prompt, Text: text})
}

func (p *player) stop(text string) {
	p.say("agent", text)
	p.send(gate.Event{Kind: gate.Exit, Text: text})
}

func (p *player) write(file, content string) {
	p.tool("writes "+file, gate.Tool{Reach: gate.Files, Wrote: []string{file}}, func() { p.put(file, content) })
}

// run only puts a command to the gates.
func (p *player) run(command string) {
	p.tool("runs "+command, gate.Tool{Reach: gate.Shell, Command: command}, nil)
}

func (p *player) tool(what string, tool gate.Tool, run func()) {
	p.say("agent", "("+what+")")
	if p.send(gate.Event{Kind: gate.Call, Tool: tool}).Block != "" {
		return
	}
	if run != nil {
		run()
	}
	p.send(gate.Event{Kind: gate.Result, Tool: tool})
}

func (p *player) put(file, content string) {
	file = filepath.Join(p.repo, file)
	p.err = errors.Join(p.err, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o600))
}

func (p *player) send(ev gate.Event) gate.Decision {
	ev.Session, ev.Dir = "demo", p.repo
	d := hook.Decide("demo", ev)
	for _, entry := range d.Log {
		verdict := strings.ToUpper(entry.Outcome)
		if entry.Gate == "plan" {
			verdict += " " + entry.Agent
		}
		if d.Block == "" {
			verdict += ": " + entry.Reason
		}
		p.say("stile", verdict)
	}
	if text := d.Context + d.Block; text != "" {
		p.say("to agent", text)
	}
	for _, notice := range d.Notices {
		p.say("to you", "stile: "+notice)
	}
	return d
}
