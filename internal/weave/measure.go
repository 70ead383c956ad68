package weave

import "strings"

// Outline says whether a writer made the file, and how many words it added.
func (s *Sheet) Outline(by Mark) (made bool, count int) {
	lines, removed := 0, 0
	for _, l := range s.lines {
		if !l.gone && l.by == by {
			lines, made, count = lines+1, made || l.text == exists, count+strings.Count(words(l.text), " ")
		} else if l.gone && l.cut == by {
			removed += strings.Count(words(l.text), " ")
		}
	}
	if lines == 1 { // it was reworded
		count -= removed
	}
	return made, count
}

// Replaced counts the lines that some writers added and later ones removed, and those that the later ones added.
func (s *Sheet) Replaced(earlier, later func(Mark) bool) (went, came int) {
	for _, l := range s.lines {
		switch {
		case l.text == exists:
		case l.gone && earlier(l.by) && later(l.cut):
			went++
		case !l.gone && later(l.by):
			came++
		}
	}
	return went, came
}

// Within says, by their numbers, which of some writers' lines another text has, and whether it has all their steps.
func (s *Sheet) Within(text []string, theirs func(Mark) bool) (lines map[int]bool, whole bool) {
	present := s.Present()
	_, added := align(text, present)
	there, here := tally(text), tally(present)
	lines, whole = map[int]bool{}, true
	n := 0 // the line exists is number 0
	for _, l := range s.lines {
		switch {
		case !l.gone:
			if theirs(l.by) {
				lines[n], whole = !added[n], whole && !added[n]
			}
			n++
		case theirs(l.cut) && there[l.text] > here[l.text]:
			whole = false
		}
	}
	return lines, whole
}

// MarkAt is who added a line that is present, by its number.
func (s *Sheet) MarkAt(number int) Mark {
	for _, l := range s.lines {
		if l.gone {
			continue
		} else if number == 0 { // the line exists is number 0
			return l.by
		}
		number--
	}
	return Old
}
