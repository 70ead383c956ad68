package weave

import (
	"maps"
	"slices"
	"strings"
)

// A step's lines are its writer's, but for those that this file shows to be somebody else's.

// recall gives lines that were reformatted, moved, or taken away and brought back the marks that they had.
// A line without words that replaces another does too.
func (st *Step) recall() {
	var gone []int
	var source []string
	for i, l := range st.lines {
		if l.gone && l != spent && st.mayRecall(i) {
			gone, source = append(gone, i), append(source, words(l.text))
		}
	}
	if gone == nil {
		return
	}
	from, taken := st.trace(st.added, source, words)
	for _, i := range st.added {
		if n, found := slices.BinarySearch(gone, i-1); found && source[n] == "" && words(st.lines[i].text) == "" {
			from[i], taken[n] = n, true
		}
	}
	for i, n := range from {
		was := st.lines[gone[n]]
		if st.lines[i].by = was.by; was.cut.IsAgents() {
			st.lines[i].cut = was.cut
		}
	}
	for n := range taken {
		st.lines[gone[n]] = spent
	}
	st.joinWords(st.added, st.by.Is)
}

// mayRecall leaves out an old line that this step changed, and an agent's own work: there the step is what counts.
func (st *Step) mayRecall(i int) bool {
	l, agent := st.lines[i], st.by.Agent()
	if _, justNow := slices.BinarySearch(st.removed, i); justNow {
		return l.by != Old && (agent == "" || l.by.Agent() != agent)
	}
	return agent == "" || l.by.Agent() != agent && l.cut.Agent() != agent
}

// CreditGit makes old what the step has from old commits. It is given the file as it was in the commit where the turn
// began, in those that HEAD now builds on, and in others. Those others explain nothing that its call's input spells out.
func (st *Step) CreditGit(start []string, bases, others [][]string, input string) {
	now := st.Present()
	for _, i := range slices.Concat(st.added, st.removed) {
		if l := &st.lines[i]; isConflictMarker(l.text) {
			l.by, l.cut = Old, Old
		}
	}
	for n, text := range slices.Concat(bases, others) {
		fresh := slices.DeleteFunc(slices.Clone(st.added), func(i int) bool { return st.lines[i].by != st.by })
		if n >= len(bases) && input != "" && st.unspelt(st.by, input) == nil {
			return
		} else if slices.Equal(text, now) && st.by.Agent() == "" {
			st.credit(fresh, st.before, text)
			return
		}
		var source []string
		_, brought := align(st.before, text)
		for i, line := range text {
			if brought[i] {
				source = append(source, words(line))
			}
		}
		if found, _ := st.trace(fresh, source, words); n < len(bases) || len(found) > 0 {
			st.credit(slices.Collect(maps.Keys(found)), start, text)
			st.joinWords(fresh, st.by.Is)
		}
	}
}

// credit makes old some of the lines that the step added, and the removal of those that one text has and another lacks.
func (st *Step) credit(added []int, from, to []string) {
	for _, i := range added {
		st.lines[i].by = Old
	}
	had, has := tally(from), tally(to)
	for _, i := range st.removed {
		if l := &st.lines[i]; l.cut == st.by && had[l.text] > has[l.text] {
			l.cut = Old
			had[l.text]--
		}
	}
}

// Doubt makes unclaimed the new lines of a call's that its input does not spell out.
func (s *Sheet) Doubt(by Mark, input string) {
	for _, i := range s.unspelt(by, input) {
		s.lines[i].by, s.changed = Unclaimed, true
	}
}

// unspelt lists the runs of a call's new lines that have a word which is neither in its input nor in a line that it removed.
func (s *Sheet) unspelt(by Mark, input string) (lines []int) {
	known := map[string]bool{}
	for _, l := range s.lines {
		if l.gone && l.cut == by {
			for word := range strings.FieldsSeq(words(l.text)) {
				known[word] = true
			}
		}
	}
	isNew := func(word string) bool { return !known[word] && !strings.Contains(input, word) }
	var run []int
	for i, l := range slices.Concat(s.lines, []line{{}}) {
		if l.gone || l.text == exists {
			continue
		} else if l.by == by {
			run = append(run, i)
			continue
		}
		if slices.ContainsFunc(run, func(i int) bool { return slices.ContainsFunc(strings.Fields(words(s.lines[i].text)), isNew) }) {
			lines = append(lines, run...)
		}
		run = nil
	}
	return lines
}

// A Claim is some added and removed lines, by their gists.
type Claim struct {
	Added   []string `json:"added,omitempty"`
	Removed []string `json:"removed,omitempty"`
}

// Adding is a claim to some lines of text, and to the making of their file.
func Adding(lines []string) *Claim {
	return &Claim{Added: each(append([]string{exists}, lines...), gist)}
}

// Claim lists a writer's lines.
func (s *Sheet) Claim(by Mark) (c Claim) {
	for _, l := range s.lines {
		if !l.gone && l.by == by {
			c.Added = append(c.Added, gist(l.text))
		} else if l.gone && l.cut == by {
			c.Removed = append(c.Removed, gist(l.text))
		}
	}
	return c
}

// Give hands some writers' lines to another, as far as they are in a claim.
func (s *Sheet) Give(from func(Mark) bool, to Mark, c Claim) {
	var fresh []int
	removed := tally(c.Removed)
	for i, l := range s.lines {
		if !l.gone && from(l.by) {
			fresh = append(fresh, i)
		} else if l.gone && from(l.cut) && removed[gist(l.text)] > 0 {
			s.lines[i].cut = to
			removed[gist(l.text)]--
		}
	}
	found, _ := s.trace(fresh, c.Added, gist)
	for i := range found {
		s.lines[i].by = to
	}
	s.joinWords(fresh, from)
	s.changed = true
}

// Inherit gives a file the marks of one that is gone, if it has taken that one's place, and empties the other sheet.
// It reports whether it has, and who removed the other.
func (s *Sheet) Inherit(gone *Sheet) (mover Mark, moved bool) {
	if gone.lines = forget(gone.lines); len(s.lines) == 0 || len(gone.lines) == 0 {
		return Old, false
	} else if mover = gone.lines[0].cut; mover == s.lines[0].by && !gone.Lost(Mark.IsAgents) {
		return Old, false // one writer has both ends of the move, so a review sees it for what it is
	}
	var texts []string
	for _, l := range gone.lines {
		texts = append(texts, l.text)
	}
	present := s.Present()
	removed, added := align(texts, present)
	var marks []Mark
	for i, l := range gone.lines {
		if !removed[i] {
			marks = append(marks, l.by)
		}
	}
	if 2*(len(marks)-1) < max(len(texts), len(present))-1 { // all files share the line exists
		return Old, false
	}
	for i := range s.lines {
		if l := &s.lines[i]; !l.gone {
			if !added[0] {
				l.by, marks = marks[0], marks[1:]
			}
			added = added[1:]
		}
	}
	s.changed, gone.changed, gone.lines = true, true, nil
	return mover, true
}
