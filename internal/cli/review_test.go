package cli

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/review/checks"
)

func TestInterruptLeavesStuckWorkBehind(t *testing.T) {
	interrupted := errors.New("interrupted")
	ctx, interrupt := context.WithCancelCause(t.Context())
	_, err := promptly(ctx, func() (reviewResult, error) {
		interrupt(interrupted)
		<-t.Context().Done()
		return reviewResult{}, nil
	})
	if !errors.Is(err, interrupted) {
		t.Errorf("got %v", err)
	}
}

func TestSARIFHasWhatGitHubNeeds(t *testing.T) {
	type text struct{ Text string }
	type run struct {
		Tool struct {
			Driver struct {
				Rules []struct{ FullDescription, Help text }
			}
		}
		Results []struct {
			PartialFingerprints struct{ PrimaryLocationLineHash string }
		}
	}
	fingerprints := func(findings ...review.Finding) (all []string) {
		var log struct{ Runs []run }
		data, err := json.Marshal(sarif(reviewResult{Findings: findings}))
		if err := errors.Join(err, json.Unmarshal(data, &log)); err != nil {
			t.Fatal(err)
		}
		for i, name := range checks.Names() {
			if rule := log.Runs[0].Tool.Driver.Rules[i]; rule.FullDescription.Text == "" || rule.Help.Text == "" {
				t.Errorf("%s: %+v", name, rule)
			}
		}
		for _, result := range log.Runs[0].Results {
			all = append(all, result.PartialFingerprints.PrimaryLocationLineHash)
		}
		return all
	}
	a, b := review.Finding{Check: "debug", Path: "a.js", Line: 1}, review.Finding{Check: "debug", Path: "b.js", Line: 1}
	first := fingerprints(a, a, b)
	if distinct := slices.Compact(slices.Sorted(slices.Values(first))); len(distinct) != 3 {
		t.Errorf("results share a fingerprint: %q", first)
	}
	b.Line, b.Message = 9, "reworded"
	if moved := fingerprints(b); moved[0] != first[2] {
		t.Errorf("%s became %s", first[2], moved[0])
	}
}

func TestAnnotationsEscapeTheRepositorysText(t *testing.T) {
	got := annotations(reviewResult{
		Findings: []review.Finding{{Check: "debug", Path: "a,line=9::b%0A\n::error::c", Line: 2, Message: "x\r\n::add-mask::y"}},
		Skipped:  []string{"###[group]\x1b"},
	})
	want := `::warning file=a%2Cline=9%3A%3Ab%250A%0A%3A%3Aerror%3A%3Ac,line=2,title=stile debug::"a,line=9::b%250A�::error::c":2 debug: x%0D%0A::add-mask::y
::notice title=stile::skipped: ### [group]�
`
	if !strings.HasPrefix(got, want) {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}
