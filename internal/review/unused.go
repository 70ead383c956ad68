package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/syntax"
)

// unused finds what the change added and nothing uses.
func unused(p *Pass) {
	var fresh []site
	for e := range p.subjects() {
		loose, seen := e.created && len(e.added) > 0 && p.isLoose(e.now, false), map[string]bool{}
		if loose {
			p.Report(aboutFile(e.now.Path, e.now.Text, "nothing imports or runs this file"+defining(e.now)+"; use it or delete it"), false)
		}
		for _, d := range e.added {
			if s := (site{e.now, d}); mustBeNamed(s) && !seen[d.FullName()] && (!loose || d.Reach != syntax.Public) && (!d.Spare || d.Reach == syntax.Public) {
				seen[d.FullName()], fresh = true, append(fresh, s)
			}
		}
	}
	for e := range p.covered() {
		for _, d := range e.added {
			if s := (site{e.now, d}); p.isTestHelper(s) {
				fresh = append(fresh, s)
			}
		}
	}
	deadDefinitions(p, fresh)
	unusedImports(p)
	unreadParams(p)
	for e, v := range p.unreadVars(false) {
		p.Report(aboutVar(e.now, v, "nothing %[2]ss %[1]s; use it or delete it"), false)
	}
}

// defining names a file's first public definitions.
func defining(f *syntax.File) string {
	var names []string
	for _, d := range f.Defs {
		if d.Reach == syntax.Public && d.Owner == "" && len(names) < 3 {
			names = append(names, prose.Quote(d.Name))
		}
	}
	if names == nil {
		return ""
	}
	return ", which defines " + strings.Join(names, ", ")
}

// deadDefinitions reports the new definitions that nothing uses, and those that only use each other.
// One that only a dead one uses goes with that.
func deadDefinitions(p *Pass, fresh []site) {
	isFresh := map[*syntax.Def]bool{}
	for _, s := range fresh {
		isFresh[s.Def] = true
	}
	callees, callers, settled := map[*syntax.Def][]*syntax.Def{}, map[*syntax.Def][]*syntax.Def{}, map[*syntax.Def]bool{}
	var settle func(*syntax.Def)
	settle = func(d *syntax.Def) {
		if !settled[d] {
			settled[d] = true
			for _, callee := range callees[d] {
				settle(callee)
			}
		}
	}
	var live []*syntax.Def
	for _, s := range fresh {
		for u := range p.uses(s) {
			var in *syntax.Def
			if u.file != nil {
				in = u.file.DefAt(u.Start)
			}
			if !isFresh[in] || !in.IsFunc() || !s.IsFunc() {
				live = append(live, s.Def)
				break
			}
			callees[in], callers[s.Def] = append(callees[in], s.Def), append(callers[s.Def], in)
		}
	}
	for _, d := range live {
		settle(d)
	}
	// What is left is dead, or reached from an export whose users cannot be known.
	left := slices.DeleteFunc(fresh, func(s site) bool { return settled[s.Def] })
	for _, s := range left {
		if !s.Spare && !p.fillsInterface(s) && p.isIdle(s) {
			continue
		}
		if settle(s.Def); callers[s.Def] == nil && s.Reach == syntax.Public {
			p.spare(s.finding(""))
		}
	}
	deadTypes := map[string]bool{}
	for _, s := range left {
		if !settled[s.Def] && callers[s.Def] == nil && !s.IsFunc() {
			deadTypes[s.file.Scope+" "+s.Name] = true
		}
	}
	for _, s := range left {
		if settled[s.Def] || callers[s.Def] != nil {
			continue
		}
		if settle(s.Def); s.Kind != syntax.Method || !deadTypes[s.file.Scope+" "+s.Owner] {
			verb := []string{"refers to ", "reads "}[count(s.Kind == syntax.Value && s.file.Count(s.Name) > 1)]
			p.Report(s.finding("no code "+verb+s.name()+"; delete it"), s.Kind != syntax.Value && p.isSurelyDead(s))
		}
	}
	left = slices.DeleteFunc(left, func(s site) bool { return settled[s.Def] })
	allSure := !slices.ContainsFunc(left, func(s site) bool { return !p.isSurelyDead(s) })
	for _, s := range left {
		message := "no code refers to " + s.name() + "; delete it"
		if i := slices.IndexFunc(callers[s.Def], func(d *syntax.Def) bool { return d.Name != s.Name || slices.Contains(d.Body, s.Name) }); i >= 0 { // a namesake may only have the name
			message = fmt.Sprintf("no code refers to %s but %s, which is dead too; delete them", s.name(), prose.Quote(callers[s.Def][i].FullName()))
		}
		p.Report(s.finding(message), allSure)
	}
}

