package host

import (
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"testing"
)

func noEnv(string) string { return "" }

// An install with no record knows its commands by the binary that they name, on the system that wrote them or another.
func TestCommandsNameTheirBinary(t *testing.T) {
	for _, binary := range []string{"stile", "C:/Zoë O'Brien’s/stile.exe", "C:/$HOME/${x}/$'+'/a$/stile.exe", `/it's a "dir"/stile`} {
		for _, h := range All() {
			for _, windows := range []bool{false, true} {
				s := h.Setup(Place{Home: "home", Binary: binary, Windows: windows, Getenv: noEnv})
				other := h.Setup(Place{Home: "home", Binary: binary, Windows: !windows, Getenv: noEnv})
				for _, hook := range s.Hooks {
					if got := BinaryOf(hook.Command); got != binary {
						t.Errorf("%s names %q, want %q", hook.Command, got, binary)
					}
					if regexp.MustCompile(`\$[\w{]`).MatchString(hook.Command) {
						t.Errorf("a host would expand %s", hook.Command)
					}
					if s.Settings != "" && !slices.Contains(other.Former, hook.Command) {
						t.Errorf("the other system does not know %s", hook.Command)
					}
				}
			}
		}
	}
}

func TestAProjectGetsTheSameOnEverySystem(t *testing.T) {
	for _, h := range All() {
		p := Place{Home: "home", Project: filepath.Join("home", "repo"), Binary: "stile", Getenv: noEnv}
		a := h.Setup(p)
		p.Windows = true
		b := h.Setup(p)
		if !reflect.DeepEqual(a.Files, b.Files) || a.Settings != "" && (!slices.Equal(a.Hooks, b.Hooks) || !reflect.DeepEqual(a.Options, b.Options)) {
			t.Errorf("%s differs", h.Name)
		}
	}
}
