package gate

import (
	"fmt"
	"slices"
)

// holdCommit refuses a call that would commit findings in the agent's own work, once for each.
func (t *step) holdCommit() {
	m := t.agent
	if !t.ev.Tool.Commits || !t.Policy.Review.Commit || !t.reviews(m) || t.world.Unsaved {
		return
	}
	if t.world.Diff == nil {
		t.Need = &Need{Diff: t.query()}
		t.Need.Diff.Commit = true
		return
	}
	diff := *t.world.Diff
	entry := Entry{Agent: m.name(), Gate: "commit", Outcome: Refused, Observed: t.Policy.Observe}
	if diff.Failed {
		entry.Outcome, entry.Observed, entry.Reason = Unchecked, false, "not reviewed: "+some(diff.Skipped, "; ")
		t.Log = append(t.Log, entry)
		t.notice("a commit went through, " + entry.Reason)
		return
	}
	due := where(slices.Concat(t.enter(diff)), t.isDue)
	if len(due) == 0 {
		return
	}
	entry.Reason, entry.Findings = due[0].Text, min(len(due), maxListed)
	if len(due) > 1 {
		entry.Reason += fmt.Sprintf(" (and %d more)", len(due)-1)
	}
	if t.Log = append(t.Log, entry); entry.Observed {
		return
	}
	for _, o := range due {
		t.tell(m, o)
		o.Refused = true
	}
	t.Block = text("commit") + t.list(due)
	t.notice("stopped a commit once, for " + counted(len(due), "open finding") + ": " + entry.Reason)
}

func (t *step) isDue(o *OpenFinding) bool {
	if o.Refused || o.Committed || o.LeftOut {
		return false
	}
	// One that there is no room to remember would stop every commit.
	return (t.blocks(o.Finding) || o.Check == "debug") && slices.Contains(t.Open, o)
}
