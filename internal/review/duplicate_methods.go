package review

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// twinMethods finds one method that the change added to two types.
func (c copies) twinMethods(fresh []site) {
	first := map[string]site{}
	for _, s := range fresh {
		// What an interface or a runtime asks of each type has to be more than a few words to be worth moving.
		if s.Kind != syntax.Method || !shareable(s.Def) || c.told[s.Def] || (s.Hooked || s.Spare || s.Duck) && len(s.Body) < minNear || onlyAssigns(s) {
			continue
		}
		key := s.file.Lang.Family + s.Name + s.Signature + s.Shape()
		if twin, ok := first[key]; !ok {
			first[key] = s
		} else if twin.Owner != s.Owner && c.comparable(s, twin) && sameMeaning(s, twin, nil) && c.isWorthTelling(s, twin, nil) {
			c.tell(s, false, " is a copy of %s; write it once for both types", twin)
		}
	}
}

// onlyAssigns reports whether a function only copies values into fields, as a constructor does.
func onlyAssigns(s site) bool {
	return !slices.ContainsFunc(s.Stmts, func(stmt syntax.Stmt) bool {
		return len(stmt.Tokens) > 8 && weight(stmt.Tokens) > 8 && stmt.Tokens[0].Text != "super"
	})
}

// overrides finds new methods that are equal to the one that their type would inherit.
func (c copies) overrides(fresh []site) {
	for _, s := range fresh {
		if onlyDefers(s) {
			c.tell(s, false, " only calls the method that it overrides; delete it")
		}
		if s.Kind != syntax.Method || len(s.Body) < 3 || onlyFails(s.Def) || slices.Contains(s.Body, "super") {
			continue
		}
		base, ok := c.inherited(s.file, s.Owner, s, 0)
		if ok && (base.Reach == syntax.Public || !s.file.Lang.Linked) && base.Shape() == s.Shape() && base.Async == s.Async && defaults(base.Def) == defaults(s.Def) && !mirrors(s.Def, base.Def) &&
			slices.Equal(decorators(s), decorators(base)) && sameMeaning(s, base, nil) {
			c.tell(s, len(s.Body) >= minCopy && s.Signature == base.Signature, " is a copy of %s, which it overrides; delete it", base)
		}
	}
}

// onlyDefers reports whether a method hands its parameters to its base's and returns the result. One with a comment,
// a decorator, a default or a type may be there for that.
func onlyDefers(s site) bool {
	call := strings.Replace(strings.Replace(strings.Join(s.Body, ""), "super()", "super", 1), "await", "", 1)
	return s.Kind == syntax.Method && call == "returnsuper."+s.Name+"("+strings.Join(s.Params, ",")+")" && strings.Trim(s.Signature, "(,)") == "" &&
		len(decorators(s)) == 0 && s.file.Text[s.Start:s.End] == s.file.Source(s.Span)
}

// inherited returns the method like s that a type gets from its bases. With several, it looks only where there is no doubt of the order.
func (c copies) inherited(f *syntax.File, owner string, s site, depth int) (site, bool) {
	for _, d := range f.Defs {
		if d.Bases == nil || depth > 3 || (d.Kind != syntax.Impl || !d.Has(s.At)) && (d.Name != owner || d.Owner != "") {
			continue
		}
		for _, base := range c.holdersOfType(f, d.Bases[0]) {
			for _, m := range base.Defs {
				if m.Owner == d.Bases[0] && m.Name == s.Name && m != s.Def {
					return site{base, m}, true
				}
			}
			if m, ok := c.inherited(base, d.Bases[0], s, depth+1); ok {
				return m, true
			}
		}
	}
	return site{}, false
}

// holdersOfType returns the files, of those at hand, that a type's name in f may lead to.
func (c copies) holdersOfType(f *syntax.File, name string) []*syntax.File {
	g, known := f.Globals[name]
	if known && g.From == "" && f.Scope == f.Path {
		return []*syntax.File{f}
	}
	return slices.DeleteFunc(slices.Clone(c.files), func(other *syntax.File) bool {
		theirs, defines := other.Globals[name]
		return other.Scope != f.Scope && (!defines || theirs.From != "" || !known || !importsFrom(g, other))
	})
}

func decorators(s site) []string {
	return slices.DeleteFunc(strings.Fields(s.file.Code[s.Start:s.At]), func(word string) bool {
		return word[0] != '@' || strings.HasSuffix(strings.ToLower(word), "override")
	})
}
