package prose

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kept is what an answer says that it has kept, in lower case.
type Kept string

// KeptAtMarker is what follows the word "kept" on the line of a message's marker.
func KeptAtMarker(message string) Kept {
	return afterKept(lastVerdict(message).rest)
}

// KeptAtEnd is the rest of a message's closing line, if that starts with "Kept".
func KeptAtEnd(message string) Kept {
	closing := ""
	for line := range unfenced(strings.ToLower(message)) {
		if line = strings.TrimLeft(line, decoration+"-"); line != "" {
			closing = line
		}
	}
	if !strings.HasPrefix(closing, "kept") {
		return ""
	}
	return afterKept(closing)
}

// afterKept leaves out the everyday words of each reason: "because the user wants it" does not name user.go.
func afterKept(line string) Kept {
	var names []string
	kept, reason := false, false
	for word := range strings.FieldsSeq(line) {
		bare := strings.Trim(word, "*_~()[]\"'.,;:!?")
		if head, tail, ok := strings.Cut(word, "kept"); ok && !kept && !endsName(head) && !continuesName(strings.TrimLeft(tail, "_")) {
			kept, names = true, []string{tail}
			continue
		}
		reason = reason || slices.Contains([]string{"because", "since", "as", "so", "until"}, bare)
		if kept && (!reason || strings.ContainsFunc(bare, func(r rune) bool { return !unicode.IsLetter(r) })) {
			names = append(names, strings.TrimLeft(word, "./"))
		}
		reason = kept && reason && !strings.ContainsAny(word, ",;")
	}
	return Kept(strings.Join(names, " "))
}

// Names reports whether a name stands there whole, or as the member of something.
func (k Kept) Names(name string) bool {
	return k.has(name, "-/")
}

// NamesFile reports whether a file does: by its path or its name, with or without the extension.
func (k Kept) NamesFile(file string) bool {
	for rest, more := file, true; more; _, rest, more = strings.Cut(rest, "/") {
		if k.has(rest, "-/.") || k.has(strings.TrimSuffix(rest, path.Ext(rest)), "-/.") {
			return true
		}
	}
	return false
}

// has looks for a name that is no part of a longer one. joiners are the signs that would join it to what comes before.
func (k Kept) has(name, joiners string) bool {
	text := strings.NewReplacer(`\`, "/", "`./", "`").Replace(string(k))
	name = strings.ToLower(name)
	for at := 0; name != ""; at++ {
		i := strings.Index(text[at:], name)
		if i < 0 {
			break
		}
		at += i
		if before := text[:at]; !endsName(before) && !strings.ContainsAny(before[max(0, at-1):], joiners) && !continuesName(text[at+len(name):]) {
			return true
		}
	}
	return false
}

func endsName(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return inName(last)
}

func continuesName(text string) bool {
	if strings.IndexAny(text, "-/.") == 0 {
		text = text[1:]
	}
	next, _ := utf8.DecodeRuneInString(text)
	return inName(next)
}

// inName leaves out the scripts that put no space between words.
func inName(r rune) bool {
	return r == '_' || r < 0x2e80 && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
