package review

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/syntax"
)

// orphan finds what had a use before the change and has none after it. The names on removed lines are the only candidates.
func orphan(p *Pass) {
	done, dead := map[any]bool{}, map[*syntax.Def]bool{} // done holds files and definitions
	var fields []field
	for _, e := range p.edits() {
		if !e.old.Lang.Linked {
			orphanFiles(p, e, done)
		}
	}
	for _, e := range p.edits() {
		if e.old.Text == "" || e.now.Spoiled != nil && e.now.Defs == nil {
			continue
		}
		for _, word := range lostWords(e) {
			for _, home := range homesOf(p, e, word) {
				if done[home] || !p.covers(home.Path) {
					continue
				}
				for _, s := range definitionsOf(p, home, word) {
					if !done[s.Def] && !dead[s.Def] && (!home.Test || p.isTestHelper(s)) && usedBefore(p, e, word, s) {
						done[s.Def] = true
						orphanDefinition(p, e, word, s, dead)
					}
				}
				fields = append(fields, fieldsReadBefore(p, e, home, word)...)
			}
		}
	}
	for e := range p.covered() {
		if !isTestData(e.now.Path) {
			orphanImports(p, e)
			orphanParams(p, e)
		}
	}
	const lastRemoved = "the last %[2]s of %[1]s was removed; delete it"
	for e, v := range p.unreadVars(true) {
		p.Report(aboutVar(e.now, v, lastRemoved), false)
	}
	for _, f := range fields {
		if p.Context.Err() == nil && !p.goesWithAnother(f.file.Path, f.Line) && !isReadAtHome(f.file, f.Var) && p.isUnread(f.file, f.Var) {
			p.Report(aboutVar(f.file, f.Var, lastRemoved), false)
		}
	}
}

// lostWords returns the words of which a file has fewer than it had, not counting those that only look used.
func lostWords(e *edit) []string {
	lost, discards := map[string]bool{}, strings.Contains(e.now.Code, "_ = ") || strings.Contains(e.now.Code, "void ")
	for word, had := range e.old.Names() {
		has := e.now.Count(word)
		if has >= had && has < 4 && discards && e.old.Code != e.now.Code {
			for r := range e.now.Refs(word) {
				has -= count(r.Discarded && e.wrote(r.Span))
			}
		}
		if has < had && word[0] > '9' {
			lost[word] = true
		}
	}
	return slices.Sorted(maps.Keys(lost))
}

// definitionsOf returns the old definitions in a file that a word may have stood for, under that name or behind _.
func definitionsOf(p *Pass, f *syntax.File, word string) (found []site) {
	changed := p.editOf(f.Path)
	for _, d := range f.Defs {
		name := strings.TrimPrefix(d.Name, "#")
		hidden := name == "_"+word && changed != nil && changed.before[d.FullName()] == nil
		if (name == word || hidden) && (changed == nil || !slices.Contains(changed.added, d)) {
			found = append(found, site{f, d})
		}
	}
	return found
}

// homesOf returns the files that may define a word. One that many files still hold is in use, unless it is the edited file's own.
func homesOf(p *Pass, e *edit, word string) []*syntax.File {
	const maxHolders = 8
	homes := []*syntax.File{e.now}
	if definitionsOf(p, e.now, word) != nil || e.before[word] != nil && e.old.Scope == e.old.Path || e.old.Lang.IsBuiltin(word) || p.Context.Err() != nil {
		return homes
	}
	var holders, near []string
	for _, spelling := range []string{word, "_" + word} {
		for name := range p.mayHold(spelling) {
			if name == e.old.Path || !e.old.Lang.Reads(name) || spelling != word && p.editOf(name) == nil {
				continue
			}
			if holders = append(holders, name); inScope(name, e.old) || importsModule(e.old, name, word) {
				near = append(near, name)
			}
		}
	}
	if len(holders) > maxHolders {
		holders = near
	}
	for _, name := range holders[:count(len(holders) <= maxHolders)*len(holders)] {
		// Its definition, and perhaps a comment or a call of itself, are all that is left of an orphan.
		text := p.text(name)
		left := len(slices.Collect(occurrences(text, word))) + len(slices.Collect(occurrences(text, "_"+word)))
		if left > 0 && mayDefine(text, word) && !syntax.IsTest(name) && change.Unauthored(name, []byte(text)) == "" && p.source(name) != nil {
			homes = append(homes, p.source(name))
		}
	}
	return homes
}

