package deps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/review"
)

// Overlap finds a new dependency that does the job of one that its manifest keeps.
func Overlap(p *review.Pass) {
	for _, d := range additions(p, func(id packageID) bool { return jobsOf(id) != nil }) {
		for _, j := range jobsOf(packageID{d.in.Ecosystem, d.Name}) {
			// Optional dependencies offer the user a choice, and tests try a product with rival libraries.
			if d.Role != manifest.Runtime && j.name != "test runner" {
				continue
			}
			if i := slices.IndexFunc(d.beside, func(old manifest.Dependency) bool { return old.Role == d.Role && slices.Contains(j.rivals, old.Name) }); i >= 0 {
				old := d.beside[i]
				p.Report(d.finding(fmt.Sprintf("%s is a second %s, beside %s (%s)", prose.Quote(d.Name), j.name, prose.Quote(old.Alias), review.Place(d.in.Path, old.Line))), true)
				break
			}
		}
	}
}

// A job is something that several packages do.
type job struct {
	name   string
	rivals []string
}

func jobsOf(id packageID) (jobs []job) {
	for row := range rows("overlap") {
		if rivals := strings.Fields(row[2]); row[0] == string(id.ecosystem) && slices.Contains(rivals, id.name) {
			jobs = append(jobs, job{row[1], rivals})
		}
	}
	return jobs
}
