package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/config"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/review/checks"
)

// A reviewScope is what the command line asks to have reviewed.
type reviewScope struct {
	base, head  string
	all, staged bool
	preCommit   bool // the paths are those that pre-commit passes
	paths       []string
}

// uncommitted reports whether the scope is the work tree or the index against HEAD.
func (s reviewScope) uncommitted() bool { return s.base == "" && s.head == "" && !s.all }

// settle works out what pre-commit and a range ask for.
func (s *reviewScope) settle(ctx context.Context) error {
	if from := os.Getenv("PRE_COMMIT_FROM_REF"); from != "" && s.uncommitted() {
		s.head, s.staged = from+".."+os.Getenv("PRE_COMMIT_TO_REF"), false
	}
	if s.preCommit {
		if err := s.takePreCommitPaths(ctx); err != nil {
			return err
		}
	}
	return s.splitRange()
}

// takePreCommitPaths turns the review into an audit of the paths if they are not all staged: only by that does
// pre-commit show --all-files and --files. Otherwise it drops them, since a change can leave an orphan in any file.
func (s *reviewScope) takePreCommitPaths(ctx context.Context) error {
	paths := s.paths
	s.paths = nil
	if committing := os.Getenv("GIT_INDEX_FILE") != ""; committing || !s.uncommitted() {
		return nil
	}
	c, err := change.Staged(ctx, ".", "")
	if err != nil {
		return err
	}
	staged := map[string]bool{}
	for _, f := range c.Files {
		staged[f.Path] = true
	}
	if slices.ContainsFunc(paths, func(path string) bool { return !staged[path] }) {
		s.all, s.staged, s.paths = true, false, paths
	}
	return nil
}

// splitRange turns a range into a base and a head. With two dots or three, it is what its end adds to their merge
// base. A base "A...B" stays: it names that merge base, to compare the work tree with.
func (s *reviewScope) splitRange() error {
	if strings.Contains(s.base, "..") && s.head != "" {
		return errors.New("--base is a range, which has its own end; leave out --head")
	}
	if strings.Contains(s.base, "..") && !strings.Contains(s.base, "...") {
		s.base, s.head = "", s.base
	}
	from, to, isRange := strings.Cut(s.head, "..")
	if !isRange {
		return nil
	}
	if s.base != "" || s.all || s.staged {
		return fmt.Errorf("%s is a range, which cannot go with another base, --all or --staged", s.head)
	}
	s.base, s.head = cmp.Or(from, "HEAD"), cmp.Or(strings.TrimPrefix(to, "."), "HEAD")
	return nil
}

// configs returns the config of a change's later state, and the one under which it is reviewed too, so that it cannot
// clear itself unseen. For uncommitted work and for an audit, the two are the same.
func (s reviewScope) configs(ctx context.Context, c *change.Change) (now, before config.Config, err error) {
	at := func(commit string) (config.Config, error) {
		return config.LoadFrom(".", func(name string) ([]byte, error) { return c.FileAt(ctx, commit, name) })
	}
	if s.head != "" {
		now, err = at(c.Head)
	} else {
		now, err = config.Load(".")
	}
	switch {
	case s.uncommitted(), s.all:
		before = now
	case s.head != "":
		before, _ = at(c.Base) // a faulty source is left out, as it was then
	default:
		before = config.Before(".", c)
	}
	return now, before, err
}

// change returns the whole change, and a test for the paths to report on.
func (s reviewScope) change(ctx context.Context) (c *change.Change, only func(string) bool, err error) {
	switch {
	case s.head != "" && s.all:
		c, err = change.AllAt(ctx, ".", s.head)
	case s.head != "":
		c, err = change.Commits(ctx, ".", s.base, s.head)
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
	names := map[string]bool{}
	for _, given := range s.paths {
		name, err := nameIn(ctx, c, given)
		if err != nil {
			return nil, nil, err
		}
		names[name] = true
	}
	return c, func(name string) bool {
		for !names[name] && name != path.Dir(name) {
			name = path.Dir(name)
		}
		return len(names) == 0 || names[name]
	}, nil
}

// dropIncoming leaves, of a merge's files and findings, those that are new to its other parent too.
func (s reviewScope) dropIncoming(ctx context.Context, c *change.Change, report *review.Report, options review.Options) error {
	s.base, s.paths = "MERGE_HEAD...MERGE_HEAD", nil
	other, _, err := s.change(ctx)
	if err != nil {
		return err
	}
	second := review.Run(ctx, other, options, checks.All())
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
func nameIn(ctx context.Context, c *change.Change, path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	name, err := filepath.Rel(c.Root, change.Resolve(abs))
	if err != nil || !filepath.IsLocal(name) {
		return "", fmt.Errorf("%s is outside the repository", path)
	}
	name = filepath.ToSlash(name)
	if !exists(ctx, c, name) {
		return "", fmt.Errorf("%s: no such file or folder; to compare with a commit, use --base", path)
	}
	return name, nil
}

// exists reports whether a file or folder is on either side of a change.
func exists(ctx context.Context, c *change.Change, name string) bool {
	if _, err := os.Lstat(filepath.Join(c.Root, name)); err == nil && c.Head == "" {
		return true
	}
	paths, _ := c.Paths(ctx) // they were listed with the change
	return slices.ContainsFunc(paths, func(path string) bool { return holds(name, path) }) ||
		slices.ContainsFunc(c.Files, func(f change.File) bool { return holds(name, f.Path) })
}

func holds(name, path string) bool { return name == "." || strings.HasPrefix(path+"/", name+"/") }
