package repo

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/stile/stile/internal/syntax"
)

// A wordFilter is a Bloom filter of a file's words, an eighth of its size. It is wrong about one word in some hundreds.
type wordFilter []byte

func filterSize(text []byte) int { return 8 * (len(text)/64 + 4) }

// slot returns the eight bytes in which a word sets some bits.
func (w wordFilter) slot(hash uint64) (slot []byte, mask uint64) {
	hash *= 0x9e3779b97f4a7c15
	at, _ := bits.Mul64(hash, uint64(len(w)/8))
	return w[8*at:], 1<<(hash>>14&63) | 1<<(hash>>20&63) | 1<<(hash>>26&63) | 1<<(hash>>32&63)
}

func (w wordFilter) has(hashes []uint64) bool {
	for _, hash := range hashes {
		if slot, mask := w.slot(hash); binary.LittleEndian.Uint64(slot)&mask != mask {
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

// fill adds a text's words to a filter.
func (s *splitter) fill(w wordFilter, text []byte) {
	const chunk = 64 << 10
	for len(text) > 0 {
		end := min(len(text), chunk)
		for end < len(text) && inWord()[text[end]] != 0 {
			end++
		}
		for _, hash := range s.split(text[:end]) {
			slot, mask := w.slot(hash)
			binary.LittleEndian.PutUint64(slot, binary.LittleEndian.Uint64(slot)|mask)
		}
		text = text[end:]
	}
}
