package review

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/syntax"
)

// dependency finds a new dependency that the platform replaces at the version that the project declares.
func dependency(p *Pass) {
	if p.Lasting && !mayBeReplaceable(p) {
		return
	}
	for _, a := range p.additions() {
		fits := fitting(p, a)
		if len(fits) == 0 {
			continue
		}
		r, name, platform := fits[0], prose.Quote(a.Name), string(a.in.Ecosystem)+" "+a.in.Platform
		switch {
		case a.in.Platform == "":
			p.Report(a.finding(fmt.Sprintf("try %s in place of %s (needs %s %s or later)", r.use, name, a.in.Ecosystem, r.since)), false)
		case !r.exact:
			p.Report(a.finding(fmt.Sprintf("%s covers the common uses of %s; try %s", platform, name, r.use)), false)
		default:
			p.Report(a.finding(fmt.Sprintf("%s replaces %s; use %s", platform, name, r.use)), true)
		}
	}
}

// mayBeReplaceable reports whether a changed manifest gained a package that has a replacement.
func mayBeReplaceable(p *Pass) bool {
	name := func(d manifest.Dependency) string { return d.Name }
	return slices.ContainsFunc(revisions(p.Change, p.Skip), func(r revision) bool {
		return slices.ContainsFunc(unmatched(r.after.Dependencies, name, tally(r.before.Dependencies, name)), func(d manifest.Dependency) bool {
			return replacements()[packageID{r.after.Ecosystem, d.Name}] != nil
		})
	})
}

// fitting returns the replacements that cover the way the repository declares and uses a package.
func fitting(p *Pass, a addition) []replacement {
	fits := slices.DeleteFunc(slices.Clone(replacements()[packageID{a.in.Ecosystem, a.Name}]), func(r replacement) bool {
		return a.in.Platform != "" && manifest.Older(a.in.Platform, r.since) || r.unless.Matches(a.Name+" "+a.Spec)
	})
	// A library does not stand in for a command.
	if len(fits) == 0 || a.Command {
		return nil
	}
	for name, text := range p.users(usageOf(a)) {
		if isRunBy(name, text, a.Alias) {
			return nil
		}
		fits = slices.DeleteFunc(fits, func(r replacement) bool { return !isLock(name) && r.unless.Matches(text) })
	}
	if lacks := withoutLibrary(p, a); lacks != "" {
		fits = slices.DeleteFunc(fits, func(r replacement) bool { return strings.Contains(r.use, lacks) })
	}
	return fits
}

// isRunBy reports whether a script, a build file or a workflow runs a package as a command.
func isRunBy(name, text, command string) bool {
	const runs syntax.Pattern = `(?m)(?:^|[\s@;&|"'(]|bin/)NAME(?: +[\w$./"'-]| *$)`
	if lang := syntax.LangOf(name); (lang == nil || !lang.Scripts) && !syntax.Listed(".ps1 .mk .yml .yaml .toml .ini .cfg .just", path.Ext(name)) {
		return false
	}
	for line := range strings.Lines(text) {
		if runs.About(command).Matches(line) && !syntax.Pattern(`^\s*#|\b(?:install|add|i)\b`).Matches(line) {
			return true
		}
	}
	return false
}
