//go:build unix

// This test's agents write POSIX paths into their commands.

package hook

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/session"
)

// TestMain fixes the seed, which -rapid.seed overrides.
func TestMain(m *testing.M) {
	if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.checks", "40") != nil {
		os.Exit(2)
	}
	LookTime = time.Minute
	os.Exit(m.Run())
}

// A crowd is everyone who works in one repository. Each line that they write says who wrote it, and how.
type crowd struct {
	*rapid.T
	repo  string
	lines int
	story []string
}

func (c *crowd) sh(command string) {
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env = c.repo, []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true",
		"GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com",
	}
	_ = cmd.Run() // git may refuse, or stop at a conflict
}

func (c *crowd) tool(who string, tool gate.Tool, effect func()) {
	id, sub, _ := strings.Cut(who, "/")
	ev := gate.Event{Kind: gate.Call, Session: id, Dir: c.repo, Agent: gate.Agent{ID: sub}, Tool: tool}
	notices := Decide("h", ev).Notices
	effect()
	ev.Kind = gate.Result
	if notices = append(notices, Decide("h", ev).Notices...); notices != nil {
		c.Fatal(notices)
	}
}

func (c *crowd) run(who, command string, meanwhile func()) {
	c.story = append(c.story, who+": "+command)
	c.tool(who, gate.Tool{Reach: gate.Shell, Command: command}, func() { c.sh(command); meanwhile() })
}

func (c *crowd) file() string {
	return rapid.SampledFrom([]string{"a.py", "b.py", "d/c.py", "new.py"}).Draw(c.T, "file")
}

func (c *crowd) block(by string) string {
	c.lines++
	return fmt.Sprintf("%s %d head\n\t%[1]s %[2]d body\n}\n\n", by, c.lines)
}

// edit puts a block between two others, and may take one away.
func (c *crowd) edit(file, by string) {
	text, _ := os.ReadFile(filepath.Join(c.repo, file))
	blocks := strings.SplitAfter(string(text), "\n\n")
	at := rapid.IntRange(0, len(blocks)-1).Draw(c.T, "at")
	blocks = slices.Replace(blocks, at, at+rapid.SampledFrom([]int{0, 0, 0, 1}).Draw(c.T, "cut"), c.block(by))
	c.story = append(c.story, fmt.Sprint(by, " edits ", file, ": ", c.lines))
	_ = os.MkdirAll(filepath.Join(c.repo, "d"), 0o700)
	if err := os.WriteFile(filepath.Join(c.repo, file), []byte(strings.Join(blocks, "")), 0o600); err != nil {
		c.Fatal(err)
	}
}

func (c *crowd) write(who string) {
	file := c.file()
	c.tool(who, gate.Tool{Reach: gate.Files, Wrote: []string{file}}, func() { c.edit(file, who+" tool") })
}

func (c *crowd) script(who string, meanwhile func()) {
	c.sh(fmt.Sprintf("echo \"printf '%s' >>%s\" >../script", c.block(who+" script"), c.file()))
	c.run(who, "sh ../script", meanwhile)
}

func (c *crowd) act() {
	idle := func() {}
	agent := rapid.SampledFrom([]string{"one", "one", "one/sub", "two"}).Draw(c.T, "agent")
	git := rapid.SampledFrom([]string{
		"git add -A; git commit -qm x", "git stash -u", "git stash pop", "git merge up", "git merge --squash up", "git rebase up",
		"git add -A; git rebase --continue", "git cherry-pick up", "git checkout up -- a.py", "git checkout -b side", "git checkout main",
		"git merge side", "git reset --soft HEAD~", "git checkout .",
	})
	switch rapid.IntRange(0, 9).Draw(c.T, "act") {
	case 0, 1:
		c.write(agent)
	case 2:
		c.run(agent, fmt.Sprintf("cat >>%s <<E\n%sE", c.file(), c.block(agent+" command")), idle)
	case 3:
		c.script(agent, idle)
	case 4:
		c.script("one", func() { c.write(rapid.SampledFrom([]string{"one/sub", "two"}).Draw(c.T, "other")) })
	case 5, 6:
		c.edit(c.file(), "person")
	case 7:
		command := git.Draw(c.T, "git")
		c.story = append(c.story, "person: "+command)
		c.sh(command)
	case 8:
		c.run(agent, git.Draw(c.T, "git"), idle)
	case 9:
		c.run(agent, fmt.Sprintf("%s; printf '%s' >>%s", git.Draw(c.T, "git"), c.block(agent+" command"), c.file()), idle)
	}
}

// check holds the change of a session, or of one agent in it, to the lines that say whose they are.
func (c *crowd) check(id, agent string, own func(line string) bool) (reviewed int) {
	var s session.Session
	defer s.Close()
	if err := s.Open("h", id); err != nil {
		c.Fatal(err)
	}
	var trees []*change.Change
	work := ledgerOf(&s).Changes(c.Context(), gate.Mark{Agent: agent}, []string{c.repo}, func(c *change.Change) { trees = append(trees, c) })
	story := strings.Join(c.story, "\n")
	if work.Missed != nil {
		c.Fatalf("%v after\n%s", work.Missed, story)
	}
	blamed := map[string]bool{}
	for _, tree := range trees {
		for _, f := range tree.Files {
			for line := range strings.Lines(string(f.New)) {
				if line = strings.TrimSpace(line); len(line) > 1 && !strings.Contains(string(f.Old), line+"\n") {
					if blamed[line] = true; !own(line) {
						c.Fatalf("%s %s is blamed for %q in %s after\n%s", id, agent, line, f.Path, story)
					}
				}
			}
		}
	}
	for _, file := range []string{"a.py", "b.py", "d/c.py", "new.py"} {
		text, _ := os.ReadFile(filepath.Join(c.repo, file))
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); own(line) && strings.Contains(line, " tool ") && !blamed[line] {
				c.Fatalf("%s %s is not held to %q in %s after\n%s", id, agent, line, file, story)
			}
		}
	}
	return len(blamed)
}

func TestEachLineIsItsWriters(t *testing.T) {
	scratchHome(t)
	reviewed := 0
	rapid.Check(t, func(rt *rapid.T) {
		t.Setenv("XDG_STATE_HOME", t.TempDir())
		c := &crowd{T: rt, repo: t.TempDir()}
		c.sh("git init -q -b main")
		for _, history := range []string{"git checkout -b up", "git checkout main"} {
			c.edit("a.py", "history")
			c.edit(c.file(), "history")
			c.sh("git add -A; git commit -m x; " + history)
		}
		for range rapid.IntRange(8, 30).Draw(rt, "acts") {
			c.act()
		}
		prefix := func(p string) func(string) bool { return func(line string) bool { return strings.HasPrefix(line, p) } }
		reviewed += c.check("one", "", prefix("one")) + c.check("one", gate.Key("sub"), prefix("one/sub")) + c.check("two", "", prefix("two"))
	})
	if reviewed == 0 {
		t.Error("no line was reviewed")
	}
}
