package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/review/checks"
)

// A reviewFilter chooses the findings to show. The zero filter shows them all.
type reviewFilter struct {
	checks   []string
	blocking bool
}

// validate refuses a mistyped check, which would pass as clean.
func (f reviewFilter) validate() error {
	for _, name := range f.checks {
		if !slices.Contains(checks.Names(), name) {
			return fmt.Errorf("unknown check %q; the checks are %s", name, strings.Join(checks.Names(), ", "))
		}
	}
	return nil
}

func (f reviewFilter) hides(finding review.Finding) bool {
	if f.blocking && !finding.Blocking {
		return true
	}
	return len(f.checks) > 0 && !slices.Contains(f.checks, finding.Check)
}

// apply leaves the chosen findings in a result, and counts them. What was not examined stays.
func (f reviewFilter) apply(r *reviewResult) {
	found := len(r.Findings)
	r.Findings, r.Waived = slices.DeleteFunc(r.Findings, f.hides), slices.DeleteFunc(r.Waived, f.hides)
	r.Filtered = found - len(r.Findings)
	r.Checks = map[string]total{}
	for _, finding := range r.Findings {
		t := r.Checks[finding.Check]
		if finding.Blocking {
			t.Blocking++
		} else {
			t.Advisory++
		}
		r.Checks[finding.Check] = t
	}
}

// A total counts one check's findings.
type total struct {
	Blocking int `json:"blocking"`
	Advisory int `json:"advisory"`
}

func (t total) sum() int { return t.Blocking + t.Advisory }

// byCheck lists the totals, largest first.
func byCheck(totals map[string]total) string {
	names := slices.SortedFunc(maps.Keys(totals), func(a, b string) int {
		return cmp.Or(totals[b].sum()-totals[a].sum(), cmp.Compare(a, b))
	})
	var parts []string
	for _, name := range names {
		part := fmt.Sprintf("%s %d", name, totals[name].sum())
		if blocking := totals[name].Blocking; blocking > 0 {
			part += fmt.Sprintf(" (%d blocking)", blocking)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}
