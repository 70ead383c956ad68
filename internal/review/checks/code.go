package checks

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/syntax"
)

// What several of the small checks ask of code.

// newSpans returns the spans that find gives for an edited file, if the change wrote them and the file has more like each than it had.
// Their layout does not count, so a formatter makes none new.
func newSpans(e *repo.Edit, find func(*repo.File) []syntax.Span) []syntax.Span {
	spans := slices.DeleteFunc(find(e.After), func(s syntax.Span) bool { return e.After.IsSpoiled(s.Start) })
	if !slices.ContainsFunc(spans, e.Touched) {
		return nil
	}
	growth := map[string]int{}
	for _, s := range spans {
		growth[spelling(e.After.Tokens(s))]++
	}
	for _, s := range find(e.Before) {
		growth[spelling(e.Before.Tokens(s))]--
	}
	return slices.DeleteFunc(spans, func(s syntax.Span) bool { return growth[spelling(e.After.Tokens(s))] <= 0 || !e.Touched(s) })
}

// newMatches is newSpans for the matches of some patterns.
func newMatches(e *repo.Edit, patterns ...syntax.Pattern) []syntax.Span {
	return newSpans(e, func(f *repo.File) (spans []syntax.Span) {
		for _, pattern := range patterns {
			spans = append(spans, f.Matches(pattern, f.Whole())...)
		}
		return spans
	})
}

func spelling(tokens []syntax.Token) string {
	var b strings.Builder
	for _, t := range tokens {
		b.WriteString(t.Text + " ")
	}
	return b.String()
}

// hasAny reports whether a name or some code has one of a list of words. Part of a longer word is none.
func hasAny(text, words string) bool {
	return slices.ContainsFunc(syntax.NameWords(text), func(word string) bool { return syntax.Listed(words, word) })
}

// above returns what stands before an offset on its line, and then the nearby lines that this is indented under.
func above(f *repo.File, offset int) []string {
	const reach = 20
	line := f.Line(offset)
	indent := func(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }
	own := f.Code[max(f.LineSpan(line).Start, offset-200):offset]
	lines, depth := []string{strings.TrimSpace(own)}, indent(own)
	for n := line - 1; n > max(0, line-reach); n-- {
		text := f.Source(f.LineSpan(n))
		if code := strings.TrimSpace(text); code != "" && indent(text) < depth {
			lines, depth = append(lines, code), indent(text)
		}
	}
	return lines
}

// withCommentAbove widens a span to the lines of comment right above it, and to the end of its last line.
func withCommentAbove(f *repo.File, s syntax.Span) syntax.Span {
	s.End = max(s.End, f.LineSpan(f.Line(s.End-1)).End)
	for n := f.Line(s.Start) - 1; n > 0; n-- {
		line := f.LineSpan(n)
		if strings.TrimSpace(f.Source(line)) != "" || commentsIn(f, line) == "" {
			break
		}
		s.Start = line.Start
	}
	return s
}

// commentsIn returns the comments and docstrings in a span, with one space between their words.
func commentsIn(f *repo.File, s syntax.Span) string {
	text := []byte(f.Text[s.Start:s.End])
	for i := range text {
		if text[i] == f.Code[s.Start+i] {
			text[i] = ' '
		}
	}
	return strings.Join(strings.Fields(string(text)), " ")
}
