package review

import (
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// commentsIn returns the comments and docstrings in a span, with one space between their words.
func commentsIn(f *syntax.File, s syntax.Span) string {
	text := []byte(f.Text[s.Start:s.End])
	for i := range text {
		if text[i] == f.Code[s.Start+i] {
			text[i] = ' '
		}
	}
	return strings.Join(strings.Fields(string(text)), " ")
}

// commentStart returns where the lines of comment right above an offset start, or else the offset.
func commentStart(f *syntax.File, offset int) int {
	for n := f.Line(offset) - 1; n > 0; n-- {
		line := f.LineSpan(n)
		if strings.TrimSpace(f.Source(line)) != "" || commentsIn(f, line) == "" {
			break
		}
		offset = line.Start
	}
	return offset
}
