package syntax

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
)

// A mend hides valid code that a grammar does not know: it writes one byte over the first group of each match.
type mend struct {
	pattern Pattern
	with    byte
	local   bool // it would break other code, so it is only for the lines of an error
}

// apply mends a text that lines up with the file's own.
func (m mend) apply(f *File, text string) string {
	const maxRounds = 8 // matches may overlap
	mended := []byte(text)
	for round, more := 0, true; more && round < maxRounds; round++ {
		more = false
		for _, at := range m.pattern.regexp().FindAllSubmatchIndex(mended, -1) {
			if line := f.Line(at[2]); !m.local || overlaps(f.errors, Span{f.LineSpan(max(1, line-1)).Start, f.LineSpan(line).End}) {
				more = true
				copy(mended[at[2]:], bytes.Repeat([]byte{m.with}, at[3]-at[2]))
			}
		}
	}
	return string(mended)
}

// forestall mends the lines that hold one of some signs before the first parse, which is much cheaper than a second.
func (m mend) forestall(f *File, signs ...string) {
	const reach = 300
	text := []byte(cmp.Or(f.masked, f.Text))
	for _, sign := range signs {
		for at := 0; strings.Contains(f.Text[at:], sign); {
			line := f.LineSpan(f.Line(at + strings.Index(f.Text[at:], sign)))
			near := text[line.Start:min(len(text), line.End+reach)]
			for _, match := range m.pattern.regexp().FindAllSubmatchIndex(near, -1) {
				copy(near[match[2]:], bytes.Repeat([]byte{m.with}, match[3]-match[2]))
			}
			at = line.End
		}
	}
	f.masked = string(text)
}

// parseWith parses with one of tree-sitter's grammars. While that finds errors, it keeps each mend that leaves fewer.
func parseWith(ctx context.Context, grammar string, f *File, mends ...mend) (*node, error) {
	byStart := func(a, b Span) int { return a.Start - b.Start }
	text := cmp.Or(f.masked, f.Text)
	root, err := parseTree(ctx, grammar, f, text)
	slices.SortFunc(f.errors, byStart)
	for _, m := range mends {
		if err != nil || f.errors == nil {
			break
		}
		if mended, again := m.apply(f, text), (&File{Lang: f.Lang, Text: f.Text}); mended != text {
			if tree, err := parseTree(ctx, grammar, again, mended); err == nil && len(again.errors) < len(f.errors) {
				slices.SortFunc(again.errors, byStart)
				text, root, f.errors, f.Comments, f.strings = mended, tree, again.errors, again.Comments, again.strings
			}
		}
	}
	return root, err
}
