package install

import (
	"io/fs"
	"os"
	"os/exec"
)

// keepOwner has nothing to do: a new file takes its access from its directory.
func keepOwner(*os.File, fs.FileInfo) error { return nil }

// killAsGroup leaves the default, which ends the shell alone.
func killAsGroup(*exec.Cmd) {}
