package repo

import (
	"slices"
	"strings"
)

// linesOf splits a text into lines, less their indentation.
func linesOf(text []byte) []string {
	lines := strings.Split(string(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return lines
}

// diff pairs the lines that a file kept, by Heckel's method: first those that each side has once, then
// their equal neighbours. It returns which of the new lines are left over, and the old ones that are.
func diff(old, now []string) (gained []bool, lost map[string]int) {
	type occurrence struct{ inOld, inNow, at int }
	seen := make(map[string]occurrence, len(old))
	for i, line := range old {
		seen[line] = occurrence{inOld: seen[line].inOld + 1, at: i}
	}
	for _, line := range now {
		if o, ok := seen[line]; ok {
			o.inNow++
			seen[line] = o
		}
	}
	gained, kept := slices.Repeat([]bool{true}, len(now)), make([]bool, len(old))
	isFree := func(n, o int) bool { return 0 <= min(n, o) && n < len(now) && o < len(old) && gained[n] }
	pair := func(n, o, step int) {
		for ; isFree(n, o) && !kept[o] && now[n] == old[o]; n, o = n+step, o+step {
			gained[n], kept[o] = false, true
		}
	}
	pair(0, 0, 1)
	for n, line := range now {
		if o := seen[line]; o.inOld == 1 && o.inNow == 1 {
			pair(n, o.at, 1)
			pair(n-1, o.at-1, -1)
		}
	}
	pair(len(now)-1, len(old)-1, -1)
	lost = map[string]int{}
	for o, line := range old {
		if !kept[o] {
			lost[line]++
		}
	}
	return gained, lost
}

// strike takes out of gained the lines that only moved, using up the lost ones that they were.
func strike(now []string, gained []bool, lost map[string]int) {
	for n, line := range now {
		if gained[n] && lost[line] > 0 {
			gained[n] = false
			lost[line]--
		}
	}
}

// telling returns the distinct lines of a text that are more than brackets.
func telling(text []byte) map[string]bool {
	lines := map[string]bool{}
	for _, line := range linesOf(text) {
		if len(line) > 3 {
			lines[line] = true
		}
	}
	return lines
}

// Overlap returns the share of a text's lines that another has too.
func Overlap(text, other []byte) float64 {
	mine, theirs, shared := telling(text), telling(other), 0
	for line := range mine {
		if theirs[line] {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(mine)))
}
