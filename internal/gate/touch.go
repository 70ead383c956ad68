package gate

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/stile/stile/internal/prose"
)

// useSkill notes a call of the host's skill tool, or a read of a SKILL.md.
// Between turns no model runs, so a skill called there is the user's request.
func (t *step) useSkill() {
	tool := t.ev.Tool
	for _, skill := range tool.Skills {
		t.invoke(skill)
	}
	for _, file := range slices.Concat(tool.Read, tool.Tried) {
		if dir, ok := strings.CutSuffix(folded(file), "/skill.md"); ok && t.ev.Kind == Result {
			t.invoke(path.Base(dir))
		}
	}
	for name, g := range t.Policy.Gates {
		for _, skill := range g.Requires {
			if tool.ByUser && t.Idle && t.agent.ID == "" && hasName(tool.Skills, skill) {
				t.request(name, skill)
			}
		}
	}
}

func (t *step) invoke(name string) {
	for gate, g := range t.Policy.Gates {
		for _, skill := range g.Forbids {
			if prose.SameName(skill, name) {
				remember(&t.Invoked, skill)
				t.Working = t.Working || g.Artifact != ""
				t.Reopened = slices.DeleteFunc(t.Reopened, func(other string) bool { return other == gate })
			}
		}
	}
}

// touch notes files that were read or written.
func (t *step) touch(files []string) {
	for _, file := range files {
		if t.isArtifact(file) {
			t.Plan = file
		}
		for _, glob := range t.untouched(file) {
			remember(&t.Touched, glob)
		}
	}
}

func (t *step) isArtifact(file string) bool {
	return file != "" && slices.ContainsFunc(t.Policy.Plans(), func(glob string) bool { return Matches(glob, file, t.Repo, t.Dir) })
}

// touchAttached notes the artifacts that the user's message attaches, once it is known that they exist.
func (t *step) touchAttached() {
	var search Search
	for _, file := range prose.Attached(t.ev.Text) {
		if !path.IsAbs(file) && !strings.Contains(file, ":") && !strings.HasPrefix(file, "~") {
			file = t.ev.Dir + "/" + file
		}
		if t.isArtifact(file) {
			search.Paths = append(search.Paths, file)
		}
	}
	if t.world.Attached != nil {
		t.touch(t.world.Attached.Paths)
	} else if search.Paths != nil {
		t.Need = &Need{Attached: &search}
	}
}

// untouched lists the artifact globs that file would be the first to touch.
func (t *step) untouched(file string) (globs []string) {
	for _, g := range t.Policy.Gates {
		if g.Artifact != "" && !slices.Contains(t.Touched, g.Artifact) && Matches(g.Artifact, file, t.Repo, t.Dir) {
			globs = append(globs, g.Artifact)
		}
	}
	return globs
}

// Matches reports whether an absolute path matches an artifact glob, as a whole or from one of roots,
// in any letter case and with either slash.
func Matches(glob, file string, roots ...string) bool {
	glob, file = strings.TrimPrefix(path.Clean(strings.ToLower(glob)), "/"), folded(file)
	return slices.ContainsFunc(append(roots, "/"), func(root string) bool {
		relative := strings.TrimPrefix(file, strings.TrimSuffix(folded(root), "/")+"/")
		return doublestar.MatchUnvalidated(glob, relative)
	})
}

func folded(file string) string {
	return path.Clean(strings.ToLower(strings.ReplaceAll(file, `\`, "/")))
}

// watchShell notes a shell command that could make an artifact. Not every host reports that such a command has run.
func (t *step) watchShell() {
	if t.ev.Tool.Reach != Shell {
		return
	}
	for _, file := range t.ev.Tool.Wrote {
		if len(t.untouched(file)) > 0 {
			remember(&t.Patched, file)
		}
	}
	t.InShell = t.search() != nil
}

// searchAfterShell looks for artifacts that a shell command left: at its result or, failing that, as soon as
// the answer matters or the turn is over.
func (t *step) searchAfterShell() {
	ev := t.ev
	overdue := ev.Kind == Begin || ev.Kind == Prompt || ev.Kind == Exit || len(ev.Tool.Spawns) > 0
	if (ev.Kind != Result || ev.Tool.Reach != Shell) && (!t.InShell || !overdue) {
		return
	}
	if t.world.Found != nil {
		t.touch(t.world.Found.Paths)
	} else if search := t.search(); search != nil {
		t.Need = &Need{Search: search}
	}
	t.InShell, t.Patched = false, nil
}

// search is what to look for after a shell command, or nil if no gate is waiting for a file.
func (t *step) search() *Search {
	search := Search{Paths: t.Patched}
	for _, g := range t.Policy.Gates {
		for _, skill := range g.Requires {
			if since, ok := t.Requested[skill]; ok && g.Artifact != "" && !slices.Contains(t.Touched, g.Artifact) {
				put(&search.Newer, g.Artifact, since)
			}
		}
	}
	if search.Paths == nil && search.Newer == nil {
		return nil
	}
	return &search
}
