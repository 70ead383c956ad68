package cli

import (
	"encoding/json"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/stile/stile/internal/hook"
	"github.com/stile/stile/internal/host"
)

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook HOST",
		Short: "Answer one hook event on standard input (what claude, codex and gemini run)",
		Long: `Read one of a host's hook events as JSON and print the reply. It needs no install step.
It always exits 0, because hosts read other exit codes as a denial.`,
		Example:           `  echo '{"hook_event_name":"SessionStart","session_id":"s1","cwd":"."}' | stile hook claude`,
		ValidArgsFunction: hookHosts,
		Run:               func(_ *cobra.Command, args []string) { runHook(args) },
	}
}

// hookHosts completes the names of the hosts that run a command and load no shim.
func hookHosts(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	for _, h := range host.All() {
		if h.Setup(host.Place{Getenv: os.Getenv}).Shim == "" {
			names = append(names, h.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// runHook ignores all but the host's name, so that a command installed by a later version still works.
func runHook(args []string) {
	h, err := host.Host{}, errors.New("hook needs a host's name")
	if len(args) > 0 {
		h, err = host.Named(args[0])
	}
	// If the reply cannot be written, the host has gone.
	if err != nil {
		_ = json.NewEncoder(os.Stdout).Encode(hook.Fault(err))
	} else {
		_ = hook.Once(h, os.Stdin, os.Stdout)
	}
}

func serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "serve HOST",
		Short:   "Answer a shim's events, one JSON line each (what omp, pi and opencode run)",
		Example: `  echo '{"from":{"session":"s1","cwd":"."},"event":{"type":"before_agent_start"}}' | stile serve omp`,
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			h, err := host.Named(args[0])
			if err != nil {
				return err
			}
			return hook.Serve(h, os.Stdin, os.Stdout)
		},
	}
}
