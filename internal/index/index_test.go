package index

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
)

func valueOf(name string) []byte { return bytes.Repeat([]byte(name), 50) }

func save(t *testing.T, dir string, names ...string) *Index {
	var entries []Entry
	for _, name := range names {
		entries = append(entries, Entry{KeyOf(name), valueOf(name)})
	}
	x := Open(dir, "repo")
	if err := x.Save(entries); err != nil && runtime.GOOS != "windows" { // there, a reader holds a writer back
		t.Error(err)
	}
	return x
}

// held lists those of a to z that are stored.
func held(t *testing.T, dir string) (names string) {
	x := Open(dir, "repo")
	for c := 'a'; c <= 'z'; c++ {
		if value, ok := x.Get(KeyOf(string(c))); ok && !bytes.Equal(value, valueOf(string(c))) {
			t.Errorf("%c is %q", c, value)
		} else if ok {
			names += string(c)
		}
	}
	return names
}

func TestWhatOtherWorkTreesUsedStaysUntilThereIsTooMuch(t *testing.T) {
	dir := t.TempDir()
	for _, step := range []struct {
		names []string
		want  string
	}{
		{[]string{"a", "b"}, "ab"},
		{[]string{"c", "d"}, "abcd"},
		{[]string{"e", "f"}, "cdef"},
		{[]string{"g"}, "cefg"},
	} {
		if save(t, dir, step.names...); held(t, dir) != step.want {
			t.Fatalf("after %v it holds %s, want %s", step.names, held(t, dir), step.want)
		}
	}
	if Open(dir, "another").Size() != 0 {
		t.Error("another repository has the same index")
	}
}

func TestAnyDamageEmptiesIt(t *testing.T) {
	dir := t.TempDir()
	file := save(t, dir, "a", "b").file
	whole, _ := os.ReadFile(file)
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		for _, data := range [][]byte{flipped, whole[:i]} {
			if err := os.WriteFile(file, data, 0o600); err != nil || held(t, dir) != "" {
				t.Fatalf("damaged at %d, it holds %q; %v", i, held(t, dir), err)
			}
		}
	}
	if save(t, dir, "c"); held(t, dir) != "c" {
		t.Error("it was not rebuilt")
	}
}

func TestAnotherBuildStartsAfresh(t *testing.T) {
	dir, own := t.TempDir(), build
	save(t, dir, "a")
	build = func() string { return "another" }
	defer func() { build = own }()
	if held(t, dir) != "" {
		t.Error("it took the other's values")
	}
}

func TestRacingWritersLeaveItWhole(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, "z")
	var racers sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d"} {
		racers.Go(func() {
			for range 20 {
				if save(t, dir, name); held(t, dir) == "" && runtime.GOOS != "windows" {
					t.Error("it is empty")
				}
			}
		})
	}
	racers.Wait()
	if files, _ := os.ReadDir(dir); len(files) != 1 || held(t, dir) == "" {
		t.Errorf("it holds %q, in %v", held(t, dir), files)
	}
}

func TestItIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a profile's folders are private there")
	}
	dir := filepath.Join(t.TempDir(), "index")
	for _, path := range []string{save(t, dir, "a").file, dir} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
}

func TestExpire(t *testing.T) {
	dir, now := t.TempDir(), time.Now()
	expire := func(files map[string]time.Duration, size int64) (left []string) {
		for name, age := range files {
			file := filepath.Join(dir, name)
			for _, err := range []error{os.WriteFile(file, nil, 0o600), os.Truncate(file, size), os.Chtimes(file, now, now.Add(-age))} {
				if err != nil {
					t.Fatal(err)
				}
			}
		}
		Expire(dir, now)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			left = append(left, entry.Name())
		}
		return left
	}
	byAge := map[string]time.Duration{"old": maxAge + time.Hour, "kept": maxAge - time.Hour, "killed.next": time.Hour, "writing.next": time.Second}
	if left := expire(byAge, 1); fmt.Sprint(left) != "[kept writing.next]" {
		t.Errorf("by age: %v", left)
	}
	if left := expire(map[string]time.Duration{"new": time.Hour, "older": 2 * time.Hour}, maxAll/2+1); fmt.Sprint(left) != "[new writing.next]" {
		t.Errorf("by size: %v", left)
	}
}
