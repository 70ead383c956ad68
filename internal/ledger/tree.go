package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/weave"
)

// A tree is what a work tree held at the turn's first look: its commit, but for the files that have a sheet or are listed here.
type tree struct {
	change.Past
	Seen    int64    `json:"seen,omitempty"`
	Git     string   `json:"git,omitempty"`     // its gitStamp
	Ignored []string `json:"ignored,omitempty"` // in order
	Unknown []string `json:"unknown,omitempty"` // in order: they differed from the commit, and were not read
	Fault   string   `json:"fault,omitempty"`   // why the look failed
}

func (t *tree) seen() bool { return t.Seen != 0 }

// TooSlow is the Fault of a look that ran out of time.
const TooSlow = "too slow"

// maxOthers is how many dirty files a look reads that are not source.
const maxOthers = 200

// look notes what a work tree holds, and copies the source that differs from its commit.
func (l *Ledger) look(ctx context.Context, root string) {
	t, status := l.startTree(ctx, root)
	dirty := map[string]bool{}
	for _, name := range slices.Concat(status.Dirty(), status.Hidden) {
		dirty[filepath.Join(root, name)] = true
	}
	for _, s := range l.sheetsIn(root) { // those kept from earlier turns
		if under(t.Ignored, relative(root, s.path)) {
			l.drop(s)
		}
	}
	l.see(ctx, l.sheetsIn(root), weave.Old)
	others := 0
	for path := range dirty {
		if !l.Source(path) {
			others++
		}
		if l.Sheets >= maxSheets || ctx.Err() != nil || others > maxOthers && !l.Source(path) {
			t.Unknown = append(t.Unknown, relative(root, path))
		} else if l.sheet(path) == nil {
			s := l.newSheet(root, path)
			s.Advance(l.onDisk(s), weave.Old)
		}
	}
	t.Unknown = storable(t.Unknown)
}

// lookAtNew notes a work tree that a call has made. All in it is new, unless a clone or a worktree brought it.
func (l *Ledger) lookAtNew(ctx context.Context, root string, since int64) {
	t, _ := l.startTree(ctx, root)
	if !t.seen() {
		return
	}
	t.Past, t.Seen, t.Git = change.Past{}, since, ""
	for _, other := range l.Roots {
		if kin := l.tree(other); other != root && kin.seen() && change.Main(other) == change.Main(root) {
			t.Tips, t.Stashes = kin.Tips, kin.Stashes
			return
		}
	}
	if c, err := change.Unlooked(root); err == nil {
		t.Tips, _ = c.Remotes(ctx) // without them, more is unclaimed
	}
}

func (l *Ledger) startTree(ctx context.Context, root string) (*tree, change.Status) {
	t := &tree{Seen: l.tick(), Git: l.gitStamp(root)}
	l.addTree(root, t)
	var pastErr error
	var listing sync.WaitGroup
	if c, err := change.Unlooked(root); err == nil {
		listing.Go(func() { t.Past, pastErr = c.Past(ctx) })
	}
	_, status, err := change.Look(ctx, root)
	listing.Wait()
	switch {
	case errors.Is(errors.Join(err, pastErr), context.DeadlineExceeded):
		*t = tree{Fault: TooSlow}
	case err != nil || pastErr != nil:
		*t = tree{Fault: cmp.Or(err, pastErr).Error()}
	default:
		t.Head, t.Ignored = status.Head, storable(append(status.Closed, ".git/"))
		return t, status
	}
	return t, change.Status{}
}

// gitStamp changes whenever git may have put text in a work tree: it then writes its index, or the call says so.
func (l *Ledger) gitStamp(root string) string {
	own, _ := change.GitDirs(root)
	return fmt.Sprint(l.Brought, " ", change.OnDisk(filepath.Join(own, "index"), 0).Stamp)
}
