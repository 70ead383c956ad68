package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/review"
)

// A reviewScope is what the command line asks to have reviewed.
type reviewScope struct {
	base        string
	all, staged bool
	paths       []string
}

// change returns the whole change, and a test for the paths to report on.
func (s reviewScope) change(ctx context.Context) (c *change.Change, only func(string) bool, err error) {
	switch {
	case s.all:
		c, err = change.All(ctx, ".")
	case s.staged:
		c, err = change.Staged(ctx, ".", s.base)
	default:
		c, err = change.Against(ctx, ".", s.base)
	}
	if err != nil {
		return nil, nil, err
	}
	var names []string
	for _, path := range s.paths {
		name, err := nameIn(c, path)
		if err != nil {
			return nil, nil, err
		}
		names = append(names, name)
	}
	return c, func(path string) bool {
		return names == nil || slices.ContainsFunc(names, func(name string) bool { return holds(name, path) })
	}, nil
}

// dropIncoming leaves, of a merge's files and findings, those that are new to its other parent too.
func (s reviewScope) dropIncoming(ctx context.Context, c *change.Change, report *review.Report, options review.Options) error {
	s.base, s.paths = "MERGE_HEAD...MERGE_HEAD", nil
	other, _, err := s.change(ctx)
	if err != nil {
		return err
	}
	second := review.Run(ctx, other, options)
	incoming := func(f review.Finding) bool {
		return !slices.ContainsFunc(slices.Concat(second.Findings, second.Waived, second.Spared), func(g review.Finding) bool { return g.Key() == f.Key() })
	}
	report.Findings, report.Waived = slices.DeleteFunc(report.Findings, incoming), slices.DeleteFunc(report.Waived, incoming)
	report.Skipped = union(report.Skipped, second.Skipped)
	c.Files = slices.DeleteFunc(c.Files, func(f change.File) bool {
		return !slices.ContainsFunc(other.Files, func(g change.File) bool { return g.Path == f.Path })
	})
	return nil
}

// nameIn gives a path from the root. A mistyped one is an error, or it would pass as clean.
func nameIn(c *change.Change, path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	name, err := filepath.Rel(c.Root, change.Resolve(abs))
	if err != nil || !filepath.IsLocal(name) {
		return "", fmt.Errorf("%s is outside the repository", path)
	}
	name = filepath.ToSlash(name)
	if _, err := os.Lstat(abs); err != nil && !slices.ContainsFunc(c.Files, func(f change.File) bool { return holds(name, f.Path) }) {
		return "", fmt.Errorf("%s: no such file or folder; to compare with a commit, use --base", path)
	}
	return name, nil
}

func holds(name, path string) bool { return name == "." || strings.HasPrefix(path+"/", name+"/") }