// fillsInterface reports whether a method came with its type, which may be there to fit somebody's interface.
func (p *Pass) fillsInterface(s site) bool {
	return s.Duck && slices.ContainsFunc(p.edits(), func(e *edit) bool {
		return e.now.Scope == s.file.Scope && slices.ContainsFunc(e.added, func(d *syntax.Def) bool { return d.Name == s.Owner && !d.IsFunc() })
	})
}

func unusedImports(p *Pass) {
	key := func(i syntax.Import) string { return i.From + " " + i.Member + " " + i.Name }
	placed := func(f *syntax.File) func(syntax.Import) string {
		return func(i syntax.Import) string { return key(i) + " " + cmp.Or(f.DefAt(i.Start), &syntax.Def{}).FullName() }
	}
	for e := range p.covered() {
		if isTestData(e.now.Path) {
			continue
		}
		old := p.formerly(e)
		hadIn, hasIn := tally(old.Imports, placed(old)), tally(e.now.Imports, placed(e.now))
		had, first := tally(old.Imports, key), map[string]syntax.Import{}
		has, named := tally(e.now.Imports, key), tally(old.Imports, func(i syntax.Import) string { return i.Name })
		for _, i := range e.now.Imports {
			source := i.From + " " + i.Member // under whatever name
			earlier, again := first[source]
			if !again || i.Within == 0 && earlier.Within != 0 || earlier.Name == "" || earlier.Name == "_" || i.Name != earlier.Name && i.Exported || earlier.Exported && !i.Exported {
				first[source], again = i, false
			}
			switch in := e.now.DefAt(i.Start); {
			case has[key(i)] <= had[key(i)] || i.Name == "" || i.Name == "_" || e.now.IsSpoiled(i.Start):
			case again && (!i.Implicit || !earlier.Implicit && in != nil) && i.Exported == earlier.Exported &&
				(earlier.Within == i.Within || earlier.Within == 0 && in != nil && in.IsFunc() && !in.Test && (!in.Hooked || i.Name == earlier.Name)): // a notebook's cell names it for other cells
				habit := e.now.Test && i.Within != 0 && had[key(i)] > 2 // each of its tests imports that for itself
				if mine := placed(e.now)(i); !habit && (hasIn[mine] > hadIn[mine] || hadIn[placed(e.now)(earlier)] == 0) {
					p.Report(aboutImport(e.now, i, fmt.Sprintf("%s is imported on line %d already; delete this import", prose.Quote(earlier.Name), e.now.Line(earlier.At))), false)
				}
			case (!again && named[i.Name] == 0 || in != nil && in.IsFunc() && hadIn[placed(e.now)(i)] == 0 && e.gained[e.now.Line(i.At)]) && !hides(e.old, i) && p.idleImport(e.now, i, false):
				p.Report(aboutImport(e.now, i, "nothing uses the import of "+prose.Quote(i.Name)+"; delete it"), p.isSurelyIdle(e.now, i))
			}
		}
	}
}

// hides reports whether an import is an old one under a name that starts with _.
func hides(old *syntax.File, i syntax.Import) bool {
	same := func(was syntax.Import) bool { return was.From == i.From && was.Member == i.Member }
	return strings.HasPrefix(i.Name, "_") && slices.ContainsFunc(old.Imports, same) &&
		!slices.ContainsFunc(old.Imports, func(was syntax.Import) bool { return same(was) && was.Name == i.Name })
}

func unreadParams(p *Pass) {
	for e := range p.subjects() {
		for _, d := range e.now.Defs {
			s, was := site{e.now, d}, e.before[d.FullName()]
			if was == nil && !slices.Contains(e.added, d) || was != nil && len(was.Inputs) >= len(d.Inputs) {
				continue
			}
			for _, param := range d.Inputs {
				isOld := was != nil && slices.ContainsFunc(was.Inputs, func(t syntax.Token) bool { return t.Text == param.Text })
				if !isOld && !strings.HasPrefix(param.Text, "_") && !reads(s, param, false) && !isCustomary(s, param) && p.freeToDrop(s, param) {
					p.Report(aboutParam(s, param, fmt.Sprintf("%s never reads its parameter %s; drop it", s.name(), prose.Quote(param.Text))), false)
				}
			}
		}
	}
}
