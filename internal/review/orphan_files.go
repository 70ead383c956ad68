package review

import (
	"path"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// orphanFiles finds the files that an edit no longer imports, and nothing else does.
func orphanFiles(p *Pass, e *edit, done map[any]bool) {
	key := func(i syntax.Import) string { return i.From + " " + i.Member }
	for _, i := range unmatched(e.old.Imports, key, tally(e.now.Imports, key)) {
		for _, name := range p.paths() {
			if !strings.Contains(name, path.Base(i.From)) && (i.Member == "" || !strings.Contains(name, i.Member)) || !e.old.Lang.Reads(name) {
				continue
			}
			if takes, _ := i.Takes(e.old.Lang.Module(name)); !takes || !p.covers(name) || !p.exists(name) || p.apart(e.old.Path, name) {
				continue
			}
			if changed := p.editOf(name); changed != nil && changed.created {
				continue
			}
			f := p.source(name)
			if f == nil || done[name] || change.Unauthored(name, []byte(f.Text)) != "" {
				continue
			}
			done[name] = true
			message := "the last import of this file" + defining(f) + from(e, f) + " was removed"
			if p.isLoose(f, false) {
				done[f] = true
				p.Report(aboutFile(name, f.Text, message+"; delete it"), false)
			} else if !e.old.Test && f.Scope == f.Path && p.isLoose(f, true) {
				done[f] = true
				p.Report(aboutFile(name, f.Text, message+", and only its own tests import it; delete it and them"), false)
			}
		}
	}
}
