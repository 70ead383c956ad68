package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// While a session's command runs, it keeps an inbox in the shared directory, to which other sessions add what they write.

// A claim is another session's word that it wrote a file, or ran a command in a work tree.
type claim struct {
	Path  string `json:"path"`
	Start int64  `json:"start"`
	End   int64  `json:"end,omitempty"`
}

const maxInbox = 256 << 10

func (l *Ledger) inbox() string { return filepath.Join(l.Shared, digest(l.Dir)) }

func (l *Ledger) listen() {
	err := appendTo(l.inbox(), os.O_CREATE, nil)
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.Join(os.MkdirAll(l.Shared, 0o700), appendTo(l.inbox(), os.O_CREATE, nil))
	}
	l.fail(err)
}

func (l *Ledger) deafen() { _ = os.Remove(l.inbox()) } // there may be none

// announce tells every other session that is listening of a window and of files that it writes.
func (l *Ledger) announce(w *window, paths []string) {
	inboxes, _ := os.ReadDir(l.Shared) // nobody has listened yet
	inboxes = slices.DeleteFunc(inboxes, func(e fs.DirEntry) bool { return e.Name() == digest(l.Dir) })
	if len(inboxes) == 0 {
		return
	}
	var data bytes.Buffer
	claims, at := json.NewEncoder(&data), now()
	for _, path := range paths {
		l.fail(claims.Encode(claim{path, w.Start, at}))
	}
	for root := range w.Trees {
		l.fail(claims.Encode(claim{root, w.Start, w.End}))
	}
	for _, entry := range inboxes {
		// Its owner may close it at any moment, or may have been killed.
		file := filepath.Join(l.Shared, entry.Name())
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.Remove(file)
		} else if err == nil && info.Size() < maxInbox {
			_ = appendTo(file, 0, data.Bytes())
		}
	}
}

// heard reads the inbox, where a claim's end replaces its start. A full inbox claims everything.
func (l *Ledger) heard() (claims []claim) {
	data, _ := os.ReadFile(l.inbox()) // with none, nothing was heard
	if len(data) >= maxInbox {
		return []claim{{}}
	}
	for row := range bytes.Lines(data) {
		var c claim
		if json.Unmarshal(row, &c) == nil {
			claims = slices.DeleteFunc(claims, func(old claim) bool { return old.Path == c.Path && old.Start == c.Start })
			claims = append(claims, c)
		}
	}
	return claims
}

// contested reports whether another session wrote a file inside a window, or began a command there in which it changed.
func (l *Ledger) contested(w *window, path, root string, at int64) bool {
	claims := w.Others
	if w.End == 0 && !w.Tool {
		claims = l.heard()
	}
	return slices.ContainsFunc(claims, func(c claim) bool {
		return c.Path == "" || same(c.Path, path) && c.End > w.Start ||
			c.Path == root && c.Start > w.Start && at > c.Start && (c.End == 0 || at <= c.End)
	})
}
