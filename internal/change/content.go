package change

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"syscall"
)

// Git's modes for a file, an executable and a symbolic link.
const (
	ModeFile = "100644"
	modeExec = "100755"
	modeLink = "120000"
)

// Filtered is why a file's committed text is left out, where only a program that stile does not run could give it.
const Filtered Skip = "under a git filter"

// A Content is one version of a path. The zero Content is an absent file.
type Content struct {
	Mode  string `json:"mode,omitempty"`
	Data  []byte `json:"data,omitempty"`
	Skip  Skip   `json:"skip,omitempty"`  // why Data was not kept
	Stamp string `json:"stamp,omitempty"` // size and time, to compare by when it was not
}

func (a Content) equal(b Content) bool {
	if a.Mode != b.Mode {
		return false
	}
	if a.Skip != "" || b.Skip != "" {
		return a.Stamp != "" && a.Stamp == b.Stamp
	}
	return bytes.Equal(a.Data, b.Data)
}

// Unread says why there is no text to read, or is "".
func (a Content) Unread() Skip {
	switch {
	case a.Skip != "":
		return a.Skip
	case a.Mode == modeLink:
		return NotAFile
	case isBinary(a.Data):
		return Binary
	}
	return ""
}

// Text has LF line ends and no BOM. It is nil only for an absent file.
func (a Content) Text() []byte {
	if a.Mode != "" && a.Data == nil {
		return []byte{}
	}
	return plain(a.Data)
}

// raw is Change.Raw for a version that has been read.
func (a Content) raw() ([]byte, error) {
	switch {
	case a.Mode == "":
		return nil, fs.ErrNotExist
	case a.Skip != "":
		return nil, a.Skip
	case a.Mode == modeLink:
		return nil, NotAFile
	}
	return a.Data, nil
}

// OnDisk reads a file, if it fits in room bytes. It does not follow a symbolic link.
func OnDisk(file string, room int) Content {
	info, err := os.Lstat(file)
	return load(file, info, err, room)
}

// load reads a file, given the outcome of describing it.
func load(file string, info fs.FileInfo, err error, room int) Content {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && info.IsDir() {
		return Content{}
	}
	if err != nil {
		return Content{Mode: ModeFile, Skip: Unreadable}
	}
	v := Content{Mode: ModeFile, Stamp: fmt.Sprint(info.Size(), info.ModTime().UnixNano())}
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		var target string
		target, err = os.Readlink(file)
		v.Mode, v.Data = modeLink, []byte(target)
	case !info.Mode().IsRegular():
		v.Skip = NotAFile
	case info.Size() > MaxFile:
		v.Skip = TooLarge
	case info.Size() > int64(room):
		v.Skip = NoRoom
	default:
		v.Data, err = read(file, info.Size(), nil)
	}
	if err != nil {
		v.Skip = Unreadable
	}
	if info.Mode().IsRegular() && info.Mode()&0o100 != 0 && runtime.GOOS != "windows" {
		v.Mode = modeExec
	}
	return v
}

func read(file string, size int64, buf []byte) ([]byte, error) {
	f, err := os.OpenFile(file, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	buf = slices.Grow(buf[:0], int(size))[:size]
	_, err = io.ReadFull(f, buf)
	return buf, err
}
