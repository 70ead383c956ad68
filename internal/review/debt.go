package review

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/syntax"
)

// A Debt is a shortcut that a comment records: "ponytail: <ceiling>, <upgrade path>".
type Debt struct {
	Path    string
	Line    int
	Ceiling string
	Upgrade string // "" if the comment gives none
}

// Debts lists the ponytail: and shortcut: comments of the work tree in order, and what was not examined, as Report.Skipped does.
func Debts(ctx context.Context, c *change.Change, cache *repo.Cache) (debts []Debt, skipped []string, err error) {
	return newPass(ctx, c, Options{Cache: cache}).debts()
}

func (p *Pass) debts() (debts []Debt, skipped []string, err error) {
	p.check.Name = "debt"
	for _, tag := range syntax.NoteTags() {
		for name := range p.MayHold(tag) {
			p.Try(name, func() { debts = append(debts, p.debtsIn(name, tag)...) })
		}
	}
	slices.SortFunc(debts, func(a, b Debt) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	for name, reason := range p.Unread() {
		p.Skip(name, reason)
	}
	return debts, p.skipped(), p.Err()
}

func (p *Pass) debtsIn(name, tag string) (debts []Debt) {
	text := p.Text(name)
	if change.Unauthored(name, []byte(text)) != "" {
		return nil
	}
	for _, n := range p.notes(name, text, tag) {
		ceiling, upgrade := splitNote(n.Text)
		debts = append(debts, Debt{name, n.Line, ceiling, upgrade})
	}
	return debts
}

// splitNote cuts at the first comma or semicolon that is not in brackets or a number.
func splitNote(text string) (ceiling, upgrade string) {
	depth := 0
	for i, c := range text {
		inNumber := i+1 < len(text) && text[i+1]-'0' <= 9
		switch {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case (c == ',' || c == ';') && depth <= 0 && !inNumber:
			return strings.TrimSpace(text[:i]), strings.TrimSpace(text[i+1:])
		}
	}
	return text, ""
}
