package ledger

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/stile/stile/internal/change"
)

// A ledger's directory holds its book, a list of the paths that have a sheet, and a file for each sheet and each tree.
const (
	bookName  = "book.json"
	pathsName = "paths"
	version   = 1
)

// Limits on what a ledger stores. Other files stop being kept long before source does.
const (
	maxSheets = 10_000
	maxSource = 64 << 20
	maxOther  = 8 << 20
)

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:10])
}

func sheetName(path string) string { return digest(change.Fold(path)) }

func digestLines(lines []string) []uint32 {
	digests := make([]uint32, len(lines))
	for i, text := range lines {
		digests[i] = crc32.ChecksumIEEE([]byte(strings.TrimSpace(text)))
	}
	return digests
}

// fail keeps the first fault, for the caller of whatever is under way.
func (l *Ledger) fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

// read returns a file of the ledger's, or nil if there is none. It may come upon a write half way.
func (l *Ledger) read(name string) []byte {
	for _, name := range []string{name, name + ".next", name} {
		if data, err := robustio.ReadFile(filepath.Join(l.Dir, name)); !errors.Is(err, fs.ErrNotExist) {
			l.fail(err)
			return data
		}
	}
	return nil
}

// write replaces a file whole. It neither syncs nor renames over the old file, at which ext4 would flush the new one
// for 0.4 ms: a ledger is of little use after a power cut. The old one goes only once NAME.next is complete.
func (l *Ledger) write(name string, data []byte) {
	if l.scratch != nil {
		return
	}
	file := filepath.Join(l.Dir, name)
	next := file + ".next"
	_, replaces := changedAt(file)
	if !replaces {
		next = filepath.Join(l.Dir, "new") // the session's lock is held
		l.fail(os.MkdirAll(l.Dir, 0o700))
	}
	err := os.WriteFile(next, data, 0o600)
	if err == nil && replaces {
		err = robustio.RemoveAll(file) // on Windows, a reader holds it back
	}
	if err == nil {
		err = robustio.Rename(next, file)
	}
	l.fail(err)
}

func (l *Ledger) readJSON(name string, v any) (found bool) {
	data := l.read(name)
	if data != nil && json.Unmarshal(data, v) != nil {
		l.fail(fmt.Errorf("%s is damaged", filepath.Join(l.Dir, name)))
	}
	return data != nil
}

func (l *Ledger) writeJSON(name string, v any) {
	data, err := json.Marshal(v)
	l.fail(err)
	l.write(name, data)
}

func appendTo(file string, flag int, data []byte) error {
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|flag, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

// paths lists the files that have a sheet. One may be listed twice.
func (l *Ledger) paths() []string {
	paths := strings.FieldsFunc(string(l.read(pathsName)), func(r rune) bool { return r == 0 })
	for _, s := range l.scratch {
		paths = append(paths, s.path)
	}
	return paths
}

// sheet returns a file's sheet, or nil. On disk that is its header as a line of JSON, then for each line
// "+" or "-" for present or gone, its two marks and its text, with a tab after each mark.
func (l *Ledger) sheet(path string) *sheet {
	if s := l.scratch[change.Fold(path)]; s != nil {
		return s
	}
	data := l.read(sheetName(path))
	if data == nil {
		return nil
	}
	head, body, _ := bytes.Cut(data, []byte("\n"))
	s := &sheet{size: len(data), lines: make([]line, 0, bytes.Count(body, []byte("\n")))}
	if json.Unmarshal(head, &s.header) != nil {
		l.fail(fmt.Errorf("the record of %s is damaged", path))
		return nil
	}
	for row := range strings.Lines(string(body)) {
		by, rest, _ := strings.Cut(row[1:], "\t")
		cut, text, _ := strings.Cut(rest, "\t")
		s.lines = append(s.lines, line{strings.TrimSuffix(text, "\n"), mark(by), mark(cut), row[0] == '-'})
	}
	if l.scratch != nil {
		l.keep(path, s)
	}
	return s
}

func (l *Ledger) keep(path string, s *sheet) {
	if l.scratch != nil {
		s.path, l.scratch[change.Fold(path)] = path, s
		return
	}
	if s.size == 0 {
		l.Sheets++
		l.fail(errors.Join(os.MkdirAll(l.Dir, 0o700), appendTo(filepath.Join(l.Dir, pathsName), os.O_CREATE, []byte(path+"\x00"))))
	}
	head, _ := json.Marshal(s.header) // plain fields
	data := append(append(make([]byte, 0, s.size+4096), head...), '\n')
	for _, row := range s.lines {
		sign := byte('+')
		if row.gone {
			sign = '-'
		}
		data = append(append(append(data, sign), row.by...), '\t')
		data = append(append(data, row.cut...), '\t')
		data = append(append(data, row.text...), '\n')
	}
	l.Bytes += len(data) - s.size
	l.write(sheetName(path), data)
}

// text reads a file for its sheet, as far as there is room. A file that has text in its sheet always has.
func (l *Ledger) text(path string, s *sheet) []string {
	room := maxOther - l.Bytes
	if len(s.lines) > 2 {
		room = change.MaxFile
	} else if l.Source(path) {
		room = maxSource - l.Bytes
	}
	return linesOf(change.OnDisk(path, room))
}
