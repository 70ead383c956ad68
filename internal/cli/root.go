// Package cli is the command line: flags, printing and exit codes.
package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/stile/stile/internal/prose"
)

// version is set by the linker in a release.
var version string

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// errFound makes a command exit 1, silently: it ran, and has printed what is wrong.
var errFound = errors.New("faults found")

// Run runs one command and returns its exit code: 0, 1 for errFound, 2 for any other error.
func Run(args []string) int {
	// A hook skips the flag parser, whose errors would exit 2.
	if len(args) > 1 && args[0] == "hook" && !slices.Contains(args, "--help") && !slices.Contains(args, "-h") {
		runHook(args[1:])
		return 0
	}
	root := &cobra.Command{
		Version:       buildVersion(),
		Use:           "stile",
		Short:         "Hold coding agents to the least code that works, and keep plan reviewers for plans you asked for",
		Example:       "  stile demo\n  stile install\n  stile status",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		demoCommand(),
		debtCommand(),
		doctrineCommand(),
		initCommand(),
		logCommand(),
		statusCommand(),
		statsCommand(),
		installCommand(),
		uninstallCommand(),
		doctorCommand(),
		hookCommand(),
		reviewCommand(),
		serveCommand(),
	)
	root.SetArgs(args)
	err := root.Execute()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return 1
	}
	fmt.Fprintln(os.Stderr, "stile:", prose.PrintableLines(err.Error()))
	return 2
}
