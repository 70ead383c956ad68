package session

import (
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A claim says that one installed command has taken an event. Both are digests.
// It is stored in binary, since every write and command makes one and JSON is slow to start.
type claim struct {
	Event, Caller uint64
	Time          int64 // in Unix seconds
}

const (
	maxClaims = 32
	claimLife = time.Minute // longer than a host waits for a hook
)

// Claim reports whether an event is this caller's to handle. It is not if another caller has just taken the same one,
// as happens when stile is installed twice. In any doubt it is.
func Claim(host, id string, event, caller uint64, now time.Time) bool {
	dir, err := dirOf(host, id)
	s := Session{dir: filepath.Join(dir, "claims")} // with a lock of its own, which is never held for long
	defer s.Close()
	if err != nil || s.acquire(time.Second) != nil {
		return true
	}
	file, err := os.OpenFile(filepath.Join(s.dir, "recent"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return true
	}
	defer file.Close()
	var claims [maxClaims]claim                         // the latest first
	_ = binary.Read(file, binary.LittleEndian, &claims) // a torn list is as good as none
	taken := slices.IndexFunc(claims[:], func(c claim) bool {
		return c.Event == event && c.Caller != caller && now.Sub(time.Unix(c.Time, 0)).Abs() <= claimLife
	})
	if taken >= 0 {
		claims[taken] = claim{}
	} else {
		copy(claims[1:], claims[:])
		claims[0] = claim{event, caller, now.Unix()}
	}
	// It is written over in place, which costs far less than replacing it.
	err = binary.Write(io.NewOffsetWriter(file, 0), binary.LittleEndian, &claims)
	return taken < 0 || err != nil
}
