// Package cli is the command line: flags, printing and exit codes.
package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// errFound makes a command exit 1, silently: it ran, and has printed what is wrong.
var errFound = errors.New("faults found")

// Run runs one command and returns its exit code: 0, 1 for errFound, 2 for any other error.
func Run(args []string) int {
	root := &cobra.Command{
		Use:           "stile",
		Short:         "Hold coding agents to the least code that works, and keep plan reviewers for plans you asked for",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		&cobra.Command{Use: "version", Hidden: true, Run: func(*cobra.Command, []string) {}},
	)
	root.SetArgs(args)
	err := root.Execute()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return 1
	}
	fmt.Fprintln(os.Stderr, "stile:", printableLines(err.Error()))
	return 2
}
