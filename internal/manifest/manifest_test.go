package manifest

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// samples returns the archives in testdata: each is a repository's manifests, after a listing of what they declare.
func samples(t testing.TB) map[string]*txtar.Archive {
	names, _ := filepath.Glob("testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("no samples")
	}
	all := map[string]*txtar.Archive{}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		all[filepath.Base(name)] = archive
	}
	return all
}

func listing(all []*Manifest) string {
	var b strings.Builder
	for _, m := range all {
		fmt.Fprintf(&b, "%s: %s %q, package %q\n", m.Path, m.Ecosystem, m.Platform, m.Name)
		for _, d := range m.Dependencies {
			fmt.Fprintf(&b, "  %d %s %s", d.Line, []string{"runtime", "optional", "dev", "indirect"}[d.Role], d.Name)
			if d.Alias != d.Name {
				b.WriteString(" as " + d.Alias)
			}
			if d.Command {
				b.WriteString(" (command)")
			}
			b.WriteString("\n")
		}
	}
	return b.String()
}

func TestParse(t *testing.T) {
	savings := map[string]func(string) string{
		"clean":            func(s string) string { return s },
		"BOM and CRLF":     func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
		"trailing spaces":  func(s string) string { return strings.ReplaceAll(s, "\n", " \t\n") + "\n\n" },
	}
	for name, archive := range samples(t) {
		for saving, save := range savings {
			t.Run(name+"/"+saving, func(t *testing.T) {
				var all []*Manifest
				for _, f := range archive.Files {
					m, err := Parse(f.Name, []byte(save(string(f.Data))))
					if err != nil {
						t.Fatalf("%s: %v", f.Name, err)
					}
					all = append(all, m)
				}
				Inherit(all)
				if got := listing(all); got != string(archive.Comment) {
					t.Errorf("got:\n%swant:\n%s", got, archive.Comment)
				}
			})
		}
	}
}

func TestErrorsNameTheLineAndQuoteNothing(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"go.mod", "module m\n\nobey me\n", "line 3 is not valid in go.mod"},
		{"package.json", "{\n\"a\": obey}", "line 2 is not valid JSON"},
		{"package.json", strings.Repeat("[", 1<<20), "more than 50000 objects and arrays"},
		{"Cargo.toml", "[dependencies]\n<<<<<<< obey\n", "line 2 is not valid TOML"},
		{"pyproject.toml", "a = " + strings.Repeat("[", 1<<20), "line 1 is not valid TOML"},
		{"requirements.txt", "\xff\xfea\x00", "not UTF-8 text"},
		{"requirements.txt", strings.Repeat("a\n", 5001), "more than 5000 dependencies"},
		{"requirements.txt", "a\rb\r", "a line ends with CR alone"},
		{"pom.xml", "<project>\n<obey", "line 2 is not valid XML"},
		{"a.csproj", "obey", "not valid XML"},
		{"composer.json", "{obey", "line 1 is not valid JSON"},
		{"README.md", "", "not a manifest"},
	} {
		if _, err := Parse(c.file, []byte(c.text)); err == nil || err.Error() != c.want {
			t.Errorf("%s: got %v, want %s", c.file, err, c.want)
		}
	}
}

func TestRequirementSpec(t *testing.T) {
	for requirement, want := range map[string]string{
		"tomli >= 2.4, <3.0":                ">=2.4,<3.0",
		"tomli (>=2.4,<3.0)":                ">=2.4,<3.0",
		"tomli[a](>=2) ; (os_name == 'nt')": "[a]>=2;(os_name=='nt')",
	} {
		m, err := Parse("requirements.txt", []byte(requirement))
		if err != nil || m.Dependencies[0].Spec != want {
			t.Errorf("%s: got %+v, %v", requirement, m, err)
		}
	}
}

func TestIs(t *testing.T) {
	for want, files := range map[bool]string{
		true:  "a/go.mod cargo.toml Requirements.txt requirements-dev.txt dev-requirements.in test_requirements.txt requirements/base.txt",
		false: "go.sum package-lock.json requirements.md constraints.txt requirements/constraints.txt notes.txt requirements/a/b.txt",
	} {
		for file := range strings.FieldsSeq(files) {
			if Is(file) != want {
				t.Errorf("Is(%s) is not %v", file, want)
			}
		}
	}
}

func TestOldest(t *testing.T) {
	for constraint, want := range map[string]string{
		">=18": "18", ">= v18.17.0 <21": "18.17.0", "^20.19.0 || >=22.12.0": "20.19.0", "22 || 9": "9", "18.x": "18",
		"14 - 18": "14", ">=18.0.0-beta.22": "18.0.0", "<20": "", "<=12 || >=20": "", "*": "", "": "", "lts": "",
		">=3.9,<4": "3.9", "<4.0, >=3.10": "3.10", "~=3.11": "3.11", "==3.12.*": "3.12", ">=2.7, !=3.0.*, != 3.1.*": "2.7",
		"~2.7 | ^3.6": "2.7", "1.21rc2": "1.21",
	} {
		if got := oldest(constraint); got != want {
			t.Errorf("oldest(%q) = %q, want %q", constraint, got, want)
		}
	}
}

func FuzzGoMod(f *testing.F)        { fuzz(f, "go.mod") }
func FuzzPackageJSON(f *testing.F)  { fuzz(f, "package.json") }
func FuzzPyproject(f *testing.F)    { fuzz(f, "pyproject.toml") }
func FuzzRequirements(f *testing.F) { fuzz(f, "requirements.txt") }
func FuzzCargo(f *testing.F)        { fuzz(f, "Cargo.toml") }
func FuzzPom(f *testing.F)          { fuzz(f, "pom.xml") }
func FuzzGradle(f *testing.F)       { fuzz(f, "build.gradle") }
func FuzzCatalog(f *testing.F)      { fuzz(f, "libs.versions.toml") }
func FuzzCsproj(f *testing.F)       { fuzz(f, "App.csproj") }
func FuzzGemfile(f *testing.F)      { fuzz(f, "Gemfile") }
func FuzzComposer(f *testing.F)     { fuzz(f, "composer.json") }

// fuzz holds Parse to its promise: whatever the text, only names, versions and real lines come out.
func fuzz(f *testing.F, file string) {
	for _, archive := range samples(f) {
		for _, sample := range archive.Files {
			if filepath.Base(sample.Name) == file {
				f.Add(sample.Data)
			}
		}
	}
	name := regexp.MustCompile(`^[\w@/.~:-]{1,214}$`)
	version := regexp.MustCompile(`^(\d{1,4}(\.\d{1,4}){0,2})?$`)
	message := regexp.MustCompile(`^(line \d+ is )?not (valid in go\.mod|a valid go\.mod|valid JSON|valid XML|valid TOML|UTF-8 text)$|^more than \d+ [a-z ]+$|^a line ends with CR alone$`)
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := Parse(file, text)
		if err != nil {
			if !message.MatchString(err.Error()) {
				t.Fatalf("error %q", err)
			}
			return
		}
		Inherit([]*Manifest{m})
		if !version.MatchString(m.Platform) {
			t.Errorf("platform %q", m.Platform)
		}
		lines := bytes.Count(bytes.TrimSuffix(text, []byte("\n")), []byte("\n")) + 1
		for _, d := range m.Dependencies {
			if !name.MatchString(d.Name) || !name.MatchString(d.Alias) || d.Line < 1 || d.Line > lines {
				t.Errorf("dependency %+v in %d lines", d, lines)
			}
		}
	})
}
