package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/session"
)

func debtCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "debt",
		Short: "List the shortcuts that ponytail: comments record",
		Long: "List every \"ponytail: <ceiling>, <upgrade path>\" comment in the repository, and flag those with no upgrade path.\n" +
			"It lists the \"shortcut:\" comments of ponytail 5 too.\n" +
			"Ignored, generated and vendored files are left out.",
		Example: "  stile debt\n  stile debt | grep 'no upgrade path'",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := interruptible()
			defer stop()
			c, err := change.None(ctx, ".")
			if err != nil {
				return err
			}
			debts, skipped, err := review.Debts(ctx, c, repo.NewCache(session.IndexDir()))
			if err != nil {
				return err
			}
			var b strings.Builder
			open := 0
			for _, d := range debts {
				upgrade := " -> " + prose.Printable(d.Upgrade)
				if d.Upgrade == "" {
					upgrade = color.YellowString(" (no upgrade path)")
					open++
				}
				fmt.Fprintln(&b, color.New(color.Bold).Sprintf("%s:%d", prose.Quote(d.Path), d.Line), prose.Printable(d.Ceiling)+upgrade)
			}
			for _, s := range skipped {
				fmt.Fprintln(&b, color.YellowString("skipped:"), prose.Printable(s))
			}
			if len(debts) == 0 {
				b.WriteString("No ponytail: comments.\n")
			} else {
				fmt.Fprintf(&b, "%d in all, %d flagged.\n", len(debts), open)
			}
			_, err = io.WriteString(cmd.OutOrStdout(), b.String())
			return err
		},
	}
}
