package review

import (
	"bytes"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// A sketcher makes grams. It keeps operators, and the words that are members, called, quoted, capitalised, numbers or common keywords.
type sketcher struct {
	classes  [256]byte
	keywords [256]uint32 // by their hash's low byte
	hashes   []uint32
}

const (
	wordByte = 1 + iota
	operatorByte
)

func newSketcher() *sketcher {
	s := &sketcher{}
	for c := range s.classes {
		s.classes[c] = byte(wordByte * count(syntax.IsWord(byte(c))))
	}
	for _, c := range []byte("+-*/%<>=!&|[#,") {
		s.classes[c] = operatorByte
	}
	for word := range strings.FieldsSeq("if else for while try return in") {
		var hash uint32
		for _, c := range []byte(word) {
			hash = hash*33 + uint32(c)
		}
		s.keywords[byte(hash)] = hash
	}
	return s
}

// grams returns hashes that are good until the next call. It tells note, if there is one, where each item starts.
func (s *sketcher) grams(lang *syntax.Language, text []byte, note func(offset int)) []uint32 {
	items, comment := s.hashes[:0], []byte(lang.Comment)
	for i := 0; i < len(text); {
		first, class := text[i], s.classes[text[i]]
		if class == 0 {
			i++
			continue
		}
		start, hash := i, uint32(0)
		for ; i < len(text) && s.classes[text[i]] == class; i++ {
			hash = hash*33 + uint32(text[i])
		}
		switch rest := text[start:]; {
		case class == wordByte:
			quotedOrMember := start > 1 && (text[start-1] == '"' || text[start-1] == '\'' || text[start-1] == '.' && text[start-2] != '.')
			if !quotedOrMember && first > 'Z' && (i == len(text) || text[i] != '(') && s.keywords[byte(hash)] != hash {
				continue
			}
		case first == comment[0] && bytes.HasPrefix(rest, comment):
			i = start + lengthTo(rest, "\n")
			continue
		case first == comment[0] && bytes.HasPrefix(rest, []byte("/*")) && (start == 0 || text[start-1] <= ' ' || text[start-1] == '{'):
			i = start + lengthTo(rest, "*/")
			continue
		case first == ',' && isTrailing(text[i:]):
			continue
		}
		if items = append(items, hash); note != nil {
			note(start)
		}
	}
	s.hashes = items
	for i := 2; i < len(items); i++ {
		items[i-2] = ((items[i-2]*0x01000193^items[i-1])*0x01000193 ^ items[i]) * 0x9e3779b1
	}
	return items[:max(0, len(items)-2)]
}

// lengthTo returns the length of text up to the end of the first mark, or of all of it.
func lengthTo(text []byte, mark string) int {
	_, after, _ := bytes.Cut(text, []byte(mark))
	return len(text) - len(after)
}

// isTrailing reports whether what follows a comma closes its list.
func isTrailing(rest []byte) bool {
	for _, c := range rest {
		if c > ' ' {
			return c == ')' || c == ']' || c == '}'
		}
	}
	return true
}
