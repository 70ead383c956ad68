//go:build e2e && linux

// Package e2e runs the real hosts against a scripted model, and asserts on what the model received.
// `make e2e` installs the hosts and runs it.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// checkout is the repository's root, and stile the binary built from it.
var checkout, stile string

// release is the commit of the last release, which is built beside stile if the clone has it.
const release = "07ba7ef"

// TestMain builds stile, then runs the tests in a network namespace that has only loopback.
func TestMain(m *testing.M) {
	checkout, _ = filepath.Abs("..")
	run := isolate
	if stile = os.Getenv("STILE_E2E_BINARY"); stile != "" {
		run = func() error {
			if err := loopbackUp(); err != nil {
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
	tests := exec.Command(os.Args[0], os.Args[1:]...)
	tests.Env = append(os.Environ(), "STILE_E2E_BINARY="+binary)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if uid, gid := os.Getuid(), os.Getgid(); uid != 0 {
		tests.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		tests.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: uid, Size: 1}}
		tests.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: gid, Size: 1}}
	}
	return tests.Run()
}

func loopbackUp() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
