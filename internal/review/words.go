package review

import (
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// occurrences yields each offset at which text holds a word that no other name byte touches.
func occurrences(text, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; word != ""; at++ {
			i := strings.Index(text[at:], word)
			if i < 0 {
				return
			}
			at += i
			end := at + len(word)
			if (at == 0 || !isASCIIWord(text[at-1])) && (end == len(text) || !isASCIIWord(text[end])) && !yield(at) {
				return
			}
		}
	}
}

func holds(text, word string) bool {
	for range occurrences(text, word) {
		return true
	}
	return false
}

func isASCIIWord(c byte) bool { return c < 0x80 && syntax.IsWord(c) }

// A wordFilter is a Bloom filter of a file's words, an eighth of its size. It is wrong about one word in some hundreds.
type wordFilter []uint64

func (w wordFilter) slot(hash uint64) (at int, mask uint64) {
	hash *= 0x9e3779b97f4a7c15
	high, _ := bits.Mul64(hash, uint64(len(w)))
	return int(high), 1<<(hash>>14&63) | 1<<(hash>>20&63) | 1<<(hash>>26&63) | 1<<(hash>>32&63)
}

func (w wordFilter) has(hashes []uint64) bool {
	for _, hash := range hashes {
		if at, mask := w.slot(hash); w[at]&mask != mask {
			return false
		}
	}
	return true
}

// A splitter hashes the words of a text. It runs on every byte of the repository, and so has no branch to mispredict.
type splitter struct {
	inWord [256]uint64 // all ones or none
	hashes []uint64
}

func newSplitter() *splitter {
	s := &splitter{}
	for c := range s.inWord {
		s.inWord[c] = -uint64(count(isASCIIWord(byte(c))))
	}
	return s
}

// split returns hashes that are good until the next call.
func (s *splitter) split(text []byte) []uint64 {
	hashes := slices.Grow(s.hashes[:0], len(text)/2+2)[:len(text)/2+2]
	var hash, was, n uint64
	for _, c := range text {
		is := s.inWord[c]
		hashes[n] = hash
		n += was &^ is & 1
		hash, was = (hash*33+uint64(c|0x20))&is, is
	}
	hashes[n], s.hashes = hash, hashes
	return hashes[:n+was&1]
}

func (s *splitter) filter(text []byte) wordFilter {
	const chunk = 64 << 10
	w := make(wordFilter, len(text)/64+4)
	for len(text) > 0 {
		end := min(len(text), chunk)
		for end < len(text) && isASCIIWord(text[end]) {
			end++
		}
		for _, hash := range s.split(text[:end]) {
			at, mask := w.slot(hash)
			w[at] |= mask
		}
		text = text[end:]
	}
	return w
}
