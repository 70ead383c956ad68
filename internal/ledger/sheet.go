package ledger

import (
	"slices"
	"strings"
	"unicode"

	"github.com/stile/stile/internal/change"
)

// A sheet is one file's steps, woven together: its lines as last seen and those that are gone, each with its writers.
// It grows with the file and not with the number of steps.
type sheet struct {
	header
	lines []line
	path  string // in scratch
	size  int    // on disk
	words int    // how many the last step added
}

type header struct {
	Root   string `json:"root,omitempty"`   // the file's work tree
	Tool   bool   `json:"tool,omitempty"`   // a file tool wrote it
	Commit string `json:"commit,omitempty"` // what lines that are unsorted must be compared with
	First  mark   `json:"first,omitempty"`  // whose they are where they differ
}

type line struct {
	text    string
	by, cut mark // who added it and who removed it, if an agent did
	gone    bool
}

// unsorted marks the text of a file that a command had changed before stile first read it.
const unsorted mark = "?"

// A file that exists starts with the line exists, so that making and deleting it are steps like any other.
// One whose text is not kept has a line that says why instead. No line of a text file holds a NUL.
const (
	exists = "\x00exists"
	unread = "\x00unread "
)

func linesOf(c change.Content) []string {
	if c.Mode == "" {
		return nil
	} else if why := c.Unread(); why != "" {
		return []string{exists, unread + string(why) + "\x00" + c.Stamp}
	}
	return strings.Split(strings.TrimSuffix(exists+"\n"+string(c.Text()), "\n"), "\n")
}

func (s *sheet) present() []string {
	texts := make([]string, 0, len(s.lines))
	for _, l := range s.lines {
		if !l.gone {
			texts = append(texts, l.text)
		}
	}
	return texts
}

// A hand is who changed a file: anyone at all, unless by is set. Lines that it spelled out are sure's in any case.
type hand struct {
	by, sure mark
	spelled  [][]uint32
}

// wordsIn counts the words on the chosen lines.
func wordsIn(lines []string, chosen []bool) (n int) {
	for i, text := range lines {
		if chosen[i] {
			n += len(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }))
		}
	}
	return n
}

// advance takes the sheet to the file's new text, and reports whether that differs.
func (s *sheet) advance(text []string, h hand) bool {
	before := s.present()
	if slices.Equal(before, text) {
		return false
	}
	removed, added := align(before, text)
	if s.words = wordsIn(text, added); len(before) == len(text) && !slices.Contains(added[slices.Index(added, true)+1:], true) {
		s.words -= wordsIn(before, removed) // one line was reworded
	}
	writers := h.writers(text, len(before) == 0)
	out := make([]line, 0, len(s.lines)+max(0, len(text)-len(before))+8)
	var strangers []int // in out, the new lines that are nobody's
	i, j := 0, 0
	insert := func() {
		for ; j < len(text) && added[j]; j++ {
			if writers[j] == "" {
				strangers = append(strangers, len(out))
			}
			out = append(out, line{text: text[j], by: writers[j]})
		}
	}
	for _, l := range s.lines {
		switch {
		case l.gone:
			out = append(out, l)
			continue
		case removed[i]:
			cutter := h.by
			if j < len(text) && added[j] { // it was replaced
				cutter = writers[j]
			}
			if l.gone = true; cutter != "" {
				l.cut = cutter
			}
			if l.by != "" || l.cut != "" {
				out = append(out, l)
			}
		default:
			insert()
			out = append(out, l)
			j++
		}
		i++
	}
	insert()
	s.lines = forget(revive(out, strangers))
	return true
}

// forget drops the lines that their own writer removed again, or that others did, once there are many.
// They are kept in case git brings them back.
func forget(lines []line) []line {
	undone := func(l line) bool { return l.gone && l.by == l.cut }
	lost := func(l line) bool { return l.gone && l.cut == "" && l.by != unsorted }
	return dropPast(dropPast(lines, 500, undone), 50_000, lost)
}

func dropPast(lines []line, limit int, spare func(line) bool) []line {
	for _, l := range lines {
		if spare(l) {
			limit--
		}
	}
	if limit < 0 {
		return slices.DeleteFunc(lines, spare)
	}
	return lines
}

