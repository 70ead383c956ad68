package gate

import (
	"fmt"
	"slices"
	"strings"
)

// A Remark is a finding that an agent was told of.
type Remark struct {
	Check string `json:"check"`
	Cut   int    `json:"cut,omitempty"` // the lines to count as cut if it is fixed
}

// Tally counts what stile did.
type Tally struct {
	Checked    int              `json:"turns_checked"`   // turns that changed files, and were reviewed whole
	Unchecked  int              `json:"turns_unchecked"` // those that were not
	ExtraTurns int              `json:"extra_turns"`
	LinesCut   int              `json:"lines_cut"`
	Denials    int              `json:"denials"`
	Checks     map[string]Count `json:"checks"`
}

// Count is of one check's findings.
type Count struct {
	Found int `json:"found"`
	Fixed int `json:"fixed"`
}

// Add adds other to t.
func (t *Tally) Add(other Tally) {
	t.Checked += other.Checked
	t.Unchecked += other.Unchecked
	t.ExtraTurns += other.ExtraTurns
	t.LinesCut += other.LinesCut
	t.Denials += other.Denials
	for check, n := range other.Checks {
		t.count(check, n)
	}
}

// IsZero reports whether nothing was counted.
func (t Tally) IsZero() bool {
	return t.Checked+t.Unchecked+t.ExtraTurns+t.LinesCut+t.Denials+len(t.Checks) == 0
}

func (t *Tally) count(check string, n Count) {
	put(&t.Checks, check, Count{t.Checks[check].Found + n.Found, t.Checks[check].Fixed + n.Fixed})
}

// speak notes that an agent is told of a finding, which counts as found the first time.
func (t *step) speak(key string, remark Remark) {
	_, again := t.Spoken[key]
	if again || len(t.Spoken) < maxRemembered {
		put(&t.Spoken, key, remark)
	}
	if _, kept := t.Spoken[key]; kept && !again {
		t.Tally.count(remark.Check, Count{Found: 1})
	}
}

// maxNoted is how many findings a note or a receipt lists.
const maxNoted = 3

// note tells an agent of lasting findings in what it has just written, once each.
func (t *step) note() {
	fresh := slices.DeleteFunc(t.unwanted(t.world.Diff.Findings), func(f Finding) bool {
		_, spoken := t.Spoken[digest(f.Key)]
		return spoken
	})
	if fresh = fresh[:min(len(fresh), maxNoted, maxRemembered-len(t.Spoken))]; len(fresh) == 0 || t.world.Unsaved {
		return
	}
	for _, f := range fresh {
		t.speak(digest(f.Key), Remark{f.Check, f.Cut})
	}
	list, _ := t.list(fresh, maxNoted, "- ")
	t.say(text("note") + list)
}

// fixes reports whether the finding with this digest is gone, and not just out of sight.
func (d Diff) fixes(key string) bool {
	return len(d.Skipped) == 0 && !slices.ContainsFunc(slices.Concat(d.Findings, d.Waived, d.Spared), func(f Finding) bool { return digest(f.Key) == key })
}

// account closes the chief's turn: it counts what came of it, and writes the receipt.
func (t *step) account(v *Verdict, diff Diff) {
	fixed := 0
	for key, remark := range t.Spoken {
		if t.level() != Lite && diff.fixes(key) {
			fixed++
			v.Tally.count(remark.Check, Count{Fixed: 1})
			v.Tally.LinesCut += remark.Cut
		}
	}
	for _, f := range diff.Findings {
		if _, spoken := t.Spoken[digest(f.Key)]; !spoken {
			v.Tally.count(f.Check, Count{Found: 1})
		}
	}
	files := diff.Files + len(diff.Unclaimed.Files)
	if diff.Unchanged && fixed+files == 0 {
		return
	}
	whole := t.level() != Lite && len(diff.Skipped)+len(diff.Unread)+len(diff.Slow) == 0 && (files > 0 || diff.Unchanged)
	if whole {
		v.Tally.Checked = 1
	} else {
		v.Tally.Unchecked = 1
	}
	if when := t.Policy.Ponytail.Receipt; when != Never && (when != Findings || len(diff.Findings)+len(diff.Unclaimed.Findings) > 0) {
		v.Notices = append(v.Notices, t.receipt(diff, fixed, whole))
	}
}

func (t *step) receipt(diff Diff, fixed int, whole bool) string {
	parts := []string{fmt.Sprintf("+%d −%d in %s", diff.Added, diff.Removed, counted(diff.Files, "file"))}
	if diff.Files == 0 && diff.Unclaimed.Files != nil {
		parts = []string{"no change is known to be the agent's"}
	} else if diff.Files == 0 && !diff.Unchanged {
		parts = []string{"no change that stile could review"}
	}
	if fixed > 0 {
		parts = append(parts, counted(fixed, "finding")+" fixed")
	}
	switch n := len(diff.Findings); {
	case n > 0 && fixed > 0:
		parts = append(parts, fmt.Sprint(n, " left:"))
	case n > 0:
		parts = append(parts, counted(n, "finding")+":")
	case diff.Files == 0 || len(diff.Unclaimed.Findings) > 0:
	case t.level() == Lite:
		parts = append(parts, "not reviewed at level lite")
	case !whole:
		parts = append(parts, "no findings in what was read")
	case fixed > 0:
		parts = append(parts, "none left")
	default:
		parts = append(parts, "no findings")
	}
	list, more := t.list(diff.Findings, maxNoted+1, "  ")
	if more > 0 {
		list += fmt.Sprintf("\n  and %d more: see `stile review`", more)
	}
	if u := diff.Unclaimed; u.Files != nil {
		findings, more := t.list(u.Findings, maxNoted, "    ")
		if list += "\n  unclaimed, so no agent was told: " + some(u.Files, ", ") + findings; more > 0 {
			list += fmt.Sprintf("\n    and %d more: see `stile review`", more)
		}
	}
	if len(diff.Unread) > 0 {
		list += "\n  not read: " + strings.Join(diff.Unread, ", ")
	}
	return strings.Join(parts, ", ") + list
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// some joins the first few items, and counts the rest.
func some(items []string, separator string) string {
	if len(items) > maxNoted {
		items = append(slices.Clone(items[:maxNoted]), fmt.Sprintf("and %d more", len(items)-maxNoted))
	}
	return strings.Join(items, separator)
}
