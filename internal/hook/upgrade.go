package hook

import (
	"context"
	"os"

	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/session"
)

// UpgradeLedgers stores anew the work that earlier releases left. They copied files that no review would read, secrets among them.
func UpgradeLedgers() {
	session.EachAtWork(func(s *session.Session) {
		if s.Inherited != nil {
			_ = inherit(s) // the session's next event meets the same fault, and reports it
		} else if waiting(ledgerOf(s).Upgrade) != nil {
			s.Miss()
			_ = os.RemoveAll(ledgerOf(s).Dir) // or else it expires
		}
	})
}

// inherit moves a turn that began under a baseline into the ledger.
func inherit(s *session.Session) error {
	old := s.Work(gate.Key(""))
	if waiting(func(ctx context.Context) error { return ledgerOf(s).Inherit(ctx, old, s.Inherited.Commands) }) != nil {
		s.State.Lose()
	}
	if err := s.Save(); err != nil {
		return err
	}
	return os.RemoveAll(old)
}
