package install

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/stile/stile/internal/change"
)

const recordVersion = 1

var errDamaged = errors.New("damaged")

// record is what stile remembers of its installs. Without it stile still knows what the running
// version would write; with it, also what older versions wrote and what was there before.
type record struct {
	Version  int       `json:"version"`
	Installs []receipt `json:"installs"`
	Created  []string  `json:"created"` // files and directories that did not exist before
}

// receipt is one host's install in one config directory. Its paths have their symlinks resolved.
type receipt struct {
	Host     string            `json:"host"`
	Dir      string            `json:"dir"`
	Settings string            `json:"settings,omitempty"`
	Hooks    []hook            `json:"hooks,omitempty"`
	Files    map[string]string `json:"files"` // path to digest
}

// live is false for an install whose whole directory the user has since deleted.
func (in receipt) live() bool { return len(missing(in.Dir)) == 0 }

// hook is host.Hook as stored.
type hook struct {
	Event   string `json:"event"`
	Matcher string `json:"matcher,omitempty"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// parseRecord returns an empty record for no data, and with errDamaged.
func parseRecord(data []byte) (record, error) {
	empty := record{Version: recordVersion}
	if data == nil {
		return empty, nil
	}
	var r record
	// Decoding goes on past a field of another type, so a newer layout still gives its version.
	err := json.Unmarshal(data, &r)
	switch {
	case r.Version > recordVersion:
		return empty, fmt.Errorf("written by a newer stile (format %d, and this one knows %d); upgrade stile", r.Version, recordVersion)
	case err != nil || r.Version < 1:
		return empty, errDamaged
	}
	// The user may since have moved a directory and left a symlink.
	for i, in := range r.Installs {
		files := map[string]string{}
		for path, sum := range in.Files {
			files[inRealDir(path)] = sum
		}
		r.Installs[i].Dir, r.Installs[i].Files = realPath(in.Dir), files
	}
	return r, nil
}

// bytes is nil when nothing is installed.
func (r record) bytes() []byte {
	if len(r.Installs) == 0 {
		return nil
	}
	r.Created = slices.Compact(slices.Sorted(slices.Values(r.Created)))
	data, _ := json.MarshalIndent(r, "", "  ") // strings and numbers cannot fail
	return append(data, '\n')
}

// needs reports whether an install has a file at or under path.
func (r record) needs(path string) bool {
	return slices.ContainsFunc(r.Installs, func(in receipt) bool {
		for file := range in.Files {
			if change.Within(path, file) {
				return true
			}
		}
		return change.Within(path, in.Settings)
	})
}

// digest identifies a file's content whatever its line ends, which git may change on checkout.
func digest(content []byte) string {
	sum := sha256.Sum256(unixLines(content))
	return hex.EncodeToString(sum[:])
}

func unixLines(content []byte) []byte { return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")) }
