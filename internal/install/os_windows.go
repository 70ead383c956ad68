package install

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do: a new file takes its access from its directory.
func keepOwner(*os.File, fs.FileInfo) error { return nil }
