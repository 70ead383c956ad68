package manifest

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/mod/semver"
)

var versionBound = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(<=?|!=|\s-\s)?\s*v?((?:0|[1-9]\d{0,3})(?:\.(?:0|[1-9]\d{0,3})){0,2})[\w.*+-]*`)
})

// oldest returns the lowest version that a range in npm's, Poetry's or PEP 440's
// notation admits, or "" when the range has no lower bound.
func oldest(constraint string) string {
	var lowest string
	for alternative := range strings.FieldsFuncSeq(constraint, func(r rune) bool { return r == '|' }) {
		var floor string
		for _, bound := range versionBound().FindAllStringSubmatch(alternative, -1) {
			if excludes, version := bound[1] != "", bound[2]; !excludes && Older(floor, version) {
				floor = version
			}
		}
		if floor == "" {
			return ""
		}
		if lowest == "" || Older(floor, lowest) {
			lowest = floor
		}
	}
	return lowest
}

// Older reports whether version a precedes b. The empty version precedes all others.
func Older(a, b string) bool {
	return semver.Compare("v"+a, "v"+b) < 0
}
