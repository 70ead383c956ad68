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

func TestParse(t *testing.T) {
	dir := t.TempDir()
	for command, want := range commands {
		var got []string
		files := Parse(command, dir, "/home")
		for i, list := range [][]string{files.Read, files.Handled, files.Patched} {
			for _, file := range list {
				if !strings.HasPrefix(file, "/home/") {
					file, _ = filepath.Rel(dir, file)
				}
				got = append(got, []string{"read ", "handled ", "patched "}[i]+file)
			}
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
	f.Fuzz(func(t *testing.T, command string) {
		files := Parse(command, "/repo", "/home")
		for _, file := range slices.Concat(files.Read, files.Handled, files.Patched) {
			if !filepath.IsAbs(file) {
				t.Errorf("%q is not absolute", file)
			}
		}
	})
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
