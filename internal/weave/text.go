package weave

import (
	"slices"
	"strings"
	"unicode"

	"github.com/stile/stile/internal/change"
)

// A file that exists starts with the line exists, so that making and deleting it are steps like any other.
// No line of a text file holds a NUL.
const (
	exists = "\x00exists"
	unread = "\x00unread " // then why there is no text, a NUL, and the file's size and time
	sealed = "\x00sealed " // then the gist of a line, a NUL, and a digest of the whole of it
)

// maxSealed is the most lines of a file that are sealed one by one. A longer file is sealed whole.
const maxSealed = 2000

// Lines is a version of a file as a sheet holds it.
func Lines(c change.Content) []string {
	if c.Mode == "" {
		return nil
	} else if why := c.Unread(); why != "" {
		return []string{exists, unread + string(why) + "\x00" + c.Stamp}
	}
	return strings.Split(strings.TrimSuffix(exists+"\n"+string(c.Text()), "\n"), "\n")
}

// Seals put digests in the place of lines that must not be stored, and remember the text of each.
type Seals map[string]string

// Seal returns some Lines, sealed.
func (known Seals) Seal(lines []string) []string {
	if len(lines) > maxSealed {
		lines = []string{exists, strings.Join(lines[1:], "\n")}
	}
	return each(lines, known.seal)
}

// SealAll seals a sheet that has held text.
func (known Seals) SealAll(s *Sheet) {
	for i, l := range s.lines {
		s.lines[i].text = known.seal(l.text)
	}
}

func (known Seals) seal(text string) string {
	if strings.HasPrefix(text, "\x00") || isConflictMarker(text) {
		return text
	}
	digests := sealed + gist(text) + "\x00" + change.Checksum(text)
	known[digests] = text
	return digests
}

// Content is the reverse of Lines and Seal. A sealed line whose text is not known comes back empty.
func (known Seals) Content(lines []string) (c change.Content) {
	for _, text := range lines {
		c.Mode = change.ModeFile
		if rest, ok := strings.CutPrefix(text, unread); ok {
			why, _, _ := strings.Cut(rest, "\x00")
			return change.Content{Mode: c.Mode, Skip: change.Skip(why)}
		} else if strings.HasPrefix(text, sealed) {
			text = known[text]
		}
		if text != exists {
			c.Data = append(append(c.Data, text...), '\n')
		}
	}
	return c
}

func isConflictMarker(text string) bool {
	return text == "=======" || slices.Contains([]string{"<<<<<<< ", "||||||| ", ">>>>>>> "}, text[:min(len(text), 8)])
}

// SameWords reports whether two texts differ only as a formatter would make them.
func SameWords(a, b []string) bool {
	return strings.Join(each(a, words), "") == strings.Join(each(b, words), "")
}

// words is what a formatter leaves of a line: its words, each followed by a space.
func words(text string) string {
	if rest, ok := strings.CutPrefix(text, sealed); ok {
		text, _, _ = strings.Cut(rest, "\x00")
	}
	var out strings.Builder
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		out.WriteString(word + " ")
	}
	return out.String()
}

// gist is a digest of a line's words, in the form of one word. It is the same once the line is sealed.
func gist(text string) string {
	w := words(text)
	if w == "" || strings.HasPrefix(text, sealed) {
		return w
	}
	return change.Checksum(w) + " "
}

func each(texts []string, f func(string) string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = f(text)
	}
	return out
}

func tally(texts []string) map[string]int {
	counts := map[string]int{}
	for _, text := range texts {
		counts[text]++
	}
	return counts
}
