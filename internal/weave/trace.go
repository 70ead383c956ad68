package weave

import (
	"slices"
	"strings"
)

// trace finds which of some new lines repeat lines of a source, however a formatter has broken or joined them.
// The source is given as keys, and key makes one of a line. It returns where each such line starts in the source,
// and all the lines of the source that they repeat.
//
// Any two functions share a few lines, so a run counts only if it has a line that the rest of the file lacks,
// or has no other new line next to it.
func (s *Sheet) trace(fresh []int, source []string, key func(string) string) (from map[int]int, taken map[int]bool) {
	from, taken = map[int]int{}, map[int]bool{}
	if len(fresh) == 0 || len(source) == 0 {
		return from, taken
	}
	var keys []string
	var places, hunks []int // of each of keys
	familiar, hunk := map[string]bool{}, 0
	for i, l := range s.lines {
		_, isNew := slices.BinarySearch(fresh, i)
		if k := key(l.text); isNew && k != "" {
			keys, places, hunks = append(keys, k), append(places, i), append(hunks, hunk)
		} else if !isNew && !l.gone {
			familiar[k], hunk = true, hunk+1
		}
	}
	hunks = append(hunks, -1)
	runs := runs{source, byFirstWord(source), taken}
	for at := 0; at < len(keys); {
		run, past := runs.longest(keys[at:])
		end := at + max(1, len(run))
		alone := (at == 0 || hunks[at-1] != hunks[at]) && hunks[end] != hunks[end-1]
		if alone || slices.ContainsFunc(keys[at:end], func(k string) bool { return !familiar[k] }) {
			for n, origin := range run {
				from[places[at+n]] = origin
			}
			for ; len(run) > 0 && past > run[0]; past-- {
				taken[past-1] = true
			}
		}
		at = end
	}
	// A line without words is traced where the source has one too, next to the same line.
	extend := func(i, neighbour int) {
		origin, traced := from[neighbour]
		next := origin + i - neighbour
		if _, done := from[i]; done || !traced || next < 0 || next >= len(source) {
			return
		}
		if source[next] == "" && key(s.lines[i].text) == "" {
			from[i], taken[next] = next, true
		}
	}
	for _, i := range fresh {
		extend(i, i-1)
	}
	for _, i := range slices.Backward(fresh) {
		extend(i, i+1)
	}
	return from, taken
}

// runs finds runs of lines in a source.
type runs struct {
	source []string
	starts map[string][]int // by first word
	taken  map[int]bool
}

func byFirstWord(source []string) map[string][]int {
	starts := map[string][]int{}
	for i, k := range source {
		starts[firstWord(k)] = append(starts[firstWord(k)], i)
	}
	return starts
}

func firstWord(key string) string { return key[:strings.IndexByte(key, ' ')+1] }

// longest finds the longest run with which keys start. It returns where each of those keys starts in the source, and where the run ends.
func (r runs) longest(keys []string) (best []int, past int) {
	const maxTries = 1000
	starts := r.starts[firstWord(keys[0])]
	for _, start := range starts[:min(len(starts), maxTries)] {
		if run, end := r.follow(keys, start); len(run) > len(best) {
			best, past = run, end
		}
	}
	return best, past
}

// follow reads keys and the source side by side, up to the last place where both end a line and still agree.
func (r runs) follow(keys []string, next int) (agreed []int, past int) {
	var run []int
	rest := "" // of the source's line
	for _, k := range keys {
		for first := true; k != ""; first = false {
			for ; rest == "" && next < len(r.source) && !r.taken[next]; next++ {
				rest = r.source[next]
			}
			n := min(len(k), len(rest))
			if n == 0 || k[:n] != rest[:n] {
				return agreed, past
			} else if first {
				run = append(run, next-1)
			}
			k, rest = k[n:], rest[n:]
		}
		if rest == "" {
			agreed, past = run, next
		}
	}
	return agreed, past
}

// joinWords gives each new line that has no words, and is still open, the writer of the new lines around it:
// a bracket goes with the line above, and a blank line with the one below.
func (s *Sheet) joinWords(fresh []int, open func(Mark) bool) {
	isBare := func(i int) bool { return open(s.lines[i].by) && words(s.lines[i].text) == "" }
	for n, i := range fresh {
		if n > 0 && fresh[n-1] == i-1 && isBare(i) {
			s.lines[i].by = s.lines[i-1].by
		}
	}
	for n, i := range slices.Backward(fresh) {
		opens := n == 0 || fresh[n-1] != i-1 || strings.TrimSpace(s.lines[i].text) == ""
		if opens && n+1 < len(fresh) && fresh[n+1] == i+1 && isBare(i) {
			s.lines[i].by = s.lines[i+1].by
		}
	}
}
