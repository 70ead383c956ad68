package change

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// gitTimeout bounds one git command when the caller sets no earlier deadline.
const gitTimeout = 30 * time.Second

// A repo runs read-only git commands in one work tree. Its settings are not
// trusted: every one that would have these commands start a program is overridden.
type repo struct {
	root string
	env  []string
}

// open finds the work tree that holds dir. It looks for .git itself, so that
// core.worktree and embedded bare repositories cannot lead elsewhere.
func open(dir string) (*repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	r := &repo{root: RootOf(dir)}
	if r.root == "" {
		return nil, fmt.Errorf("%s is not in a git repository", dir)
	}
	r.env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return strings.HasPrefix(name, "GIT_") && !strings.HasPrefix(name, "GIT_CONFIG_")
	})
	r.env = append(r.env,
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(r.root),
		"GIT_WORK_TREE="+r.root,
		"GIT_OPTIONAL_LOCKS=0",
		"GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=", // stops a partial clone's fetch on a git too old for the line above
	)
	r.set("core.fsmonitor", "")
	return r, nil
}

// disarm overrides the settings that would have git run a program on a file's text.
func (r *repo) disarm(ctx context.Context) error {
	keys, err := r.git(ctx, nil, "config", "--list", "--name-only", "--show-scope", "-z")
	exit, _ := errors.AsType[*exec.ExitError](err)
	if unknownFlag := exit != nil && exit.ExitCode() == 129; unknownFlag || err == nil && !bytes.Contains(keys, []byte("command\x00core.fsmonitor\x00")) {
		return errors.New("git 2.31 or newer is needed: an older one ignores the settings that make it safe to run here")
	}
	for _, key := range fields(keys) {
		if strings.HasPrefix(key, "filter.") {
			r.set(key, "")
		}
	}
	return err
}

// CheckGit reports a git that is missing or too old.
func CheckGit(ctx context.Context) error {
	r := &repo{root: os.TempDir(), env: os.Environ()}
	r.set("core.fsmonitor", "")
	return r.disarm(ctx)
}

// set overrides a git setting. Unlike -c, the environment takes keys that hold "=".
func (r *repo) set(key, value string) {
	n := 0
	for _, v := range r.env {
		if count, ok := strings.CutPrefix(v, "GIT_CONFIG_COUNT="); ok {
			n, _ = strconv.Atoi(count) // git reads an empty count as 0 too
		}
	}
	r.env = append(r.env,
		fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n, key),
		fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", n, value),
		fmt.Sprintf("GIT_CONFIG_COUNT=%d", n+1),
	)
}

func (r *repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env = r.root, r.env
	return cmd
}

// git runs a command at the root and returns its output.
func (r *repo) git(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	cmd := r.command(ctx, args...)
	deadline, _ := ctx.Deadline()
	cmd.WaitDelay = time.Until(deadline) // reading the output gets as long as git does, since a busy machine delays both
	if stdin != nil {
		cmd.Stdin = bytes.NewReader(stdin)
	}
	var out, complaint bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &complaint
	err := Run(cmd)
	if err == nil {
		return out.Bytes(), nil
	}
	if ctx.Err() != nil {
		return nil, fmt.Errorf("git %s did not finish: %w", args[0], ctx.Err())
	}
	if reason, _, _ := bytes.Cut(complaint.Bytes(), []byte("\n")); len(reason) > 0 {
		return nil, fmt.Errorf("git %s: %.1000s (%w)", args[0], reason, err)
	}
	return nil, fmt.Errorf("git %s: %w", args[0], err)
}

// answeredNo reports whether git exited 1, which is how its queries say no.
func answeredNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// fields splits the output of a -z command.
func fields(out []byte) []string {
	return slices.DeleteFunc(strings.Split(string(out), "\x00"), func(field string) bool { return field == "" })
}

// joined is the input of a -z command.
func joined(names []string) []byte { return []byte(strings.Join(names, "\x00") + "\x00") }
