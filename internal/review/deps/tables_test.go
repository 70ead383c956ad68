package deps

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stile/stile/internal/manifest"
)

func TestReplacementTables(t *testing.T) {
	table := replacements()
	version := regexp.MustCompile(`^\d+(\.\d+){1,2}$`)
	for id, all := range table {
		if id.ecosystem.Canonical(id.name) != id.name {
			t.Errorf("%s can never match", id.name)
		}
		for i, r := range all {
			if _, err := regexp.Compile(string(r.unless + "|" + r.covers)); err != nil || !version.MatchString(r.since) || r.use == "" {
				t.Errorf("%s: bad row %+v: %v", id.name, r, err)
			}
			if i > 0 && !manifest.Older(r.since, all[i-1].since) {
				t.Errorf("%s: the newest row must come first", id.name)
			}
		}
	}
}

func TestPackageTables(t *testing.T) {
	ecosystems := []manifest.Ecosystem{manifest.Go, manifest.Node, manifest.Python, manifest.Rust, manifest.Java, manifest.DotNet, manifest.Ruby, manifest.PHP}
	for _, row := range slices.AppendSeq(slices.Collect(rows("overlap")), rows("imports")) {
		ecosystem := manifest.Ecosystem(row[0])
		if len(row) != 3 || !slices.Contains(ecosystems, ecosystem) {
			t.Fatalf("bad row %q", row)
		}
		for name := range strings.FieldsSeq(row[2]) {
			if _, err := path.Match(name, ""); err != nil || ecosystem.Canonical(name) != name {
				t.Errorf("%s can never match", name)
			}
		}
	}
}

// TestGoTableAgreesWithGo dates each replacement by the toolchain's own record of its API.
func TestGoTableAgreesWithGo(t *testing.T) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	declaration := regexp.MustCompile(`(?m)^pkg ([\w/]+), (?:method \(\*?(\w+)\S*\) |func |type )(\w+)`)
	since := map[string]int{}
	for minor := 0; ; minor++ {
		name := strings.Replace("go1."+strconv.Itoa(minor)+".txt", ".0.", ".", 1)
		text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "api", name))
		if err != nil && minor == 0 {
			t.Skip("this toolchain has no api directory")
		} else if err != nil {
			break
		}
		for _, m := range declaration.FindAllStringSubmatch(string(text), -1) {
			for _, symbol := range []string{m[1], strings.Replace(strings.Join(m[1:], "."), "..", ".", 1)} {
				if _, ok := since[symbol]; !ok {
					since[symbol] = minor
				}
			}
		}
	}
	table := replacements()
	for id, all := range table {
		if id.ecosystem != manifest.Go {
			continue
		}
		for _, r := range all {
			newest := 0
			for symbol := range strings.SplitSeq(r.use, ", ") {
				minor, ok := since[symbol]
				if !ok {
					t.Errorf("%s: Go has no %s", id.name, symbol)
				}
				newest = max(newest, minor)
			}
			if want := "1." + strconv.Itoa(newest); r.since != want {
				t.Errorf("%s: since %s, but Go says %s", id.name, r.since, want)
			}
		}
	}
}
