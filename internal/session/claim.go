package session

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A claim says that one installed command has taken an event. Both are digests.
type claim struct {
	Event  uint64    `json:"event"`
	Caller uint64    `json:"caller"`
	Time   time.Time `json:"time"`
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
	file, err := os.OpenFile(filepath.Join(s.dir, "recent.json"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return true
	}
	defer file.Close()
	var claims []claim
	_ = json.NewDecoder(file).Decode(&claims) // a torn list is as good as none
	claims = slices.DeleteFunc(claims, func(c claim) bool { return now.Sub(c.Time).Abs() > claimLife })
	taken := slices.IndexFunc(claims, func(c claim) bool { return c.Event == event && c.Caller != caller })
	if taken >= 0 {
		claims = slices.Delete(claims, taken, taken+1)
	} else {
		claims = append(claims[max(0, len(claims)+1-maxClaims):], claim{event, caller, now})
	}
	// It is written over in place, which costs far less than replacing it. Decoding stops where the list ends.
	data, _ := json.Marshal(claims)
	_, err = file.WriteAt(data, 0)
	return taken < 0 || err != nil
}
