package session

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestReplaceRetriesAnOpenFile(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, recordName)
	holds := func(want string) {
		t.Helper()
		data, _ := os.ReadFile(file)
		if entries, _ := os.ReadDir(dir); string(data) != want || len(entries) != 1 {
			t.Errorf("it holds %q among %v, want %q alone", data, entries, want)
		}
	}
	if err := replace(file, []byte("old")); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(file)
	if err != nil {
		t.Fatal(err)
	}
	start := time.Now()
	if err := replace(file, []byte("new")); err == nil || time.Since(start) < time.Second/2 {
		t.Errorf("after %v: %v; want it to go on trying, then fail", time.Since(start), err)
	}
	holds("old")
	reader.Close()
	if err := replace(file, []byte("new")); err != nil {
		t.Error(err)
	}
	holds("new")
}
