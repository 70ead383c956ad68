package repo

import (
	"maps"
	"path"
	"slices"

	"github.com/stile/stile/internal/change"
)

// Moves returns, for each new file that is a deleted one in another place, the deleted one.
// The two have the same name and text, or about half of the lines of each are in the other.
func (r *Repo) Moves() map[string]change.File {
	if r.moves != nil {
		return r.moves
	}
	const maxOwners = 8 // a line that more files have tells little
	var gone []change.File
	byLine, byText, sizes := map[string][]int{}, map[string]int{}, []int{}
	for _, f := range r.Change.Files {
		if !f.Deleted || f.Old == nil {
			continue
		}
		lines := telling(f.Old)
		for line := range lines {
			if len(byLine[line]) < maxOwners {
				byLine[line] = append(byLine[line], len(gone))
			}
		}
		byText[path.Base(f.Path)+"\n"+string(f.Old)] = len(gone)
		gone, sizes = append(gone, f), append(sizes, len(lines))
	}
	heirs, shares := map[int]string{}, map[int]float64{} // by deleted file, the new one that is most like it
	for _, f := range r.Change.Files {
		if gone == nil || r.ctx.Err() != nil {
			break
		}
		if f.Old != nil || f.New == nil {
			continue
		}
		from, isSame := byText[path.Base(f.Path)+"\n"+string(f.New)]
		share := 1.0
		if !isSame {
			lines, shared := telling(f.New), 0
			from, shared = mostShared(lines, byLine)
			share = float64(shared) / float64(1+max(len(lines), sizes[from]))
		}
		if share >= 0.4 && share > shares[from] {
			heirs[from], shares[from] = f.Path, share
		}
	}
	moves := map[string]change.File{}
	for from, heir := range heirs {
		moves[heir] = gone[from]
	}
	r.moves = moves
	return moves
}

// mostShared returns the owner of the most of some lines, and how many.
func mostShared(lines map[string]bool, owners map[string][]int) (best, most int) {
	votes := map[int]int{}
	for line := range lines {
		for _, owner := range owners[line] {
			votes[owner]++
		}
	}
	for _, owner := range slices.Sorted(maps.Keys(votes)) {
		if votes[owner] > most {
			best, most = owner, votes[owner]
		}
	}
	return best, most
}
