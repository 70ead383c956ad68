package ledger

import (
	"context"
	"fmt"

	"github.com/stile/stile/internal/change"
)

// Somebody else may have written a file between the two times that it is read for a call: git, run by the same command,
// or the user, while the call waited for approval. Then only the lines that the call spells out are the agent's.

// doubts returns the test for such a file. waited is whether the call began to run well after it was made.
func (l *Ledger) doubts(ctx context.Context, run *call, waited bool) func(s *sheet) bool {
	rewritten := run.Index != "" && run.Index != indexOf(ctx, run.Named)
	return func(s *sheet) bool {
		if s.Sealed || !rewritten && !waited {
			return false
		}
		made, _ := s.Outline(run.pending())
		return rewritten || !made
	}
}

// indexOf is a digest of git's index entries for some files. It changes when git writes one of them.
func indexOf(ctx context.Context, paths []string) string {
	byRoot := map[string][]string{}
	for _, path := range paths {
		root := change.RootOf(path)
		byRoot[root] = append(byRoot[root], relative(root, path))
	}
	entries := map[string]string{}
	for root, names := range byRoot {
		if c, err := change.Unlooked(root); err == nil {
			entries[root], _ = c.Entries(ctx, names) // a failure on one side is a difference, and so a doubt
		}
	}
	return digest(fmt.Sprint(entries))
}
