package session

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stile/stile/internal/gate"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func stateDir(t *testing.T) string {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	var s Session
	defer s.Close()
	must(0, s.Open("host", "id"))
	return must(Dir())
}

// The samples in testdata are frozen: every later version must open them whole.
func TestVersion1State(t *testing.T) {
	sample := must(os.ReadFile("testdata/state-v1.json"))
	// The directory's name is a part of the format.
	file := filepath.Join(stateDir(t), "sessions/host/a56145270ce6b3bebd1dd012b7394867/state.json")
	must(0, os.WriteFile(file, sample, 0o600))
	var s Session
	defer s.Close()
	must(0, s.Open("host", "id"))
	if again := must(json.Marshal(record{Version, &s.State})); string(again) != strings.TrimSpace(string(sample)) {
		t.Errorf("opened as %s", again)
	}
}

func TestVersion1Log(t *testing.T) {
	sample := string(must(os.ReadFile("testdata/log-v1.jsonl")))
	must(0, os.WriteFile(filepath.Join(stateDir(t), "log.jsonl"), []byte(sample+`{"version":2,"time":0}`+"\n"+`{"version":1,"cut sh`), 0o600))
	lines, newer, err := ReadLog("/repo")
	if err != nil || newer != 1 || len(lines) != 1 || string(must(json.Marshal(lines[0])))+"\n" != sample {
		t.Errorf("got %+v and %d newer: %v", lines, newer, err)
	}
}

func TestLogIsCapped(t *testing.T) {
	dir := stateDir(t)
	for i := range 500 {
		must(0, Log(time.Now(), "host", "/repo", []gate.Entry{{Reason: strings.Repeat("x", 10_000), Findings: i}}))
	}
	var size int64
	for _, file := range must(filepath.Glob(dir + "/log*")) {
		size += must(os.Stat(file)).Size()
	}
	lines, _, _ := ReadLog("/repo")
	if size > 2*maxLog+30_000 || len(lines) < 50 || lines[len(lines)-1].Findings != 499 {
		t.Errorf("%d bytes in %d lines", size, len(lines))
	}
}
