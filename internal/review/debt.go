package review

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
)

// A Debt is a shortcut that a comment records: "ponytail: <ceiling>, <upgrade path>".
type Debt struct {
	Path    string
	Line    int
	Ceiling string
	Upgrade string // "" if the comment gives none
}

// Debts lists the ponytail: comments of the work tree in order, and the files that could not be read.
func Debts(ctx context.Context, c *change.Change) (debts []Debt, unread []string, err error) {
	p := newPass(ctx, c, Options{})
	for name, text := range p.holders("ponytail", func(name string) bool { return change.Unauthored(name, nil) == "" }) {
		if change.Unauthored(name, []byte(text)) != "" {
			continue
		}
		for _, n := range p.notes(name, text) {
			ceiling, upgrade := splitNote(n.Text)
			debts = append(debts, Debt{name, n.Line, ceiling, upgrade})
		}
	}
	unread = slices.DeleteFunc(p.index.unread, func(name string) bool { return change.Unauthored(name, nil) != "" })
	return debts, unread, cmp.Or(p.failure, ctx.Err())
}

// splitNote cuts at the first comma or semicolon that is not in brackets or a number.
func splitNote(text string) (ceiling, upgrade string) {
	depth := 0
	for i, c := range text {
		depth += count(c == '(' || c == '[') - count(c == ')' || c == ']')
		if (c == ',' || c == ';') && depth <= 0 && (i+1 == len(text) || text[i+1]-'0' > 9) {
			return strings.TrimSpace(text[:i]), strings.TrimSpace(text[i+1:])
		}
	}
	return text, ""
}
