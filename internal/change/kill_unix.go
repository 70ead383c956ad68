//go:build unix

package change

import (
	"os/exec"
	"syscall"
)

// killGroup makes cancelling cmd end its children too: git is often a wrapper script.
func killGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
