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
	entry, reminder := t.judgeExit()
	if t.Need != nil {
		return
	}
	enforce := reminder != "" && !t.Policy.Observe
	entry.Observed = reminder != "" && !enforce
	switch {
	case t.exempt(m), ev.Ending == Final && m.ID != "" && !m.Running:
	case ev.Draft:
		if m.Draft != nil && m.Draft.Outcome == Reminded && m.Reminded {
			t.Log = append(t.Log, *m.Draft)
		}
		m.Draft = &entry
	default:
		t.Log = append(t.Log, entry)
	}
	m.InParts = m.InParts || ev.Ending == Paused && ev.Handback != ""
	if enforce {
		t.Block, m.Reminded, t.Idle = reminder, true, t.Idle && m.ID != ""
		if m.Kept = ev.Handback != "" && !m.InParts; m.Kept {
			t.Keep = m.key()
		}
		return
	}
	if m.Kept && ev.Handback != "" && ev.Ending != Paused && (prose.OnlyMarker(ev.Text) || strings.TrimSpace(ev.Text) == "") {
		t.Restore = m.key()
	}
	// Unnamed subagents finish together, when the last of their spawn calls returns.
	if ev.Ending != Paused && !ev.Draft && m.ID != unnamed {
		t.finish(m)
		t.Idle = t.Idle || m.ID == ""
	}
}

func (t *step) exempt(m *Member) bool {
	return t.level() == Off || hasName(t.Policy.Ponytail.SkipAgents, m.Type)
}

// judgeExit returns the log entry for an exit, and the reminder if it has earned one.
func (t *step) judgeExit() (entry Entry, reminder string) {
	m, ev := t.agent, t.ev
	pass := func(reason string) (Entry, string) {
		entry.Agent, entry.Gate, entry.Outcome, entry.Reason = m.name(), "ponytail", Passed, reason
		return entry, ""
	}
	marked := prose.Passes(ev.Text) || ev.Beside != "" && prose.Passes(ev.Beside+"\n"+ev.Text)
	switch {
	case t.exempt(m):
		return pass("exempt")
	case ev.Ending == Paused:
		return pass("not finished yet")
	case ev.Ending == Failed:
		return pass("aborted or failed")
	case t.world.Unsaved:
		return pass("state cannot be saved")
	case m.Reminded || ev.Reminded:
		entry.Gone = t.gone()
		return pass("already reminded")
	case ev.Ending == Final || m.LastChance:
		return pass("the host gives no further turn")
	}

	diff := t.diff()
	if diff.Unchanged && t.Policy.Ponytail.When != Always {
		return pass("changed nothing")
	}
	blocks := func(f Finding) bool { return f.Blocking || t.level() == Ultra }
	var skipped string
	if len(diff.Skipped) > 0 {
		skipped = "; not reviewed: " + strings.Join(diff.Skipped[:min(3, len(diff.Skipped))], "; ")
	}
	opening, reason := "unmarked", "no marker"
	if marked {
		if !slices.ContainsFunc(diff.Findings, blocks) {
			return pass("marker given" + skipped)
		}
		opening, reason = "contradicted", "marker given, but the diff has findings"
	}

	listed := diff.Findings[:min(maxListed, len(diff.Findings))]
	var list string
	m.Findings = nil
	for _, f := range listed {
		m.Findings = append(m.Findings, digest(f.Key))
		list += "\n- " + f.Text
		if !blocks(f) {
			list += " (advice)"
		}
	}
	if more := len(diff.Findings) - len(listed); more > 0 {
		list += fmt.Sprintf("\n%d more are not listed.", more)
	}
	if list != "" {
		list = text("findings") + list
		reason += ": " + listed[0].Text
	}
	entry = Entry{Agent: m.name(), Gate: "ponytail", Outcome: Reminded, Reason: reason + skipped, Findings: len(listed)}
	return entry, paragraphs(reminderMark+" "+text(opening), list, text("again"))
}

// diff is what the agent changed. It sets Need if that takes a look at the work tree.
func (t *step) diff() Diff {
	m := t.agent
	switch {
	case !m.Baseline:
		return Diff{Unchanged: m.Seen && !m.Armed}
	case t.world.Diff == nil:
		query := &DiffQuery{Agent: m.key()}
		if m.ID != "" {
			query.Scope = OwnFiles
			if m.Opaque {
				query.Scope = Unclaimed
			}
		}
		if t.level() != Lite {
			query.Review = &t.Policy.Review
		}
		t.Need = &Need{Diff: query}
		return Diff{}
	}
	for _, f := range t.world.Diff.Waived {
		if remember(&t.Noticed, digest(f.Key)) {
			t.notice("the agent waived a finding with a `ponytail:` comment: " + f.Text)
		}
	}
	return *t.world.Diff
}

// gone counts the findings in the agent's reminder that its diff no longer has.
func (t *step) gone() (n int) {
	if len(t.agent.Findings) == 0 {
		return 0
	}
	diff := t.diff()
	if !diff.Known {
		return 0
	}
	for _, key := range t.agent.Findings {
		if !slices.ContainsFunc(slices.Concat(diff.Findings, diff.Waived), func(f Finding) bool { return digest(f.Key) == key }) {
			n++
		}
	}
	return n
}

// retract takes back a reminder that the model never saw.
func (t *step) retract() {
	if m := t.agent; m.Draft != nil && m.Draft.Outcome == Reminded {
		m.Reminded, m.Kept, m.Findings, m.Draft = false, false, nil, nil
	}
}
