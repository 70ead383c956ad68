package session

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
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
	s := opened(t, "state-v1.json")
	if got, want := string(must(json.Marshal(record{Version, &s.State}))), sample("state-v1-upgraded.json"); got != want || s.Inherited == nil {
		t.Errorf("opened as %s", got)
	}
}

func TestVersion2State(t *testing.T) {
	if got := string(must(json.Marshal(record{Version, &opened(t, "state-v2.json").State}))); got != sample("state-v2-upgraded.json") {
		t.Errorf("opened as %s", got)
	}
}

func TestVersion3State(t *testing.T) {
	if got := string(must(json.Marshal(record{Version, &opened(t, "state-v3.json").State}))); got != sample("state-v3.json") {
		t.Errorf("opened as %s", got)
	}
}

func sample(name string) string {
	return strings.TrimSpace(string(must(os.ReadFile("testdata/" + name))))
}

func opened(t *testing.T, name string) (s *Session) {
	// The directory's name is a part of the format.
	file := filepath.Join(stateDir(t), "sessions/host/a56145270ce6b3bebd1dd012b7394867/state.json")
	must(0, os.WriteFile(file, []byte(sample(name)), 0o600))
	s = &Session{}
	t.Cleanup(s.Close)
	must(0, s.Open("host", "id"))
	return s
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
		must(0, Log(time.Now(), "host", &gate.State{Repo: "/repo"}, []gate.Entry{{Reason: strings.Repeat("x", 10_000), Findings: i}}))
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

func TestVersion1StatsOutliveFolding(t *testing.T) {
	dir := filepath.Join(stateDir(t), "stats")
	must(0, os.Mkdir(dir, 0o700))
	must(0, os.WriteFile(dir+"/2026-01.jsonl", []byte(strings.ReplaceAll(sample("stats-v1.jsonl"), `"/repo"`, strconv.Quote(filepath.Clean("/repo")))), 0o600))
	must(0, os.WriteFile(dir+"/2026-02.jsonl", []byte(`{"version":2,"time":0}`+"\n"+`{"version":2}`), 0o600))
	for _, lines := range []int{4, 3} {
		for repo, want := range map[string]string{"/repo": "{101 1 1 7 3 map[duplicate:{3 2}]}", "": "{111 1 1 7 3 map[duplicate:{3 2}]}"} {
			if total, newer, err := Stats(repo, time.Time{}); fmt.Sprint(total) != want || newer != 2 || err != nil {
				t.Errorf("in %q: %v, %d newer, %v", repo, total, newer, err)
			}
		}
		if total, _, _ := Stats("", time.Date(2026, 1, 6, 0, 0, 0, 0, time.UTC)); total.Checked != 100 {
			t.Errorf("since the 6th: %v", total)
		}
		if got := len(must(Lines[count](dir + "/2026-01.jsonl"))); got != lines {
			t.Errorf("%d lines, want %d", got, lines)
		}
		Expire(time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC))
	}
}
