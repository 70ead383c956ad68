package review

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// isLogic reports whether code does more than fill in a table, repeat a line, or make a short call and pass on its error.
func isLogic(code excerpt) bool {
	const few, long = 3, 10
	kinds, work := map[string]bool{}, steps(code)
	for line := range strings.Lines(code.file.Source(code.Span)) {
		kinds[strings.TrimSpace(line)] = true
	}
	for i, t := range code.Tokens[1:] {
		work += count(t.Text == "(" && !t.Routine && code.Tokens[i].Class != syntax.Sign)
	}
	loops, conditions, _ := logicOf(code.Tokens)
	return (work+loops+conditions >= few || len(kinds) >= long) && len(kinds) >= few && !isTable(code.Tokens)
}

// steps counts the statements in some code, at any depth, bar those that pass an error on.
func steps(code excerpt) (total int) {
	span := code.Span
	for _, b := range code.file.Blocks {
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
