package prose

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// maxNames bounds the time spent on a long message.
const maxNames = 1000

// removals refuse a thing, though not a skill.
var removals = []string{" remove ", " delete ", " drop ", " replace ", " uninstall ", " rid of ", " away from ", " ditch "}

// Names lists the words of a message that could each name a package, a function or a file, and says whether the speaker
// refused it. A path is listed under its last part too, and a dotted name under its last.
func (s Speech) Names() (refused map[string]bool) {
	refused = map[string]bool{}
	inWord := func(r rune) bool { return inName(r) || strings.ContainsRune("-./@", r) }
	for at, n := 0, 0; n < maxNames; n++ {
		skip := strings.IndexFunc(s.words[at:], inWord)
		if skip < 0 {
			break
		}
		start := at + skip
		at = len(s.words) - len(strings.TrimLeftFunc(s.words[start:], inWord))
		word := strings.TrimRight(s.words[start:at], "./-")
		before, after := s.words[max(0, start-reach):start], s.words[start+len(word):min(len(s.words), at+reach)]
		recent := spaced(before[max(0, len(before)-24):])
		no := negated(before, after) || slices.ContainsFunc(removals, func(verb string) bool {
			return strings.HasSuffix(recent, verb) || strings.HasSuffix(recent, verb+"the ")
		})
		if i := strings.LastIndex(word, "@"); i > 0 {
			word = word[:i] // a version
		}
		for _, name := range append(Aliases(word), Aliases(word[strings.LastIndex(word, ".")+1:])...) {
			refused[name] = refused[name] || no
		}
	}
	return refused
}

// everyday words end many a package's path, and name none of them.
var everyday = []string{"errors", "context", "slices", "maps", "log", "sync", "core", "client", "server", "types", "utils", "test"}

// Aliases are the forms in which Names would list a name: whole, and as a path's last parts, without case or word breaks.
func Aliases(name string) (forms []string) {
	name = strings.NewReplacer("-", "", "_", "", "@", "", ":", "/").Replace(strings.ToLower(name))
	parts := strings.Split(name, "/")
	for _, form := range slices.Compact([]string{name, strings.Join(parts[max(0, len(parts)-2):], "/"), parts[len(parts)-1]}) {
		if len(form) > 1 && (form == name || !slices.Contains(everyday, form)) {
			forms = append(forms, form)
		}
	}
	return forms
}

// Attached lists the files that a prompt attaches, as @path or as the block that some hosts put in its place.
func Attached(prompt string) (files []string) {
	own := Parse(prompt).words
	for _, mark := range []string{"@", `<file name=`} {
		for rest, found := prompt, true; found && len(files) < 20; {
			var before, file string
			before, rest, found = strings.Cut(rest, mark)
			if quoted, ok := strings.CutPrefix(rest, `"`); ok {
				file, _, _ = strings.Cut(quoted[:min(len(quoted), 1024)], `"`)
			} else if file = rest[:min(len(rest), 1024)]; strings.ContainsFunc(file[drive(file):], endsPath) {
				file = file[:drive(file)+strings.IndexFunc(file[drive(file):], endsPath)]
			}
			file = strings.TrimRight(file, ".")
			if path.Ext(file) != "" && (mark != "@" || endsWord(before[max(0, len(before)-1):]) && strings.Contains(own, strings.ToLower(file))) {
				files = append(files, file)
			}
		}
	}
	return files
}

// drive is the length of the "C:" with which a Windows path starts.
func drive(file string) int {
	if len(file) > 2 && unicode.IsLetter(rune(file[0])) && (file[1:3] == `:\` || file[1:3] == ":/") {
		return 2
	}
	return 0
}

func endsPath(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("`'\",;:!?)#，。、）", r)
}