// writers says whose each line of text is, if it turns out to be new.
func (h hand) writers(text []string, created bool) []mark {
	writers := slices.Repeat([]mark{h.by}, len(text))
	if h.by == h.sure || len(h.spelled) == 0 || len(text) == 0 {
		return writers
	}
	digests := digestLines(text)
	for _, run := range h.spelled {
		for at := len(text) - len(run); at > 0; at-- {
			if slices.Equal(digests[at:at+len(run)], run) {
				copy(writers[at:], slices.Repeat([]mark{h.sure}, len(run)))
				break
			}
		}
	}
	if created && len(text) > 1 && !slices.Contains(writers[1:], h.by) {
		writers[0] = h.sure
	}
	return writers
}

// revive gives lines that have come back, as from a stash, a move or a formatter, the writers that they had.
// It starts from a line that has a word in it and stands only once in the file, and takes in its neighbours.
func revive(lines []line, strangers []int) []line {
	if len(strangers) == 0 || !slices.ContainsFunc(lines, func(l line) bool { return l.gone }) {
		return lines
	}
	keys, count, place := make([]string, len(lines)), map[string]int{}, map[string]int{}
	var lost []int
	for i, l := range lines {
		if keys[i] = strings.Join(strings.Fields(l.text), ""); l.gone {
			place[keys[i]], lost = len(lost), append(lost, i)
		} else {
			count[keys[i]]++
		}
	}
	used := make([]bool, len(lines))
	take := func(s, g int) bool {
		if s < 0 || g < 0 || s >= len(strangers) || g >= len(lost) {
			return false
		}
		to, from := strangers[s], lost[g]
		if used[to] || used[from] || keys[to] != keys[from] {
			return false
		}
		lines[to].by, lines[to].cut, used[to], used[from] = lines[from].by, lines[from].cut, true, true
		return true
	}
	for s, i := range strangers {
		g, ok := place[keys[i]]
		if !ok || count[keys[i]] > 1 || !strings.ContainsFunc(keys[i], unicode.IsLetter) || !take(s, g) {
			continue
		}
		for _, way := range []int{1, -1} {
			for n := way; s+n >= 0 && s+n < len(strangers) && strangers[s+n] == i+n && take(s+n, g+n); {
				n += way
			}
		}
	}
	kept := lines[:0]
	for i, l := range lines {
		if !l.gone || !used[i] {
			kept = append(kept, l)
		}
	}
	return kept
}

// sort finds the writers of the unsorted lines, given what the commit holds.
func (s *sheet) sort(committed []string) {
	var first []string
	for _, l := range s.lines {
		if l.by == unsorted {
			first = append(first, l.text)
		}
	}
	removed, added := align(committed, first)
	var out []line
	i, j := 0, 0
	restore := func() {
		for ; i < len(committed) && removed[i]; i++ {
			out = append(out, line{text: committed[i], cut: s.First, gone: true})
		}
	}
	restore()
	for _, l := range s.lines {
		if l.by != unsorted {
			out = append(out, l)
			continue
		}
		if l.by = s.First; !added[j] {
			l.by = ""
			i++
		}
		out = append(out, l)
		restore()
		j++
	}
	s.lines, s.First = out, ""
}

// undo returns the file as it is with some agents' steps undone, and as it is. lost says that others have since
// taken lines of theirs away.
func (s *sheet) undo(theirs func(mark) bool) (before, after []string, lost bool) {
	for _, l := range s.lines {
		if own := theirs(l.by); !own && (!l.gone || theirs(l.cut)) {
			before = append(before, l.text)
		} else if own && l.gone && l.cut == "" {
			lost = true
		}
	}
	return before, s.present(), lost
}

// contentOf is the reverse of linesOf.
func contentOf(lines []string) (c change.Content) {
	for _, text := range lines {
		c.Mode = change.ModeFile
		if why, ok := strings.CutPrefix(text, unread); ok {
			why, _, _ = strings.Cut(why, "\x00")
			return change.Content{Mode: c.Mode, Skip: change.Skip(why)}
		} else if text != exists {
			c.Data = append(append(c.Data, text...), '\n')
		}
	}
	return c
}
