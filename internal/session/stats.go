package session

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
)

// A count is one line of the statistics, which have a file for each month and are never rotated.
type count struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Repo    string    `json:"repo"` // its main worktree
	gate.Tally
}

const statsVersion = 1

func statsFile(root string, month time.Time) string {
	return filepath.Join(root, "stats", month.UTC().Format("2006-01")+".jsonl")
}

func statsFiles(root string) []string {
	names, _ := fs.Glob(os.DirFS(root), "stats/*.jsonl") // the pattern is sound
	for i, name := range names {
		names[i] = filepath.Join(root, name)
	}
	return names
}

// Count adds to the statistics of a repository.
func Count(now time.Time, repo string, t gate.Tally) error {
	root, err := Dir()
	if err != nil || t.IsZero() {
		return err
	}
	file := statsFile(root, now)
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), Append(file, []count{{statsVersion, now.UTC(), repo, t}}))
}

// Stats adds up what was counted since a time in a repository, or with "" in all of them.
// It also says how many lines have a newer format than this reads.
func Stats(repo string, since time.Time) (total gate.Tally, newer int, err error) {
	root, err := Dir()
	if err != nil {
		return total, 0, err
	}
	if repo != "" {
		repo = change.Main(repo)
	}
	for _, file := range statsFiles(root) {
		counts, err := Lines[count](file)
		if err != nil {
			return total, 0, err
		}
		for _, c := range counts {
			if c.Version > statsVersion {
				newer++
			} else if (repo == "" || c.Repo == repo) && !c.Time.Before(since) {
				total.Add(c.Tally)
			}
		}
	}
	return total, newer, nil
}

// foldStats leaves one line for each repository and day in the months before last, to which nothing is added any more.
func foldStats(root string, now time.Time) {
	for _, file := range statsFiles(root) {
		if file >= statsFile(root, now.AddDate(0, -1, 0)) {
			return
		}
		counts, _ := Lines[count](file)
		var days []count
		for _, c := range counts {
			if c.Version != statsVersion {
				return
			}
			c.Time = c.Time.Truncate(24 * time.Hour)
			if i := slices.IndexFunc(days, func(day count) bool { return day.Repo == c.Repo && day.Time.Equal(c.Time) }); i >= 0 {
				days[i].Add(c.Tally)
			} else {
				days = append(days, c)
			}
		}
		if data, err := jsonLines(days); err == nil && len(days) < len(counts) {
			_ = replace(file, data) // or else tomorrow
		}
	}
}
