package review

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// swallowsByHabit reports whether an edited file let errors go before, or the files around it do, so that this is their design.
// A user who has guard block has said that it is not the project's.
func swallowsByHabit(p *Pass, e *edit) bool {
	lang := e.now.Lang
	return len(e.old.Matches(lang.Swallows, e.old.Whole()))+len(e.old.Matches(lang.Invents, e.old.Whole())) >= 2 ||
		!slices.Contains(p.Block, p.check) && isHabitAround(p, e, slices.Clone(p.paths()), func(name string) bool {
			text := p.text(name)
			return lang.Swallows.Matches(text) || lang.Invents.Matches(text)
		})
}

// silencesByHabit reports whether a suppression's file had one like it, or the files around it give no reason for theirs.
// One that hides dead code is no habit unless they hide some too.
func silencesByHabit(p *Pass, e *edit, s syntax.Suppression) bool {
	if slices.ContainsFunc(e.old.Suppressions(), func(was syntax.Suppression) bool { return was.Rules == s.Rules }) {
		return true
	}
	const mark syntax.Pattern = `^..[^\[(A-Z]*` // it ends where the codes of rules start
	own := mark.Find(e.now.Text[s.Start:s.End])[0]
	return isHabitAround(p, e, slices.Collect(p.mayHold(own)), func(name string) bool {
		return strings.Contains(p.text(name), own) && p.source(name) != nil && slices.ContainsFunc(p.source(name).Suppressions(), func(other syntax.Suppression) bool {
			return !other.Reason && (other.Rules == s.Rules || !strings.Contains(s.Rules, "dead_code"))
		})
	})
}

// isHabitAround reports whether two of some files do something. It asks the unchanged product files that are nearest to an edit.
func isHabitAround(p *Pass, e *edit, names []string, does func(name string) bool) bool {
	const sample = 60
	names = slices.DeleteFunc(names, func(name string) bool {
		return !e.now.Lang.Reads(name) || p.editOf(name) != nil || syntax.IsTest(name)
	})
	slices.SortStableFunc(names, func(a, b string) int { return distance(a, e.now.Path) - distance(b, e.now.Path) })
	others := 0
	for _, name := range names[:min(len(names), sample)] {
		if others += count(p.Context.Err() == nil && does(name)); others == 2 {
			return true
		}
	}
	return false
}
