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
	Reviewed int               `json:"reviewed,omitempty"` // the agent's steps before this round need not be looked at again
	Notices  []string          `json:"notices,omitempty"`
	Tally    Tally             `json:"tally,omitzero"`
	Raised   map[string]Remark `json:"raised,omitempty"` // the findings in its reminder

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
	for key, remark := range v.Raised {
		t.speak(key, remark)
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
	default:
		t.judgeWork(&v, final)
	}
	return v
}

func (t *step) query() *DiffQuery {
	q := &DiffQuery{Since: Mark{Round: t.agent.From}, Plans: t.Policy.Plans()}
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
	diff.Findings, diff.Waived = t.unwanted(diff.Findings), t.unwanted(diff.Waived)
	diff.Unclaimed.Findings = slices.DeleteFunc(t.unwanted(diff.Unclaimed.Findings), func(f Finding) bool { return !f.Blocking })
	marked := prose.Passes(ev.Text) || ev.Beside != "" && prose.Passes(ev.Beside+"\n"+ev.Text)
	excused := t.Policy.Ponytail.When == Findings || prose.IsJSON(ev.Text)
	blocked := slices.ContainsFunc(diff.Findings, t.blocks)
	v.Reviewed = t.Round + 1
	switch {
	case m.Phase == Extended || ev.Reminded:
		v.Reason, v.Gone = "already reminded", gone(m.Findings, diff)
		if m.Raised > 0 && len(diff.Skipped) == 0 {
			v.Tally.LinesCut = max(0, m.Lines-(diff.Added-diff.Removed))
		}
	case final:
		v.Reason = "the host gives no further turn"
	case diff.Unchanged && t.Policy.Ponytail.When != Always:
		if v.Reason = "changed nothing"; diff.Unclaimed.Files != nil {
			v.Reason = "no change is known to be its own"
		}
	case excused && blocked:
		t.remind(v, diff, "the diff has findings", "found", "")
	case excused:
		v.Reason = "no marker needed"
	case !marked:
		t.remind(v, diff, "no marker", "unmarked", text("again-marker"))
	case blocked:
		t.remind(v, diff, "marker given, but the diff has findings", "contradicted", text("again-marker"))
	default:
		v.Reason = "marker given"
	}
	if m.ID == "" && !v.Enforced() {
		t.account(v, diff)
	}
	if u := diff.Unclaimed; u.Files != nil && !v.Enforced() {
		v.Reason += "; unclaimed: " + some(u.Files, ", ")
		for _, f := range u.Findings[:min(len(u.Findings), maxNoted)] {
			v.Reason += "; " + f.Text
		}
	}
	t.sayUnreviewed(v, diff)
	for _, f := range diff.Waived {
		if remember(&t.Noticed, digest(f.Key)) {
			t.notice("the agent waived a finding with a comment: " + f.Text)
		}
	}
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

func (t *step) blocks(f Finding) bool { return f.Blocking || t.level() == Ultra }

// list gives the first findings a line each, and says how many it left out.
func (t *step) list(findings []Finding, most int, indent string) (lines string, more int) {
	for _, f := range findings[:min(most, len(findings))] {
		if lines += "\n" + indent + f.Text; !t.blocks(f) {
			lines += " (advice)"
		}
	}
	return lines, max(0, len(findings)-most)
}

func (t *step) remind(v *Verdict, diff Diff, reason, opening, closing string) {
	m := t.agent
	list, more := t.list(diff.Findings, maxListed, "- ")
	if more > 0 {
		list += fmt.Sprintf("\n%d more are not listed.", more)
	}
	if list != "" {
		list = text("findings") + list
		reason += ": " + diff.Findings[0].Text
	}
	v.Outcome, v.Reason, v.Findings, v.Observed = Reminded, reason, len(diff.Findings)-more, t.Policy.Observe
	if v.Observed {
		return
	}
	v.reminder = paragraphs(reminderMark+" "+text(opening), list, text("own"), strings.TrimSpace(text("again")+" "+closing))
	if t.ev.Afresh {
		v.reminder += " " + text("afresh")
	}
	if len(diff.Findings) > 1 {
		reason += fmt.Sprintf(" (and %d more)", len(diff.Findings)-1)
	}
	who := m.name()
	if m.ID == "" {
		who = "the agent"
	}
	v.Notices, v.Tally.ExtraTurns = append(v.Notices, "reminded "+who+", which gets one more turn: "+reason), 1
	m.Findings, m.Lines = nil, diff.Added-diff.Removed
	for _, f := range diff.Findings[:v.Findings] {
		m.Findings = append(m.Findings, digest(f.Key))
		put(&v.Raised, digest(f.Key), Remark{Check: f.Check}) // the lines cut in an extra turn are measured
	}
}

// gone counts the findings in a reminder that the diff no longer has.
func gone(listed []string, diff Diff) (n int) {
	for _, key := range listed {
		if diff.fixes(key) {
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
