package syntax

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// IsWord reports whether a byte can be part of a name.
func IsWord(c byte) bool {
	return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '_' || c >= 0x80
}

// Words yields each run of name bytes in text, after its offset.
func Words(text string) iter.Seq2[int, string] {
	const dot = "·" // comes before a name in assembly
	return func(yield func(int, string) bool) {
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && IsWord(text[i]) {
				if i++; text[i-1] == dot[1] && strings.HasSuffix(text[:i], dot) {
					start = i
				}
			}
			if i > start && !yield(start, text[start:i]) {
				return
			}
		}
	}
}

// Occurrences yields each offset at which a text has a word that no letter, digit or _ touches.
func Occurrences(text, word string) iter.Seq[int] {
	touches := func(at int) bool { return 0 <= at && at < len(text) && text[at] < utf8.RuneSelf && IsWord(text[at]) }
	return func(yield func(int) bool) {
		for at := 0; word != ""; at++ {
			i := strings.Index(text[at:], word)
			if i < 0 {
				return
			}
			at += i
			if !touches(at-1) && !touches(at+len(word)) && !yield(at) {
				return
			}
		}
	}
}

// HasWord reports whether a word has any Occurrences in a text.
func HasWord(text, word string) bool {
	for range Occurrences(text, word) {
		return true
	}
	return false
}

// NameWords splits code or a name into its words, in lower case: parseURLList has parse, url and list.
func NameWords(text string) (words []string) {
	isIn := func(i int, first byte) bool { return i < len(text) && text[i]-first < 26 }
	for i := 0; i < len(text); {
		start := i
		for isIn(i, 'A') && !isIn(i+1, 'a') {
			i++
		}
		if i == start && (isIn(i, 'A') || isIn(i, 'a')) {
			for i++; isIn(i, 'a'); {
				i++
			}
		}
		if i == start {
			i++
		} else {
			words = append(words, strings.ToLower(text[start:i]))
		}
	}
	return words
}

// PathWords splits a path, less its extension, at every separator, in lower case.
func PathWords(name string) []string {
	return strings.FieldsFunc(strings.ToLower(strings.TrimSuffix(name, path.Ext(name))), func(r rune) bool {
		return strings.ContainsRune("/._- ", r)
	})
}

// A Ref is a name where it stands in code, in a string, or in a comment that tools read.
type Ref struct {
	Span
	Member    bool // it follows a dot
	Qualified bool // it follows a dot or ::
	Called    bool // it is called, or opens an element
	Offered   bool // it is in a list of exports, or is only declared
	Unpacked  bool // it is a field that a pattern takes out under another name
	Written   bool // a statement gives it a value, and does no more with it
	Discarded bool // it is only there to look used, as in _ = name
}

// Names counts each word that Refs would find.
func (f *File) Names() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for word, offsets := range f.wordIndex() {
			if !yield(word, len(offsets)) {
				return
			}
		}
	}
}

// Count returns how many Refs a word has.
func (f *File) Count(word string) int { return len(f.wordIndex()[word]) }

func (f *File) wordIndex() map[string][]int32 {
	f.wordsOnce.Do(func() {
		f.words = map[string][]int32{}
		note := func(text string, s Span) {
			for at, word := range Words(text[s.Start:s.End]) {
				f.words[word] = append(f.words[word], int32(s.Start+at))
			}
		}
		note(f.Code, f.Whole())
		for _, s := range f.Lang.compound.spans(f.Code, f.Whole()) {
			f.words[f.Source(s)] = append(f.words[f.Source(s)], int32(s.Start))
		}
		for _, c := range slices.Concat(f.Comments, f.docs) {
			if strings.ContainsAny(f.Text[c.Start:c.End], "@:>{[=") {
				for _, hint := range f.Lang.hints.spans(f.Text, c) {
					note(f.Text, hint)
				}
			}
		}
		for _, offsets := range f.words {
			slices.Sort(offsets)
		}
	})
	return f.words
}

// Refs yields each place where a word stands, its definition included.
func (f *File) Refs(word string) iter.Seq[Ref] { return f.RefsIn(word, f.Whole()) }

// RefsIn is Refs for part of the file.
func (f *File) RefsIn(word string, in Span) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		offsets := f.wordIndex()[word]
		if in != f.Whole() {
			from, _ := slices.BinarySearch(offsets, int32(in.Start))
			to, _ := slices.BinarySearch(offsets, int32(in.End))
			offsets = offsets[from:to]
		}
		for _, offset := range offsets {
			r := Ref{Span: Span{int(offset), int(offset) + len(word)}, Offered: within(f.offers, int(offset)), Unpacked: within(f.unpacked, int(offset))}
			before, after := f.Code[:r.Start], f.Code[r.End:]
			r.Member = strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..")
			r.Qualified = r.Member || strings.HasSuffix(before, "::")
			r.Member = r.Member && !f.Lang.looseDots
			r.Called = strings.HasPrefix(after, "(") || strings.HasPrefix(after, "::<") || strings.HasSuffix(before, "<") || strings.HasSuffix(before, "</")
			line := f.LineSpan(f.Line(r.Start))
			if line.End-line.Start < 100 && !r.Called {
				r.Discarded = discard.Matches(f.Source(line)) && !chained.Matches(f.Code[line.End:min(len(f.Code), line.End+200)])
			}
			r.Written = r.Start-line.Start < 200 && assigns(after) && target.Matches(before[line.Start:])
			if !yield(r) {
				return
			}
		}
	}
}

// assigns reports whether code starts with an operator that sets what comes before it.
func assigns(code string) bool {
	code = strings.TrimPrefix(code, " ")
	if len(code) < 2 || Listed("== =>", code[:2]) {
		return false
	}
	return code[0] == '=' || Listed("+= -= ++ --", code[:2])
}

const (
	discard Pattern = `^\s*(?:(?:(?:var|let|const) )?_ = &?|void |del )[\w.:]*\w(?:\{\})?;?\s*$`
	chained Pattern = `^\s*\??\.\w` // the line before goes on
	target  Pattern = `^\s*(?:\w+\.)*#?$`
)
