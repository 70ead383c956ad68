package review

import (
	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/syntax"
)

// unimported finds a new runtime dependency that nothing uses.
func unimported(p *Pass) {
	for _, a := range p.additions() {
		if a.Role != manifest.Runtime || a.Command || syntax.IsTest(a.in.Path) {
			continue
		}
		u := usageOf(a)
		if u.implicit {
			continue
		}
		used := false
		for range p.users(u) {
			used = true
			break
		}
		if !used {
			p.Report(a.finding("nothing imports "+safe(a.Alias)+"; remove it"), true)
		}
	}
}
