package hook

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/shell"
)

// resolveFiles makes a tool's paths absolute, and works out those of a shell command.
func resolveFiles(ev *gate.Event) (command shell.Command) {
	tool := &ev.Tool
	home, _ := os.UserHomeDir()
	abs := func(files []string) (all []string) {
		for _, file := range files {
			if file != "" {
				all = append(all, shell.Abs(file, ev.Dir, home))
			}
		}
		return all
	}
	tool.Read, tool.Wrote = abs(tool.Read), abs(tool.Wrote)
	if tool.Command == "" {
		return command
	}
	parse := shell.Parse
	if tool.PowerShell {
		parse = shell.ParsePowerShell
	}
	command = parse(tool.Command, shell.Abs(tool.Dir, ev.Dir, home), home)
	if ev.Kind == gate.Call {
		tool.Wrote, tool.Commits = command.Patched, command.Commits != nil
	} else {
		tool.Tried, tool.Read, tool.Wrote = command.Read, existing(command.Read), existing(slices.Concat(command.Handled, command.Patched))
	}
	return command
}

// existing returns the regular files among paths. A pattern is expanded only in a path's last part, which bounds the work.
func existing(paths []string) (files []string) {
	for _, path := range paths[:min(len(paths), 200)] {
		candidates := []string{path}
		if dir, name := filepath.Split(path); strings.ContainsAny(name, "*?[") {
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				if ok, _ := filepath.Match(change.Fold(name), change.Fold(entry.Name())); ok && len(candidates) < 200 {
					candidates = append(candidates, dir+entry.Name())
				}
			}
		}
		for _, file := range candidates {
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
				files = append(files, file)
			}
		}
	}
	return files
}

// attached returns those of a message's files that exist.
func attached(files []string, dir string) *gate.Found {
	home, _ := os.UserHomeDir()
	found := &gate.Found{}
	for _, file := range files {
		found.Paths = append(found.Paths, existing([]string{shell.Abs(file, dir, home)})...)
	}
	return found
}

const searchTime = 300 * time.Millisecond

// search walks dir for fresh artifacts. The walk is in name order, so hidden directories come before time runs out.
func search(q gate.Search, dir, repo string) *gate.Found {
	found := &gate.Found{Paths: existing(q.Paths)}
	if len(q.Newer) == 0 {
		return found
	}
	deadline := time.Now().Add(searchTime)
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case time.Now().After(deadline):
			return fs.SkipAll
		case err != nil || entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		}
		file := filepath.Join(dir, name)
		for glob, since := range q.Newer {
			if entry.Type().IsRegular() && gate.Matches(glob, file, repo, dir) {
				if info, err := entry.Info(); err == nil && info.ModTime().After(since) {
					found.Paths = append(found.Paths, file)
				}
			}
		}
		return nil
	})
	return found
}
