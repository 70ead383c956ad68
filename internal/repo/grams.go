package repo

import (
	"bytes"
	"sync"

	"github.com/stile/stile/internal/syntax"
)

// The classes of byte.
const (
	otherByte = iota
	wordByte
	operatorByte
)

var byteClasses = sync.OnceValue(func() *[256]byte {
	var classes [256]byte
	for c := range classes {
		if syntax.IsWord(byte(c)) {
			classes[c] = wordByte
		}
	}
	for _, c := range []byte("+-*/%<>=!&|[#") {
		classes[c] = operatorByte
	}
	return &classes
})

// AppendGrams makes a fingerprint of a text without parsing it. Its items are what renaming a local cannot change: operators,
// a few keywords, and words that are members, called, quoted, capitalised or numbers. Each three in a row make a gram.
func AppendGrams(grams []uint32, lang *syntax.Language, text []byte) []uint32 {
	classes, comment := byteClasses(), []byte(lang.Comment)
	var first, second uint32
	for i, items := 0, 0; i < len(text); {
		start, class := i, classes[text[i]]
		if class == otherByte {
			i++
			continue
		}
		var hash uint32
		for ; i < len(text) && classes[text[i]] == class; i++ {
			hash = hash*33 + uint32(text[i])
		}
		if class == wordByte && !isStable(text, start, i) {
			continue
		}
		if text[start] == comment[0] {
			if length := commentLength(text, start, comment); length > 0 {
				i = start + length
				continue
			}
		}
		if items++; items >= 3 {
			grams = append(grams, ((first*0x01000193^second)*0x01000193^hash)*0x9e3779b1)
		}
		first, second = second, hash
	}
	return grams
}

// isStable reports whether a word is surely no local name.
func isStable(text []byte, start, end int) bool {
	if text[start] <= 'Z' {
		return true
	}
	if end < len(text) && text[end] == '(' {
		return true
	}
	if start > 1 {
		switch text[start-1] {
		case '"', '\'':
			return true
		case '.':
			return text[start-2] != '.'
		}
	}
	switch string(text[start:end]) {
	case "if", "else", "for", "while", "try", "in":
		return true
	}
	return false
}

// commentLength returns that of the comment which starts at an offset, or 0.
func commentLength(text []byte, start int, lineComment []byte) int {
	rest, end := text[start:], "\n"
	if !bytes.HasPrefix(rest, lineComment) {
		inWord := start > 0 && text[start-1] > ' ' && text[start-1] != '{' // as in a glob
		if inWord || !bytes.HasPrefix(rest, []byte("/*")) {
			return 0
		}
		end = "*/"
	}
	_, after, _ := bytes.Cut(rest, []byte(end))
	return len(rest) - len(after)
}
