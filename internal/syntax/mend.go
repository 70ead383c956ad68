package syntax

import (
	"context"
	"slices"
)

// A mend hides valid code that a grammar does not know: it writes one byte over the first group of each match.
type mend struct {
	pattern Pattern
	with    byte
}

// parseWith parses with one of tree-sitter's grammars. If that finds errors, it tries the mended text too.
func parseWith(ctx context.Context, grammar string, f *File, mends ...mend) (*node, error) {
	root, err := parseTree(ctx, grammar, f, f.Text)
	if err == nil && f.errors != nil {
		text := []byte(f.Text)
		for _, m := range mends {
			for _, at := range m.pattern.regexp().FindAllSubmatchIndex(text, -1) {
				for i := at[2]; i < at[3]; i++ {
					text[i] = m.with
				}
			}
		}
		if string(text) != f.Text {
			again := &File{Lang: f.Lang, Text: f.Text}
			if mended, err := parseTree(ctx, grammar, again, string(text)); err == nil && len(again.errors) < len(f.errors) {
				root, f.errors, f.Comments, f.strings = mended, again.errors, again.Comments, again.strings
			}
		}
		slices.SortFunc(f.errors, func(a, b Span) int { return a.Start - b.Start })
	}
	return root, err
}

// flaw notes a node that is a syntax error, less the whole statements in it that start a line.
func (f *File) flaw(n *node) {
	if len(n.kids) == 0 {
		f.errors = append(f.errors, Span{max(0, min(n.Start, n.End-1)), n.End})
	}
	for _, k := range n.kids {
		if len(k.kids) == 0 || k.Start > 0 && f.Text[k.Start-1] != '\n' {
			f.errors = append(f.errors, k.Span)
		}
	}
}
