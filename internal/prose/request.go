package prose

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// Requests reports whether the speaker asks for a skill: by its expanded block, or by its name, neither negated nor asked about.
func (s Speech) Requests(skill string) bool {
	for before, after := range s.mentions(skill) {
		if !negated(before, after) && !askedAbout(before, after) {
			return true
		}
	}
	return s.expands(skill)
}

var (
	// These come just before or just after a name that somebody wants explained.
	inquiries = []string{
		" what is ", " what's ", " whats ", " what does ", " what exactly is ", " what exactly does ", " how does ", " explain ", " describe ", " tell me about ",
		" what is the point of ", " difference between ", " was ist ", " was macht ", " qué es ", " que es ", " qué hace ", " qu'est-ce que ", " c'est quoi ",
		" o que é ", " что такое ", "什么是 ", "啥是 ", "什麼是 ",
	}
	queries = []string{"是什么", "是啥", "是什麼", "是干", "是做什么", "有什么用", "とは", "って何", "ってなに", "は何", "はなん", "이 뭐", "은 뭐", "이 뭔", "이란", "이 무엇", "은 무엇", "뭐"}
)

func askedAbout(before, after string) bool {
	before, after = spaced(strings.TrimRight(before, "/$")), strings.TrimSpace(spaced(after))
	for _, article := range []string{"the ", "this ", "that "} {
		before = strings.TrimSuffix(before, article)
	}
	what := strings.HasSuffix(before, " what ") && startsWithAny(strings.TrimPrefix(after, "skill ")+" ", []string{"is ", "does ", "means "})
	return what || startsWithAny(after, queries) || slices.ContainsFunc(inquiries, func(q string) bool { return strings.HasSuffix(before, q) })
}

// Invokes reports whether the prompt runs a skill rather than mentions it: by its expanded block, as the slash
// command that opens the prompt, or as $name or /skill:name, which hosts expand anywhere.
func (s Speech) Invokes(skill string) bool {
	for before, after := range s.mentions(skill) {
		sigil := before[strings.LastIndexFunc(before, unicode.IsSpace)+1:]
		first := sigil == before && strings.HasPrefix(sigil, "/")
		if first || (sigil == "/skill:" || strings.HasPrefix(sigil, "$")) && !negated(before, after) {
			return true
		}
	}
	return s.expands(skill)
}

func (s Speech) expands(skill string) bool {
	return slices.ContainsFunc(s.skills, func(name string) bool { return SameName(name, skill) })
}

// reach is how many bytes on either side of a name can bear on its meaning.
const reach = 160

// mentions yields the text on both sides of each use of name that is not part of a path or a longer name.
// The parts of the name may be joined by a hyphen, an underscore, a space or nothing.
func (s Speech) mentions(name string) iter.Seq2[string, string] {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("-_ ", r) })
	return func(yield func(before, after string) bool) {
		for at := 0; len(parts) > 0; at++ {
			i := strings.Index(s.words[at:], parts[0])
			if i < 0 {
				return
			}
			at += i
			after, ok := s.words[at+len(parts[0]):], true
			for _, part := range parts[1:] {
				if after != "" && strings.IndexByte("-_ ", after[0]) >= 0 {
					after = after[1:]
				}
				if after, ok = strings.CutPrefix(after, part); !ok {
					break
				}
			}
			before := s.words[max(0, at-reach):at]
			if ok && startsWord(before) && endsWord(after) && !yield(before, after[:min(reach, len(after))]) {
				return
			}
		}
	}
}

// Words end at anything outside ASCII, because Chinese and Japanese put no space around a name.
func isAlnum(b byte) bool { return 'a' <= b && b <= 'z' || '0' <= b && b <= '9' }

func startsWord(before string) bool {
	token := "  " + before[len(strings.TrimRightFunc(before, func(r rune) bool { return r > ' ' && r < 0x7f })):]
	last, prior := token[len(token)-1], token[len(token)-2]
	switch {
	case strings.Contains(token, "://"), last == '\\', last == '.' && prior != '.':
		return false
	case last == '/':
		return !isAlnum(prior) && strings.IndexByte("./~*}_-", prior) < 0
	case last == '-', last == '_':
		return !isAlnum(prior)
	}
	return !isAlnum(last)
}

func endsWord(after string) bool {
	after = after[:min(2, len(after))] + "  "
	switch after[0] {
	case '/', '\\':
		return false
	case '-', '_', '.':
		return !isAlnum(after[1])
	}
	return !isAlnum(after[0])
}

// SameName compares the names of two agents or skills as loosely as any host resolves them: without case,
// punctuation, a "plugin:" or "2|" prefix, or a title as in "Momus - Plan Critic" and "Momus (Plan Critic)".
func SameName(a, b string) bool {
	full, short := nameKeys(a)
	otherFull, otherShort := nameKeys(b)
	return full != "" && (full == otherFull || full == otherShort || short == otherFull)
}

func nameKeys(name string) (full, short string) {
	key := func(s string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, s)
	}
	name = name[strings.LastIndexAny(name, ":|")+1:]
	short, _, _ = strings.Cut(name, " - ")
	short, _, _ = strings.Cut(short, "(")
	return key(name), key(short)
}

// Command returns the first argument of /name, $name or @name, if that opens the prompt.
func (s Speech) Command(name string) (argument string, ok bool) {
	line, _, _ := strings.Cut(s.words[:min(reach, len(s.words))], "\n")
	fields := append(strings.Fields(line), "", "")
	head := strings.TrimRightFunc(fields[0], unicode.IsPunct)
	if head == "" || strings.IndexByte("/$@", head[0]) < 0 || strings.HasSuffix(fields[0], "/") {
		return "", false
	}
	return strings.TrimFunc(fields[1], unicode.IsPunct), head[max(0, strings.LastIndexByte(head, ':'))+1:] == name
}

// Is reports whether the prompt is this phrase and nothing else, closing punctuation aside.
func (s Speech) Is(phrase string) bool {
	words := strings.TrimRightFunc(s.words, func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSpace(r) })
	return len(words) < reach && strings.Join(strings.Fields(words), " ") == phrase
}
