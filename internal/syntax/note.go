package syntax

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// NoteTags are the words that start a Note. The second is that of ponytail 5.
func NoteTags() []string { return []string{"ponytail", "shortcut"} }

// A Note is a "ponytail: ..." comment: a shortcut taken on purpose.
type Note struct {
	Line  int
	Above int    // the first line of code at or below it
	Text  string // what follows the colon
	Tag   string // one of NoteTags
}

// A commentLine is one line of a comment, without its markers.
type commentLine struct {
	text  string
	alone bool // no code comes before it
}

// Notes returns the file's notes.
func (f *File) Notes() []Note {
	lines := map[int]commentLine{}
	for _, c := range f.Comments {
		first := f.Line(c.Start)
		for i, text := range strings.Split(strings.TrimSuffix(f.Text[c.Start:c.End], "\n"), "\n") {
			before := f.Code[f.lineStarts[first-1]:c.Start]
			lines[first+i] = commentLine{text, i > 0 || strings.TrimRight(before, " \t{") == ""}
		}
	}
	return notes(lines)
}

// NotesByPrefix returns the notes of a file that cannot be parsed, going by the usual comment markers.
func NotesByPrefix(name, text string) []Note {
	markers := []string{"//", "#", "/*", "<!--", "--", ";", "%"}
	if slices.Contains([]string{".md", ".mdx", ".markdown", ".rst", ".txtar"}, strings.ToLower(path.Ext(name))) {
		markers = []string{"<!--"} // anything else there is a heading or an example
	}
	lines := map[int]commentLine{}
	for i, line := range strings.Split(text, "\n") {
		for at := range len(line) {
			before := line[:at]
			if (at == 0 || line[at-1] <= ' ') && slices.ContainsFunc(markers, func(m string) bool { return strings.HasPrefix(line[at:], m) }) {
				if strings.Count(before, `"`)%2 == 0 {
					lines[i+1] = commentLine{line[at:], strings.TrimSpace(before) == ""}
				}
				break
			}
		}
		if _, ok := lines[i+1]; !ok && len(markers) > 1 && strings.HasPrefix(strings.TrimSpace(line), "*") && lines[i].alone {
			lines[i+1] = commentLine{line, true} // inside /* */
		}
	}
	return notes(lines)
}

func notes(lines map[int]commentLine) (found []Note) {
	bare := func(n int) string {
		text := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(lines[n].text), "-->"), "*/")
		return strings.TrimSpace(strings.TrimLeft(text, "/#*<!-;% \t"))
	}
	isNote := func(n int) bool {
		tag, _, found := strings.Cut(bare(n), ":")
		return found && slices.Contains(NoteTags(), strings.ToLower(tag))
	}
	code := 0
	for _, n := range slices.Sorted(maps.Keys(lines)) {
		if !isNote(n) {
			continue
		}
		tag, text, _ := strings.Cut(bare(n), ":")
		text = strings.TrimSpace(text)
		for next := n + 1; next < n+5 && lines[next].alone; next++ {
			// A note goes on after a comma, or where its line was full.
			goesOn := strings.HasSuffix(text, ",") || len(lines[next-1].text) > 70 && !strings.HasSuffix(text, ".")
			if !goesOn || bare(next) == "" || isNote(next) {
				break
			}
			text += " " + bare(next)
		}
		code = max(code, n)
		for lines[code].alone {
			code++
		}
		// The exit marker is no reason for anything.
		verdict := strings.HasPrefix(text, "PASS") || strings.HasPrefix(text, "FAIL") || strings.EqualFold(text, "pass")
		if text != "" && !verdict {
			found = append(found, Note{n, code, text, strings.ToLower(tag)})
		}
	}
	return found
}
