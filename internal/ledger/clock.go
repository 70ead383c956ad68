package ledger

import (
	"errors"
	"os"
	"path/filepath"
	"time"
)

// clockLag is the most by which a file system's coarse clock is behind the true one.
const clockLag = int64(20 * time.Millisecond)

func now() int64 { return time.Now().UnixNano() }

// tick returns the time, once the file system's clock is past it. Then a file's change time says which side of it that is on.
func (l *Ledger) tick() int64 {
	clock, at := filepath.Join(l.Dir, "clock"), now()
	for try := 0; now() < at+clockLag; try++ {
		if errors.Join(os.MkdirAll(l.Dir, 0o700), os.WriteFile(clock, nil, 0o600)) != nil {
			break // saving the ledger says why
		} else if shown, _ := changedAt(clock); shown > at {
			break
		}
		if try > 0 { // since 6.13, Linux gives the true time to a file whose time has just been read
			time.Sleep(500 * time.Microsecond)
		}
	}
	return at
}

// lastChange is when a file last changed. When one went shows only in its folder.
func lastChange(path string) int64 {
	for {
		if at, there := changedAt(path); there || path == filepath.Dir(path) {
			return at
		}
		path = filepath.Dir(path)
	}
}

func isThere(path string) bool {
	_, there := changedAt(path)
	return there
}
