package review

import (
	"path"
	"slices"

	"github.com/stile/stile/internal/syntax"
)

// mustBeNamed reports whether a definition is of no use unless some code, here or elsewhere, names it.
func mustBeNamed(s site) bool {
	return !s.Hooked && !s.Test && !s.file.Splices && s.Kind != syntax.Impl && !s.file.IsSpoiled(s.At)
}

// isTestHelper reports whether a definition is test code that no runner looks for: private beside some tests, or a function of a module that helps them.
func (p *Pass) isTestHelper(s site) bool {
	const helps syntax.Pattern = `util|helper|common|support|harness`
	if !s.file.Test && !s.Test || s.Hooked || s.Spare || s.file.Splices || s.file.Lang.Linked || s.Owner != "" || s.Kind == syntax.Impl || s.file.Spoiled != nil || isKept(p, s.file.Path) {
		return false
	}
	if holdsTests(s.file) && (len(s.file.Tests()) > 0 || s.Reach != syntax.Public) {
		return s.Reach != syntax.Public && !isInTest(s)
	}
	return s.Kind == syntax.Func && s.file.Test && helps.Matches(path.Join(path.Base(path.Dir(s.file.Path)), stem(s.file.Path)))
}

// isInTest reports whether a definition is one test, or is inside one.
func isInTest(s site) bool {
	return slices.ContainsFunc(s.file.Tests(), func(t syntax.Test) bool { return !t.Group && t.Has(s.At) })
}

// isOffered reports whether a definition is for code outside the repository, as far as is known without a search.
func (p *Pass) isOffered(s site) bool {
	switch j := p.project(s.file.Path); {
	case s.Reach != syntax.Public:
		return false
	case isExample(s.file.Path), p.isStock(s.file.Path):
		return true
	case s.Duck:
		return p.published(s.file)
	case s.Kind == syntax.Method: // its type may reach a library's users without its name
		p.audience(s.file.Path)
		return !j.closed && (j.fronted || j.manifest.Entries != nil) || j.lang.Found.Matches(j.rel(s.file.Path))
	}
	return p.published(s.file)
}

// isStock reports whether a file is one of the components that shadcn installs, which are kept whole. They may be a project to themselves.
func (p *Pass) isStock(name string) bool {
	j := p.project(name)
	return (isUnder(j.rel(name), "ui") || path.Base(j.dir) == "ui" && path.Base(path.Dir(name)) == "components") && p.exists(path.Join(j.dir, "components.json"))
}

// isSurelyDead takes a definition that is idle, and reports whether nothing that stile cannot see could want it.
// An export is so only in a project that has no users outside the repository, and in a file that no tool finds by its name.
func (p *Pass) isSurelyDead(s site) bool {
	if s.Reach != syntax.Public || isExample(s.file.Path) || s.file.Test {
		return !isExample(s.file.Path) && !s.Unsure && !s.file.InTest(s.At)
	}
	switch j := p.audience(s.file.Path); {
	case s.Kind == syntax.Method || s.Variant != "" || j.lang.Linked:
		return false
	case !j.lang.Static:
		return j.closed && s.Kind == syntax.Func && !j.lang.Found.Matches(j.rel(s.file.Path))
	default:
		return j.manifest.Private || j.lang.Hidden.Matches(s.file.Path) || s.file.Runs || !j.closed && !j.fronted && j.manifest.Path != ""
	}
}

// isIdle takes a definition with no use in the repository, and reports whether it can have no other. If not, it may say why.
func (p *Pass) isIdle(s site) bool {
	if s.Reach == syntax.InFile || p.isOffered(s) {
		return s.Reach == syntax.InFile
	}
	if slices.ContainsFunc(p.index.unread, func(name string) bool {
		return canName(name, s) && (s.file.Lang.Reads(name) || s.file.Lang.Glues(name))
	}) {
		p.Skip(s.file.Path, "a file that might use "+s.name()+" is unreadable or larger than 16 MiB")
		return false
	}
	j := p.project(s.file.Path)
	return s.Reach != syntax.Public || !p.exposed(s.file) && (s.Kind != syntax.Value || j.lang.Static || !j.lang.Found.Matches(j.rel(s.file.Path)))
}
