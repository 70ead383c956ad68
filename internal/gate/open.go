package gate

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
)

// An OpenFinding is one in the session's own work. It stays until it is fixed, waived, dismissed or committed.
type OpenFinding struct {
	Finding
	Round int `json:"round,omitempty"` // in which it was found
	Noted int `json:"noted,omitempty"` // the round that began with its note, until a reminder or a receipt follows

	Told     bool `json:"told,omitempty"`     // some agent knows of it
	Heard    bool `json:"heard,omitempty"`    // the chief does
	Kept     bool `json:"kept,omitempty"`     // an agent says that the user wants it
	Reminded bool `json:"reminded,omitempty"` // it has had its one reminder
	Refused  bool `json:"refused,omitempty"`  // it has stopped its one commit
	Shown    bool `json:"shown,omitempty"`    // a turn has ended with it
	Away     bool `json:"away,omitempty"`     // git has taken its lines out, and may bring them back
}

// maxOpen bounds the state, which every event reads. Blocking findings come first.
const maxOpen = 1000

// closed reports whether a commit has closed it. It stays in the list until the turn ends, since the turn's diff still has it.
func (o *OpenFinding) closed() bool { return o.Committed && o.Told }

func (o *OpenFinding) lasts() bool { return !o.closed() && o.Text != "" }

// Describe is its line for the user.
func (o *OpenFinding) Describe(blocks bool) string {
	var states []string
	add := func(is bool, state string) {
		if is {
			states = append(states, state)
		}
	}
	add(!blocks, "advice")
	add(o.Shown, "still open")
	add(o.Kept, "kept")
	add(o.Committed, "committed")
	if states == nil {
		return o.Text
	}
	return o.Text + " (" + strings.Join(states, ", ") + ")"
}

// StillOpen lists the session's open findings.
func (s *State) StillOpen() []*OpenFinding {
	return where(s.Open, func(o *OpenFinding) bool { return o.lasts() && !o.Away })
}

func where(all []*OpenFinding, keep func(*OpenFinding) bool) []*OpenFinding {
	return slices.DeleteFunc(slices.Clone(all), func(o *OpenFinding) bool { return !keep(o) })
}

func hasKey(findings []Finding, key string) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Key == key })
}

func (s *State) opened(key string) *OpenFinding {
	if i := slices.IndexFunc(s.Open, func(o *OpenFinding) bool { return o.Key == key }); i >= 0 {
		return s.Open[i]
	}
	return nil
}

// enter brings the open findings up to date with a review, and opens the new ones.
// It returns those that the review has: first of the work since the agent's last one, then of its earlier work.
func (t *step) enter(diff Diff) (fresh, earlier []*OpenFinding) {
	all := t.unwanted(slices.Concat(diff.Findings, diff.Earlier))
	for _, f := range all {
		isFresh, o := hasKey(diff.Findings, f.Key), t.opened(f.Key)
		if o == nil {
			o = t.moved(f, diff)
		}
		if o == nil && isFresh {
			o = &OpenFinding{Round: t.Round}
			if len(t.Open) < maxOpen {
				t.Open = append(t.Open, o)
			}
		}
		switch {
		case o == nil || slices.Contains(fresh, o):
		case isFresh:
			o.Finding, o.Away, fresh = f, false, append(fresh, o)
		default:
			o.Finding, o.Away, earlier = f, false, append(earlier, o)
		}
	}
	return fresh, earlier
}

// MayHaveMovedTo reports whether f says the same of the same name, in another file.
func (o *OpenFinding) MayHaveMovedTo(f Finding) bool {
	return f.Subject != "" && o.Check == f.Check && o.Subject == f.Subject && o.File != f.File
}

// moved finds the open finding whose subject has gone to f's file.
func (t *step) moved(f Finding, diff Diff) *OpenFinding {
	for _, o := range t.Open {
		if o.MayHaveMovedTo(f) && diff.lacks(o.Key) {
			return o
		}
	}
	return nil
}

// lacks reports whether a review has looked for a finding, and found that it is gone.
func (d Diff) lacks(key string) bool {
	return slices.Contains(d.Rechecked, key) && !hasKey(d.Findings, key) && !hasKey(d.Earlier, key)
}

