package ledger

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/weave"
)

// A sheet is the lines of a file that was dirty at the first look, or has since been named or changed.
type sheet struct {
	weave.Sheet
	header
	path      string
	size      int // on disk
	restamped bool
}

type header struct {
	Path   []byte `json:"path"` // which need not be UTF-8
	Root   string `json:"root"`
	Sealed bool   `json:"sealed,omitempty"` // it holds digests in place of text
	Git    string `json:"git,omitempty"`    // the work tree's gitStamp when the file was last seen
}

// newSheet starts an empty one. Only source is stored as text, and only where it is known that git does not ignore it.
func (l *Ledger) newSheet(root, path string) *sheet {
	t := l.tree(root)
	s := &sheet{header: header{[]byte(path), root, !t.seen() || !l.Source(path), t.Git}, path: path}
	if !t.seen() {
		s.Git = l.gitStamp(root)
	}
	l.sheets[sheetName(path)] = s
	l.Sheets++
	return s
}

func (l *Ledger) drop(s *sheet) {
	l.sheets[sheetName(s.path)], l.Sheets, l.Bytes = nil, l.Sheets-1, l.Bytes-s.size
	l.fail(robustio.RemoveAll(filepath.Join(l.Dir, sheetName(s.path))))
}

// onDisk reads a file for its sheet, as far as there is room. A file that has text in its sheet always has.
func (l *Ledger) onDisk(s *sheet) []string {
	room := change.MaxFile
	if change.Unauthored(relative(s.Root, s.path), nil) != "" {
		room = 0
	} else if len(s.Present()) <= 2 {
		room = maxBytes - l.Bytes - l.taken
	}
	content := change.OnDisk(s.path, room)
	l.taken += len(content.Data)
	return l.linesOf(s, content)
}

func (l *Ledger) linesOf(s *sheet, c change.Content) []string {
	if s.Sealed {
		return l.seals.Seal(weave.Lines(c))
	}
	return weave.Lines(c)
}

// sheet returns a file's sheet, or nil.
func (l *Ledger) sheet(path string) *sheet { return l.load(sheetName(path)) }

func (l *Ledger) load(name string) *sheet {
	if s, ok := l.sheets[name]; ok {
		return s
	}
	l.sheets[name] = nil
	if data := l.read(name); data != nil {
		s := &sheet{size: len(data)}
		if s.Sheet = l.decode(data, &s.header); s.Path != nil {
			s.path, l.sheets[name] = string(s.Path), s
		}
	}
	return l.sheets[name]
}

// decode reads a sheet, which starts with a line of JSON.
func (l *Ledger) decode(data []byte, header any) weave.Sheet {
	head, rows, _ := bytes.Cut(data, []byte("\n"))
	if json.Unmarshal(head, header) != nil {
		l.fail(fmt.Errorf("%s is damaged", l.Dir))
	}
	return weave.Decode(string(rows))
}

// allSheets lists them in the order of their paths.
func (l *Ledger) allSheets() (all []*sheet) {
	entries, _ := os.ReadDir(l.Dir) // it may have none
	for _, entry := range entries {
		if name := strings.TrimSuffix(entry.Name(), ".next"); strings.HasSuffix(name, ".sheet") {
			l.load(name)
		}
	}
	for _, s := range l.sheets {
		if s != nil {
			all = append(all, s)
		}
	}
	slices.SortFunc(all, func(a, b *sheet) int { return strings.Compare(filepath.ToSlash(a.path), filepath.ToSlash(b.path)) })
	return all
}

func (l *Ledger) sheetsIn(root string) []*sheet {
	return slices.DeleteFunc(l.allSheets(), func(s *sheet) bool { return s.Root != root })
}
