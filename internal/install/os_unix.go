//go:build unix

package install

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives f the owner and group of the file it replaces, so that a run under sudo does not
// lock the user out of their own settings.
func keepOwner(f *os.File, old fs.FileInfo) error {
	stat := old.Sys().(*syscall.Stat_t)
	err := f.Chown(int(stat.Uid), int(stat.Gid))
	if int(stat.Uid) == os.Geteuid() {
		return nil // the owner is right, and a user may not give a file to a group they are not in
	}
	return err
}
