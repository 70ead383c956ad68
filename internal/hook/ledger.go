package hook

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/host"
	"github.com/stile/stile/internal/ledger"
	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/session"
	"github.com/stile/stile/internal/shell"
	"github.com/stile/stile/internal/syntax"
)

// LookTime is how long a command waits for git. Tests lengthen it, so as not to race it.
var LookTime = 160 * time.Millisecond

func ledgerOf(s *session.Session) *ledger.Ledger {
	root, _ := session.Dir() // the session has opened
	return &ledger.Ledger{Dir: s.Work("ledger"), Shared: filepath.Join(root, "running"), Source: isSource, Spared: host.IsNote}
}

func isSource(path string) bool {
	path = filepath.ToSlash(path)
	return syntax.IsSource(path, nil) || manifest.Is(path)
}

// record puts a tool's call or result in the ledger, unless it is known to change nothing.
func record(by gate.Mark, ev gate.Event, command shell.Command, l *ledger.Ledger) error {
	tool := ev.Tool
	c := ledger.Call{By: by, ID: tool.ID, Text: tool.Command, Took: tool.Took, Before: tool.Before, Dirs: []string{ev.Dir}}
	switch {
	case tool.Reach == gate.Files:
		c.Tool, c.Targets = true, tool.Wrote
	case tool.Command == "":
		c.Open = true
	default:
		c.Targets, c.Open, c.Dirs, c.Spelled = command.Targets, command.Open, command.Dirs, command.Spelled
		c.Commits, c.Brings = command.Commits, command.Brings
	}
	if !c.Open && len(c.Targets) == 0 && (ev.Kind == gate.Result || !c.Commits && !c.Brings) {
		return nil
	}
	if ev.Kind == gate.Result {
		return l.End(c)
	}
	if !c.Tool {
		c.Open = c.Open || tool.Astray && len(c.Targets) > 0
		c.Named = named(command, tool, c.Open)
	}
	ctx, cancel := context.WithTimeout(context.Background(), LookTime)
	defer cancel()
	return l.Begin(ctx, c)
}

// named lists the paths that a command most likely changes, besides its targets.
func named(command shell.Command, tool gate.Tool, open bool) []string {
	const most = 60
	if !open || tool.Command == "" {
		return nil
	}
	paths := slices.Concat(slices.DeleteFunc(slices.Clone(command.Named), func(p string) bool { return len(p) > 1024 }), existing(command.Named))
	home, _ := os.UserHomeDir()
	words := shell.Mentions(tool.Command)
	for _, word := range words[:min(len(words), 500)] {
		for _, dir := range command.Dirs[:min(len(command.Dirs), 4)] {
			if path := shell.Abs(word, dir, home); isSource(path) {
				paths = append(paths, path)
			}
		}
	}
	if dir := command.Dirs[0]; tool.Astray && change.RootOf(dir) != "" {
		for _, tree := range change.Kin(change.RootOf(dir)) {
			for _, path := range slices.Concat(command.Targets, command.Named) {
				if rel, err := filepath.Rel(dir, path); err == nil && !strings.HasPrefix(rel, "..") {
					paths = append(paths, filepath.Join(tree, rel))
				}
			}
		}
	}
	seen := map[string]bool{}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		defer func() { seen[path] = true }()
		return seen[path]
	})
	return paths[:min(len(paths), most)]
}
