package ledger

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/stile/stile/internal/session"
	"github.com/stile/stile/internal/weave"
)

// A claim is a session's word that its agent added and removed some lines of a file.
// Each file's claims are in the directory that all sessions share.
type claim struct {
	Session string `json:"session"`
	At      int64  `json:"at"`
	weave.Claim
}

// maxClaims is the size at which a file's claims start afresh.
const maxClaims = 256 << 10

func (l *Ledger) claimsFile(s *sheet) string { return filepath.Join(l.Shared, sheetName(s.path)) }

// claim tells other sessions of the lines that have a mark.
func (l *Ledger) claim(s *sheet, by weave.Mark) {
	c := claim{digest(l.Dir), now(), s.Claim(by)}
	if info, err := os.Stat(l.claimsFile(s)); err == nil && info.Size() > maxClaims {
		_ = os.Remove(l.claimsFile(s)) // or another session has
	}
	l.fail(errors.Join(os.MkdirAll(l.Shared, 0o700), session.Append(l.claimsFile(s), []claim{c})))
}

// cede makes old those of some writers' lines that other sessions have claimed since a time.
func (l *Ledger) cede(s *sheet, theirs func(weave.Mark) bool, since int64) {
	if at, _ := changedAt(l.claimsFile(s)); at < since-clockLag || !s.Has(theirs) {
		return
	}
	claims, err := session.Lines[claim](l.claimsFile(s))
	l.fail(err)
	var others weave.Claim
	for _, c := range claims {
		if c.At > since && c.Session != digest(l.Dir) {
			others.Added, others.Removed = append(others.Added, c.Added...), append(others.Removed, c.Removed...)
		}
	}
	s.Give(theirs, weave.Old, others)
}
