package repo

import (
	"encoding/binary"
	"slices"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// A summary is all that a search needs of a file, and holds none of its text: the length of its wordFilter,
// that filter, and then its grams if it is the product's source. It depends only on the file's content and path.
// That of a binary file is empty.
type summary []byte

// A summariser is for one goroutine.
type summariser struct {
	splitter
	grams []uint32
}

func (s *summariser) summarise(name string, text []byte) summary {
	s.grams = s.grams[:0]
	if lang := syntax.LangOf(name); lang != nil && len(text) <= change.MaxFile && RoleOf(name) == Product {
		s.grams = AppendGrams(s.grams, lang, text)
	}
	size := filterSize(text)
	sum := make(summary, 4+size, 4+size+4*len(s.grams))
	binary.LittleEndian.PutUint32(sum, uint32(size))
	s.fill(sum.words(), text)
	for _, gram := range s.grams {
		sum = binary.LittleEndian.AppendUint32(sum, gram)
	}
	return sum
}

func (s summary) words() wordFilter { return wordFilter(s[4:][:binary.LittleEndian.Uint32(s)]) }

func (s summary) appendGrams(grams []uint32) []uint32 {
	rest := s[4+len(s.words()):]
	grams = slices.Grow(grams, len(rest)/4)
	for ; len(rest) >= 4; rest = rest[4:] {
		grams = append(grams, binary.LittleEndian.Uint32(rest))
	}
	return grams
}
