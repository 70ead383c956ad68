package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
)

// reminderMark opens every reminder.
const reminderMark = "Ponytail check (from stile):"

// maxListed is how many findings a reminder lists.
const maxListed = 10

// A Verdict is the outcome of an exit.
type Verdict struct {
	Entry
	Reviewed int      `json:"reviewed,omitempty"` // the agent's steps before this round need not be looked at again
	Notices  []string `json:"notices,omitempty"`

	reminder string
}

// Enforced reports whether the agent was given another turn.
func (v Verdict) Enforced() bool { return v.Outcome == Reminded && !v.Observed }

// exit is the exit gate.
func (t *step) exit() {
	m, ev := t.agent, t.ev
	if ev.Handback != "" {
		t.admitIfUnseen()
	}
	if m.Refused {
		t.Refusal = t.refusal()
		m.Running = false
		return
	}
	v := t.judgeExit()
	if t.Need != nil {
		return
	}
	t.Round = max(t.Round, v.Reviewed)
	if m.Draft != nil && m.Draft.Enforced() {
		t.pronounce(m, *m.Draft) // the agent has answered it
	}
	if m.Draft = nil; ev.Draft {
		m.Draft = &v
	}
	switch {
	case v.Enforced():
		t.Block, t.Idle = v.reminder, t.Idle && m.ID != ""
		m.Raised = v.Reviewed
		if m.move(reminded); ev.Handback != "" && m.Report == Whole {
			t.Keep, m.Report = Key(m.ID), Kept
		}
	case ev.Ending == Paused && ev.Handback != "":
		m.Report = InParts
	case m.Report == Kept && ev.Handback != "" && (prose.OnlyMarker(ev.Text) || strings.TrimSpace(ev.Text) == ""):
		t.Restore = Key(m.ID)
	}
	if ev.Draft {
		return
	}
	t.pronounce(m, v)
	// Unnamed subagents finish together, when the last of their spawn calls returns.
	if !v.Enforced() && ev.Ending != Paused && m.ID != unnamed {
		t.finish(m)
		t.Idle = t.Idle || m.ID == ""
	}
}

// pronounce logs a verdict that stands, and tells the user. Unnamed subagents' work stays until the last has ended.
func (t *step) pronounce(m *Member, v Verdict) {
	if v.Outcome != "" {
		t.Log = append(t.Log, v.Entry)
	}
	t.Notices = append(t.Notices, v.Notices...)
	if v.Reviewed > 0 && !v.Enforced() && m.ID != unnamed {
		t.reviewed(m, v.Reviewed)
	}
}

func (t *step) exempt(m *Member) bool {
	return t.level() == Off || hasName(t.Policy.Ponytail.SkipAgents, m.Type)
}

// judgeExit gives the verdict on an exit. One with no Outcome is not logged.
func (t *step) judgeExit() (v Verdict) {
	m, ev := t.agent, t.ev
	v.Entry = Entry{Agent: m.name(), Gate: "ponytail", Outcome: Passed}
	final := ev.Ending == Final || m.Phase == Last
	switch {
	case t.exempt(m):
		return Verdict{Reviewed: t.Round + 1}
	case final && m.ID != "" && !m.Running: // it has handed back already
		return Verdict{}
	case ev.Ending == Paused:
		v.Reason = "not finished yet"
	case ev.Ending == Failed:
		v.Reason = "aborted or failed"
	case t.world.Unsaved:
		v.Outcome, v.Reason = Unchecked, "state cannot be saved"
	case t.world.Diff == nil:
		t.Need = &Need{Diff: t.query()}
	default:
		t.judgeWork(&v, final)
	}
	return v
}

func (t *step) query() *DiffQuery {
	q := &DiffQuery{Since: Mark{Round: t.agent.From}}
	if t.agent.ID != "" {
		q.Since.Agent = Key(t.agent.ID)
	}
	if t.level() != Lite {
		q.Review = &t.Policy.Review
	}
	return q
}

// judgeWork holds a real exit to the diff.
func (t *step) judgeWork(v *Verdict, final bool) {
	m, ev, diff := t.agent, t.ev, *t.world.Diff
	if m.Phase == Unseen {
		diff.Unchanged, diff.Skipped = false, append([]string{"the part of this turn that stile did not see"}, diff.Skipped...)
	}
	marked := prose.Passes(ev.Text) || ev.Beside != "" && prose.Passes(ev.Beside+"\n"+ev.Text)
	v.Reviewed = t.Round + 1
	switch {
	case m.Phase == Extended || ev.Reminded:
		v.Reason, v.Gone = "already reminded", gone(m.Findings, diff)
	case final:
		v.Reason = "the host gives no further turn"
	case diff.Unchanged && t.Policy.Ponytail.When != Always:
		v.Reason = "changed nothing"
	case !marked:
		t.remind(v, "unmarked", "no marker", diff.Findings)
	case slices.ContainsFunc(diff.Findings, t.blocks):
		t.remind(v, "contradicted", "marker given, but the diff has findings", diff.Findings)
	default:
		v.Reason = "marker given"
	}
	if len(diff.Skipped) > 0 {
		skipped := "not reviewed: " + some(diff.Skipped, "; ")
		if v.Reason += "; " + skipped; v.Outcome == Passed {
			v.Outcome = Unchecked
		}
		v.Notices = append(v.Notices, skipped)
	}
	for _, f := range diff.Waived {
		if remember(&t.Noticed, digest(f.Key)) {
			t.notice("the agent waived a finding with a comment: " + f.Text)
		}
	}
}

// some joins the first few items, and counts the rest.
func some(items []string, separator string) string {
	const few = 3
	if len(items) <= few {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:few], separator), separator, len(items)-few)
}

func (t *step) blocks(f Finding) bool { return f.Blocking || t.level() == Ultra }

func (t *step) remind(v *Verdict, opening, reason string, findings []Finding) {
	listed := findings[:min(maxListed, len(findings))]
	var list string
	t.agent.Findings = nil
	for _, f := range listed {
		t.agent.Findings = append(t.agent.Findings, digest(f.Key))
		list += "\n- " + f.Text
		if !t.blocks(f) {
			list += " (advice)"
		}
	}
	if more := len(findings) - len(listed); more > 0 {
		list += fmt.Sprintf("\n%d more are not listed.", more)
	}
	if list != "" {
		list = text("findings") + list
		reason += ": " + listed[0].Text
	}
	v.Outcome, v.Reason, v.Findings, v.Observed = Reminded, reason, len(listed), t.Policy.Observe
	v.reminder = paragraphs(reminderMark+" "+text(opening), list, text("own"), text("again"))
}

// gone counts the findings in a reminder that the diff no longer has. A review with gaps shows none to be gone.
func gone(listed []string, diff Diff) (n int) {
	for _, key := range listed {
		if len(diff.Skipped) == 0 && !slices.ContainsFunc(slices.Concat(diff.Findings, diff.Waived), func(f Finding) bool { return digest(f.Key) == key }) {
			n++
		}
	}
	return n
}

// retract takes back a reminder that the model never saw.
func (t *step) retract() {
	if m := t.agent; m.Draft != nil && m.Draft.Enforced() {
		m.move(withdrawn)
		m.Report, m.Raised, m.Findings, m.Draft = Whole, 0, nil, nil
	}
}
