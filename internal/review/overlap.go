package review

import (
	_ "embed" // for the table
	"fmt"
	"slices"
	"strings"

	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/prose"
)

//go:embed tables/overlap.tsv
var overlapTable string

// overlap finds a new dependency that does the job of one that its manifest keeps.
func overlap(p *Pass) {
	for _, a := range p.additions() {
		if !strings.Contains(overlapTable, a.Name) {
			continue
		}
		for row := range rows(overlapTable) {
			if row[0] != string(a.in.Ecosystem) {
				continue
			}
			job, rivals := row[1], strings.Fields(row[2])
			// Optional dependencies offer the user a choice, and tests try a product with rival libraries.
			if !slices.Contains(rivals, a.Name) || a.Role != manifest.Runtime && job != "test runner" {
				continue
			}
			if i := slices.IndexFunc(a.beside, func(d manifest.Dependency) bool { return d.Role == a.Role && slices.Contains(rivals, d.Name) }); i >= 0 {
				p.Report(a.finding(fmt.Sprintf("%s is a second %s; use %s (%s)",
					prose.Quote(a.Name), job, prose.Quote(a.beside[i].Alias), place(a.in.Path, a.beside[i].Line))), true)
				break
			}
		}
	}
}
