//go:build unix

// This test's agents write POSIX paths into their commands.

package hook

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/ledger"
	"github.com/stile/stile/internal/session"
)

// TestMain fixes the seed, which -rapid.seed overrides.
func TestMain(m *testing.M) {
	if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.checks", "40") != nil {
		os.Exit(2)
	}
	LookTime, NoteTime = time.Minute, 0
	os.Exit(m.Run())
}

// A crowd is everyone who works in one repository.
type crowd struct {
	*rapid.T
	repo    string
	calls   int
	running []*call
	blocks  map[string]block
	story   []string
}

func (c *crowd) sh(command string) {
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env = c.repo, []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true",
		"GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com",
	}
	_ = cmd.Run() // git may refuse, or stop at a conflict
}

// A call is a tool call under way, and the file that it names, if any.
type call struct {
	who, file string
	event     gate.Event
	effect    func() // what it has yet to do
}

func (c *crowd) send(ev gate.Event) {
	if notices := Decide("h", ev).Notices; notices != nil {
		c.Fatal(notices)
	}
}

// begin starts a call, and has it take effect now or at its end.
func (c *crowd) begin(who, file string, tool gate.Tool, effect func()) {
	id, sub, _ := strings.Cut(who, "/")
	c.calls++
	tool.ID = fmt.Sprint(c.calls)
	run := &call{who, file, gate.Event{Kind: gate.Call, Session: id, Dir: c.repo, Agent: gate.Agent{ID: sub}, Tool: tool}, effect}
	c.story = append(c.story, fmt.Sprintf("%s begins call %s: %q %s", who, tool.ID, tool.Command, tool.Wrote))
	c.send(run.event)
	c.running = append(c.running, run)
	if rapid.Bool().Draw(c.T, "at once") {
		effect()
		run.effect = func() {}
	}
	if rapid.Bool().Draw(c.T, "short") {
		c.end(len(c.running) - 1)
	}
}

func (c *crowd) end(i int) {
	run := c.running[i]
	run.effect()
	c.story = append(c.story, "call "+run.event.Tool.ID+" ends")
	run.event.Kind = gate.Result
	c.send(run.event)
	c.running = slices.Delete(c.running, i, i+1)
}

func (c *crowd) run(who, file, command string, effect func()) {
	c.begin(who, file, gate.Tool{Reach: gate.Shell, Command: command}, effect)
}

var crowdFiles = []string{"a.py", "b.py", "d/c.py", "new.py"}

func (c *crowd) file() string { return rapid.SampledFrom(crowdFiles).Draw(c.T, "file") }

func (c *crowd) read(file string) string {
	text, _ := os.ReadFile(filepath.Join(c.repo, file))
	return string(text)
}

func (c *crowd) put(file, text string) {
	_ = os.MkdirAll(filepath.Join(c.repo, "d"), 0o700)
	if err := os.WriteFile(filepath.Join(c.repo, file), []byte(text), 0o600); err != nil {
		c.Fatal(err)
	}
}

// A block is a few lines, each of which has the block's number.
type block struct {
	by      string
	namedBy map[string]bool // the agents whose running call named its file as it was written, or as git put it back
}

var blockNumber = regexp.MustCompile(`n\d+`)

// edit puts a block between two others, and may take one away.
func (c *crowd) edit(file, by string) {
	id := fmt.Sprint("n", len(c.blocks))
	c.blocks[id] = block{by, map[string]bool{}}
	c.witness(file, id)
	blocks := strings.SplitAfter(c.read(file), "\n\n")
	at := rapid.IntRange(0, len(blocks)-1).Draw(c.T, "at")
	blocks = slices.Replace(blocks, at, at+rapid.SampledFrom([]int{0, 0, 0, 1}).Draw(c.T, "cut"), id+" head('x', "+id+") {\n\t"+id+" body\n}\n\n")
	c.story = append(c.story, fmt.Sprint(by, " puts ", id, " in ", file))
	c.put(file, strings.Join(blocks, ""))
}

func (c *crowd) witness(file, id string) {
	for _, run := range c.running {
		if run.file == file {
			c.blocks[id].namedBy[run.who] = true
		}
	}
}

func (c *crowd) format(file string) {
	c.story = append(c.story, "a formatter rewrites "+file)
	if text := c.read(file); text != "" {
		c.put(file, strings.NewReplacer("'x', ", "\"x\",\n  ", "\t", "    ", "body\n", "body;\n").Replace(text))
	}
}

func (c *crowd) git(command string) {
	c.story = append(c.story, command)
	before := map[string]string{}
	for _, file := range crowdFiles {
		before[file] = c.read(file)
	}
	c.sh(command)
	for _, file := range crowdFiles {
		for _, id := range blockNumber.FindAllString(c.read(file), -1) {
			if _, ok := c.blocks[id]; ok && strings.Count(c.read(file), id+" ") > strings.Count(before[file], id+" ") {
				c.witness(file, id)
			}
		}
	}
}

