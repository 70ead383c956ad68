package review

import (
	"slices"

	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/syntax"
)

// unimported finds a new runtime dependency that nothing uses.
func unimported(p *Pass) error {
	added, err := p.additions()
	if err != nil {
		return err
	}
	type candidate struct {
		addition
		usage usage
	}
	var unseen []candidate
	for _, a := range added {
		if err := p.Context.Err(); err != nil {
			return err
		}
		if a.Role != manifest.Runtime || a.Command || syntax.IsTest(a.in.Path) {
			continue
		}
		if u := usageOf(a); !u.implicit {
			unseen = append(unseen, candidate{a, u})
		}
	}
	if len(unseen) == 0 {
		return nil
	}
	err = p.searchUses(func(file string, _, lower []byte) bool {
		unseen = slices.DeleteFunc(unseen, func(c candidate) bool { return p.Context.Err() != nil || c.usage.in(file, lower) })
		return len(unseen) > 0
	})
	if err != nil {
		return err
	}
	for _, c := range unseen {
		p.Report(c.finding("nothing imports " + safe(c.Alias) + "; remove it"))
	}
	return p.Context.Err()
}
