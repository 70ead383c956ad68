package review

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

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

// Debts lists the ponytail: comments of the work tree in order, and the files that could not be read.
func Debts(ctx context.Context, c *change.Change) (debts []Debt, unread []string, err error) {
	p := &Pass{Context: ctx, Change: c, files: map[string]*syntax.File{}}
	var mu sync.Mutex
	unread, err = p.search(func(name string) bool {
		return change.Unauthored(name, nil) == ""
	}, func(name string, text []byte) {
		notes, _ := p.notes(name, text)
		if len(notes) == 0 || change.Unauthored(name, text) != "" {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		for _, n := range notes {
			ceiling, upgrade := splitNote(n.Text)
			debts = append(debts, Debt{name, n.Line, ceiling, upgrade})
		}
	})
	slices.SortFunc(debts, func(a, b Debt) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	slices.Sort(unread)
	return debts, unread, err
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
