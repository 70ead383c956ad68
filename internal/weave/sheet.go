// Package weave keeps who added and removed each line of a file, so that anyone's steps can be undone. It reads no file.
package weave

import (
	"slices"
	"strconv"
	"strings"
)

// A Mark says who added or removed a line. An agent's is "ROUND AGENT".
// What changes in a file while a call that names it runs has the mark "#CALL AGENT", and is unclaimed unless that call returns.
type Mark string

// The marks that are no agent's.
const (
	Old       Mark = "" // it was so before the turn, or is the doing of git or of another session
	Unclaimed Mark = "*"
)

// By is the mark of an agent's steps in a round.
func By(agent string, round int) Mark { return Mark(strconv.Itoa(round) + " " + agent) }

// During is the mark of what changes while one of an agent's calls runs.
func During(agent string, call int) Mark { return "#" + By(agent, call) }

// Agent is the one that the mark names, if any.
func (m Mark) Agent() string {
	_, agent, _ := strings.Cut(string(m), " ")
	return agent
}

// IsUnclaimed reports whether the mark is of a change that is not known to be an agent's.
func (m Mark) IsUnclaimed() bool { return m == Unclaimed || strings.HasPrefix(string(m), "#") }

// IsAgents reports whether it is of one that is.
func (m Mark) IsAgents() bool { return m != Old && !m.IsUnclaimed() }

// Is reports whether two marks are the same.
func (m Mark) Is(other Mark) bool { return m == other }

// Since reports whether the mark is of this round or a later one, and this agent's or, with none, any agent's.
func (m Mark) Since(agent string, round int) bool {
	number, _, _ := strings.Cut(string(m), " ")
	n, _ := strconv.Atoi(number)
	return m.IsAgents() && n >= round && (agent == "" || agent == m.Agent())
}

// A Sheet is one file's steps, woven together: its lines as last seen and those that are gone, each with its marks.
type Sheet struct {
	lines   []line
	changed bool // since it was decoded
}

type line struct {
	text    string
	by, cut Mark
	gone    bool
}

// spent holds the place of a line that has come back elsewhere, until the next step.
var spent = line{text: "\x00", gone: true}

// Present returns the file as it was last seen.
func (s *Sheet) Present() []string { return s.Undo(func(Mark) bool { return false }) }

// Undo returns the file as it would be without some writers' steps.
func (s *Sheet) Undo(theirs func(Mark) bool) []string {
	texts := make([]string, 0, len(s.lines))
	for _, l := range s.lines {
		if !theirs(l.by) && (!l.gone || theirs(l.cut)) {
			texts = append(texts, l.text)
		}
	}
	return texts
}

// Has reports whether some writers have added or removed any line.
func (s *Sheet) Has(theirs func(Mark) bool) bool {
	return slices.ContainsFunc(s.lines, func(l line) bool { return theirs(l.by) || l.gone && theirs(l.cut) })
}

// Removed reports whether some writers have removed a line that was not their own.
func (s *Sheet) Removed(theirs func(Mark) bool) bool {
	return slices.ContainsFunc(s.lines, func(l line) bool { return l.gone && theirs(l.cut) && !theirs(l.by) })
}

// Writer is the mark of the first line that an agent added, or Old.
func (s *Sheet) Writer() Mark {
	if i := slices.IndexFunc(s.lines, func(l line) bool { return l.by.IsAgents() }); i >= 0 {
		return s.lines[i].by
	}
	return Old
}

// Lost reports whether others have taken away a line that some writers added.
func (s *Sheet) Lost(theirs func(Mark) bool) bool {
	return slices.ContainsFunc(s.lines, func(l line) bool { return l.gone && theirs(l.by) && !l.cut.IsAgents() })
}

// Vanished reports whether a line that some writers added has gone, and that is old.
func (s *Sheet) Vanished(theirs func(Mark) bool) bool {
	return slices.ContainsFunc(s.lines, func(l line) bool { return l.gone && theirs(l.by) && l.cut == Old })
}

// Relabel puts one mark in the place of others.
func (s *Sheet) Relabel(from func(Mark) bool, to Mark) {
	for i := range s.lines {
		l := &s.lines[i]
		if from(l.by) {
			l.by, s.changed = to, true
		}
		if from(l.cut) {
			l.cut, s.changed = to, true
		}
	}
}

// Changed reports whether the sheet differs from what was decoded.
func (s *Sheet) Changed() bool { return s.changed }

// A Step is one change to a sheet.
type Step struct {
	*Sheet
	by             Mark
	before         []string
	added, removed []int // in lines
}

// Advance takes the sheet to the file's new text. It returns nil if that is the same.
func (s *Sheet) Advance(text []string, by Mark) *Step {
	st := &Step{Sheet: s, by: by, before: s.Present()}
	if slices.Equal(st.before, text) {
		return nil
	}
	removed, added := align(st.before, text)
	woven := make([]line, 0, len(s.lines)+len(text)/8)
	i, j := 0, 0 // in before, and in text
	insert := func() {
		for ; j < len(text) && added[j]; j++ {
			st.added, woven = append(st.added, len(woven)), append(woven, line{text: text[j], by: by})
		}
	}
	for _, l := range forget(s.lines) {
		switch {
		case l.gone:
		case removed[i]:
			if l.gone = true; l.cut == Old || by.Agent() != "" { // an agent's cut outlasts a stash that undoes it for a while
				l.cut = by
			}
			st.removed, i = append(st.removed, len(woven)), i+1
		default:
			insert()
			i, j = i+1, j+1
		}
		woven = append(woven, l)
	}
	insert()
	s.lines, s.changed = woven, true
	st.recall()
	return st
}

// forget drops the lines that no undo would restore, once there are many. Until then, one that comes back has its writer.
func forget(lines []line) []line {
	const most = 5000
	lines = slices.DeleteFunc(lines, func(l line) bool { return l == spent })
	spare := func(l line) bool { return l.gone && (l.cut == Old || l.cut == l.by) }
	if kept := slices.DeleteFunc(slices.Clone(lines), spare); len(lines)-len(kept) > most {
		return kept
	}
	return lines
}
