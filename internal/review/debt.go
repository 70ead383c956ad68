package review

import (
	"cmp"
	"context"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// A Debt is a shortcut that a comment records: "ponytail: <ceiling>, <upgrade path>".
type Debt struct {
	Path    string
	Line    int
	Ceiling string
	Upgrade string // "" if the comment gives none
}

// Debts lists the ponytail: comments of the work tree in order, and what was not examined, as Report.Skipped does.
func Debts(ctx context.Context, c *change.Change) (debts []Debt, skipped []string, err error) {
	return newPass(ctx, c, Options{}).debts()
}

func (p *Pass) debts() (debts []Debt, skipped []string, err error) {
	for name, text := range p.holders("ponytail", func(name string) bool { return change.Unauthored(name, nil) == "" }) {
		if change.Unauthored(name, []byte(text)) != "" {
			continue
		}
		var notes []syntax.Note
		if panics(func() { notes = p.notes(name, text) }) {
			p.Skip(name, syntax.ErrInternal.Error())
		}
		for _, n := range notes {
			ceiling, upgrade := splitNote(n.Text)
			debts = append(debts, Debt{name, n.Line, ceiling, upgrade})
		}
	}
	for _, name := range p.index.unread {
		if change.Unauthored(name, nil) == "" {
			p.Skip(name, "unreadable or larger than 16 MiB")
		}
	}
	return debts, sortedSet(p.report.Skipped), cmp.Or(p.failure, p.Context.Err())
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
