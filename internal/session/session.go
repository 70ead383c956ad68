// Package session keeps each session's state, and the decision log, on disk.
package session

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"

	"github.com/stile/stile/internal/gate"
)

// Version is that of the session record.
const Version = 3

// Dir is the state directory.
func Dir() (string, error) {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "stile"), nil
	}
	if runtime.GOOS == "windows" {
		dir, err := os.UserCacheDir() // %LocalAppData%
		return filepath.Join(dir, "stile"), err
	}
	home, err := os.UserHomeDir()
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "stile", "state"), err
	}
	return filepath.Join(home, ".local", "state", "stile"), err
}

// Session is one session's record, locked until Close.
type Session struct {
	State   gate.State
	Damaged bool // the record was unreadable, and has been set aside

	Inherited *Inherited

	dir   string
	saved []byte
	lock  *flock.Flock
}

type record struct {
	Version int         `json:"version"`
	State   *gate.State `json:"state"`
}

const recordName = "state.json"

func dirOf(host, id string) (string, error) {
	root, err := Dir()
	sum := sha256.Sum256([]byte(id))
	return filepath.Join(root, "sessions", host, hex.EncodeToString(sum[:16])), err
}

// Open locks and loads a session. With an error the Session still holds whatever could be read, but must not be saved.
func (s *Session) Open(host, id string) error {
	var err error
	if s.dir, err = dirOf(host, id); err != nil {
		return err
	}
	lockErr := s.acquire(LockWait)
	switch err := s.load(); {
	case lockErr != nil:
		return lockErr
	case errors.Is(err, errDamaged):
		file := filepath.Join(s.dir, recordName)
		s.Damaged = true
		return errors.Join(os.RemoveAll(s.Work("")), os.RemoveAll(file+".damaged"), robustio.Rename(file, file+".damaged"))
	default:
		return err
	}
}

var errDamaged = errors.New("damaged")

func (s *Session) load() error {
	file := filepath.Join(s.dir, recordName)
	data, err := robustio.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var r record
	err = json.Unmarshal(data, &r)
	switch {
	case r.Version > Version:
		return fmt.Errorf("%s has format version %d, newer than this stile reads (%d), and is left untouched; upgrade stile", file, r.Version, Version)
	case err != nil || r.Version < 1 || r.State == nil || !r.State.Valid():
		return errDamaged
	}
	if s.State, s.saved = *r.State, data; r.Version < Version {
		return s.upgrade(r.Version, data)
	}
	return nil
}

// Save replaces the record, if the state has changed.
func (s *Session) Save() error {
	data, err := json.Marshal(record{Version, &s.State})
	if err != nil || bytes.Equal(data, s.saved) {
		return err
	}
	return replace(filepath.Join(s.dir, recordName), data)
}

// replace writes a file at a stroke. On Windows it waits, for up to two seconds, for others to close it.
func replace(file string, data []byte) error {
	next, err := os.CreateTemp(filepath.Split(file))
	if err != nil {
		return err
	}
	_, err = next.Write(data)
	if err = cmp.Or(err, next.Sync(), next.Close()); err == nil {
		err = robustio.Rename(next.Name(), file)
	}
	if err != nil {
		_ = os.Remove(next.Name()) // the first error is the one to tell
	}
	return err
}

// Revert drops the changes made to State since it was loaded.
func (s *Session) Revert() {
	s.State = gate.State{}
	_ = s.load() // it is as it was, or was never there
}

// Work is a path among what a turn needs kept: the ledger, and each agent's first hand-back.
func (s *Session) Work(name string) string { return filepath.Join(s.dir, "work", name) }

// ClaimsDir is where the ledgers of all sessions say which lines are theirs.
func ClaimsDir() string {
	root, _ := Dir() // no session opens without it
	return filepath.Join(root, "written")
}

// IndexDir is where reviews keep each repository's index, or "" if there is no state directory.
func IndexDir() string {
	root, err := Dir()
	if err != nil {
		return ""
	}
	return filepath.Join(root, "index")
}
