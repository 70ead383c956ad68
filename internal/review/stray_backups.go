package review

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/syntax"
)

// backup describes a file that is a backup, or a second version that nothing uses.
func backup(p *Pass, f change.File) (message string, sure bool) {
	dir, base := path.Split(f.Path)
	lower := strings.ToLower(base)
	if len(lower) != len(base) {
		base = lower
	}
	if m := backupEnding.Find(lower); m != nil {
		if original := dir + base[:len(m[1])]; p.exists(original) && !isMentioned(p, f.Path) {
			return "this is a backup of " + prose.Quote(original) + "; delete it", true
		} else if path.Ext(original) != "" && !isMentioned(p, f.Path) {
			return "this is a backup file; delete it", false
		}
		return "", false
	}
	m, isBackup := backupStem.Find(lower), true
	if m == nil {
		m, isBackup = secondStem.Find(lower), false
	}
	if m == nil {
		return "", false
	}
	original := dir + base[:len(m[1])] + base[len(base)-len(m[2]):]
	if !p.exists(original) || isInUse(p, f.Path) {
		return "", false
	}
	// A backup is like what its original is, or was.
	alike := max(overlapOf(string(f.New), p.text(original)), overlapOf(string(f.New), string(p.changed(original).Old)))
	if !isBackup && alike < 0.3 && (syntax.LangOf(f.Path) == nil || p.source(f.Path) == nil || !sharesNames(p.source(f.Path), p.source(original))) {
		return "", false
	}
	if isBackup && alike < 0.3 && strings.Contains(lower, "copy") || strings.Contains(lower, "backup") && alike < 0.3 { // code that copies, or makes backups
		return "", false
	}
	// In a library, a second version may be for its users.
	source := p.source(f.Path)
	sure = isBackup && alike >= 0.5 || source != nil && !source.Runs && p.audience(f.Path).closed && p.isLoose(source, false)
	return fmt.Sprintf("this is a second version of %s, and nothing uses it; keep one of them", prose.Quote(original)), sure
}

// overlapOf returns the share of a text's lines that another has too.
func overlapOf(text, other string) float64 {
	lines := func(text string) []string {
		return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return len(strings.TrimSpace(line)) < 4 })
	}
	all := lines(text)
	return 1 - float64(len(unmatched(all, strings.TrimSpace, tally(lines(other), strings.TrimSpace)))+count(len(all) == 0))/float64(max(1, len(all)))
}

// sharesNames reports whether a file defines something named after what another does.
func sharesNames(f, other *syntax.File) bool {
	return other != nil && slices.ContainsFunc(f.Defs, func(d *syntax.Def) bool {
		return slices.ContainsFunc(other.Defs, func(o *syntax.Def) bool { return o.Name != "" && strings.HasPrefix(d.Name, o.Name) })
	})
}

// isInUse reports whether anything imports or names a file or, where files share a scope, uses what only it defines.
func isInUse(p *Pass, name string) bool {
	f := p.source(name)
	if f == nil || f.Lang.Linked || f.Lang.Markup {
		return isMentioned(p, name) || (syntax.IsSource(name, nil) || syntax.Unread(name) != "") && isMentioned(p, strings.TrimSuffix(name, path.Ext(name)))
	}
	if f.Scope == f.Path {
		j := p.audience(name)
		return p.isImported(name) || p.named(name) || isMentioned(p, name) || !strings.Contains(stem(name), "old") &&
			(isUnder(name, "api", "pages", "routes", "versions") || p.loaded(name) || j.manifest.Library && p.published(f))
	}
	return slices.ContainsFunc(f.Defs, func(d *syntax.Def) bool {
		for u := range p.uses(site{f, d}) {
			if u.file == nil {
				return true
			}
			if _, twice := u.file.Globals[d.Name]; u.file != f && !twice && !definedTwice(p, site{f, d}) {
				return true
			}
		}
		return d.Hooked && d.Name != "main" || d.Reach == syntax.Public && p.published(f) && !definedTwice(p, site{f, d}) && secondStem.Matches(name)
	})
}

// definedTwice reports whether another file of a definition's scope has one by its name.
func definedTwice(p *Pass, s site) bool {
	for name := range p.holders(s.Name, func(name string) bool { return name != s.file.Path && inScope(name, s.file) }) {
		if f := p.source(name); f != nil && slices.ContainsFunc(f.Defs, func(d *syntax.Def) bool { return d.FullName() == s.FullName() }) {
			return true
		}
	}
	return false
}
