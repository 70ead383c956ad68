package dead

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// orphans is a graph that grows from the uses that a change removed.
type orphans struct {
	*graph
	byWord map[*repo.File]map[string][]*node
}

// Orphan finds what was reachable before the change and no longer is.
func Orphan(p *review.Pass) {
	o := orphans{newGraph(p), map[*repo.File]map[string][]*node{}}
	o.seesThroughDiscards = true
	var suspects []*node
	for _, e := range p.Edits() {
		if e.Before.Text != "" && (e.After.Spoiled == nil || e.After.Defs != nil) {
			p.Try(e.Path, func() { suspects = append(suspects, o.lostUses(e)...) })
		}
	}
	for len(suspects) > 0 {
		dead := o.solve(suspects)
		dead = append(dead, o.behindImports(dead)...)
		suspects = nil
		for _, n := range dead {
			p.Try(n.file.Path, func() {
				if o.reportOrphan(n) && n.tests == 0 {
					suspects = append(suspects, o.usedBy(n)...)
				}
			})
		}
	}
}

// behindImports returns what dies with the imports of dead code, so that a whole file is known to go before its parts are reported.
func (o orphans) behindImports(dead []*node) []*node {
	var suspects []*node
	for _, n := range dead {
		if n.kind == imported && len(n.users) > 0 {
			o.Try(n.file.Path, func() { suspects = append(suspects, o.usedBy(n)...) })
		}
	}
	return o.solve(suspects)
}

// reportOrphan reports whether the node is to go, so that what it uses may be dead too.
func (o orphans) reportOrphan(n *node) bool {
	if len(n.users) > 0 {
		return n.kind == imported || o.report(n, onlyDeadCodeUses(n), false)
	}
	if n.remover == "" {
		return false
	}
	message := fmt.Sprintf("the last use of %s was removed", n)
	if n.remover != n.file.Path {
		message += " from " + prose.Quote(n.remover)
	}
	if n.tests > 0 {
		message += ", and only tests name it"
	}
	// What only a test used was never the product's, and careful people keep an export for its next caller.
	sure := n.tests == 0 && !repo.RoleOf(n.remover).IsTest() && !n.isPublic() && o.isSure(n)
	return o.report(n, message, sure)
}

// lostUses returns the nodes that an edit's old code used in some place where its new code does not.
func (o orphans) lostUses(e *repo.Edit) (suspects []*node) {
	for _, word := range lostWords(e) {
		for _, n := range o.named(e.Before, e.After, word) {
			was := o.formerly(n, word)
			if was == nil || n.isExcused() && was.isExcused() {
				continue
			}
			if use, ok := o.surelyUses(e.Before, e.Before.Whole(), was); ok {
				n.mayGoWithTests = n.kind == definition && n.def.IsFunc() && !n.file.InTest(n.at) && !e.Before.InTest(use.Start)
				suspects = append(suspects, n)
			}
		}
	}
	for _, i := range e.Before.Imports {
		if !slices.ContainsFunc(e.After.Imports, func(kept syntax.Import) bool { return kept.From == i.From && kept.Member == i.Member }) {
			for _, n := range o.filesOf(e.Before, i) {
				n.mayGoWithTests = !e.Before.Role.IsTest()
				suspects = append(suspects, n)
			}
		}
	}
	for _, n := range suspects {
		n.remover = e.Path
	}
	return suspects
}

// usedBy returns the nodes that a dead one uses.
func (o orphans) usedBy(dead *node) (suspects []*node) {
	f, span := dead.file, dead.file.Whole()
	switch dead.kind {
	case imported:
		return append(o.filesOf(f, *dead.imp), slices.DeleteFunc(o.named(f, nil, dead.imp.Member), func(n *node) bool {
			return n.kind != definition || n.isExcused() || !importsFrom(f, n)
		})...)
	case definition:
		span = dead.def.Span
	case wholeFile:
	default:
		return nil
	}
	words := map[string]bool{}
	for _, word := range syntax.Words(f.Source(span)) {
		words[word] = true
	}
	for _, word := range slices.Sorted(maps.Keys(words)) {
		for _, n := range o.named(f, f, word) {
			if n.kind != definition && n.kind != imported || n.isExcused() {
				continue
			}
			if _, ok := o.surelyUses(f, span, n); ok {
				suspects = append(suspects, n)
			}
		}
	}
	return suspects
}

// lostWords returns the words of which a file has fewer than it had, not counting those that are only there to look used.
func lostWords(e *repo.Edit) (lost []string) {
	discarded := map[string]int{}
	for line := range e.GainedLines() {
		if strings.Contains(line, "_ = ") || strings.HasPrefix(line, "void ") {
			for _, word := range syntax.Words(line) {
				discarded[word]++
			}
		}
	}
	for word, had := range e.Before.Names() {
		if e.After.Count(word)-discarded[word] < had && word[0] > '9' {
			lost = append(lost, word)
		}
	}
	slices.Sort(lost)
	return lost
}

// named returns fresh nodes for the suspects that a word in a file may stand for: its own, which are in home, or else other files'.
func (o orphans) named(user, home *repo.File, word string) (found []*node) {
	hasOwn := false
	add := func(f *repo.File) {
		for _, n := range o.nodesNamed(f, word) {
			isShared := n.kind == definition || n.kind == field
			hasOwn = hasOwn || f == home && n.kind == definition
			// A base may call a private method, but one that the project itself called is seldom that kind.
			isSuspect := n.isSuspect() || n.kind == definition && n.def.MayOverride && f.InProduct(n.at)
			if isSuspect && (f == home || isShared) && o.Covers(f.Path) {
				fresh := *n
				found = append(found, &fresh)
			}
		}
	}
	if home != nil {
		add(home)
	}
	if !hasOwn && word != "" && !user.Lang.IsBuiltin(word) {
		for _, f := range o.definers(user, word) {
			add(f)
		}
	}
	return found
}

