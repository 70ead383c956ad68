package review

import (
	"embed"
	"iter"
	"strings"
	"sync"

	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/syntax"
)

//go:embed tables/*.tsv
var replacementTables embed.FS

// A replacement is what a platform offers in place of a package.
type replacement struct {
	since  string // the first platform version that has it
	exact  bool   // it does the whole job, short of what unless matches
	use    string
	unless syntax.Pattern // the uses and declarations of the package that it does not cover
}

// replacements holds each package's rows, best first.
var replacements = sync.OnceValue(func() map[packageID][]replacement {
	all := map[packageID][]replacement{}
	for _, ecosystem := range manifest.Ecosystems() {
		for _, generated := range []string{"", "-generated"} {
			text, _ := replacementTables.ReadFile("tables/" + strings.ToLower(string(ecosystem)) + generated + ".tsv") // either may be absent
			for row := range rows(string(text)) {
				if id := (packageID{ecosystem, row[0]}); all[id] == nil || generated == "" {
					all[id] = append(all[id], replacement{row[1], row[2] == "exact", row[3], syntax.Pattern(strings.Join(row[4:], ""))})
				}
			}
		}
	}
	return all
})

// rows yields the tab-separated columns of each line of an embedded table, less its comments.
func rows(table string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for line := range strings.Lines(table) {
			if line[0] != '#' && !yield(strings.Split(strings.TrimRight(line, "\r\n"), "\t")) {
				return
			}
		}
	}
}
