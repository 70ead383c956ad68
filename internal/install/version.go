package install

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"time"

	"github.com/stile/stile/internal/change"
)

// A Release is the program of a host, as it is on PATH.
type Release struct {
	Version   string    // "" if it does not say
	Installed time.Time // zero if it is not there
}

// ReleaseOf asks a program for its version.
func ReleaseOf(program string) (r Release) {
	path, err := exec.LookPath(program)
	if err != nil {
		return r
	}
	if info, err := os.Stat(path); err == nil {
		r.Installed = info.ModTime()
	}
	ctx, cancel := context.WithTimeout(context.Background(), trialWait)
	defer cancel()
	var out head
	cmd := exec.CommandContext(ctx, path, "--version")
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = os.TempDir(), &out, &out, time.Second
	if change.Run(cmd) == nil {
		r.Version = regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(string(out))
	}
	return r
}
