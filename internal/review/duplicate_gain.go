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

// pays reports whether sharing a copy saves more than it costs. Lines and tokens are what it saves, and each difference takes a parameter.
// Rare words show that the code was pasted, and is not how anyone would write that.
func (c copies) pays(mine, theirs excerpt, diffs int) bool {
	const enough, perRare, maxRare, perDiff, maxDiffs = 19, 3, 5, 4, 8 // in lines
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
		if gain+perRare*rare >= enough || rare == maxRare {
			break
		}
		rare += count(common[t.Text] && c.isRare(mine.file.Lang, strings.TrimPrefix(t.Text, `"`)))
		common[t.Text] = false
	}
	return gain+perRare*rare >= enough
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
	return diffs <= 1 && c.isTakenFromBeside(mine, theirs, minBlockLines) || c.pays(mine, theirs, diffs)
}

// isWorthMoving is isWorthTelling for a run of statements.
func (c copies) isWorthMoving(mine, theirs excerpt, diffs int) bool {
	return diffs == 0 && c.isTakenFromBeside(mine, theirs, minBlockLines+1) || c.pays(mine, theirs, diffs)
}
