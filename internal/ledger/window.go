package ledger

import (
	"path/filepath"
	"slices"
	"strconv"

	"github.com/stile/stile/internal/change"
)

// A window is the time in which a call runs. It is kept until what changed inside it has been looked for.
type window struct {
	Call  int    `json:"call"`
	ID    string `json:"id,omitempty"`
	Key   string `json:"key"`
	By    mark   `json:"by"`
	Tool  bool   `json:"tool,omitempty"`
	Start int64  `json:"start"`
	End   int64  `json:"end,omitempty"` // zero while it is open. A call that was refused is never closed

	Targets []string        `json:"targets,omitempty"`
	Named   []string        `json:"named,omitempty"`
	Folders []string        `json:"folders,omitempty"` // named, and there at the start
	Moved   []string        `json:"moved,omitempty"`   // named folders that came or went, which changes no file's time
	Trees   map[string]bool `json:"trees,omitempty"`   // where else it may write, and whether they were looked at first
	Spelled [][]uint32      `json:"spelled,omitempty"`
	Others  []claim         `json:"others,omitempty"`

	Commits bool `json:"commits,omitempty"`
	Doubt   bool `json:"doubt,omitempty"`   // git brought in text meanwhile, so only what it spelled out is its own
	Awaited bool `json:"awaited,omitempty"` // some lines have its pending mark
}

// pending is the mark for what changes while the window is open. It means nothing unless the window closes.
func (w *window) pending() mark { return mark("#" + strconv.Itoa(w.Call)) }

func (w *window) settled() bool { return w.End != 0 && len(w.Trees) == 0 }

const maxWindows = 128

// add makes room by dropping a call that never returned, or else by joining the two oldest.
func (l *Ledger) add(w *window) {
	if l.Windows = append(l.Windows, w); len(l.Windows) <= maxWindows {
		return
	}
	i := max(0, slices.IndexFunc(l.Windows[:maxWindows/2], func(w *window) bool { return w.End == 0 }))
	if old, next := l.Windows[i], l.Windows[i+1]; old.End != 0 {
		next.Start = old.Start
		for root := range old.Trees {
			next.cover(root, false)
		}
	}
	l.Windows = slices.Delete(l.Windows, i, i+1)
}

func (w *window) cover(root string, looked bool) {
	if w.Trees == nil {
		w.Trees = map[string]bool{}
	}
	w.Trees[root] = looked
}

// take closes the latest open window that fits, the agent's own if it has one.
func (l *Ledger) take(fits func(*window) bool, c Call) (found *window) {
	for _, w := range l.Windows {
		if w.End == 0 && fits(w) && (found == nil || w.By.agent() == c.By.Agent || found.By.agent() != c.By.Agent) {
			found = w
		}
	}
	if found == nil {
		return nil
	}
	if found.End = now(); found.Awaited && !found.doubtful() {
		if l.Awaited == nil {
			l.Awaited = map[mark]mark{}
		}
		l.Awaited[found.pending()] = found.By
	}
	return found
}

// doubtful reports whether git has been at work since the window opened, in a script or at anyone's hand.
func (w *window) doubtful() bool {
	if w.Doubt || w.Tool {
		return w.Doubt
	}
	roots := map[string]bool{}
	for root := range w.Trees {
		roots[root] = true
	}
	for _, path := range w.Targets {
		roots[change.RootOf(path)] = true
	}
	delete(roots, "")
	for root := range roots {
		own, common := change.GitDirs(root)
		signs := []string{filepath.Join(own, "ORIG_HEAD"), filepath.Join(common, "refs")} // the second holds the stash
		if !w.Commits {
			signs = append(signs, filepath.Join(own, "HEAD"), filepath.Join(own, "logs", "HEAD"), filepath.Join(own, "reftable"))
		}
		if slices.ContainsFunc(signs, func(sign string) bool { at, _ := changedAt(sign); return at > w.Start }) {
			return true
		}
	}
	return false
}

// holds says how well the window accounts for a change to a file: 0 if not at all, more if it named the file.
func (w *window) holds(path, root string, at int64) int {
	_, covered := w.Trees[root]
	inside := at > w.Start && (w.End == 0 || at <= w.End)
	switch {
	case among(w.Targets, path) && (inside || w.Trees == nil):
		return 3
	case among(w.Named, path) && inside:
		return 2
	case covered && inside:
		return 1
	}
	return 0
}

// whose finds the window in which a file last changed, if any. rival says that another agent's would do as well.
func (l *Ledger) whose(path, root string) (found *window, rival bool) {
	at, there := changedAt(path)
	for dir := filepath.Dir(path); at == 0 && within(root, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		at, _ = changedAt(dir) // when a file went shows only in its folder
	}
	best := 0
	for _, w := range l.Windows {
		fit := w.holds(path, root, at)
		if fit == 0 && (!there || at <= w.End) && slices.ContainsFunc(w.Moved, func(dir string) bool { return within(dir, path) }) {
			fit = 1
		}
		if fit == 0 {
			continue
		}
		if found != nil && found.By.agent() != w.By.agent() && (fit == best || w.End != 0 && fit < best && found.End == 0 || found.End != 0 && fit > best && w.End == 0) {
			rival = true
		}
		// One that is open may have been refused long ago.
		if closed := w.End != 0; found == nil || closed && found.End == 0 || closed == (found.End != 0) && fit >= best {
			found, best = w, fit
		}
	}
	if found != nil && l.contested(found, path, root, at) {
		doubted := *found
		doubted.Doubt = true
		return &doubted, rival
	}
	return found, rival
}

// hand is who made a change inside the window.
func (w *window) hand(rival bool) hand {
	h := hand{by: w.By, sure: w.By, spelled: w.Spelled}
	switch {
	case w.Doubt:
		h.by = ""
	case w.End == 0:
		h.by, w.Awaited = w.pending(), true
	case rival:
		h.by = w.By.anyone()
	}
	return h
}
