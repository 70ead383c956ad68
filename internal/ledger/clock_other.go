//go:build !unix

package ledger

import "os"

// changedAt is when a file's text last changed.
func changedAt(path string) (at int64, there bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return 0, false
	}
	return info.ModTime().UnixNano(), true
}
