package ledger

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/weave"
)

// named returns the sheets of some files that a call names, and starts those that are missing.
// A file that no review would look at gets none, and is not read.
func (l *Ledger) named(ctx context.Context, paths []string) (sheets []*sheet) {
	newer := map[string][]string{} // by root
	for _, path := range paths {
		at, there := changedAt(path)
		if l.sheet(path) != nil || !there || l.Spared(path) {
			continue
		}
		root := change.RootOf(filepath.Dir(path))
		switch t, name := l.tree(root), relative(root, path); {
		case root == "" || under(t.Ignored, name) || l.Sheets >= maxSheets:
		case t.seen() && at > t.Seen:
			newer[root] = append(newer[root], name)
		default:
			s := l.newSheet(root, path)
			s.Advance(l.onDisk(s), weave.Old)
		}
	}
	for root, names := range newer {
		if c, err := change.Unlooked(root); err == nil {
			if ignored, err := c.Ignored(ctx, names); err == nil {
				_ = l.adopt(ctx, c, slices.DeleteFunc(names, func(name string) bool { return slices.Contains(ignored, name) }))
			} // where git fails, the files stay unclaimed
		}
	}
	for _, path := range paths {
		if s := l.sheet(path); s != nil && !slices.Contains(sheets, s) {
			sheets = append(sheets, s)
		}
	}
	return sheets
}

// adopt starts sheets for files that have changed since the first look, with the text that they had then.
func (l *Ledger) adopt(ctx context.Context, c *change.Change, names []string) error {
	t := l.tree(c.Root)
	earlier, err := c.Committed(ctx, t.Head, names)
	if err != nil {
		return err
	}
	for _, name := range names {
		if under(t.Unknown, name) || under(t.Ignored, name) {
			earlier[name] = change.Content{Mode: change.ModeFile, Skip: "its earlier text was not seen"}
		}
		s := l.newSheet(c.Root, filepath.Join(c.Root, name))
		s.Advance(l.linesOf(s, earlier[name]), weave.Old)
	}
	return nil
}

// see brings sheets up to date. What has changed gets the mark by, unless that is no agent's and a call that names the file is running.
func (l *Ledger) see(ctx context.Context, sheets []*sheet, by weave.Mark) {
	stamps, besideGit := map[string]string{}, map[string]map[string]*weave.Step{} // by root, and then by name
	for _, s := range sheets {
		if stamps[s.Root] == "" {
			stamps[s.Root], besideGit[s.Root] = l.gitStamp(s.Root), map[string]*weave.Step{}
		}
		writer := l.writer(s, by)
		step := s.Advance(l.onDisk(s), writer)
		if s.Git != stamps[s.Root] {
			if s.Git, s.restamped = stamps[s.Root], true; step != nil && writer != weave.Old {
				besideGit[s.Root][relative(s.Root, s.path)] = step
			}
		}
	}
	for root, steps := range besideGit {
		if len(steps) > 0 && l.creditGit(ctx, root, steps) != nil {
			for _, step := range steps { // they are in doubt
				step.Relabel(weave.Mark.IsUnclaimed, weave.Unclaimed)
			}
		}
	}
}

func (l *Ledger) writer(s *sheet, by weave.Mark) weave.Mark {
	if by.Agent() != "" {
		return by
	}
	for _, c := range slices.Backward(l.Running) {
		if among(c.Named, s.path) {
			return c.pending()
		}
	}
	if !l.tree(s.Root).seen() {
		return weave.Old
	}
	return by
}

// creditGit makes old what git has brought into some files of a work tree.
func (l *Ledger) creditGit(ctx context.Context, root string, steps map[string]*weave.Step) error {
	c, err := change.Unlooked(root)
	if err != nil || !l.tree(root).seen() {
		return cmp.Or(err, errors.New("what is old there is not known"))
	}
	history, err := c.Since(ctx, l.tree(root).Past)
	if err != nil {
		return err
	}
	versions, err := history.Versions(ctx, slices.Collect(maps.Keys(steps)))
	for name, v := range versions {
		s := l.sheet(filepath.Join(root, name))
		linesOf := func(contents []change.Content) (texts [][]string) {
			for _, content := range contents {
				texts = append(texts, l.linesOf(s, content))
			}
			return texts
		}
		steps[name].CreditGit(l.linesOf(s, v.Start), linesOf(v.Bases), linesOf(v.Others), l.typed)
	}
	return err
}