// closeSettled takes out what the chief's review no longer has, and counts what was fixed.
func (t *step) closeSettled(diff Diff) {
	excused := slices.Concat(diff.Waived, diff.Spared)
	counted := map[string]int{} // lines cut, by file
	t.Open = where(t.Open, func(o *OpenFinding) bool {
		if hasKey(excused, o.Key) || len(t.unwanted([]Finding{o.Finding})) == 0 {
			return false
		} else if !diff.lacks(o.Key) {
			return true
		}
		if o.Away = o.Away || slices.Contains(diff.Away, o.Key); o.Away {
			return true
		}
		shrunk := diff.Shrunk[o.Key]
		if o.Noted > 0 && o.File != "" && shrunk.Went == 0 {
			return false // what drew the note still stands: it was the first step of a move
		}
		if o.Told || o.Shown {
			t.Fixed++
		}
		if o.Told {
			t.Tally.count(o.Check, Count{Fixed: 1})
			cut := max(0, min(o.Cut, shrunk.Net-counted[o.File]))
			t.Tally.LinesCut, counted[o.File] = t.Tally.LinesCut+cut, counted[o.File]+cut
		}
		return false
	})
}

// tell notes that an agent knows of a finding, which counts as found if nobody did.
func (t *step) tell(m *Member, o *OpenFinding) {
	if !o.Told && !o.Shown {
		t.Tally.count(o.Check, Count{Found: 1})
	}
	o.Told, o.Heard = true, o.Heard || m.ID == ""
}

// keep notes the findings that an answer says it has kept.
func (t *step) keep(findings []*OpenFinding) {
	said := []string{t.ev.Beside, t.ev.Text}
	for _, message := range slices.DeleteFunc(said, prose.IsJSON) {
		kept := prose.KeptAtMarker(message)
		if kept == "" && t.needsNoMarker() {
			kept = prose.KeptAtEnd(message)
		}
		for _, o := range findings {
			if kept != "" && (kept.NamesFile(o.File) || namesSubject(kept, o.Finding)) {
				o.Kept = true
				t.tell(t.agent, o)
			}
		}
	}
}

// namesSubject takes a call such as "it.only" by its last part too.
func namesSubject(kept prose.Kept, f Finding) bool {
	return kept.Names(f.Subject) || f.Check == "debug" && kept.Names(strings.TrimPrefix(path.Ext(f.Subject), "."))
}

// maxNoted is how many findings a note lists.
const maxNoted = 3

// note tells an agent of lasting findings in what it has just written, once each.
func (t *step) note() {
	t.Late = t.Late || t.world.Diff.Failed
	for _, file := range t.world.Diff.Skipped {
		remember(&t.TooLong, file)
	}
	fresh, _ := t.enter(*t.world.Diff)
	fresh = where(fresh, func(o *OpenFinding) bool { return !o.Told && slices.Contains(t.Open, o) })
	if fresh = fresh[:min(len(fresh), maxNoted)]; len(fresh) == 0 || t.world.Unsaved {
		return
	}
	t.Round++
	for _, o := range fresh {
		t.tell(t.agent, o)
		o.Noted = t.Round
	}
	t.say(text("note") + " " + t.howToKeep() + t.list(fresh))
}

// refer gives the chief, beside the user's message, the open findings that it has not heard of.
func (t *step) refer() {
	unheard := where(t.StillOpen(), func(o *OpenFinding) bool { return o.Shown && !o.Heard })
	if len(unheard) == 0 || !t.reviews(t.agent) || t.Policy.Observe || t.world.Unsaved {
		return
	}
	for _, o := range unheard {
		t.tell(t.agent, o)
	}
	t.Aside = text("reference") + t.list(unheard)
}

// reviews reports whether an agent's work is put to the checks.
func (t *step) reviews(m *Member) bool { return !t.exempt(m) && t.level() != Lite }

// maxListed is how many findings an agent is given at once.
const maxListed = 10

// list gives an agent some findings, a line each.
func (t *step) list(findings []*OpenFinding) (lines string) {
	for _, o := range findings[:min(maxListed, len(findings))] {
		if lines += "\n- " + o.Text; !t.blocks(o.Finding) {
			lines += " (advice)"
		}
	}
	if more := len(findings) - maxListed; more > 0 {
		lines += fmt.Sprintf("\n%d more are not listed: `stile status` has them.", more)
	}
	return lines
}

func (t *step) blocks(f Finding) bool { return f.Blocking || t.level() == Ultra }

// howToKeep says that what the user asked for stays, and how to say so.
func (t *step) howToKeep() string {
	if t.Policy.Ponytail.When == Findings {
		return text("keep-unmarked")
	}
	return text("keep")
}
