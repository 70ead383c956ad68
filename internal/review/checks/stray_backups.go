package checks

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// The names of second copies. The groups of each make the original's name.
const (
	toolEnding   syntax.Pattern = `(?i)^(.+?)(?:\.(?:bak|orig|rej|sw[op])[\d._-]*|~)$` // as editors and patch leave them
	backupEnding syntax.Pattern = `(?i)^(.+?)\.(?:backup|old|save|tmp)[\d._-]*$`
	backupStem   syntax.Pattern = `(?i)^(.+?)(?:[._ -](?:old|bak|backup|orig|original|copy)(?:[ _-]?\d+)?| \(\d\))(\.\w+)$`
	secondStem   syntax.Pattern = `(?i)^(.+?)(?:[._-](?:v\d|new|fixed|final|updated|improved|enhanced|refactored|temp|tmp)|_?2)(\.\w+)$`
)

// backup describes a file that is a second copy of one beside it, and that nothing uses.
// That is sure if a tool gave it its name, or it is byte for byte what the original is or was.
func backup(p *review.Pass, f change.File) (message string, sure bool) {
	dir, base := path.Split(f.Path)
	for _, pattern := range []syntax.Pattern{toolEnding, backupEnding, backupStem, secondStem} {
		m := pattern.Find(base)
		if m == nil {
			continue
		}
		original := dir + strings.Join(m[1:], "")
		if !p.Exists(original) || isInUse(p, f.Path) {
			return "", false
		}
		is, was := []byte(p.Text(original)), p.Sides(original).Old
		share := max(repo.Overlap(f.New, is), repo.Overlap(f.New, was))
		switch {
		case pattern == toolEnding:
			return "this file is named as a backup of " + prose.Quote(original) + ", and nothing names it", true
		case share > 0 && (bytes.Equal(f.New, is) || bytes.Equal(f.New, was)):
			return "this file has the text that " + prose.Quote(original) + " has or had, and nothing uses it", pattern != secondStem || p.Source(f.Path) != nil
		case share >= minOverlap(p, f.Path):
			return fmt.Sprintf("%.0f%% of this file's lines are in %s too, and nothing uses it", 100*share, prose.Quote(original)), false
		}
		break
	}
	return "", false
}

// minOverlap is the share of its lines that a second version has from the first. Configuration of one kind is alike to begin with.
func minOverlap(p *review.Pass, name string) float64 {
	if p.Source(name) == nil {
		return 0.9
	}
	return 0.3
}

// isInUse reports whether anything may import a file, name it or find it by its place or, in a package, use what only it defines.
func isInUse(p *review.Pass, name string) bool {
	f := p.Source(name)
	switch {
	case isMentioned(p, name, path.Base(name)):
		return true
	case f == nil || f.Lang.Linked || f.Lang.Markup: // a resource or a class goes by its name less its extension
		return !toolEnding.Matches(name) && !backupEnding.Matches(name) && isMentioned(p, name, repo.Stem(name))
	case f.Lang.Packages:
		return slices.ContainsFunc(f.Defs, func(d *syntax.Def) bool { return isOnlyOneInPackage(p, f, d) })
	}
	isOffered := f.Lang.Found.Matches(p.Project(name).Rel(name)) || p.Audience(name).Library && p.Publishes(f)
	return p.IsImported(name) || p.IsNamed(name) || isOffered && secondStem.Matches(name)
}

// isOnlyOneInPackage reports whether no other file of a definition's package has one by its name.
func isOnlyOneInPackage(p *review.Pass, f *repo.File, d *syntax.Def) bool {
	for name := range p.Holders(d.Name, func(name string) bool { return name != f.Path && path.Dir(name) == path.Dir(f.Path) }) {
		if other := p.Source(name); other != nil && slices.ContainsFunc(other.Defs, func(twin *syntax.Def) bool { return twin.FullName() == d.FullName() }) {
			return false
		}
	}
	return true
}
