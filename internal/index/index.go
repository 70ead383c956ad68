// Package index keeps on disk what reviews have worked out from a repository's files, so that the next need not read them.
//
// It is a cache. A key names a file's content, so an entry cannot go stale, and whatever goes wrong costs only time.
// Each repository has one file, which is replaced whole: of two that race, the later stands.
package index

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// Limits on what is kept.
const (
	maxFile = 128 << 20 // for one repository
	maxAll  = 512 << 20
	maxAge  = 30 * 24 * time.Hour // since it was written
)

// A Key names some content.
type Key [16]byte

// KeyOf returns the one for a longer name.
func KeyOf(name string) Key {
	sum := sha256.Sum256([]byte(name))
	return Key(sum[:len(Key{})])
}

// An Entry is a key and its value.
type Entry struct {
	Key   Key
	Value []byte
}

// An Index is a repository's file, as it was when it was opened.
//
// The file is a list of entries, and then their CRC-32. Each is its key, its value's length in four bytes, and that value.
type Index struct {
	file    string
	size    int
	entries []Entry // the most lately used first
	places  map[Key]int
}

const headSize = len(Key{}) + 4

// Open reads a repository's index from a directory. It is empty if there is none, or if that is damaged.
func Open(dir, repository string) *Index {
	x := &Index{file: filepath.Join(dir, fmt.Sprintf("%x", KeyOf(repository+build())))}
	data, _ := os.ReadFile(x.file) // what is missing fails the checksum
	body := data[:max(0, len(data)-crc32.Size)]
	if !bytes.Equal(data[len(body):], checksum(body)) {
		return x
	}
	x.size, x.entries = len(data), decode(body)
	x.places = make(map[Key]int, len(x.entries))
	for i, e := range x.entries {
		x.places[e.Key] = i
	}
	return x
}

// build tells this program from any other build of it, which may work out other values and so has files of its own.
var build = sync.OnceValue(func() string {
	path, _ := os.Executable()
	info, err := os.Stat(path)
	if err != nil {
		return rand.Text()
	}
	return fmt.Sprint(" ", info.Size(), info.ModTime().UnixNano())
})

func checksum(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(data))
}

func decode(data []byte) (entries []Entry) {
	for len(data) >= headSize {
		length, rest := int(binary.LittleEndian.Uint32(data[len(Key{}):])), data[headSize:]
		if length > len(rest) {
			break
		}
		entries, data = append(entries, Entry{Key(data), rest[:length:length]}), rest[length:]
	}
	return entries
}

func (e Entry) appendTo(data []byte) []byte {
	data = append(data, e.Key[:]...)
	data = binary.LittleEndian.AppendUint32(data, uint32(len(e.Value)))
	return append(data, e.Value...)
}

// Size is that of the file, in bytes.
func (x *Index) Size() int { return x.size }

// Get returns a key's value.
func (x *Index) Get(key Key) (value []byte, ok bool) {
	if i, ok := x.places[key]; ok {
		return x.entries[i].Value, true
	}
	return nil, false
}

// Save stores the entries of one work tree. Older ones stay, for other branches and worktrees,
// while the file is no larger than it was or than twice what this work tree needs.
func (x *Index) Save(entries []Entry) error {
	needed := 0
	for _, e := range entries {
		needed += headSize + len(e.Value)
	}
	room := min(maxFile, max(x.size, 2*needed))
	data, saved := make([]byte, 0, room+crc32.Size), map[Key]bool{}
	for _, e := range slices.Concat(entries, x.entries) {
		if !saved[e.Key] && len(data)+headSize+len(e.Value) <= room {
			data, saved[e.Key] = e.appendTo(data), true
		}
	}
	err := replace(x.file, append(data, checksum(data)...))
	Expire(filepath.Dir(x.file), time.Now())
	return err
}

const unfinished = ".next"

// replace does not sync: the checksum shows what a power cut has done.
func replace(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	next, err := os.CreateTemp(filepath.Dir(file), "*"+unfinished)
	if err != nil {
		return err
	}
	defer os.Remove(next.Name())
	_, err = next.Write(data)
	if err = cmp.Or(err, next.Close()); err != nil {
		return err
	}
	return os.Rename(next.Name(), file)
}

// Expire deletes from a directory the indexes that are old, the oldest of too many, and what killed processes have left.
func Expire(dir string, now time.Time) {
	var files []os.FileInfo
	entries, _ := os.ReadDir(dir) // there may be none
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, f := range files {
		age := now.Sub(f.ModTime())
		isAbandoned := filepath.Ext(f.Name()) == unfinished && age > time.Minute
		if total += f.Size(); total > maxAll || age > maxAge || isAbandoned {
			_ = os.Remove(filepath.Join(dir, f.Name())) // or else the next time
		}
	}
}
