package change

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// maxReflog is how many moves of HEAD one baseline can look back over.
const maxReflog = 2000

// A step is what one move of HEAD did: each path's entry before and after.
type step = map[string][2]blob

// A stop is a commit that HEAD was on, the reflog's word for how it first got there, and where from.
type stop struct {
	commit, action string
	from           *stop
}

// reflog returns HEAD's newest entries first, each as "commit selector subject".
func (r *repo) reflog(ctx context.Context, n int) ([]string, error) {
	out, err := r.git(ctx, nil, "log", "--walk-reflogs", "--no-show-signature", "-z", "--date=unix",
		"--encoding=UTF-8", "--format=%H %gd %gs", "-n", strconv.Itoa(n), "HEAD", "--")
	return fields(out), err
}

// route traces head back to the baseline, without detours and with a rebase as one move.
func (r *repo) route(ctx context.Context, b baseline, head string) (*stop, error) {
	at := &stop{commit: b.Head}
	if head == b.Head {
		return at, nil
	}
	entries, err := r.reflog(ctx, maxReflog)
	if err != nil {
		return nil, err
	}
	if i := slices.Index(entries, string(b.Reflog)); i >= 0 {
		entries = entries[:i]
	}
	seen := map[string]*stop{b.Head: at}
	rebasing := false
	for i, entry := range slices.Backward(entries) {
		commit, rest, _ := strings.Cut(entry, " ")
		_, subject, _ := strings.Cut(rest, " ")
		action, _, _ := strings.Cut(subject, ":")
		rebasing = strings.HasSuffix(action, "(start)") ||
			rebasing && action != "checkout" && !strings.HasSuffix(action, "(finish)") && !strings.HasSuffix(action, "(abort)")
		if rebasing && i > 0 {
			continue
		}
		if seen[commit] == nil {
			seen[commit] = &stop{commit, action, at}
		}
		at = seen[commit]
	}
	if at.commit != head {
		return nil, errors.New("HEAD moved, and its reflog does not say how")
	}
	return at, nil
}

// history sorts what HEAD did since the baseline into the paths of commits made
// here and the steps that brought in other people's work.
func (r *repo) history(ctx context.Context, b baseline, now status) (own map[string]bool, brought []step, err error) {
	last, err := r.route(ctx, b, now.head)
	if err != nil {
		return nil, nil, err
	}
	own = map[string]bool{}
	for to := last; to.from != nil; to = to.from {
		from := to.from.commit
		s, err := r.diff(ctx, from, to.commit)
		if err != nil {
			return nil, nil, err
		}
		made := to.action == "revert" || to.action == "commit" || to.action == "commit (amend)" || to.action == "commit (initial)"
		if to.action == "reset" && from != "" { // going back brings nothing in
			_, err := r.git(ctx, nil, "merge-base", "--is-ancestor", to.commit, from)
			if err != nil && !answeredNo(err) {
				return nil, nil, err
			}
			made = err == nil
		}
		if !made {
			brought = append(brought, s)
			continue
		}
		for name := range s {
			own[name] = true
		}
	}
	slices.Reverse(brought)
	if len(now.dirty) == 0 {
		return own, brought, nil
	}
	pending, err := r.merging(ctx)
	return own, append(brought, pending), err
}

// merging returns what a merge that is not yet committed brings in.
func (r *repo) merging(ctx context.Context) (step, error) {
	out, err := r.git(ctx, nil, "rev-parse", "--quiet", "--verify", "MERGE_HEAD")
	if answeredNo(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	theirs := strings.TrimSpace(string(out))
	if out, err = r.git(ctx, nil, "merge-base", "HEAD", theirs); err != nil && !answeredNo(err) {
		return nil, err
	}
	return r.diff(ctx, strings.TrimSpace(string(out)), theirs)
}

// replay applies a step to the old contents, as if it had come before the baseline.
func (r *repo) replay(ctx context.Context, s step, old map[string]content, store string) error {
	var blobs []blob
	for name, pair := range s {
		if _, ok := old[name]; ok {
			blobs = append(blobs, pair[:]...)
		}
	}
	read, err := r.contents(ctx, blobs)
	if err != nil {
		return err
	}
	for name, pair := range s {
		ours, ok := old[name]
		base, theirs := read[pair[0]], read[pair[1]]
		switch {
		case !ok || ours.equal(theirs):
		case ours.equal(base) || ours.Mode == "" || theirs.Mode == "" || cmp.Or(ours.Skip, base.Skip, theirs.Skip) != "" ||
			isBinary(ours.Data) || isBinary(base.Data) || isBinary(theirs.Data):
			old[name] = theirs
		default:
			if theirs.Data, err = r.merge(ctx, store, ours, base, theirs); err != nil {
				return err
			}
			old[name] = theirs
		}
	}
	return nil
}

// merge keeps both sides of a conflict, so that neither is taken for new.
func (r *repo) merge(ctx context.Context, store string, oursBaseTheirs ...content) ([]byte, error) {
	dir, err := os.MkdirTemp(store, "merge")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	args := []string{"merge-file", "--stdout", "--union", "--"}
	for i, v := range oursBaseTheirs {
		name := filepath.Join(dir, strconv.Itoa(i))
		if err := os.WriteFile(name, v.text(), 0o600); err != nil {
			return nil, err
		}
		args = append(args, name)
	}
	return r.git(ctx, nil, args...)
}
