package repo

import (
	"math/bits"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/stile/stile/internal/syntax"
)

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
type splitter struct{ hashes []uint64 }

// inWord holds, for each byte, all ones if it is part of a word and otherwise none.
var inWord = sync.OnceValue(func() (masks *[256]uint64) {
	masks = new([256]uint64)
	for c := range byte(utf8.RuneSelf) {
		if syntax.IsWord(c) {
			masks[c] = ^uint64(0)
		}
	}
	return masks
})

// split returns hashes that are good until the next call.
func (s *splitter) split(text []byte) []uint64 {
	masks, most := inWord(), len(text)/2+2
	hashes := slices.Grow(s.hashes[:0], most)[:most]
	var hash, was, n uint64
	for _, c := range text {
		is := masks[c]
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
		for end < len(text) && inWord()[text[end]] != 0 {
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
