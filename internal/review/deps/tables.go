package deps

import (
	"embed"
	"iter"
	"strings"
	"sync"

	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/syntax"
)

//go:embed tables/*.tsv
var tables embed.FS

// A replacement is what a platform offers in place of a package. docs/dependencies.md explains the columns.
type replacement struct {
	since  string         // the first platform version that has it
	covers syntax.Pattern // the uses of the package that it surely stands in for; none if it is partial
	use    string
	unless syntax.Pattern // the uses and declarations of the package that rule it out
}

// anyUse is what an exact replacement covers.
const anyUse syntax.Pattern = `^`

// replacements holds each package's rows, best first.
var replacements = sync.OnceValue(func() map[packageID][]replacement {
	all := map[packageID][]replacement{}
	for _, ecosystem := range manifest.Ecosystems() {
		name := strings.ToLower(string(ecosystem))
		for row := range rows(name) {
			id := packageID{ecosystem, row[0]}
			all[id] = append(all[id], replacementOf(row))
		}
		for row := range rows(name + "-generated") {
			if id := (packageID{ecosystem, row[0]}); all[id] == nil {
				all[id] = []replacement{replacementOf(row)}
			}
		}
	}
	return all
})

func replacementOf(row []string) replacement {
	r := replacement{since: row[1], use: row[3], unless: syntax.Pattern(strings.Join(row[4:], ""))}
	switch fit := row[2]; fit {
	case "partial":
	case "exact":
		r.covers = anyUse
	default:
		r.covers = syntax.Pattern("^(?:" + fit + ")")
	}
	return r
}

// rows yields the tab-separated columns of each line of a table, less its comments. A table that is absent has none.
func rows(table string) iter.Seq[[]string] {
	text, _ := tables.ReadFile("tables/" + table + ".tsv")
	return func(yield func([]string) bool) {
		for line := range strings.Lines(string(text)) {
			if line[0] != '#' && !yield(strings.Split(strings.TrimRight(line, "\r\n"), "\t")) {
				return
			}
		}
	}
}
