package stile_test

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stile/stile/internal/host"
)

// TestImports holds the code to the table in docs/architecture.md.
func TestImports(t *testing.T) {
	doc, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	allowed := map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `([\\w/]+)` \\|.*\\|(.*)\\|\r?$").FindAllStringSubmatch(string(doc), -1) {
		allowed[row[1]] = row[2]
	}
	pure := []string{
		"cmp", "crypto/sha256", "embed", "encoding/base64", "encoding/json", "fmt", "hash/fnv", "iter", "maps", "path", "slices", "strconv", "strings", "time", "unicode", "unicode/utf8",
		"github.com/bmatcuk/doublestar/v4",
	}
	files := internalSources()
	if len(files) == 0 {
		t.Fatal("no source found")
	}
	for _, file := range files {
		pkg := strings.TrimPrefix(filepath.ToSlash(filepath.Dir(file)), "internal/")
		source, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if _, listed := allowed[pkg]; err != nil || !listed {
			t.Fatalf("%s: in the table: %v; %v", file, listed, err)
		}
		for _, spec := range source.Imports {
			path := strings.Trim(spec.Path.Value, `"`)
			_, inner, internal := strings.Cut(path, "/stile/internal/")
			switch {
			case strings.HasSuffix(file, "_test.go"):
			case internal && allowed[pkg] != " any " && !strings.Contains(allowed[pkg], "`"+inner+"`"),
				!internal && (pkg == "gate" || pkg == "prose") && !slices.Contains(pure, path),
				path == "net" || strings.HasPrefix(path, "net/http"):
				t.Errorf("%s may not import %s", file, path)
			}
		}
	}
}

// TestHostsKeepToTheirPlace holds that a host is named only in its own files and in the list.
func TestHostsKeepToTheirPlace(t *testing.T) {
	// A host may name the one that it is built on, and those that run its hooks or share its directory.
	also := map[string][]string{
		"omp": {"pi", "senpi"}, "pi": {"omp", "senpi"}, "senpi": {"pi", "omp"},
		"kilo": {"opencode"}, "qwen": {"claude"}, "claude": {"copilot", "opencode"},
	}
	files := internalSources()
	shims, _ := filepath.Glob("plugin/*.ts")
	for _, file := range slices.Concat(files, shims, []string{"assets.go"}) {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if strings.HasSuffix(file, "_test.go") {
			continue
		}
		owner, _, _ := strings.Cut(filepath.Base(file), ".")
		text = regexp.MustCompile(`(?s)func All\(\) \[\]Host \{.*?\n\}`).ReplaceAll(text, nil)
		for _, h := range host.All() {
			name := regexp.MustCompile(`\b(?i:` + h.Name + `|` + h.Title + `)(\b|[A-Z_])|[a-z]` + strings.ToUpper(h.Name[:1]) + h.Name[1:] + `\b`)
			if found := name.Find(text); found != nil && owner != h.Name && !slices.Contains(also[owner], h.Name) {
				t.Errorf("%s names %s", file, found)
			}
		}
	}
}

func internalSources() []string {
	top, _ := filepath.Glob("internal/*/*.go")
	below, _ := filepath.Glob("internal/review/*/*.go")
	return append(top, below...)
}
