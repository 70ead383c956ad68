package review

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// swallowsByHabit returns a test of whether an edited file let errors go before, or the files around it do, so that this is their design.
// A user who has guard block has said that it is not the project's.
func swallowsByHabit(p *Pass) func(*edit) bool {
	own, around := map[*edit]bool{}, map[string]bool{}
	return func(e *edit) bool {
		lang, folder := e.now.Lang, path.Dir(e.now.Path)+"/*"+path.Ext(e.now.Path)
		if _, known := own[e]; !known {
			own[e] = len(e.old.Matches(lang.Swallows, e.old.Whole()))+len(e.old.Matches(lang.Invents, e.old.Whole())) >= 2
		}
		if _, known := around[folder]; !known && !own[e] && !slices.Contains(p.Block, p.check) {
			around[folder] = isHabitAround(p, e, slices.Values(p.paths()), func(name string) bool {
				text := p.text(name)
				return lang.Swallows.Matches(text) || lang.Invents.Matches(text)
			})
		}
		return own[e] || around[folder]
	}
}

// silencesByHabit reports whether a suppression's file had one like it, or the files around it give no reason for theirs.
// One that hides dead code is no habit unless they hide some too.
func silencesByHabit(p *Pass, e *edit, s syntax.Suppression) bool {
	if slices.ContainsFunc(e.old.Suppressions(), func(was syntax.Suppression) bool { return was.Rules == s.Rules }) {
		return true
	}
	const mark syntax.Pattern = `^..[^\[(A-Z]*` // it ends where the codes of rules start
	own := mark.Find(e.now.Text[s.Start:s.End])[0]
	return isHabitAround(p, e, p.mayHold(own), func(name string) bool {
		return strings.Contains(p.text(name), own) && p.source(name) != nil && slices.ContainsFunc(p.source(name).Suppressions(), func(other syntax.Suppression) bool {
			return !other.Reason && (other.Rules == s.Rules || !strings.Contains(s.Rules, "dead_code"))
		})
	})
}

// isHabitAround reports whether two of some files do something. It asks the unchanged product files that are nearest to an edit.
func isHabitAround(p *Pass, e *edit, among iter.Seq[string], does func(name string) bool) bool {
	const sample = 60
	names := slices.DeleteFunc(slices.Collect(among), func(name string) bool {
		return !e.now.Lang.Reads(name) || p.editOf(name) != nil || syntax.IsTest(name)
	})
	others := 0
	for _, name := range nearestFirst(names, e.now.Path)[:min(len(names), sample)] {
		if others += count(p.Context.Err() == nil && does(name)); others == 2 {
			return true
		}
	}
	return false
}
