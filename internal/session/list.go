package session

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/index"
)

// Summary is a stored session, read without its lock.
type Summary struct {
	Host    string
	Updated time.Time
	State   gate.State
	dir     string
}

// list finds the stored sessions of one host, or with "" of all, newest first. It does not load them.
func list(only string) (all []Summary) {
	root, err := Dir()
	if err != nil {
		return nil
	}
	root = filepath.Join(root, "sessions")
	hosts, _ := os.ReadDir(root)
	for _, host := range hosts {
		if only != "" && host.Name() != only {
			continue
		}
		sessions, _ := os.ReadDir(filepath.Join(root, host.Name()))
		for _, entry := range sessions {
			// Replacing the record renames a file in the directory, which updates its time.
			if info, err := entry.Info(); err == nil {
				all = append(all, Summary{Host: host.Name(), Updated: info.ModTime(), dir: filepath.Join(root, host.Name(), entry.Name())})
			}
		}
	}
	slices.SortFunc(all, func(a, b Summary) int { return b.Updated.Compare(a.Updated) })
	return all
}

// sameRepo tests whether a work tree, with its main worktree if that was stored, is of the same repository as repo.
func sameRepo(repo string) func(tree, main string) bool {
	want, known := change.Main(repo), map[string]string{}
	return func(tree, main string) bool {
		if main == "" && known[tree] == "" {
			known[tree] = change.Main(tree)
		}
		return tree == repo || cmp.Or(main, known[tree]) == want
	}
}

// Latest is the session that last did anything in a repository, in any of its worktrees.
func Latest(repo string) (Summary, bool) {
	here := sameRepo(repo)
	for _, summary := range list("") {
		if s := (Session{dir: summary.dir}); s.load() == nil && here(s.State.Repo, s.State.Main) {
			summary.State = s.State
			return summary, true
		}
	}
	return Summary{}, false
}

// LastEvent is when a hook of this host last changed a session, or the zero time.
func LastEvent(host string) time.Time {
	if all := list(host); len(all) > 0 {
		return all[0].Updated
	}
	return time.Time{}
}

const (
	keepSessions = 30 * 24 * time.Hour
	keepWork     = 2 * 24 * time.Hour
)

// Expire deletes old sessions and indexes, and the ledgers of turns that never ended, and shrinks old statistics.
// It looks once a day, and once after an upgrade, and reports whether it did.
func Expire(now time.Time) bool {
	root, err := Dir()
	if err != nil {
		return false
	}
	stamp, mine := filepath.Join(root, "expired"), fmt.Sprintln(Version)
	last, _ := os.ReadFile(stamp) // with none, it is due
	if info, err := os.Stat(stamp); err == nil && string(last) == mine && now.Sub(info.ModTime()) < 24*time.Hour {
		return false
	}
	// What cannot be deleted today is tried again tomorrow.
	_ = os.WriteFile(stamp, []byte(mine), 0o600)
	_ = os.RemoveAll(filepath.Join(root, "running")) // where ledgers of version 1 heard of each other
	claims, _ := os.ReadDir(ClaimsDir())
	for _, entry := range claims {
		if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > keepWork {
			_ = os.Remove(filepath.Join(ClaimsDir(), entry.Name()))
		}
	}
	foldStats(root, now)
	index.Expire(IndexDir(), now)
	for _, s := range list("") {
		if age := now.Sub(s.Updated); age > keepSessions {
			_ = os.RemoveAll(s.dir)
		} else if age > keepWork && !hasOpenFindings(s.dir) {
			_ = os.RemoveAll(filepath.Join(s.dir, "work"))
		}
	}
	return true
}

// hasOpenFindings reports whether a session's ledger is still needed, to look for them again.
func hasOpenFindings(dir string) bool {
	s := Session{dir: dir}
	_, err := os.Stat(s.Work(""))
	return err == nil && s.load() == nil && len(s.State.StillOpen()) > 0
}

// EachAtWork locks and loads, one at a time, the sessions that have work stored. It passes over any that it cannot.
func EachAtWork(visit func(*Session)) {
	for _, summary := range list("") {
		s := Session{dir: summary.dir}
		if _, err := os.Stat(s.Work("")); err == nil && s.acquire(time.Second) == nil && s.load() == nil {
			visit(&s)
		}
		s.Close()
	}
}

// DeleteWork deletes every copy and digest of a user's files that any session has.
func DeleteWork() error {
	err := errors.Join(os.RemoveAll(ClaimsDir()), os.RemoveAll(IndexDir()))
	for _, s := range list("") {
		err = errors.Join(err, os.RemoveAll(filepath.Join(s.dir, "work")))
	}
	return err
}
