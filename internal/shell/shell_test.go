package shell

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const patch = "*** Begin Patch\r\n*** Add File: a b.md\r\n+*** Add File: no\n *** Update File: no\n*** Update File: c\n*** Move to: d\n*** End Patch\n"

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

var effects = map[string]string{
	"ls -la | grep x; cat a 2>/dev/null >&2":                        "",
	"find . -name '*.go' | xargs -n 1 wc -l":                        "",
	"sed -n 1p a; awk '{print $1}' a; sort a | uniq -c":             "",
	"timeout 60 go test ./... 2>&1 | tail; command -v x":            "",
	"git status; git -C .. diff | head; git add -A; git stash list": "",
	"gh pr create --title x; jj git push":                           "",
	"cat >a <<E\nx\n\ny\nE\ngo vet":                                 "target a, spelled x||y",
	`printf 'x\n\ty\n' | tee -a a; rm -f b`:                         "target a, target b, spelled x|\ty",
	"mkdir d && cd d && touch a":                                    "target d/a",
	"(cd .. && touch a); touch b":                                   "target ../a, target b",
	"apply_patch <<E\n*** Add File: a\n+x\n+y\n@@\n+z\nE":           "target a, spelled x|y, spelled z",
	"git commit -m x; git checkout -b y":                            "commits",
	"git commit -m x; git checkout -b y other":                      "commits, brings",
	"git stash pop":       "brings",
	"gh pr checkout 1":    "brings",
	"git show other:a >a": "brings, target a",
	"git worktree add ../t && cd ../t && touch a":      "brings, target ../t/a",
	"git diff other | git apply":                       "open, brings",
	"sed -Ei s/x/y/ a; git diff | head":                "open",
	"pwsh -NoProfile -Command 'gci | select -First 1'": "",
	"pwsh x.ps1 -c ls":                                 "open",
	"git mv a b":                                       "open",
	"echo $(make)":                                     "open",
	"touch $X":                                         "open",
	"cd $X; touch a":                                   "open",
	"rm *.go":                                          "open",
	"rm -rf d":                                         "open",
	"find . -delete":                                   "open",
	"ls | xargs rm":                                    "open",
	"sort -o a a":                                      "open",
	"sed -n 'w out' a":                                 "open",
	`awk '{print > "a"}'`:                              "open",
	"cargo clippy --fix":                               "open",
	"cat 'unclosed":                                    "open",
	"cat x" + strings.Repeat(" ", maxCommand):          "open",
}

func TestEffects(t *testing.T) { testEffects(t, Parse, effects) }

func testEffects(t *testing.T, parse func(command, dir, home string) Command, effects map[string]string) {
	dir := t.TempDir()
	for command, want := range effects {
		var got []string
		c := parse(command, dir, dir)
		if c.Open {
			got = append(got, "open")
		}
		if c.Commits {
			got = append(got, "commits")
		}
		if c.Brings {
			got = append(got, "brings")
		}
		for _, file := range c.Targets {
			file, _ = filepath.Rel(dir, file)
			got = append(got, "target "+filepath.ToSlash(file))
		}
		for _, run := range c.Spelled {
			got = append(got, "spelled "+strings.Join(run, "|"))
		}
		if strings.Join(got, ", ") != want {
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
	for _, file := range slices.Concat(files.Read, files.Handled, files.Patched, files.Targets, files.Named, files.Dirs) {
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
