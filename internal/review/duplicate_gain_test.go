package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestLargeChangeSparesSmallCopies(t *testing.T) {
	steps := func(name string, n int) string {
		text := "func " + name + "(rows []Row) (total int) {\n"
		for i := range n {
			text += fmt.Sprintf("\tif rows[%d].%c%d > total {\n\t\ttotal = weigh%d(rows, total)\n\t}\n", i, 'A'+n, i, i)
		}
		return text + "\treturn total\n}\n"
	}
	filler := func(lines int) string {
		text := "package m\n"
		for i := range lines {
			text += fmt.Sprintf("const C%d = %d\n", i, i)
		}
		return text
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
