//go:build unix

package ledger

import "golang.org/x/sys/unix"

// changedAt is when a file's text or name last changed. Unlike its modification time, no program can set that back.
func changedAt(path string) (at int64, there bool) {
	var info unix.Stat_t
	if unix.Lstat(path, &info) != nil {
		return 0, false
	}
	return info.Ctim.Nano(), true
}
