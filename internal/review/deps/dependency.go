package deps

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// Dependency finds a new dependency that the platform replaces at the version that the project declares.
// It is sure only where every use of the package was seen, and is one that the replacement covers.
func Dependency(p *review.Pass) {
	for _, d := range additions(p, func(id packageID) bool { return replacements()[id] != nil }) {
		p.Try(d.in.Path, func() { reportReplaced(p, d) })
	}
}

func reportReplaced(p *review.Pass, d declared) {
	if d.Command { // a library does not stand in for one
		return
	}
	users := maps.Collect(usageOf(d).users(p))
	fits := fitting(p, d, users)
	if len(fits) == 0 {
		return
	}
	r, name, platform := fits[0], prose.Quote(d.Name), string(d.in.Ecosystem)+" "+d.in.Platform
	switch {
	case d.in.Platform == "":
		p.Report(d.finding(fmt.Sprintf("%s %s and later have %s, which may do the job of %s", d.in.Ecosystem, r.since, r.use, name)), false)
	case coversAll(p, d, r, users):
		p.Report(d.finding(fmt.Sprintf("%s has %s, which covers every use of %s here", platform, r.use, name)), true)
	default:
		p.Report(d.finding(fmt.Sprintf("%s has %s, which covers the common uses of %s", platform, r.use, name)), false)
	}
}

// fitting returns the replacements that nothing in the way a package is declared or used rules out.
func fitting(p *review.Pass, d declared, users map[string]string) []replacement {
	for name, text := range users {
		if runsCommand(name, text, d.Alias) {
			return nil
		}
	}
	lacks := withoutLibrary(p, d)
	return slices.DeleteFunc(slices.Clone(replacements()[packageID{d.in.Ecosystem, d.Name}]), func(r replacement) bool {
		for name, text := range users {
			if !isLock(name) && r.unless.Matches(text) {
				return true
			}
		}
		isTooNew := d.in.Platform != "" && manifest.Older(d.in.Platform, r.since)
		return isTooNew || r.unless.Matches(d.Name+" "+d.Spec) || lacks != "" && strings.Contains(r.use, lacks)
	})
}

// runsCommand reports whether a script, a build file or a workflow runs a package as a command.
func runsCommand(name, text, command string) bool {
	const (
		runs     syntax.Pattern = `(?m)(?:^|[\s@;&|"'(]|bin/)NAME(?: +[\w$./"'-]| *$)`
		installs syntax.Pattern = `^\s*#|\b(?:install|add|i)\b`
	)
	lang := syntax.LangOf(name)
	if isScript := lang != nil && lang.Scripts; !isScript && !syntax.Listed(".ps1 .mk .yml .yaml .toml .ini .cfg .just", path.Ext(name)) {
		return false
	}
	for line := range strings.Lines(text) {
		if runs.About(command).Matches(line) && !installs.Matches(line) {
			return true
		}
	}
	return false
}

// withoutLibrary returns the prefix of the standard library that a dependency's project does without, if it does.
func withoutLibrary(p *review.Pass, d declared) string {
	h := d.in.Ecosystem.Habits()
	if h.Library == "" || d.Role == manifest.Dev {
		return ""
	}
	if syntax.Pattern(h.BareSpec).Matches(d.Spec) {
		return h.Library
	}
	for _, text := range p.Holders(h.Bare, func(name string) bool { return isOwnCode(p, d, name) }) {
		if syntax.Pattern(h.BareCode).Matches(text) {
			return h.Library
		}
	}
	return ""
}

// isOwnCode reports whether a file is source of the project that declares a dependency, and no test.
func isOwnCode(p *review.Pass, d declared, name string) bool {
	return ecosystemOf(name) == d.in.Ecosystem && !repo.RoleOf(name).IsTest() && p.Project(name).Dir == path.Dir(d.in.Path)
}

// coversAll reports whether each user of a package is code that stile read, that runs on the declared platform, and that uses only what a replacement covers.
func coversAll(p *review.Pass, d declared, r replacement, users map[string]string) bool {
	if r.covers == "" || hasUnreadCode(p, d) {
		return false
	}
	for name := range users {
		f := p.Source(name)
		if f == nil || f.Spoiled != nil || ecosystemOf(name) != d.in.Ecosystem || isHosted(p, f) {
			return false
		}
		if r.covers != anyUse && !isCovered(f, d, r) {
			return false
		}
	}
	return true
}

// isHosted reports whether code may run in a page, whose platform is not the one that its manifest declares.
func isHosted(p *review.Pass, f *repo.File) bool {
	if f.Lang.Hosted == "" {
		return false
	}
	return f.Lang.Markup || f.Lang.Hosted.Matches(f.Code) || slices.ContainsFunc(p.Under(p.Project(f.Path).Dir), func(name string) bool {
		return path.Ext(name) == ".html" && repo.RoleOf(name) == repo.Product
	})
}

// isCovered reports whether a file's uses of a package can all be seen, and a replacement covers each.
// A use is written as the path within the package and the code that follows, with dots between names: sync.Lazy.new(…
func isCovered(f *repo.File, d declared, r replacement) bool {
	seen := false
	covered := func(name, within string) bool {
		for ref := range f.Refs(name) {
			if f.ImportAt(ref.Start) != nil || f.InString(ref.Start) || ref.Member {
				continue
			}
			use := strings.NewReplacer("::", ".", "/", ".").Replace(within) + strings.ReplaceAll(f.Code[ref.End:min(len(f.Code), ref.End+200)], "::", ".")
			if seen = true; !r.covers.Matches(strings.TrimLeft(use, ".")) {
				return false
			}
		}
		return true
	}
	module := d.Alias
	if f.Lang.Declared { // its code can name a package without importing it
		if module = strings.ReplaceAll(module, "-", "_"); !covered(module, "") {
			return false
		}
	}
	for _, i := range f.Imports {
		within, ok := strings.CutPrefix(i.From+"/", module+"/")
		if !ok && !f.Lang.Packages {
			within, ok = strings.CutPrefix(i.From+"/", strings.ReplaceAll(module, "-", "_")+"/")
		}
		if !ok {
			continue
		}
		if seen = true; i.Name == "" || i.Exported || !covered(i.Name, strings.TrimSuffix(within+i.Member, "/")) {
			return false
		}
	}
	return seen
}
