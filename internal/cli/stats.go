package cli

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/stile/stile/internal/config"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/review/checks"
	"github.com/stile/stile/internal/session"
)

func statsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Show what stile has found, and what it has cost, in this repository",
		Example: "  stile stats\n  stile stats --all --since 7d --format json",
		Args:    cobra.NoArgs,
	}
	format, since := formatFlag(cmd, "text", "json"), sinceFlag(cmd)
	all := cmd.Flags().Bool("all", false, "count every repository")
	cmd.RunE = func(*cobra.Command, []string) error {
		repo := config.Repo(".")
		if *all {
			repo = ""
		}
		total, newer, err := session.Stats(repo, *since)
		if err != nil {
			return err
		}
		warnOfNewer(newer, "statistics")
		if *format == "text" {
			printStats(total)
			return nil
		}
		for _, name := range checks.Names() {
			total.Add(gate.Tally{Checks: map[string]gate.Count{name: {}}})
		}
		return printJSON(total)
	}
	return cmd
}

func printStats(t gate.Tally) {
	if t.IsZero() {
		fmt.Println("Nothing was counted: no turn has changed files, and no spawn was denied.")
		return
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintf(table, "Turns checked\t%d\nTurns not checked, or only in part\t%d\nExtra turns\t%d\nLines cut after stile spoke\t%d\nSpawns denied\t%d\n",
		t.Checked, t.Unchecked, t.ExtraTurns, t.LinesCut, t.Denials)
	if len(t.Checks) > 0 {
		fmt.Fprint(table, "\nCheck\tFound\tFixed\n")
	}
	names := slices.Sorted(maps.Keys(t.Checks))
	slices.SortStableFunc(names, func(a, b string) int { return t.Checks[b].Found - t.Checks[a].Found })
	for _, name := range names {
		fmt.Fprintf(table, "%s\t%d\t%d\n", prose.Printable(name), t.Checks[name].Found, t.Checks[name].Fixed)
	}
}
