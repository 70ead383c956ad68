package review

import (
	"context"
	"fmt"
	"testing"

	"github.com/stile/stile/internal/review/reviewtest"
	"github.com/stile/stile/internal/syntax"
)

func TestDebtNamesAFileThatBreaksTheParser(t *testing.T) {
	c := reviewtest.Change(t, nil, map[string]string{"bad.go": "package m\nvar _ = `ponytail: no`\n", "a.go": "package m\n// ponytail: one, two\n"})
	p := newPass(t.Context(), c, Options{})
	p.Parse = func(ctx context.Context, name string, text []byte) (*syntax.File, error) {
		if name == "bad.go" {
			return nil, syntax.ErrInternal
		}
		return syntax.Parse(ctx, name, text)
	}
	debts, skipped, err := p.debts()
	if got, want := fmt.Sprint(debts, skipped, err), "[{a.go 2 one two}] [bad.go: internal error] <nil>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
