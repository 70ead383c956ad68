package shell

import "testing"

func TestAbsOnWindows(t *testing.T) {
	for file, want := range map[string]string{
		`a/b\c`:                `D:\repo\a\b\c`,
		`C:/a\b`:               `C:\a\b`,
		`\\?\C:\a`:             `C:\a`,
		`/c/a/b`:               `c:\a\b`,
		`\src\a`:               `D:\src\a`,
		`~\a`:                  `C:\home\a`,
		`//host/share/a`:       `\\host\share\a`,
		`\\?\UNC\host\share\a`: `\\host\share\a`,
	} {
		if got := Abs(file, `D:\repo`, `C:\home`); got != want {
			t.Errorf("%s: got %s, want %s", file, got, want)
		}
	}
}
