package shell

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const patch = "*** Begin Patch\r\n*** Add File: a b.md\r\n+*** Add File: no\n  *** Update File: c\n*** Move to: d\n*** End Patch\n"

var commands = map[string]string{
	"cat a 'b c' \"d\" e\\ f":                 "read a, read b c, read d, read e f",
	"sed -n 1p ~/x | wc -l >>out":             "read 1p, read /home/x, handled out",
	"sed -i s/a/b/ x":                         "handled s/a/b, handled x",
	"cd .. && head $HOME/x ${PWD}/y":          "read /home/x, read ../y",
	"cd gone; cat x":                          "read x",
	"bash -lc 'sudo cat x'":                   "read x",
	"echo $(cat x) <y":                        "read y, read x",
	"echo x; ls x; rm x; test -f x":           "",
	"echo 'cat x' # cat y":                    "",
	"cat $DIR/x; cd $DIR; cat y":              "",
	"cat <<E\ncat x\n" + patch + "E":          "",
	"cat 'unclosed":                           "",
	"apply_patch <<'E'\n" + patch + "E":       "patched a b.md, patched c, patched d",
	"cat x" + strings.Repeat(" ", maxCommand): "",
}

func TestParse(t *testing.T) { testFiles(t, Parse, commands) }

func testFiles(t *testing.T, parse func(command, dir, home string) Command, commands map[string]string) {
	dir, home := t.TempDir(), t.TempDir()
	for command, want := range commands {
		var got []string
		files := parse(command, dir, home)
		for i, list := range [][]string{files.Read, files.Handled, files.Patched} {
			for _, file := range list {
				if rest, ok := strings.CutPrefix(file, home); ok {
					file = "/home" + rest
				} else {
					file, _ = filepath.Rel(dir, file)
				}
				got = append(got, []string{"read ", "handled ", "patched "}[i]+filepath.ToSlash(file))
			}
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%.60q: got %q, want %q", command, got, want)
		}
	}
}

// effects lists what each command does, and then the Go files that it names.
var effects = map[string]string{
	"ls -la | grep x; cat a.go 2>/dev/null >&2":                     "",
	"find . -name '*.go' | xargs -n 1 wc -l":                        "",
	"sed -n 1p a; awk '{print $1}' a; sort a | uniq -c":             "",
	"git status; git -C .. diff | head; git add -A; git stash list": "",
	"gh pr create --title x; jj git push; /usr/bin/cat a":           "",
	"pwsh -NoProfile -Command 'gci | select -First 1'":              "",

	"timeout 60 go test ./... 2>&1 | tail; command -v x":       "tests",
	".venv/bin/pytest a.go; uv run python -m pytest; npx jest": "tests",
	"go test a.go >b.go":             "writes tests b.go",
	"npm install jest; cp test a.go": "writes a.go",
	"npx jest -u":                    "writes",
	"scripts/test":                   "writes",

	`cat >app/\(auth\)/\[id\].go`:                      "writes app/(auth)/[id].go",
	`make >& a.go`:                                     "writes a.go",
	`cat >"My App/a.go"`:                               `writes My App/a.go App/a.go`,
	`f=a.go; for g in b.go; do rm $f $g $d/c.go; done`: "writes a.go b.go c.go",
	`python -c "open('a.go', 'w')" --out=b.go`:         "writes --out=b.go a.go b.go",
	"node <<E\nwrite(a.go)\nE":                         "writes a.go",
	"apply_patch <<E\n*** Add File: a.go\n+x\nE":       "writes a.go *** Add File: a.go",
	"cat a.go 'unclosed":                               "writes cat a.go a.go",

	"git commit -m \"$(cat <<E\nfix a.go\nE\n)\" b.go; make": "writes commits",
	"git stash pop":                                  "brings",
	"gh pr checkout 1":                               "brings",
	"git show other:a.go >a.go":                      "writes brings",
	"git show other:a.go | sort | tee a.go":          "writes",
	"sh -c 'git checkout other -- a.go; touch b.go'": "writes brings b.go",
	"git mv a.go b.go; git rm c.go":                  "writes a.go b.go c.go",

	"pwsh x.ps1 -c ls":    "writes",
	"echo $(make)":        "writes",
	"find . -delete":      "writes",
	"ls | xargs rm":       "writes",
	"sort -o a a":         "writes",
	"sed -n 'w out' a":    "writes",
	`awk '{print > "a"}'`: "writes",
	"cargo clippy --fix":  "writes",
	"cat x" + strings.Repeat(" ", maxCommand): "writes",
}

func TestEffects(t *testing.T) { testEffects(t, Parse, effects) }

func testEffects(t *testing.T, parse func(command, dir, home string) Command, effects map[string]string) {
	dir := t.TempDir()
	for command, want := range effects {
		var got []string
		c := parse(command, dir, dir)
		for i, does := range []bool{c.Writes, c.Tests, c.Commits != nil, c.Brings} {
			if does {
				got = append(got, []string{"writes", "tests", "commits", "brings"}[i])
			}
		}
		for _, word := range c.Words {
			if filepath.Ext(word) == ".go" && word != ".go" {
				got = append(got, word)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%.60q: got %q, want %q", command, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for command := range commands {
		f.Add(command[:min(len(command), 500)])
	}
	for command := range effects {
		f.Add(command[:min(len(command), 500)])
	}
	f.Fuzz(func(t *testing.T, command string) {
		parseAbsolute(t, Parse, command)
	})
}

func parseAbsolute(t *testing.T, parse func(command, dir, home string) Command, command string) Command {
	dir, _ := filepath.Abs("/repo")
	files := parse(command, dir, dir)
	for _, file := range slices.Concat(files.Read, files.Handled, files.Patched) {
		if !filepath.IsAbs(file) {
			t.Errorf("%q is not absolute", file)
		}
	}
	return files
}

// FuzzPatch holds that the lines a patch adds are never read as its headers.
func FuzzPatch(f *testing.F) {
	f.Add(patch)
	f.Fuzz(func(t *testing.T, text string) {
		Patch(text)
		if got := Patch("*** Add File: a\n+" + strings.ReplaceAll(text, "\n", "\n+")); !slices.Equal(got, []string{"a"}) {
			t.Errorf("got %q", got)
		}
	})
}
