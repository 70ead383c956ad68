package prose

import (
	"strings"
	"unicode"
)

// Printable makes outside text safe for one line of a terminal: control and
// direction-changing characters become U+FFFD.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// PrintableLines is Printable for text whose line breaks and tabs are meant.
func PrintableLines(s string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(s), "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

// maxQuoted is the most characters that Quote keeps: the longest name of a file, and room for its folders.
const maxQuoted = 300

// Quote writes a path or a name from a repository so that a model or a person takes it for data. One plain word stays as
// it is. Anything else goes in double quotes, where what cannot be seen becomes U+FFFD. A long one keeps only its end.
func Quote(name string) string {
	if runes := []rune(name); len(runes) > maxQuoted {
		name = "…" + string(runes[len(runes)-maxQuoted:])
	}
	if !strings.ContainsFunc(name, needsQuotes) {
		return name
	}
	visible := strings.Map(func(r rune) rune {
		const nonJoiner, joiner = '\u200c', '\u200d' // Persian and the Indic scripts spell with these
		if unicode.IsGraphic(r) || r == nonJoiner || r == joiner {
			return r
		}
		return unicode.ReplacementChar
	}, name)
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(visible) + `"`
}

func needsQuotes(r rune) bool {
	if r > unicode.MaxASCII {
		return true // many scripts can write a sentence with no space in it
	}
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+@#$*:[]()", r)
}
