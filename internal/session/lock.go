package session

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// LockWait outlasts the longest hold, which is a look at a work tree. Tests lengthen it, so as not to race it.
var LockWait = 6 * time.Second

// ErrBusy is the failure to get a session's lock in time.
var ErrBusy = errors.New("the session is busy")

// acquire sleeps until the lock is free. Polling for it would let a crowd of hooks starve its holder of CPU.
func (s *Session) acquire(wait time.Duration) error {
	lock := flock.New(filepath.Join(s.dir, "lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	s.lock = lock
	locked, err := lock.TryLock()
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(s.dir, 0o700)
	}
	if err != nil || locked {
		return err
	}
	result, abandoned := make(chan error), make(chan struct{})
	go func() {
		err := lock.Lock()
		select {
		case result <- err:
		case <-abandoned:
			_ = lock.Close() // a shim's child lives on, and must not keep it
		}
	}()
	select {
	case err := <-result:
		return err
	case <-time.After(wait):
		close(abandoned)
		s.lock = nil
		return fmt.Errorf("%w: other processes have held %s for %s", ErrBusy, lock.Path(), wait)
	}
}

// Close releases the lock.
func (s *Session) Close() {
	if s.lock != nil {
		_ = s.lock.Close() // the process's exit releases it too
	}
}
