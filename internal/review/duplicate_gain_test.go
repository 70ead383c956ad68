package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// filler is a file that adds so many lines to a change.
func filler(lines int) string {
	text := "package m\n"
	for i := range lines {
		text += fmt.Sprintf("const C%d = %d\n", i, i)
	}
	return text
}

func TestLargeChangeTellsOfAHabit(t *testing.T) {
	const block = `
	for _, row := range rows {
		if row.Hidden || row.Owner == nil {
			continue
		}
		name := tidy(row.Owner.Name)
		seen[name] = append(seen[name], row.ID)
	}
`
	endings := []string{"show(seen)", "return", "for range seen { tick() }", "go store(len(seen), rows, true)"}
	function := func(i int) string {
		return fmt.Sprintf("func F%d(rows []Row, seen Index) {\n\t%s%s\t%s\n}\n", i, strings.Repeat("defer unlock(rows, 1, 2)\n", 3*i), block, endings[i])
	}
	old := "package m\n" + function(0)
	for added, want := range map[string]int{function(1): 0, function(1) + function(2) + function(3): 3} {
		c := changeOf(t, map[string]string{"a.go": old}, map[string]string{"a.go": old, "b.go": "package m\n" + added, "c.go": filler(400)})
		if r := run(t.Context(), c, Options{}, Checks()[:1]); len(r.Findings) != want {
			t.Errorf("got %v, want %d findings", r.Findings, want)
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
		audit        bool
		told, spared []string
	}{
		{"small", "c.go", 10, false, []string{"Brief", "Tall"}, nil},
		{"large", "c.go", 400, false, []string{"Tall"}, []string{"Brief"}},
		{"large in tests", "c_test.go", 400, false, []string{"Brief", "Tall"}, nil},
		{"audit", "c.go", 400, true, []string{"Brief", "Tall"}, nil},
	} {
		c := changeOf(t, map[string]string{"a.go": old}, map[string]string{"a.go": old, "b.go": edited, tt.path: filler(tt.lines)})
		r := run(t.Context(), c, Options{Audit: tt.audit}, Checks()[:1])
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