// mayDefine reports whether text has a word anywhere but after a dot or deep in a line's indentation.
func mayDefine(text, word string) bool {
	for _, spelling := range []string{word, "_" + word} {
		for at := range occurrences(text, spelling) {
			line := text[strings.LastIndexByte(text[:at], '\n')+1 : at]
			if !strings.HasSuffix(line, ".") && !strings.HasPrefix(line, "\t\t") && !strings.HasPrefix(line, "     ") {
				return true
			}
		}
	}
	return false
}

// importsModule reports whether a file imports another whole, or this word from it.
func importsModule(f *syntax.File, name, word string) bool {
	return slices.ContainsFunc(f.Imports, func(i syntax.Import) bool {
		if i.Member != word && i.Member != "" && i.Member != stem(name) {
			return false
		}
		takes, _ := i.Takes(f.Lang.Module(name))
		return takes
	})
}

// usedBefore reports whether an edited file's old code surely referred to a definition.
func usedBefore(p *Pass, e *edit, word string, s site) bool {
	was := s
	if changed := p.editOf(s.file.Path); changed != nil {
		if was = (site{changed.old, changed.before[s.FullName()]}); was.Def == nil {
			was.Def = changed.before[strings.TrimSuffix(s.FullName(), s.Name)+word]
		}
	}
	if was.Def == nil || !canName(e.old.Path, was) || p.project(e.old.Path) != p.project(s.file.Path) {
		return false
	}
	for r := range e.old.Refs(word) {
		if i := e.old.ImportAt(r.Start); i != nil && !i.Exported && !isNamed(e.old, *i, false) { // it was dead already
			continue
		}
		reaches := e.old.Scope == was.file.Scope || r.Qualified || was.Reach != syntax.Public || e.old.Globals[word].From != "" ||
			slices.ContainsFunc(e.old.Imports, func(i syntax.Import) bool { return i.Member == "*" || i.Member == word })
		in, bare := e.old.DefAt(r.Start), e.old.Lang.Linked && (r.Called || !e.old.Lang.Static) // a class calls its methods by their names alone
		if reaches && !r.Discarded && !e.old.InString(r.Start) && (in == nil || in.At != r.Start) && (s.Kind != syntax.Method || r.Qualified || bare) && p.refers(e.old, r, was) {
			return true
		}
	}
	return false
}

func orphanDefinition(p *Pass, e *edit, word string, s site, dead map[*syntax.Def]bool) {
	hidden := s.Name == "_"+word
	// A base class may call a private method, but one that its own class called is seldom that kind.
	doubt := s.Hooked && s.Kind == syntax.Method && s.Reach != syntax.Public && !s.file.Lang.Static && len(decorators(s)) == 0 && !strings.HasSuffix(s.Name, "_")
	if s.Spare && !hidden || !doubt && !mustBeNamed(s) && !p.isTestHelper(s) || p.isOffered(s) {
		return
	}
	const fewTests = 6 // with more uses than that, it is how tests reach other code
	tested, ok := p.isLeft(s, dead)
	switch {
	case !ok || tested > fewTests || tested > 0 && (e.old.Test || !s.IsFunc() || !lostProductUse(e, word)) || !p.isIdle(s):
		return
	case tested > 0:
		p.Report(s.finding(fmt.Sprintf("the last use of %s%s was removed, and only tests call it; delete it and them", s.name(), from(e, s.file))), false)
	default:
		// What only a test used was never the product's, and the test may have moved on to something else.
		// Careful people keep an export for its next caller.
		p.Report(s.finding(fmt.Sprintf("the last use of %s%s was removed; delete it", s.name(), from(e, s.file))),
			!doubt && !e.old.Test && s.Reach != syntax.Public && p.isSurelyDead(s))
	}
	orphanCallees(p, s, dead)
}

