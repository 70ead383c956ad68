package copies

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// A twin is a function, and what its body and its signature mean.
type twin struct {
	function
	body, signature string
	isNew           bool
}

// exact finds new functions whose body means what another's does.
func (c *finder) exact() {
	const maxTries = 50
	seed, isNew := maphash.MakeSeed(), map[*syntax.Def]bool{}
	alike := map[uint64][]function{}
	c.Each(c.edits, func(e *repo.Edit) {
		for _, f := range written(e) {
			isNew[f.Def], alike[outline(seed, f.Def)] = true, nil
		}
	})
	for _, file := range c.files {
		for _, d := range file.Defs {
			key, f := outline(seed, d), function{file, d}
			if list, wanted := alike[key]; wanted && f.isComparable() {
				alike[key] = append(list, f)
			}
		}
	}
	resolvers := map[*repo.File]resolver{}
	for _, functions := range alike {
		if len(functions) < 2 {
			continue
		}
		byBody := map[string][]twin{}
		for _, f := range functions {
			if _, ok := resolvers[f.file]; !ok {
				resolvers[f.file] = resolver{c, f.file, map[string]string{}}
			}
			c.Try(f.file.Path, func() {
				t := twin{f, resolvers[f.file].body(f.Def), resolvers[f.file].signature(f.Def), isNew[f.Def]}
				byBody[t.body] = append(byBody[t.body], t)
			})
		}
		for _, twins := range byBody {
			slices.SortFunc(twins, byPrecedence)
			for i, t := range twins {
				if t.isNew {
					c.Try(t.file.Path, func() { c.reportExact(t, twins[:min(i, maxTries)]) })
				}
			}
		}
	}
}

// outline is equal for bodies with the same signs and literals. It saves resolving the names of most.
func outline(seed maphash.Seed, d *syntax.Def) (hash uint64) {
	for _, t := range d.Tokens {
		isSign := t.Class == syntax.Sign && !syntax.Listed(". :: return", t.Text)
		if isSign || t.Class == syntax.Literal {
			hash = hash*31 + maphash.String(seed, t.Text)
		}
	}
	return hash
}

// byPrecedence puts the best original first: an old one, then one that others can already call, then the first.
func byPrecedence(a, b twin) int {
	rank := func(t twin) int {
		if t.isNew {
			return 1
		}
		return 0
	}
	return cmp.Or(rank(a)-rank(b), int(b.Reach-a.Reach), cmp.Compare(a.file.Path, b.file.Path), a.Start-b.Start)
}

// reportExact tells of the first original that a function surely repeats, or else of the first that it may.
func (c *finder) reportExact(mine twin, originals []twin) {
	originals = slices.DeleteFunc(slices.Clone(originals), func(theirs twin) bool { return !c.repeats(mine, theirs) })
	if len(originals) == 0 {
		return
	}
	sure := slices.IndexFunc(originals, func(theirs twin) bool { return c.surelyRepeats(mine, theirs) })
	original := originals[max(0, sure)]
	if sure < 0 && mayBeChance(mine, original) {
		return
	}
	c.reported[mine.Def] = true
	message := fmt.Sprintf("%s has the same body as %s", prose.Quote(mine.FullName()), original)
	finding := review.AboutDef(mine.file, mine.Def, message)
	finding.Original = review.Spot{Path: original.file.Path, Line: original.Line}
	c.Report(finding, sure >= 0)
}

// mayBeChance reports whether a short function has nothing in common with another but its body.
func mayBeChance(mine, theirs twin) bool {
	isSlight := weight(mine.Tokens) < minSure && mine.file.Lines(mine.function.body()) < 3
	isBeside := mine.file == theirs.file && mine.signature == theirs.signature
	return isSlight && !isBeside && mine.Name != theirs.Name
}

// repeats takes two functions with one body, and reports whether one of them could do for both.
func (c *finder) repeats(mine, theirs twin) bool {
	switch {
	case mine.Async != theirs.Async, mirrors(mine.Def, theirs.Def):
		return false
	case mine.file.Lang.Static && mine.signature != theirs.signature:
		return false
	case mine.file.Scope == theirs.file.Scope && mine.FullName() == theirs.FullName(): // one replaces the other
		return false
	case mine.World == syntax.Root: // something asks for it
		return false
	case theirs.Kind == syntax.Method && (mine.Owner != theirs.Owner || mine.file.Scope != theirs.file.Scope): // the members are another type's
		return false
	case inOtherBuilds(mine.Def, theirs.Def):
		return false
	}
	return c.mayShare(mine.file.Path, theirs.file.Path) && !c.areApart(mine.file, theirs.file)
}

// surelyRepeats reports whether the language's own rules say that two functions mean the same, and that either file can use the other's.
func (c *finder) surelyRepeats(mine, theirs twin) bool {
	a, b := mine.file, theirs.file
	switch {
	case mine.World != syntax.Closed || theirs.World != syntax.Closed:
		return false
	case mine.Kind == syntax.Closure || theirs.Kind == syntax.Closure: // a name in it may be its outer function's
		return false
	case mine.signature != theirs.signature && !isBare(mine, theirs) && !isBare(theirs, mine):
		return false
	case theirs.Owner != "" && theirs.Owner != mine.Owner && a.Scope == b.Scope: // a name may mean something else in each type
		return false
	case 2*weight(mine.Tokens) < len(mine.Tokens) && a.Lines(mine.Span) > 3: // two tables may agree only for now
		return false
	case syntax.HasWord(a.Code, mine.Name+".toString"): // its text is run elsewhere
		return false
	case a.Scope == b.Scope:
		return true
	case hasUnboundNames(a) || hasUnboundNames(b), a.Lang.Linked && path.Dir(a.Path) != path.Dir(b.Path):
		return false
	case slices.ContainsFunc(mine.Tokens, func(t syntax.Token) bool { return a.Globals[t.Text].Mutable }): // each file has its own
		return false
	case !c.areConnected(a, b):
		return false
	}
	return theirs.Reach == syntax.Public || len(mine.Body) >= minSure || mine.file.Lines(mine.function.body()) > 1
}

// isBare reports whether a function declares nothing of its parameters, where another declares only their types.
func isBare(bare, typed twin) bool {
	return strings.Trim(bare.Signature, "(,)") == "" && !syntax.Pattern(`=[^>]`).Matches(typed.Signature)
}

// mirrors reports whether two bodies use parameters that could be mistaken for each other in a different order,
// as an ascending and a descending comparison do.
func mirrors(a, b *syntax.Def) bool {
	used := func(d *syntax.Def) []string {
		return slices.DeleteFunc(slices.Clone(d.Params), func(token string) bool { return len(token) <= len("@p") })
	}
	return (a.Alike || b.Alike) && !slices.Equal(used(a), used(b))
}
