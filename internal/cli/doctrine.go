package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/stile/stile/internal/config"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/prose"
)

func doctrineCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctrine",
		Short:   "Print the text that agents get here",
		Example: "  stile doctrine\n  PONYTAIL_DEFAULT_MODE=ultra stile doctrine",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			c, err := config.Load(".")
			if text := gate.Doctrine(c.Ponytail.Level, c.Ponytail); text == "" || config.Disabled() {
				fmt.Fprintln(os.Stderr, "stile: ponytail is off here, so agents get no doctrine")
			} else {
				fmt.Println(prose.PrintableLines(text))
			}
			return err
		},
	}
}
