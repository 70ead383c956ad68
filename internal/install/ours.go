package install

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/host"
)

// site is one host at one place.
type site struct {
	host.Host
	place    host.Place
	setup    host.Setup
	receipts []receipt // more than one after an interrupted install

	// What is on disk.
	entries []entry
	binary  string // the one that the shim or the hooks name; empty if stile is not there
	err     error  // from reading the shim or the settings
}

// with returns what stile would install here for another binary.
func (s site) with(binary string) host.Setup {
	place := s.place
	place.Binary = binary
	return s.Setup(place)
}

// written lists the hooks that earlier installs wrote.
func (s site) written() (hooks []host.Hook) {
	for _, in := range s.receipts {
		for _, h := range in.Hooks {
			hooks = append(hooks, host.Hook(h))
		}
	}
	return hooks
}

// oursCommand reports whether a command is, to the byte, one that stile wrote here, or that any release would write
// for some binary named stile.
func (s site) oursCommand(command string) bool {
	if hasCommand(s.setup.Hooks, command) || hasCommand(s.written(), command) {
		return true
	}
	binary := host.BinaryOf(command)
	name := path.Base(strings.ReplaceAll(binary, `\`, "/"))
	other := s.with(binary)
	return strings.TrimSuffix(strings.ToLower(name), ".exe") == Program && (hasCommand(other.Hooks, command) || slices.Contains(other.Former, command))
}

func hasCommand(hooks []host.Hook, command string) bool {
	return slices.ContainsFunc(hooks, func(h host.Hook) bool { return h.Command == command })
}

// oursFile reports whether content is what stile would write at path, for this binary or the installed one.
func (s site) oursFile(path string, content []byte) bool {
	return slices.ContainsFunc(slices.Concat(s.setup.Files, s.with(s.binary).Files), func(f host.File) bool {
		return bytes.Equal(unixLines(f.Content), unixLines(content)) && inRealDir(f.Path) == path
	})
}

// released lists the digests of the files that earlier releases install with --project, where no record travels with them.
//
//go:embed released.txt
var released string

// wasReleased reports whether content is an earlier release's, for any binary.
func (s site) wasReleased(content []byte) bool {
	plain := strings.NewReplacer(`"`+s.binary+`"`, `"`+Program+`"`, "'"+s.binary+"'", Program).Replace(string(content))
	return strings.Contains(released, digest(content)) || strings.Contains(released, digest([]byte(plain)))
}

// shimBinary returns the program that a shim or a file of hooks starts, or "" if content is neither.
func shimBinary(content []byte) (binary string) {
	for line := range bytes.Lines(content) {
		if rest, ok := bytes.CutPrefix(line, []byte("const binary = ")); ok {
			_ = json.NewDecoder(bytes.NewReader(rest)).Decode(&binary) // stays empty if it is no string
			break
		}
		if rest, ok := bytes.CutPrefix(bytes.TrimSpace(line), []byte(`"bash": `)); ok && bytes.Contains(rest, []byte(Program+" hook ")) {
			_ = json.NewDecoder(bytes.NewReader(rest)).Decode(&binary)
			return host.BinaryOf(binary)
		}
	}
	return binary
}
