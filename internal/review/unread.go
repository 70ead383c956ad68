package review

import (
	"fmt"
	"path"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/syntax"
)

// unread names the changed code that no check reads: by its language where that is the reason, and otherwise by its path.
func (p *Pass) unread() (all []string) {
	byReason := map[string][]string{}
	for _, f := range p.Change.Files {
		if f.Deleted || !p.Covers(f.Path) {
			continue
		}
		language, reason := syntax.Unread(f.Path), ""
		switch {
		case manifest.Unread(f.Path):
			reason = "its dependencies"
		case syntax.IsSource(f.Path, f.New), language != "":
		case strings.EqualFold(path.Ext(f.Path), ".ipynb"):
			reason = "notebook"
		case p.isScript(f):
			reason = "script"
		default:
			continue
		}
		if f.Skip == change.Generated || f.Skip == change.Vendored || f.Skip == change.Minified {
			reason = "taken for " + string(f.Skip)
		}
		if reason != "" {
			byReason[reason] = append(byReason[reason], f.Path)
		} else if language != "" {
			all = append(all, language)
		}
	}
	for reason, names := range byReason {
		for _, entry := range summarise(names) {
			all = append(all, entry+" ("+reason+")")
		}
	}
	return sortedSet(all)
}

// isScript reports whether a file starts with a shebang. One whose text was left out is read for that only if it has no extension.
func (p *Pass) isScript(f change.File) bool {
	const shebang syntax.Pattern = `^#![ \t]*/`
	text := string(f.New[:min(len(f.New), 80)])
	if f.Skip != "" && f.Skip != change.Binary && path.Ext(f.Path) == "" {
		text = p.Text(f.Path)
	}
	return shebang.Matches(text)
}

// summarise names files, given in order, in a few entries. Many under one top folder are one entry.
func summarise(names []string) (entries []string) {
	const few, maxEntries = 3, 5
	for len(names) > 0 && len(entries) < maxEntries {
		top, _, _ := strings.Cut(names[0], "/")
		n := 1
		for n < len(names) && strings.HasPrefix(names[n], top+"/") {
			n++
		}
		if n <= few {
			entries, names = append(entries, prose.Quote(names[0])), names[1:]
			continue
		}
		dir := path.Dir(names[0])
		for dir != "." && !strings.HasPrefix(names[n-1], dir+"/") {
			dir = path.Dir(dir)
		}
		entries, names = append(entries, fmt.Sprintf("%d files in %s", n, prose.Quote(dir+"/"))), names[n:]
	}
	if len(names) == 1 {
		entries = append(entries, prose.Quote(names[0]))
	} else if len(names) > 1 {
		entries = append(entries, fmt.Sprintf("%d other files", len(names)))
	}
	return entries
}