// isLeft reports whether a definition has no use but in dead code and in tests, and how many it has in tests.
func (p *Pass) isLeft(s site, dead map[*syntax.Def]bool) (tested int, left bool) {
	for u := range p.uses(s) {
		if u.file == nil {
			return 0, false
		}
		// An import that was left behind, or a line written to quiet the compiler, is no use.
		changed, i := p.editOf(u.file.Path), u.file.ImportAt(u.Start)
		switch {
		case dead[u.file.DefAt(u.Start)], changed != nil && (u.Discarded && changed.wrote(u.Span) || i != nil && p.idleImport(u.file, *i, true)):
		case u.file.InTest(u.Start) && !s.file.InTest(s.At):
			tested++
		default:
			return 0, false
		}
	}
	return tested, true
}

// lostProductUse reports whether a file that holds tests too has fewer of a word outside them than it had.
func lostProductUse(e *edit, word string) bool {
	outside := func(f *syntax.File) (n int) {
		for r := range f.Refs(word) {
			n += count(!f.InTest(r.Start))
		}
		return n
	}
	return outside(e.now) < outside(e.old)
}

// orphanCallees finds the definitions in an orphan's file that only it used, as they would be left when it goes.
func orphanCallees(p *Pass, orphan site, dead map[*syntax.Def]bool) {
	dead[orphan.Def] = true
	words := wordSet(orphan.file.Source(orphan.Span))
	for _, d := range orphan.file.Defs {
		if s := (site{orphan.file, d}); words[d.Name] && !dead[d] && !orphan.Has(d.At) && d.Name != orphan.Owner && !d.Spare && mustBeNamed(s) && !p.isOffered(s) {
			if tested, left := p.isLeft(s, dead); left && tested == 0 && p.isIdle(s) {
				p.Report(s.finding(fmt.Sprintf("only code that is to go, such as %s, uses %s; delete this too", orphan.name(), s.name())), false)
				orphanCallees(p, s, dead)
			}
		}
	}
}

// from names the edited file, if it is not the one that the finding is in.
func from(e *edit, f *syntax.File) string {
	if e.old.Path == f.Path {
		return ""
	}
	return ", in " + prose.Quote(e.old.Path) + ","
}

func orphanImports(p *Pass, e *edit) {
	for n, i := range e.now.Imports {
		was := slices.IndexFunc(e.old.Imports, func(was syntax.Import) bool {
			return was.From == i.From && was.Member == i.Member && (was.Name == i.Name || hides(e.old, i))
		})
		if was < 0 {
			continue
		}
		old := e.old.Imports[was]
		idle := i.Name == "_" && old.Name != "_" && !i.Implicit && !i.IfType || p.idleImport(e.now, i, true)
		if idle && isNamed(e.old, old, true) && !slices.ContainsFunc(e.now.Imports[:n], func(o syntax.Import) bool { return o.Name == i.Name && o.From == i.From }) {
			p.Report(aboutImport(e.now, i, "the last use of the import of "+prose.Quote(old.Name)+" was removed; delete it"), !e.now.Lang.Linked && !i.Erased && !e.now.Test && !isExample(e.now.Path))
		}
	}
}

func orphanParams(p *Pass, e *edit) {
	for _, d := range e.now.Defs {
		s, was := site{e.now, d}, site{e.old, e.before[d.FullName()]}
		if was.Def == nil || e.now.Test || slices.Equal(was.Body, d.Body) {
			continue
		}
		for n, param := range d.Inputs {
			old := slices.IndexFunc(was.Inputs, func(t syntax.Token) bool { return t.Text == param.Text || "_"+t.Text == param.Text })
			if param.Text == "_" && len(was.Inputs) == len(d.Inputs) {
				old = n
			}
			if old < 0 || was.Inputs[old].Text == "_" || !reads(was, was.Inputs[old], true) || param.Text != "_" && reads(s, param, true) {
				continue
			}
			if p.freeToDrop(s, param) && (d.Reach != syntax.Public || !p.published(e.now)) {
				param.Text = was.Inputs[old].Text
				p.Report(aboutParam(s, param, fmt.Sprintf("the last use of the parameter %s of %s was removed; drop it", prose.Quote(param.Text), s.name())), false)
			}
		}
	}
}
