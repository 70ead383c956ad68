package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
)

// reminderMark opens every reminder.
const reminderMark = "Ponytail check (from stile):"

// A Verdict is the outcome of an exit.
type Verdict struct {
	Entry
	Reviewed int      `json:"reviewed,omitempty"` // the agent's steps before this round need not be looked at again
	Notices  []string `json:"notices,omitempty"`
	Tally    Tally    `json:"tally,omitzero"`
	Closes   bool     `json:"closes,omitempty"` // it ends the chief's turn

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
	if m.Draft != nil && m.Draft.Enforced() {
		t.pronounce(m, *m.Draft) // the agent has answered it
	}
	v := t.judgeExit()
	if t.Need != nil {
		return
	}
	t.Round = max(t.Round, v.Reviewed)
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
	t.Tally.Add(v.Tally)
	for _, o := range t.Open {
		if v.Enforced() && slices.Contains(m.Findings, o.Key) {
			t.tell(m, o)
			o.Noted = 0 // the lines cut in an extra turn are measured as a whole
		} else if v.Closes {
			o.Shown, o.Noted = true, 0
		}
	}
	if v.Closes {
		t.Open, t.Fixed = where(t.Open, (*OpenFinding).lasts), 0
	}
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
		t.Need.Diff.Prepare = m.ID == "" && t.getsNotes(m)
	default:
		t.judgeWork(&v, final)
	}
	return v
}

func (t *step) query() *DiffQuery {
	q := &DiffQuery{Since: Mark{Round: t.agent.From}, Plans: t.Policy.Plans(), Open: t.Open, Raised: t.agent.Raised}
	if t.Working {
		q.Plan = t.Plan
	}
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
		diff.Altered = append(diff.Altered, "")
		diff.Skipped = append([]string{"the part of this turn that stile did not see"}, diff.Skipped...)
	}
	diff.Unclaimed.Findings = slices.DeleteFunc(t.unwanted(diff.Unclaimed.Findings), func(f Finding) bool { return !f.Blocking })
	fresh, earlier := t.enter(diff)
	t.keep(slices.Concat(fresh, earlier))
	if m.ID == "" {
		t.closeSettled(diff)
	}
	unraised := where(fresh, func(o *OpenFinding) bool { return !o.Kept && !o.Reminded && !o.Shown && !o.closed() })
	blocked := slices.ContainsFunc(unraised, func(o *OpenFinding) bool { return t.blocks(o.Finding) })
	marked := prose.Passes(ev.Text) || ev.Beside != "" && prose.Passes(ev.Beside+"\n"+ev.Text)
	excused := t.needsNoMarker() || t.wroteOnlyPlans(diff)
	v.Reviewed = t.Round + 1
	switch {
	case m.Phase == Extended || ev.Reminded:
		v.Reason, v.Gone, v.Tally.LinesCut = "already reminded", gone(m.Findings, diff), max(0, diff.Shrunk[""].Net)
	case final:
		v.Reason = "the host gives no further turn"
	case diff.Altered == nil && t.Policy.Ponytail.When != Always:
		if v.Reason = "changed nothing"; diff.Unclaimed.Files != nil {
			v.Reason = "no change is known to be its own"
		}
	case excused && blocked:
		t.remind(v, unraised, "the diff has findings", "found", "")
	case excused && !marked:
		v.Reason = "no marker needed"
	case !marked:
		t.remind(v, unraised, "no marker", "unmarked", text("again-marker"))
	case blocked:
		t.remind(v, unraised, "marker given, but the diff has findings", "contradicted", text("again-marker"))
	default:
		v.Reason = "marker given"
	}
	if m.ID == "" && !v.Enforced() {
		t.account(v, diff)
	}
	t.sayUnreviewed(v, diff)
	for _, f := range t.unwanted(diff.Waived) {
		if remember(&t.Noticed, f.Key) {
			t.notice("the agent waived a finding with a comment: " + f.Text)
		}
	}
}

func (t *step) needsNoMarker() bool {
	return t.Policy.Ponytail.When == Findings || prose.IsJSON(t.ev.Text)
}

func (t *step) wroteOnlyPlans(diff Diff) bool {
	return diff.Altered != nil && !slices.ContainsFunc(diff.Altered, func(file string) bool { return !t.isArtifact(file) })
}

// sayUnreviewed tells the user what a review left out. Git will be as slow in the next turn, so that is told once.
func (t *step) sayUnreviewed(v *Verdict, diff Diff) {
	const opening = "not reviewed: "
	all := slices.Clone(diff.Skipped)
	for _, tree := range diff.Slow {
		slow := tree + ": git status took too long, so only the files that the agent's calls named were reviewed"
		t.noticeOnce(opening + slow)
		all = append(all, slow)
	}
	if len(diff.Skipped) > 0 {
		v.Notices = append(v.Notices, opening+some(diff.Skipped, "; "))
	}
	if len(all) > 0 {
		if v.Reason += "; " + opening + some(all, "; "); v.Outcome == Passed {
			v.Outcome = Unchecked
		}
	}
}

func (t *step) remind(v *Verdict, findings []*OpenFinding, reason, opening, closing string) {
	m, list := t.agent, ""
	if len(findings) > 0 {
		list = text("findings") + " " + t.howToKeep() + t.list(findings)
		reason += ": " + findings[0].Text
	}
	v.Outcome, v.Reason, v.Findings, v.Observed = Reminded, reason, min(len(findings), maxListed), t.Policy.Observe
	if v.Observed {
		return
	}
	v.reminder = paragraphs(reminderMark+" "+text(opening), list, text("own"), strings.TrimSpace(text("again")+" "+closing))
	if t.ev.Afresh {
		v.reminder += " " + text("afresh")
	}
	if len(findings) > 1 {
		reason += fmt.Sprintf(" (and %d more)", len(findings)-1)
	}
	who := m.name()
	if m.ID == "" {
		who = "the agent"
	}
	v.Notices, v.Tally.ExtraTurns = append(v.Notices, "reminded "+who+", which gets one more turn: "+reason), 1
	m.Findings = nil
	for _, o := range findings[:v.Findings] {
		m.Findings, o.Reminded = append(m.Findings, o.Key), true
	}
}

// gone counts the findings in a reminder that are fixed, and not just out of sight.
func gone(listed []string, diff Diff) (n int) {
	for _, key := range listed {
		if diff.lacks(key) && !hasKey(diff.Waived, key) && !hasKey(diff.Spared, key) && !slices.Contains(diff.Away, key) {
			n++
		}
	}
	return n
}

// retract takes back a reminder that the model never saw.
func (t *step) retract() {
	if m := t.agent; m.Draft != nil && m.Draft.Enforced() {
		m.move(withdrawn)
		for _, o := range t.Open {
			o.Reminded = o.Reminded && !slices.Contains(m.Findings, o.Key)
		}
		m.Report, m.Raised, m.Findings, m.Draft = Whole, 0, nil, nil
	}
}
