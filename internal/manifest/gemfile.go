package manifest

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var gemfileLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^gem[ \t(]+["']([^"']+)["']|^(end)\b|^(?:if|unless|case|begin|def)\b|\bdo(?: *\|.*\|)?$`)
})

// parseGemfile reads the gems that a Gemfile spells out. It runs nothing.
func parseGemfile(m *Manifest, text []byte) error {
	var blocks []Role // that are open, outermost first
	commented := false
	for i, line := range strings.Split(string(text), "\n") {
		if commented = strings.HasPrefix(line, "=begin") || commented && !strings.HasPrefix(line, "=end"); commented {
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		switch match := gemfileLine().FindStringSubmatch(line); {
		case match == nil:
		case match[1] != "":
			m.declare(match[1], i+1, slices.Max(append([]Role{gemRole(line[len(match[0]):])}, blocks...)))
		case match[2] != "":
			blocks = blocks[:max(0, len(blocks)-1)]
		default:
			blocks = append(blocks, gemRole(line))
		}
	}
	return nil
}

// gemRole is what a gem's options, or the line that opens a block, make of it.
func gemRole(options string) Role {
	words := strings.FieldsFunc(options, func(r rune) bool { return r < 'a' || r > 'z' })
	switch has := func(word string) bool { return slices.Contains(words, word) }; {
	case has("path"):
		return Indirect
	case (has("group") || has("groups")) && !has("production") && !has("default"):
		return Dev
	case has("platform") || has("platforms") || has("if") || has("unless"):
		return Optional
	}
	return Runtime
}
