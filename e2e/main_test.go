//go:build e2e && linux

// Package e2e runs the real hosts against a scripted model, and asserts on what the model received.
// `make e2e` installs the hosts and runs it.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stile/stile/e2e/offline"
)

// checkout is the repository's root, and stile the binary built from it.
var checkout, stile string

// release is the commit of the last release, which is built beside stile if the clone has it.
const release = "89f924a"

// TestMain builds stile, then runs the tests in a network namespace that has only loopback.
func TestMain(m *testing.M) {
	checkout, _ = filepath.Abs("..")
	run := isolate
	if stile = os.Getenv("STILE_E2E_BINARY"); stile != "" {
		run = func() error {
			if err := offline.LoopbackUp(); err != nil {
				return err
			}
			os.Exit(m.Run())
			return nil
		}
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		os.Exit(1)
	}
}

func isolate() error {
	dir, err := os.MkdirTemp("", "stile-e2e")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "stile")
	build := exec.Command("sh", "-ec", `go build -tags e2e -o "$0/stile" ./cmd/stile
		git cat-file -e "$1" || exit 0
		git archive --prefix=source/ "$1" | tar -xC "$0"
		go build -C "$0/source" -trimpath -o "$0/stile-release" ./cmd/stile`, dir, release)
	build.Dir = checkout
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return offline.Rerun("STILE_E2E_BINARY=" + binary)
}
