package weave

import "strings"

// Append adds the sheet to data: for each line "+" or "-" for present or gone, its two marks and its text, with a tab after each mark.
func (s *Sheet) Append(data []byte) []byte {
	for _, row := range s.lines {
		sign := byte('+')
		if row.gone {
			sign = '-'
		}
		data = append(append(append(data, sign), row.by...), '\t')
		data = append(append(data, row.cut...), '\t')
		data = append(append(data, row.text...), '\n')
	}
	return data
}

// Decode reads what Append wrote.
func Decode(rows string) Sheet {
	lines := make([]line, 0, strings.Count(rows, "\n"))
	for row := range strings.Lines(rows) {
		by, rest, _ := strings.Cut(row[1:], "\t")
		cut, text, _ := strings.Cut(rest, "\t")
		lines = append(lines, line{strings.TrimSuffix(text, "\n"), Mark(by), Mark(cut), row[0] == '-'})
	}
	return Sheet{lines: lines}
}
