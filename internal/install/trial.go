package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/stile/stile/internal/change"
)

const trialWait = 10 * time.Second

// trial sends an installed command one event that stile answers with the doctrine. The exit code
// says nothing, since the command is written never to fail; the answer does. State and config are
// scratch, so the trial is no session of the user's and no setting of theirs can silence it.
func trial(argv []string, event string) error {
	scratch, err := os.MkdirTemp("", "stile-doctor")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	ctx, cancel := context.WithTimeout(context.Background(), trialWait)
	defer cancel()
	var stdout, stderr head
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.WaitDelay = scratch, time.Second
	cmd.Env = append(cmd.Environ(), "XDG_STATE_HOME="+scratch, "XDG_CONFIG_HOME="+scratch, "STILE_DISABLE=", "PONYTAIL_DEFAULT_MODE=", "NO_COLOR=1")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(event+"\n"), &stdout, &stderr
	err = change.Run(cmd)
	complaint, _, _ := strings.Cut(strings.TrimSpace(string(stderr)), "\n")
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("no answer in %v", trialWait)
	case err == nil && strings.Contains(string(stdout), "PONYTAIL: PASS"):
		return nil
	case complaint != "":
		return errors.New(complaint)
	}
	return cmp.Or(err, errors.New("it did not answer as stile does"))
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), 64<<10-len(*h))]...)
	return len(p), nil
}
