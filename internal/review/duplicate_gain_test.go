package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// filler is a file that adds so many lines to a change.
func filler(lines int) string {
	text := "package m\nfunc Fill() {\n"
	for i := range lines {
		text += fmt.Sprintf("\tstep%d()\n", i)
	}
	return text + "}\n"
}

func TestLargeChangeWeighsABlock(t *testing.T) {
	const block = `
	for _, row := range rows {
		if row.Hidden || row.Owner == nil {
			continue
		}
		name := tidy(row.Owner.Name)
		seen[name] = append(seen[name], row.ID)
	}
`
	const longer = block + "\tsort.Strings(seen.Names)\n\tseen.Total += len(rows) * weight(seen.Kind)\n"
	function := func(i int, body string) string {
		return fmt.Sprintf("func F%d(rows []Row, seen Index) {\n\t%s%s\t%s\n}\n", i, strings.Repeat("defer unlock(rows, 1, 2)\n", 3*i), body,
			[]string{"show(seen)", "return", "for range seen { tick() }", "go store(len(seen), rows, true)"}[i])
	}
	for _, tt := range []struct {
		name, block  string
		copies, uses int
		want         int
	}{
		{"short", block, 1, 0, 0},
		{"short, and in four places", block, 3, 0, 3},
		{"longer", longer, 1, 0, 1},
		{"longer, and in the project's usual words", longer, 1, 12, 0},
	} {
		old := map[string]string{"a.go": "package m\n" + function(0, tt.block)}
		// A comment's words are not the project's, and a string is no block.
		old["usual.go"] = "package m\nconst Usual = `" + strings.Repeat(tt.block, tt.uses) + "`\n/*" + strings.Repeat(tt.block, 12) + "*/\n"
		now := map[string]string{"a.go": old["a.go"], "usual.go": old["usual.go"], "far/b.go": "package m\n", "c.go": filler(100)}
		for i := range tt.copies {
			now["far/b.go"] += function(i+1, tt.block)
		}
		if r := run(t.Context(), changeOf(t, old, now), Options{}, Checks()[:1]); len(r.Findings) != tt.want {
			t.Errorf("%s: got %v, want %d findings", tt.name, r.Findings, tt.want)
		}
	}
}

func TestLargeChangeSparesSmallCopies(t *testing.T) {
	steps := func(name string, n int) string {
		text := "func " + name + "(rows []Row) (total int) {\n"
		for i := range n {
			text += fmt.Sprintf("\tif rows[%d].%c%d > total {\n\t\ttotal = weigh%d(rows, total)\n\t}\n", i, 'A'+n, i, i)
		}
		return text + "\treturn total\n}\n"
	}
	old := "package m\n" + strings.ReplaceAll(steps("Short", 2), "weigh", "count") + steps("Long", 10)
	edited := strings.NewReplacer("Short", "Brief", "Long", "Tall", "return total", "return -total").Replace(old)
	for _, tt := range []struct {
		name, path   string
		lines        int
		told, spared []string
	}{
		{"small", "c.go", 10, []string{"Brief", "Tall"}, nil},
		{"large", "c.go", 400, []string{"Tall"}, []string{"Brief"}},
		{"large in tests", "c_test.go", 400, []string{"Brief", "Tall"}, nil},
	} {
		c := changeOf(t, map[string]string{"a.go": old}, map[string]string{"a.go": old, "b.go": edited, tt.path: filler(tt.lines)})
		r := run(t.Context(), c, Options{}, Checks()[:1])
		names := func(findings []Finding) (list []string) {
			for _, f := range findings {
				if f.Subject != "" {
					list = append(list, f.Subject)
				}
			}
			return slices.Compact(list)
		}
		if !slices.Equal(names(r.Findings), tt.told) || !slices.Equal(names(r.Spared), tt.spared) {
			t.Errorf("%s: told %v and spared %v, want %v and %v", tt.name, r.Findings, names(r.Spared), tt.told, tt.spared)
		}
	}
}
