package change

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// A Past is a repository's commits at some moment. Those that it leads to are old.
type Past struct {
	Head    string   `json:"head,omitempty"`
	Tips    []string `json:"tips,omitempty"` // of every ref, newest first
	Stashes []string `json:"stashes,omitempty"`
}

// Past lists the commits that there are now, less Head, which comes with a Status.
func (c *Change) Past(ctx context.Context) (Past, error) {
	tips, err := c.revList(ctx, nil, "--no-walk", "--all")
	stashes, stashErr := c.revList(ctx, nil, "--walk-reflogs", "refs/stash")
	return Past{Tips: tips, Stashes: stashes}, errors.Join(err, stashErr)
}

// Remotes lists the tips of the remote branches.
func (c *Change) Remotes(ctx context.Context) ([]string, error) {
	return c.revList(ctx, nil, "--no-walk", "--remotes")
}

// revList returns the lines of git rev-list. It leaves out the commits that old leads to.
func (c *Change) revList(ctx context.Context, old []string, args ...string) ([]string, error) {
	var input strings.Builder
	for _, id := range old {
		if id != "" {
			input.WriteString("^" + id + "\n")
		}
	}
	args = slices.Concat([]string{"rev-list", "--ignore-missing", "--stdin"}, args, []string{"--"})
	out, err := c.repo.git(ctx, []byte(input.String()), args...)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' }), err
}

// A History is what git has done since a Past.
type History struct {
	change  *Change
	past    Past
	made    []string // the commits in HEAD that were made since
	bases   []string // the old or fetched commits that HEAD now builds on
	fetched []string
}

// Since tells the commits that were made here since past from those that git only brought in.
func (c *Change) Since(ctx context.Context, past Past) (History, error) {
	h := History{change: c, past: past}
	old := append([]string{past.Head}, past.Tips...)
	own, _ := GitDirs(c.Root)
	for line := range strings.Lines(string(OnDisk(filepath.Join(own, "FETCH_HEAD"), MaxFile).Data)) {
		if id, _, _ := strings.Cut(line, "\t"); strings.Trim(id, "0123456789abcdef") == "" {
			h.fetched = append(h.fetched, id)
		}
	}
	added, err := c.revList(ctx, old, "--parents", "--topo-order", "--reverse", "HEAD")
	if len(added) == 0 {
		h.bases = []string{"HEAD"}
		return h, err
	}
	unfetched, err := c.revList(ctx, slices.Concat(old, h.fetched), "HEAD")
	committed, logErr := c.revList(ctx, nil, "--walk-reflogs", "-n1000", "--grep-reflog=^commit", "--grep-reflog=(pick)", "HEAD")
	local, made := setOf(unfetched), map[string]bool{}
	isMade := func(id string) bool { return made[id] }
	for _, line := range added { // parents first
		ids := strings.Fields(line)
		id, parents := ids[0], ids[1:]
		if !local[id] && !slices.Contains(committed, id) && !slices.ContainsFunc(parents, isMade) {
			continue
		}
		if !local[id] { // it was pushed, so what was fetched holds new work
			h.fetched = nil
		}
		made[id], h.made = true, append(h.made, id)
		h.bases = append(h.bases, slices.DeleteFunc(parents, isMade)...)
	}
	if h.made == nil {
		h.bases = []string{"HEAD"}
	}
	return h, errors.Join(err, logErr)
}

func setOf(ids []string) map[string]bool {
	set := map[string]bool{}
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// Touched lists the paths that the new commits change.
func (h History) Touched(ctx context.Context) ([]string, error) {
	if h.made == nil {
		return nil, nil
	}
	out, err := h.change.repo.git(ctx, []byte(strings.Join(h.made, "\n")+"\n"),
		"diff-tree", "--stdin", "-r", "-z", "-c", "--root", "--name-only", "--no-commit-id", "--no-renames", "--ignore-submodules=all")
	return fields(out), err
}

// Versions are the texts of one file that git could have brought in.
type Versions struct {
	Start  Content   // in the Past's Head
	Bases  []Content // in the commits that HEAD builds on
	Others []Content // in other old commits and stashes
}

// Limits on the search for Versions.
const (
	maxCommits = 100    // of tips, and again of recent commits
	maxLookups = 20_000 // commits times files
)

// Versions reads some files in the old commits that git is most likely to have drawn on.
func (h History) Versions(ctx context.Context, names []string) (map[string]Versions, error) {
	c, tips := h.change, h.past.Tips[:min(len(h.past.Tips), maxCommits)]
	recent, err := c.revList(ctx, nil, append([]string{fmt.Sprint("-n", maxCommits)}, tips...)...)
	if err != nil {
		return nil, err
	}
	var stashes []string
	for _, id := range h.past.Stashes {
		stashes = append(stashes, id, id+"^3") // its untracked files
	}
	bases := append([]string{h.past.Head}, h.bases...)
	others := slices.Concat(stashes, h.fetched[:min(len(h.fetched), maxCommits)], tips, recent)
	commits := slices.Concat(bases, others[:min(len(others), maxLookups/len(names))])
	blobs, err := c.repo.lookUp(ctx, commits, names)
	if err != nil {
		return nil, err
	}
	texts, err := c.repo.read(ctx, slices.Concat(slices.Collect(maps.Values(blobs))...))
	all := map[string]Versions{}
	for name, list := range blobs {
		v := Versions{Start: texts[list[0]]}
		for _, b := range list[1:len(bases)] {
			v.Bases = append(v.Bases, texts[b])
		}
		seen := map[blob]bool{{}: true}
		for _, b := range list[len(bases):] {
			if !seen[b] {
				seen[b], v.Others = true, append(v.Others, texts[b])
			}
		}
		all[name] = v
	}
	return all, err
}