func (c *crowd) act(agents []string) {
	who, file := rapid.SampledFrom(agents).Draw(c.T, "agent"), c.file()
	if i := slices.IndexFunc(c.running, func(run *call) bool { return run.who == who }); i >= 0 {
		c.end(i)
	}
	git := rapid.SampledFrom([]string{
		"git add -A; git commit -qm x", "git stash -u", "git stash pop", "git merge up", "git merge --squash up", "git rebase up",
		"git add -A; git rebase --continue", "git cherry-pick up", "git checkout up -- a.py", "git checkout -b side", "git checkout main",
		"git merge side", "git reset --soft HEAD~", "git checkout .",
	}).Draw(c.T, "git")
	switch rapid.IntRange(0, 11).Draw(c.T, "act") {
	case 0, 1:
		c.begin(who, file, gate.Tool{Reach: gate.Files, Wrote: []string{file}}, func() { c.edit(file, who) })
	case 2:
		c.run(who, file, "cd $(dirname $f) && edit "+filepath.Base(file), func() { c.edit(file, who) })
	case 3:
		c.run(who, "", "sh ../script", func() { c.edit(file, "script") })
	case 4:
		c.run(who, "", "sh ../release", func() { c.edit(file, "script"); c.git("git add -A; git commit -qm x") })
	case 5:
		c.edit(file, "person")
	case 6:
		c.run(who, "", "watch &", func() {})
		c.edit(file, "background")
	case 7:
		c.format(file)
	case 8:
		c.run(who, "", "format", func() { c.format(file) })
	case 9:
		c.git(git)
	case 10:
		c.run(who, "", git, func() { c.git(git) })
	case 11:
		c.run(who, file, git+"; edit "+file, func() { c.git(git); c.edit(file, who) })
	}
}

// shown returns the blocks that are new in a session's change, or in one agent's: its own, and with those the unclaimed.
func (c *crowd) shown(who string) (own, whole map[string]bool) {
	id, sub, _ := strings.Cut(who, "/")
	var s session.Session
	defer s.Close()
	if err := s.Open("h", id); err != nil {
		c.Fatal(err)
	}
	var from gate.Mark
	if sub != "" {
		from.Agent = gate.Key(sub)
	}
	own, whole = map[string]bool{}, map[string]bool{}
	add := func(to map[string]bool, tree *change.Change) {
		for _, f := range tree.Files {
			before := blockNumber.FindAllString(string(f.Old), -1)
			for _, id := range blockNumber.FindAllString(string(f.New), -1) {
				to[id] = to[id] || !slices.Contains(before, id)
			}
		}
	}
	work := ledgerOf(&s).Changes(c.Context(), gate.DiffQuery{Since: from}, func(tree ledger.Changed) {
		add(own, tree.Own)
		add(whole, cmp.Or(tree.Whole, tree.Own))
	})
	if work.Missed != nil {
		c.fail("%v", work.Missed)
	}
	return own, whole
}

func (c *crowd) fail(format string, args ...any) {
	c.Fatalf("%s after\n%s", fmt.Sprintf(format, args...), strings.Join(c.story, "\n"))
}

// check holds both promises, and counts the blocks that were some agent's and those that were unclaimed.
func (c *crowd) check(agents []string) (owned, unclaimed int) {
	for _, who := range agents {
		own, _ := c.shown(who)
		for id, blamed := range own {
			b := c.blocks[id]
			answers := func(writer string) bool { return writer == who || strings.HasPrefix(writer, who+"/") }
			if blamed && !answers(b.by) && !slices.ContainsFunc(slices.Collect(maps.Keys(b.namedBy)), answers) {
				c.fail("%s is blamed for %s", who, id)
			}
		}
	}
	one, whole := c.shown("one")
	two, _ := c.shown("two")
	for _, file := range crowdFiles {
		for _, id := range blockNumber.FindAllString(c.read(file), -1) {
			b, ok := c.blocks[id]
			switch {
			case !ok: // it is part of a commit's id, in a conflict marker
			case b.by == "history":
				if whole[id] {
					c.fail("%s is new, though git brought it", id)
				}
			case one[id] || two[id]:
				owned++
			case !whole[id]:
				c.fail("%s went unseen", id)
			case len(b.namedBy) == 1 && b.namedBy[b.by] && !strings.Contains(strings.Join(c.story, " "), "git "):
				c.fail("%s is unclaimed, though only its writer named its file", id)
			default:
				unclaimed++
			}
		}
	}
	return owned, unclaimed
}

// No line of another's reaches an agent, except in a file that its own running call names.
// Every new line that git did not bring is either some agent's, or shown as unclaimed.
func TestEachLineIsItsWriters(t *testing.T) {
	scratchHome(t)
	owned, unclaimed := 0, 0
	rapid.Check(t, func(rt *rapid.T) {
		t.Setenv("XDG_STATE_HOME", t.TempDir())
		c := &crowd{T: rt, repo: t.TempDir(), blocks: map[string]block{}}
		c.sh("git init -q -b main")
		for _, history := range []string{"git checkout -b up", "git checkout main"} {
			c.edit("a.py", "history")
			c.edit(c.file(), "history")
			c.sh("git add -A; git commit -m x; " + history)
		}
		agents := []string{"one", "two"}
		for _, who := range agents {
			c.run(who, "", "make", func() {})
		}
		for i := range rapid.SampledFrom([]int{1, 3, 14}).Draw(rt, "subagents") {
			agents = append(agents, fmt.Sprint("one/", i))
		}
		for range rapid.IntRange(8, 40).Draw(rt, "acts") {
			c.act(agents)
		}
		for len(c.running) > 0 {
			c.end(0)
		}
		own, loose := c.check(agents)
		owned, unclaimed = owned+own, unclaimed+loose
	})
	if owned == 0 || unclaimed == 0 {
		t.Errorf("%d blocks were an agent's, and %d unclaimed", owned, unclaimed)
	}
}
