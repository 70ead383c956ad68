package review

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/syntax"
)

// blocks finds runs of code that the change wrote and that stand somewhere else too.
func (c copies) blocks() {
	const maxSpots = 32 // with one start, as originals and as tries in vain, so that a file of like lines costs no more than another
	if c.files == nil {
		return
	}
	seed, alike := maphash.MakeSeed(), map[uint64][]spot{}
	var written [][]spot
	for e := range c.subjects() {
		if !isExample(e.now.Path) {
			written = append(written, writtenSpots(e))
			for _, at := range written[len(written)-1] {
				alike[at.key(seed)] = nil
			}
		}
	}
	for _, f := range c.files {
		for _, at := range spotsOf(f) {
			key := at.key(seed)
			if list, wanted := alike[key]; wanted && len(list) < maxSpots && !f.InTest(at.Start) {
				alike[key] = append(list, at)
			}
		}
	}
	for _, spots := range written {
		done, vain := 0, map[uint64]int{}
		for i, at := range spots {
			key := at.key(seed)
			if at.Start < done || vain[key] == maxSpots || c.isTold(at.file, at.Start) || c.Context.Err() != nil {
				continue
			}
			found, ok := c.original(spots[i:], alike[key])
			if !ok {
				vain[key]++
			} else if done = found.mine.End; isLogic(found.mine) && c.pays(aboutCode(at.file, found.mine.Span, ""), found) && c.claim(at.file, found.mine.Span) {
				c.tellBlock(found)
			}
		}
	}
}

// original returns the longest copy that starts at the first of some spots, which go on from it.
func (c copies) original(from, alike []spot) (best pair, ok bool) {
	at, places, old, most := from[0], 0, 0, 0
	for _, twin := range alike {
		mine, theirs := at.rest, twin.rest
		switch {
		case twin.file != at.file:
		case at.inSwitch != 0 && twin.inSwitch == at.inSwitch:
			continue
		case twin.Index < at.Index:
			theirs = theirs[:min(len(theirs), at.Index-twin.Index)]
		default:
			mine = mine[:min(len(mine), twin.Index-at.Index)]
		}
		found, score := follow(from, twin, mine, theirs)
		if score == 0 || !isSizeable(at.file, found.mine.Stmt) || len(found.diffs)*linesPerEdit > codeLines(at.file, found.mine.Span) {
			continue
		}
		// Of two that the change wrote, the first is the original.
		e := c.editOf(twin.file.Path)
		isNew := e != nil && c.covers(e.now.Path) && e.wrote(found.theirs.Span)
		places, old = places+1, old+count(!isNew && found.diffs == nil)
		if score > most && (!isNew || cmp.Or(cmp.Compare(twin.file.Path, at.file.Path), twin.Start-at.Start) < 0) && c.mayBeOriginal(at, twin) {
			best, most = found, score
		}
	}
	best.others = places - 1
	isIdiom := old > 2 && len(best.mine.Tokens) < maxIdiom // it is how the project says that
	return best, most > 0 && !isIdiom && (best.diffs != nil || isRenaming(best.mine.Tokens, best.theirs.Tokens))
}

func (c copies) mayBeOriginal(at, twin spot) bool {
	if c.isTold(twin.file, twin.Start) {
		return false
	}
	mine, theirs := site{at.file, cmp.Or(at.file.DefAt(at.Start), &syntax.Def{})}, site{twin.file, cmp.Or(twin.file.DefAt(twin.Start), &syntax.Def{})}
	return mine.Def == theirs.Def || mine.Name+theirs.Name == "" && at.file == twin.file ||
		c.mayShare(mine, theirs) && (mine.Async == theirs.Async || !areVariants(mine.Name, theirs.Name)) && !opposed(mine.FullName(), theirs.FullName())
}

func (c copies) tellBlock(found pair) {
	in := func(code excerpt) string {
		if d := code.file.DefAt(code.Start); d != nil {
			return " in " + prose.Quote(d.FullName())
		}
		return ""
	}
	f, block, twin, kind, how := found.mine.file, found.mine.Span, found.theirs, "copy", ""
	if len(found.diffs) > 0 {
		kind, how = "near copy", ": "+describe(f, found.diffs)
	}
	finding := aboutCode(f, block, fmt.Sprintf("this block of %d lines%s is a %s of one%s (%s)%s; share it",
		f.Lines(block), in(found.mine), kind, in(twin), place(twin.file.Path, twin.file.Line(twin.Start)), how))
	finding.Cut, c.pasted[f.DefAt(block.Start)] = f.Lines(block), true
	c.Report(finding, false)
}

// isRenaming takes equal runs of tokens, and reports whether each local name of one stands for the same one of the other throughout.
func isRenaming(a, b []syntax.Token) bool {
	names := map[string]string{}
	for i, t := range a {
		if t.Class == syntax.Local && names[t.Text] == "" {
			names[t.Text] = b[i].Text
		} else if t.Class == syntax.Local && names[t.Text] != b[i].Text {
			return false
		}
	}
	return true
}

// areVariants reports whether two names are those of one function, written with and without waiting.
func areVariants(a, b string) bool {
	plain := strings.NewReplacer("async", "", "sync", "", "_", "")
	a, b = plain.Replace(strings.ToLower(a)), plain.Replace(strings.ToLower(b))
	return strings.TrimPrefix(a, "a") == strings.TrimPrefix(b, "a")
}
