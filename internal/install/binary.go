package install

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
)

// Program is stile's name on PATH, and all that a project's files say about where it is.
const Program = "stile"

// UseBinary sets Place.Binary to a lasting path of the running program, which was started as arg0.
// A name on PATH is preferred to the file behind it, which a package manager replaces on upgrade.
// A temporary binary is set to be copied into the state directory.
func (in *Installer) UseBinary(arg0 string) error {
	if in.Place.Project != "" {
		in.Place.Binary = Program
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("cannot find stile's own binary: %w", err)
	}
	if temporary(self) {
		in.Copy, in.Place.Binary = self, in.copyPath()
		return nil
	}
	in.Place.Binary = self
	for _, name := range []string{Program, arg0} {
		if path, err := exec.LookPath(name); err == nil && sameFile(path, self) {
			in.Place.Binary, err = filepath.Abs(path)
			return err
		}
	}
	return nil
}

func (in Installer) copyPath() string {
	name := Program
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(realPath(in.State), "bin", name)
}

// temporary knows the two places from which `go run` starts a program, and the caches of npx, bunx and pnpm dlx.
func temporary(path string) bool {
	return regexp.MustCompile(`/(go-build\d+/b\d+/exe|[0-9a-f]{64}-d|(_npx|bunx-\d+-[^/]+|pnpm(-cache)?/dlx)/.+)/[^/]+$`).MatchString(filepath.ToSlash(path))
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
