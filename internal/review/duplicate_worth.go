package review

import (
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// isWorthSharing reports whether the first n statements at a spot, which its twin has too, are better written once.
func (c copies) isWorthSharing(at, twin spot, n, places, added int) bool {
	run := syntax.Join(at.stmts[:n])
	lines, other := codeLines(at.file, run.Span), c.editOf(twin.file.Path)
	loops, conditions, operators := logicOf(run.Tokens)
	switch {
	case len(run.Tokens) < maxIdiom && places-added > 2: // it is how the project says that
		return false
	case places > 2 && added > 1: // the change made a habit of it
		return !isTable(run.Tokens) && len(run.Tokens) >= minNear && lines >= 9 || isLogic(at, n)
	case lines < 9 && loops == 0 && conditions+operators < 3 && other != nil && other.wrote(spanOf(twin.stmts[:n])): // a few lines that two new functions both need
		return false
	case lines < 12 && loops == 0 && conditions < 2 && len(run.Tokens) < maxIdiom && path.Dir(at.file.Path) != path.Dir(twin.file.Path): // too little to bring from afar
		return false
	}
	return isLogic(at, n)
}

// places counts where a run of statements, or its like, stands, and how many of those the change added.
func (l ledger) places(at spot, n int) (places, added int) {
	added = l.growth[l.key(at.stmts[0])]
	for _, s := range at.stmts[:n] {
		added = min(added, max(1, l.growth[l.key(s)]))
	}
	for _, other := range l.spots[l.head(at.stmts[0])] {
		places += count(len(other.stmts) >= n && slices.EqualFunc(at.stmts[:n], other.stmts[:n], func(a, b syntax.Stmt) bool { return resembles(a.Tokens, b.Tokens) }))
	}
	return places, added
}

// isLogic reports whether the first n statements do more than fill in a table, repeat a line, or make a call or two and pass on their errors.
func isLogic(at spot, n int) bool {
	kinds, tokens, work := map[string]bool{}, 0, 0
	for _, s := range at.stmts[:n] {
		if shape := s.Shape(); !kinds[shape] && !isTable(s.Tokens) {
			kinds[shape], tokens = true, tokens+len(s.Tokens)
		}
		for i, t := range s.Tokens {
			calls := t.Text == "(" && i > 0 && s.Tokens[i-1].Class != syntax.Sign
			work += count(!t.Routine && (calls || t.Class == syntax.Sign && syntax.Listed("if for while match switch foreach unless loop select ? && || and or", t.Text)))
		}
	}
	return isEnough(tokens, codeLines(at.file, spanOf(at.stmts[:n]))) && (work >= minWork || work+steps(at, n) >= minWork)
}

// steps counts the first n statements and those nested in them, bar those that pass an error on.
func steps(at spot, n int) (total int) {
	span := spanOf(at.stmts[:n])
	for _, b := range at.file.Blocks {
		from, _ := slices.BinarySearchFunc(b.Stmts, span.Start, func(s syntax.Stmt, start int) int { return s.Start - start })
		for _, s := range b.Stmts[from:] {
			if s.End > span.End {
				break
			}
			total += count(len(s.Tokens) > 0 && !s.Tokens[0].Routine)
		}
	}
	return total
}

// isTable reports whether a statement is mostly data written out, with many literals.
func isTable(tokens []syntax.Token) bool {
	if loops, _, _ := logicOf(tokens); loops > 0 {
		return false
	}
	data, literals := 0, 0
	for _, t := range tokens {
		data, literals = data+count(t.Data), literals+count(t.Data && t.Class == syntax.Literal)
	}
	return 3*data > 2*len(tokens) && 10*literals > data
}

// areSiblings reports whether two functions are so short that what differs is their point: one shared function would save nothing.
func areSiblings(s, twin site, l likeness) bool {
	lines := codeLines(s.file, spanOf(s.Stmts))
	if s.Kind != syntax.Method || s.Owner != twin.Owner || len(s.Stmts) > 3 {
		return lines < 6 && len(l.diffs) > 1
	}
	return lines < 7 || slices.ContainsFunc(l.diffs, func(d difference) bool { // each reads what it is named after
		return len(d.mine) == 1 && d.mine[0].Class == syntax.Member && strings.HasSuffix(s.Name, d.mine[0].Text)
	})
}

// isGlue reports whether a function does little but call others, so that what it shares with its twin is only the way to do that.
func isGlue(s, twin site, l likeness) bool {
	const long = 2 * minSibling
	loops, conditions, operators := logicOf(s.Tokens)
	literals := !slices.ContainsFunc(l.diffs, func(d difference) bool { return !slices.ContainsFunc(d.mine, isLiteral) })
	switch {
	case l.shared >= long:
		return false
	case s.Kind == syntax.Method && s.Owner != twin.Owner && l.shared < minSibling && !literals:
		return true
	case loops > 0 || conditions+operators >= 7:
		return false
	}
	lines, alike := codeLines(s.file, spanOf(s.Stmts)), sameTypes(s.Signature, twin.Signature)
	if conditions == 0 {
		return lines < 6 || !alike || len(l.diffs) > 1
	}
	return lines < 6-count(literals) || !literals && (!alike || len(l.diffs) > 2) && (conditions < 2 || l.shared < minSibling)
}

// sameTypes compares two signatures, less what qualifies their names.
func sameTypes(a, b string) bool {
	names := func(signature string) (list []string) {
		for at, word := range syntax.Words(signature) {
			if !syntax.Pattern(`^(?:\.\w|::)`).Matches(signature[at+len(word):]) {
				list = append(list, word)
			}
		}
		slices.Sort(list)
		return list
	}
	return slices.Equal(names(a), names(b))
}

func isLiteral(t syntax.Token) bool { return t.Class == syntax.Literal }

// logicOf counts what code does by itself, passing errors on aside.
func logicOf(tokens []syntax.Token) (loops, conditions, operators int) {
	for _, t := range tokens {
		if t.Class == syntax.Sign && !t.Routine {
			loops += count(syntax.Listed("for while loop foreach until", t.Text))
			conditions += count(syntax.Listed("if elif elsif unless match switch when && || and or try", t.Text))
			operators += count(syntax.Listed("+ - * / % += -= < > <= >= == != === !== [", t.Text))
		}
	}
	return loops, conditions, operators
}
