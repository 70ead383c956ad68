package host

import (
	"path/filepath"
	"testing"
)

func TestNotes(t *testing.T) {
	home := filepath.ToSlash(resolved(t.TempDir()))
	p := Place{Home: home, Getenv: func(string) string { return "" }}
	notes := map[string]string{
		"omp": ".omp/agent/managed-skills/a/SKILL.md", "pi": ".pi/agent/AGENTS.md", "senpi": "repo/.omo/senpi-task/tasks/a.json",
		"claude": ".claude/projects/a/memory/MEMORY.md", "codex": ".codex/memories/a.md", "opencode": "repo/.opencode/plans/a.md",
		"kilo": "repo/.kilo/plans/a.md", "gemini": ".gemini/tmp/a/memory/a.md", "qwen": ".qwen/projects/a/memory/a.md",
		"copilot": ".copilot/session-state/a/plan.md",
	}
	for _, h := range All() {
		if !h.notes(p, home+"/"+notes[h.Name]) {
			t.Errorf("%s: %q is no note", h.Name, notes[h.Name])
		}
		for _, work := range []string{"AGENTS.md", "QWEN.md", "plans/a.md", "sessions/a.go", "projects/a.go", ".omo/plans/a.md", ".github/hooks/a.json"} {
			if h.notes(p, home+"/repo/"+work) {
				t.Errorf("%s: a repository's %s is a note", h.Name, work)
			}
		}
	}
}
