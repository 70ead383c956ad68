package shell

import (
	"path"
	"strings"
)

// Limits on the words of one call. A file that is named past them is unclaimed.
const (
	maxWords = 1000
	maxWord  = 1024
)

// Words lists what may be a path in some texts: each text as a whole, and then the parts of it that look like one.
// A text may be a script or prose, so it is cut three ways: at quotes, at spaces too, and at brackets too.
func Words(texts ...string) (words []string) {
	const quotes = "'\"`\r\n" + unknown
	const spaces = quotes + " \t=,;<>|&"
	seen := map[string]bool{"": true}
	add := func(word string) {
		if len(words) < maxWords && len(word) <= maxWord && !seen[word] && !strings.ContainsAny(word, "\n"+unknown) {
			seen[word], words = true, append(words, word)
		}
	}
	for _, text := range texts {
		add(text)
	}
	for _, separators := range []string{quotes, spaces, spaces + "()[]{}:@"} {
		for _, text := range texts {
			text = strings.ReplaceAll(text[:min(len(text), maxCommand)], unknown+"/", unknown) // in a folder that is not known
			for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
				if part = strings.TrimRight(part, ". "); HasExtension(part) || strings.Contains(part, "/") {
					add(part)
				}
			}
		}
	}
	return words
}

// HasExtension reports whether a word ends as a file's name does, in a dot and then letters and digits.
func HasExtension(word string) bool {
	extension := strings.ToLower(path.Ext(word))
	return len(extension) > 1 && strings.Trim(extension[1:], "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}
