package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"

	"github.com/stile/stile/internal/gate"
)

// Line is one line of the decision log.
type Line struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Host    string    `json:"host"`
	Repo    string    `json:"repo"`
	Main    string    `json:"main,omitempty"` // Repo's main worktree, if that is another
	gate.Entry
}

// logVersion is that of each line of the log.
const logVersion = 1

// maxLog is the size at which the log is set aside as log.1.jsonl, replacing the one before.
const maxLog = 512 << 10

func logFiles() (current, previous string, err error) {
	root, err := Dir()
	return filepath.Join(root, "log.jsonl"), filepath.Join(root, "log.1.jsonl"), err
}

// Log appends decisions to the log.
func Log(now time.Time, host string, s *gate.State, entries []gate.Entry) error {
	current, previous, err := logFiles()
	if err != nil || len(entries) == 0 {
		return err
	}
	full := func() bool {
		info, err := os.Stat(current)
		return err == nil && info.Size() > maxLog
	}
	if full() {
		lock := flock.New(filepath.Join(filepath.Dir(current), "log.lock"))
		if locked, _ := lock.TryLock(); locked && full() {
			err = robustio.Rename(current, previous)
		}
		_ = lock.Close()
	}
	lines := make([]Line, len(entries))
	for i, entry := range entries {
		if lines[i] = (Line{logVersion, now.UTC().Truncate(time.Second), host, s.Repo, "", entry}); s.Main != s.Repo {
			lines[i].Main = s.Main
		}
	}
	return errors.Join(err, Append(current, lines))
}

// ReadLog returns a repository's decisions, oldest first, and how many lines have a newer format than this reads.
func ReadLog(repo string) (lines []Line, newer int, err error) {
	current, previous, err := logFiles()
	if err != nil {
		return nil, 0, err
	}
	here := sameRepo(repo)
	for _, file := range []string{previous, current} {
		all, err := Lines[Line](file)
		if err != nil {
			return nil, 0, err
		}
		for _, line := range all {
			if line.Version > logVersion {
				newer++
			} else if here(line.Repo, line.Main) {
				lines = append(lines, line)
			}
		}
	}
	return lines, newer, nil
}

// Append adds JSON lines to a private file in one write, so that those of racing processes do not mix.
func Append[T any](file string, values []T) error {
	data, err := jsonLines(values)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

func jsonLines[T any](values []T) ([]byte, error) {
	var data bytes.Buffer
	for _, v := range values {
		if err := json.NewEncoder(&data).Encode(v); err != nil {
			return nil, err
		}
	}
	return data.Bytes(), nil
}

// Lines reads what Append wrote. A line that a full disk cut short is left out; a missing file has none.
func Lines[T any](file string) (values []T, err error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for line := range bytes.Lines(data) {
		var v T
		if _ = json.Unmarshal(line, &v); json.Valid(line) { // a newer line may differ in a field's type
			values = append(values, v)
		}
	}
	return values, err
}