// nodesNamed returns a file's nodes that have a word for their name, or that word behind _.
func (o orphans) nodesNamed(f *repo.File, word string) []*node {
	if o.byWord[f] == nil {
		byWord := map[string][]*node{}
		for _, n := range nodesOf(f) {
			byWord[n.word()] = append(byWord[n.word()], n)
		}
		o.byWord[f] = byWord
	}
	return slices.Concat(o.byWord[f][word], o.byWord[f]["_"+word])
}

// definers parses the other files that may define a word. One that many files still have is in use, unless an import says where it is from.
func (o orphans) definers(user *repo.File, word string) []*repo.File {
	const few = 8
	names := slices.Collect(o.MayHold(word))
	for name := range o.MayHold("_" + word) {
		if o.EditOf(name) != nil {
			names = append(names, name)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == user.Path || !user.Lang.Reads(name) })
	if len(names) > few {
		names = slices.DeleteFunc(names, func(name string) bool { return !isInReach(user, name, word) })
	}
	if len(names) > few {
		return nil
	}
	return o.Sources(slices.DeleteFunc(names, func(name string) bool {
		return repo.RoleOf(name) != repo.Product || o.Project(name) != o.Project(user.Path) || !mayDefine(o.Text(name), word)
	}))
}

// isInReach reports whether a file shares a package with another, imports it whole, or imports a word from it.
func isInReach(user *repo.File, name, word string) bool {
	if user.Lang.Packages && path.Dir(name) == path.Dir(user.Path) {
		return true
	}
	return slices.ContainsFunc(user.Imports, func(i syntax.Import) bool {
		if i.Member != word && i.Member != "" && i.Member != repo.Stem(name) {
			return false
		}
		leads, _ := repo.Leads(i, name)
		return leads
	})
}

// mayDefine reports whether a text has a word, or that word behind _, anywhere but after a dot or deep in a line's indentation.
func mayDefine(text, word string) bool {
	for _, spelling := range []string{word, "_" + word} {
		for at := range syntax.Occurrences(text, spelling) {
			line := repo.LineAt(text, at)
			if !strings.HasSuffix(text[:at], ".") && !strings.HasPrefix(line, "\t\t") && !strings.HasPrefix(line, "     ") {
				return true
			}
		}
	}
	return false
}

// filesOf returns the old files that an import may lead to.
func (o orphans) filesOf(user *repo.File, i syntax.Import) (found []*node) {
	if user.Lang.Linked {
		return nil
	}
	for _, name := range o.Resolve(user, i) {
		if e := o.EditOf(name); e != nil && e.Created || !o.Covers(name) || o.Project(name) != o.Project(user.Path) {
			continue
		}
		if f := o.Source(name); f != nil && len(f.Defs) > 0 && fileNode(f).isSuspect() {
			found = append(found, fileNode(f))
		}
	}
	return found
}

// formerly returns what a node was before the change, when a word was its name, or nil if it is new.
func (o orphans) formerly(n *node, word string) *node {
	e := o.EditOf(n.file.Path)
	if e == nil {
		if n.word() != word {
			return nil
		}
		return n
	}
	var was *node
	for _, old := range o.nodesNamed(e.Before, word) {
		if old.kind != n.kind || old.id() != n.id() || old.word() != word {
			continue
		}
		if old.kind == variable && !o.isUsed(old) { // one of several, and it may be the one that was never read
			return nil
		}
		was = old
	}
	if n.kind == variable && n.word() == word && e.Gained(n.file.Line(n.at)) && n.file.DefAt(n.at) == nil {
		return nil
	}
	return was
}

// surelyUses returns a use of a node in part of a file that leaves no doubt of what it means. It prefers one outside tests.
func (o orphans) surelyUses(f *repo.File, in syntax.Span, n *node) (found syntax.Ref, ok bool) {
	isShared := n.kind == definition || n.kind == field
	if isShared && !canName(f.Path, n) || !isShared && f != n.file {
		return found, false
	}
	for r := range o.usesIn(f, n) {
		if !in.Has(r.Start) || r.Discarded || isShared && !namesExactly(f, r, n) {
			continue
		}
		if found, ok = r, true; !f.InTest(r.Start) {
			break
		}
	}
	return found, ok
}

// namesExactly reports whether a use is code that leads to a definition or a field, and no string, namesake or idle import.
func namesExactly(f *repo.File, r syntax.Ref, n *node) bool {
	if in := f.DefAt(r.Start); f.InString(r.Start) || in != nil && in.At == r.Start {
		return false
	}
	if i := f.ImportAt(r.Start); i != nil && !i.Exported && f.Count(i.Name) < 2 {
		return false
	}
	switch {
	case n.kind == field:
		return true
	case f.Lang.Linked: // a class calls its methods by their names alone
		return r.Qualified || r.Called || n.def.Kind != syntax.Method || !f.Lang.Static
	case n.def.Kind == syntax.Method:
		return r.Qualified
	}
	return f.Scope == n.file.Scope || !n.isPublic() || f.Globals[n.name].From != "" || importsFrom(f, n)
}

// importsFrom reports whether a file may take a definition from its own, by any import.
func importsFrom(f *repo.File, n *node) bool {
	if f.Lang.Declared { // a path needs no import
		return true
	}
	return slices.ContainsFunc(f.Imports, func(i syntax.Import) bool {
		leads, _ := repo.Leads(i, n.file.Path)
		return leads || i.Member == "*" || i.Member == n.name
	})
}
