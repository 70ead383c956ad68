package shell

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Abs resolves a path as a shell in dir would, "~/" included.
func Abs(file, dir, home string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(file)+"/", "~/"); ok {
		return filepath.Join(home, rest)
	}
	if runtime.GOOS == "windows" {
		file = onDrive(file, filepath.VolumeName(dir))
	}
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(dir, file)
}

// onDrive writes a Windows path that starts at a root as C:/a, whether it came as \\?\C:\a, as Git Bash's /c/a, or as \a.
func onDrive(file, current string) string {
	switch file = filepath.ToSlash(file); {
	case strings.HasPrefix(file, "//?/UNC/"):
		return "/" + file[len("//?/UNC"):]
	case strings.HasPrefix(file, "//"):
		return strings.TrimPrefix(file, "//?/")
	case !strings.HasPrefix(file, "/"):
		return file
	}
	if letter, rest, _ := strings.Cut(file[1:], "/"); len(letter) == 1 {
		if _, err := os.Stat(letter + ":/"); err == nil {
			return letter + ":/" + rest
		}
	}
	return current + file
}
