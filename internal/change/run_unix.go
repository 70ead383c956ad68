//go:build unix

package change

import (
	"os/exec"
	"syscall"
)

// Run runs cmd so that cancelling it ends its children too: git is often a wrapper script.
func Run(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd.Run()
}
