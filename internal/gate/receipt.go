package gate

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
)

// How many findings are listed on a receipt, and on a line of the log.
const (
	maxOnReceipt = 4
	maxLogged    = 20
)

// account closes the chief's turn: it counts what came of it, and writes the receipt.
func (t *step) account(v *Verdict, diff Diff) {
	v.Closes = true
	r := receipt{step: t, Diff: diff}
	r.fresh = where(t.Open, func(o *OpenFinding) bool { return !o.Shown && !o.Away && o.Text != "" })
	r.older = where(t.StillOpen(), func(o *OpenFinding) bool { return o.Shown })
	for _, o := range r.fresh {
		if !o.Told {
			v.Tally.count(o.Check, Count{Found: 1})
		}
	}
	files := diff.Files + len(diff.Unclaimed.Files)
	if diff.Altered == nil && t.Fixed+files == 0 {
		return
	}
	if v.Open = r.lines(); diff.Unclaimed.Files != nil {
		v.Reason += "; unclaimed: " + some(diff.Unclaimed.Files, ", ")
		for _, f := range diff.Unclaimed.Findings {
			v.Open = append(v.Open, f.Text+" (unclaimed)")
		}
	}
	v.Open = v.Open[:min(len(v.Open), maxLogged)]
	allRead := len(diff.Skipped)+len(diff.Unread)+len(diff.Slow) == 0
	if r.whole = t.level() != Lite && allRead && (files > 0 || diff.Altered == nil); r.whole {
		v.Tally.Checked = 1
	} else {
		v.Tally.Unchecked = 1
	}
	if when := t.Policy.Ponytail.Receipt; when != Never && (when != Findings || len(r.fresh)+len(diff.Unclaimed.Findings) > 0) {
		v.Notices = append(v.Notices, r.headline()+r.body())
	}
}

// A receipt is what the user is told of a turn.
type receipt struct {
	*step
	Diff
	fresh, older []*OpenFinding
	whole        bool // all of the change was reviewed
}

func (r receipt) headline() string {
	var parts []string
	switch {
	case r.Files > 0 || r.Altered == nil && r.Unclaimed.Files == nil:
		parts = append(parts, fmt.Sprintf("+%d −%d in %s", r.Added, r.Removed, counted(r.Files, "file")))
	case r.Unclaimed.Files != nil:
		parts = append(parts, "no change is known to be the agent's")
	default:
		parts = append(parts, "no change that stile could review")
	}
	if r.Fixed > 0 {
		parts = append(parts, counted(r.Fixed, "finding")+" fixed")
	}
	switch n := len(r.fresh); {
	case n > 0 && r.Fixed > 0 && len(r.older) == 0:
		parts = append(parts, fmt.Sprint(n, " left"))
	case n > 0 && len(r.older) == 0:
		parts = append(parts, counted(n, "finding"))
	case n > 0:
		parts = append(parts, counted(n, "new finding"))
	case r.Files > 0 && r.level() == Lite:
		parts = append(parts, "not reviewed at level lite")
	case r.Files == 0 || len(r.older)+len(r.Unclaimed.Findings) > 0:
	case !r.whole:
		parts = append(parts, "no findings in what was read")
	case r.Fixed > 0:
		parts = append(parts, "none left")
	default:
		parts = append(parts, "no findings")
	}
	if len(r.older) > 0 {
		parts = append(parts, fmt.Sprint(len(r.older), " still open"))
	}
	if len(r.fresh)+len(r.older) > 0 {
		return strings.Join(parts, ", ") + ":"
	}
	return strings.Join(parts, ", ")
}

func (r receipt) body() string {
	body := indented(r.lines(), maxOnReceipt, "  ", "stile status")
	if r.Unclaimed.Files != nil {
		var findings []string
		for _, f := range r.Unclaimed.Findings {
			findings = append(findings, f.Text)
		}
		body += "\n  unclaimed, so no agent was told: " + some(r.Unclaimed.Files, ", ") + indented(findings, maxOnReceipt-1, "    ", "stile review")
	}
	if len(r.Unread) > 0 {
		body += "\n  not read: " + strings.Join(r.Unread, ", ")
	}
	if named := len(r.Findings) - len(r.unwanted(r.Findings)); named > 0 {
		body += "\n  left out, since you named it: " + counted(named, "finding") + "; see `stile review`"
	}
	if r.Late {
		body += "\n  notes stopped for this turn, since one took too long"
	} else if r.TooLong != nil {
		body += "\n  too long for notes, so checked only now: " + some(r.TooLong, ", ")
	}
	if r.Tasks > 0 {
		file := path.Base(strings.ReplaceAll(r.Plan, `\`, "/"))
		body += fmt.Sprintf("\n  plan %s: %d of %s ticked", prose.Quote(strings.TrimSuffix(file, path.Ext(file))), r.Ticked, counted(r.Tasks, "task"))
	}
	return body
}

// lines lists what is new, and then what is still open. In each, blocking findings come first.
func (r receipt) lines() (lines []string) {
	for _, group := range [][]*OpenFinding{r.fresh, r.older} {
		blocks := func(o *OpenFinding) bool { return r.blocks(o.Finding) }
		for _, o := range slices.Concat(where(group, blocks), slices.DeleteFunc(slices.Clone(group), blocks)) {
			lines = append(lines, o.Describe(blocks(o)))
		}
	}
	return lines
}

// indented gives the first few items a line each, and names the command that has the rest.
func indented(items []string, most int, indent, command string) (lines string) {
	for _, item := range items[:min(most, len(items))] {
		lines += "\n" + indent + item
	}
	if len(items) > most {
		lines += fmt.Sprintf("\n%sand %d more: see `%s`", indent, len(items)-most, command)
	}
	return lines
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
