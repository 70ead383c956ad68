//go:build !unix

package change

import "os/exec"

// killGroup leaves cmd as it is: without process groups, cancelling ends git alone.
func killGroup(*exec.Cmd) {}
