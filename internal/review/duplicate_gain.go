package review

import (
	"path"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// An excerpt is one side of a copy: a function's body or a run of statements.
type excerpt struct {
	file *syntax.File
	syntax.Stmt
}

func bodyOf(s site) excerpt { return excerpt{s.file, syntax.Join(s.Stmts)} }

// What a copy has to save, in lines: at least, at most if it stands in many places, and at most.
const lowBar, habitBar, highBar = 19, 25, 36

// bar is what a copy in this change has to save. A few lines stand out in a small change, and are beneath notice in a large one.
func (p *Pass) bar() int {
	const small, linesPerStep = 100, 8
	if p.Audit {
		return lowBar
	}
	lines := 0
	for e := range p.subjects() {
		for n, gained := range e.gained {
			lines += count(gained && !e.now.InTest(e.now.LineSpan(n).End-1))
		}
	}
	return min(highBar, lowBar+max(0, lines-small)/linesPerStep)
}

// pays reports whether a copy saves enough to tell of. With plain, it need save nothing in a small change. One that only a smaller change would be told of is spared.
func (c copies) pays(about Finding, mine, theirs excerpt, diffs int, plain bool) bool {
	if plain && c.enough == lowBar {
		return true
	}
	gain := c.gain(mine, theirs, diffs)
	if gain < c.enough && (plain || gain >= lowBar) {
		c.spare(about)
	}
	return gain >= c.enough
}

// gain counts what sharing a copy saves, until that is enough. Lines and tokens are what it saves, and each difference takes a parameter.
// Rare words show that the code was pasted, and is not how anyone would write that.
func (c copies) gain(mine, theirs excerpt, diffs int) int {
	const perRare, maxRare, perDiff, maxDiffs = 3, 5, 4, 8
	gain := codeLines(mine.file, mine.Span) + len(mine.Tokens)/10 - perDiff*min(diffs, maxDiffs)
	in := mine.file.DefAt(mine.Start)
	if diffs == 0 && (mine.file == theirs.file || in != nil && len(in.Stmts) > 0 && spanOf(in.Stmts) == mine.Span) { // it takes no import, or no new function
		gain += perDiff
	}
	common := map[string]bool{}
	for _, t := range theirs.Tokens {
		common[t.Text] = t.Class != syntax.Sign && t.Class != syntax.Local
	}
	rare := 0
	for _, t := range mine.Tokens {
		if gain+perRare*rare >= c.enough || rare == maxRare {
			break
		}
		rare += count(common[t.Text] && c.isRare(mine.file.Lang, strings.TrimPrefix(t.Text, `"`)))
		common[t.Text] = false
	}
	return gain + perRare*rare
}

// isRare reports whether few files of a language hold a name or a string.
func (p *Pass) isRare(lang *syntax.Language, text string) bool {
	const few = 10
	files := 0
	for name := range p.mayHold(text) {
		if files += count(lang.Reads(name)); files > few {
			return false
		}
	}
	return true
}

// isTakenFromBeside reports whether a new function has some lines of old code from its own folder, which its author will have seen.
func (c copies) isTakenFromBeside(mine, theirs excerpt, lines int) bool {
	e := c.editOf(theirs.file.Path)
	return c.fresh[mine.file.DefAt(mine.Start)] && (e == nil || !e.wrote(theirs.Span)) && !mine.file.InTest(mine.Start) &&
		path.Dir(mine.file.Path) == path.Dir(theirs.file.Path) && codeLines(mine.file, mine.Span) >= lines
}

// isWorthTelling reports whether a function that is not surely a copy is enough of one to advise on.
func (c copies) isWorthTelling(s, twin site, diffs int) bool {
	mine, theirs := bodyOf(s), bodyOf(twin)
	return c.pays(s.finding(""), mine, theirs, diffs, diffs <= 1 && c.isTakenFromBeside(mine, theirs, minBlockLines))
}

// isWorthMoving is isWorthTelling for a run of statements that stands in so many places.
func (c copies) isWorthMoving(mine, theirs excerpt, diffs, places int) bool {
	if places >= 4 { // sharing it saves the same again in each
		c.enough = min(c.enough, habitBar)
	}
	return c.pays(aboutCode(mine.file, mine.Span, ""), mine, theirs, diffs, diffs == 0 && c.isTakenFromBeside(mine, theirs, minBlockLines+1))
}
