package review

import (
	"context"
	"slices"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/syntax"
)

// A Pass gives a check the repository and the policy, and takes its findings. Once Err is set it takes no more.
type Pass struct {
	*repo.Repo
	Options

	check   Check
	report  Report
	waivers map[string][]waiver // by path
}

func newPass(ctx context.Context, c *change.Change, o Options) *Pass {
	r := repo.New(ctx, c, o.Cache)
	r.Brief = o.Lasting
	if o.Progress != nil {
		r.Progress = o.Progress
	}
	return &Pass{Repo: r, Options: o, waivers: map[string][]waiver{}}
}

// Report records a finding, and reports whether it stands: it is neither waived nor dismissed.
// One that is sure blocks if the policy says that this check does; any other is advice.
func (p *Pass) Report(f Finding, sure bool) (stands bool) {
	if !p.Covers(f.Path) {
		return false
	}
	f.Check, f.Blocking = p.check.Name, sure && slices.Contains(p.Block, p.check.Name)
	var waived, byChange bool
	if !p.Try(f.Path, func() { waived, byChange = p.isWaived(f) }) || p.Err() != nil {
		return false
	}
	switch {
	case slices.ContainsFunc(p.Dismiss, f.matches):
		p.report.Spared = append(p.report.Spared, f)
	case byChange:
		p.report.Waived = append(p.report.Waived, f)
	case !waived:
		p.report.Findings = append(p.report.Findings, f)
		return true
	}
	return false
}

// Spare records what is no finding, and is not fixed either.
func (p *Pass) Spare(f Finding) {
	if f.Check = p.check.Name; p.Err() == nil {
		p.report.Spared = append(p.report.Spared, f)
	}
}

// Skip records that a file could not be examined. The reason must hold no text from the repository that is not quoted.
func (p *Pass) Skip(path, reason string) {
	if p.Covers(path) {
		p.report.Skipped = append(p.report.Skipped, prose.Quote(path)+": "+reason)
	}
}

// Try does the running check's work on one file, unless time is up, and reports whether it ended well. A panic costs only that work.
func (p *Pass) Try(path string, work func()) bool {
	if p.Err() != nil {
		return false
	}
	if repo.Panics(work) {
		p.Skip(path, syntax.ErrInternal.Error()+" in "+p.check.Name)
		return false
	}
	return true
}

// Each tries some work on each of the edits in which findings are wanted.
func (p *Pass) Each(edits []*repo.Edit, work func(*repo.Edit)) {
	step := "Checking for " + p.check.Name
	for i, e := range edits {
		p.Repo.Progress(step, i+1, len(edits))
		if p.Covers(e.Path) {
			p.Try(e.Path, func() { work(e) })
		}
	}
}
