package cli

import (
	"fmt"
	"os"
	"os/signal"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"github.com/stile/stile/internal/demo"
)

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Play a short scripted session through both gates; it needs no host and leaves nothing behind",
		Example: "  stile demo",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// The scratch files are gone before an interrupt or a closed pipe can end the process.
			_, stop := signal.NotifyContext(cmd.Context(), os.Interrupt)
			lines, err := demo.Play()
			stop()
			for i, line := range lines {
				if line.Who == "" && i > 0 {
					fmt.Println()
				}
				printDemoLine(line)
			}
			return err
		},
	}
}

func printDemoLine(line demo.Line) {
	style := color.New(color.Reset)
	switch line.Who {
	case "":
		color.New(color.Bold).Println(line.Text)
		return
	case "stile":
		style = color.New(color.FgCyan, color.Bold)
	case "to agent", "to you":
		style = color.New(color.FgCyan)
	}
	who := line.Who
	for paragraph := range strings.Lines(line.Text) {
		for _, row := range wrap(paragraph, 88) {
			style.Printf("%10s  %s", who, row)
			fmt.Println()
			who = ""
		}
	}
}

func wrap(text string, width int) (rows []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(rows) - 1; last >= 0 && len(rows[last])+len(word) < width {
			rows[last] += " " + word
		} else {
			rows = append(rows, word)
		}
	}
	return rows
}
