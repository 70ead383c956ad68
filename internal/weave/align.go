package weave

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// align says which lines of a were removed, and which lines of b were added.
func align(a, b []string) (removed, added []bool) {
	removed, added = make([]bool, len(a)), make([]bool, len(b))
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	ids := map[string]rune{}
	runes := func(lines []string) (all []rune) {
		for _, line := range lines[head : len(lines)-tail] {
			if ids[line] == 0 {
				ids[line] = 0xE000 + rune(len(ids)) // past the surrogates, which no string can hold
			}
			all = append(all, ids[line])
		}
		return all
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 100 * time.Millisecond // then the rest is one replacement
	i, j := head, head
	for _, d := range differ.DiffMainRunes(runes(a), runes(b), false) {
		for range utf8.RuneCountInString(d.Text) {
			if d.Type != diffmatchpatch.DiffInsert {
				removed[i] = d.Type == diffmatchpatch.DiffDelete
				i++
			}
			if d.Type != diffmatchpatch.DiffDelete {
				added[j] = d.Type == diffmatchpatch.DiffInsert
				j++
			}
		}
	}
	slide(a, removed)
	slide(b, added)
	return removed, added
}

// slide moves each run of changed lines, among the places where it gives the same text, to the one that best keeps
// blocks whole. Otherwise one writer would get the closing brace of another's function.
func slide(lines []string, changed []bool) {
	for start := slices.Index(changed, true); start >= 0 && start < len(lines); start++ {
		if !changed[start] {
			continue
		}
		end := start
		grow := func() {
			for start > 0 && changed[start-1] {
				start--
			}
			for end < len(lines) && changed[end] {
				end++
			}
		}
		up := func() { start, end, changed[start-1], changed[end-1] = start-1, end-1, true, false }
		for grow(); start > 0 && lines[start-1] == lines[end-1]; grow() {
			up()
		}
		best := start
		for end < len(lines) && lines[start] == lines[end] {
			changed[start], changed[end] = false, true
			start, end = start+1, end+1
			size := end - start
			if grow(); end-start != size || seam(lines, start)+seam(lines, end) <= seam(lines, best)+seam(lines, best+size) {
				best = start
			}
		}
		for start > best {
			up()
		}
		start = end
	}
}

// seam is how badly a cut before line i would split a block.
func seam(lines []string, i int) (cost int) {
	blank := func(i int) bool { return i < 0 || i >= len(lines) || strings.TrimSpace(lines[i]) == "" }
	if !blank(i-1) && !blank(i) {
		cost++
	}
	for _, line := range lines[i:min(len(lines), i+3)] {
		if text := strings.TrimLeft(line, " \t"); text != "" {
			if strings.ContainsAny(text[:1], "})]") {
				cost += 4
			}
			return cost + 2*(len(line)-len(text))
		}
	}
	return cost
}
