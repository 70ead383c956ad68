package cli

import (
	"encoding/json"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stile/stile/internal/hook"
	"github.com/stile/stile/internal/host"
)

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook HOST [EVENT]",
		Short: "Answer one hook event on standard input (what " + strings.Join(hostsThat(false), ", ") + " run)",
		Long: `Read one of a host's hook events as JSON and print the reply. It needs no install step.
It always exits 0, because hosts read other exit codes as a denial.`,
		Example:           `  echo '{"hook_event_name":"SessionStart","session_id":"s1","cwd":"."}' | stile hook ` + hostsThat(false)[0],
		ValidArgsFunction: cobra.FixedCompletions(hostsThat(false), cobra.ShellCompDirectiveNoFileComp),
		Run:               func(_ *cobra.Command, args []string) { runHook(args) },
	}
}

// hostsThat names those that load a shim, or else those that run a command.
func hostsThat(load bool) (names []string) {
	for _, h := range host.All() {
		if h.Loads == load {
			names = append(names, h.Name)
		}
	}
	return names
}

// runHook ignores all but the names of the host and the event, so that a command installed by a later version still works.
func runHook(args []string) {
	h, err := host.Host{}, errors.New("hook needs a host's name")
	if len(args) > 0 {
		h, err = host.Named(args[0])
	}
	if len(args) > 1 && !strings.HasPrefix(args[1], "-") {
		h.Event = args[1]
	}
	// If the reply cannot be written, the host has gone.
	if err != nil {
		_ = json.NewEncoder(os.Stdout).Encode(hook.Fault(err))
	} else {
		_ = hook.Once(h, strings.Join(os.Args, " "), os.Stdin, os.Stdout)
	}
}

func serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "serve HOST",
		Short:   "Answer a shim's events, one JSON line each (what " + strings.Join(hostsThat(true), ", ") + " run)",
		Example: `  echo '{"from":{"session":"s1","cwd":"."},"event":{"type":"before_agent_start"}}' | stile serve ` + hostsThat(true)[0],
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
