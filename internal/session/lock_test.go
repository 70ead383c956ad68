package session

import (
	"runtime/debug"
	"strings"
	"testing"
	"time"
)

func TestAbandonedWaitKeepsNoLock(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection would close a leaked file
	dir := t.TempDir()
	holder, late := Session{dir: dir}, Session{dir: dir}
	must(0, holder.acquire(LockWait))
	if err := late.acquire(50 * time.Millisecond); err == nil || !strings.Contains(err.Error(), "lock for 50ms") {
		t.Fatalf("got %v", err)
	}
	late.Close()
	holder.Close()
	for range 20 { // the abandoned wait gets the lock between two of these
		next := Session{dir: dir}
		must(0, next.acquire(LockWait))
		next.Close()
		time.Sleep(time.Millisecond)
	}
}
