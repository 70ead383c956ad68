//go:build e2e && linux

// Package windows proves on Linux what it can of stile on Windows: its commands in PowerShell 7, and its binary under Wine.
// `make windows` builds what it runs.
package windows

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stile/stile/e2e/offline"
)

// checkout is the repository's root, built is where build.sh leaves its work, and pwsh is PowerShell.
var checkout, built, pwsh string

// TestMain runs the tests in a network namespace that has only loopback.
func TestMain(m *testing.M) {
	checkout, _ = filepath.Abs("../..")
	built = filepath.Join(checkout, ".cache/windows")
	onPath, _ := exec.LookPath("pwsh")
	pwsh = cmp.Or(onPath, filepath.Join(checkout, ".cache/powershell/bin/pwsh"))
	var err error
	if os.Getenv("STILE_OFFLINE") == "" {
		err = offline.Rerun("STILE_OFFLINE=1")
	} else if err = offline.LoopbackUp(); err == nil {
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "windows:", err)
		os.Exit(1)
	}
}

func put(t *testing.T, file, content string) {
	t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o700)); err != nil {
		t.Fatal(err)
	}
}
