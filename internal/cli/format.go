package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stile/stile/internal/prose"
)

// formatFlag adds --format to a command. The first choice is the default.
func formatFlag(cmd *cobra.Command, choices ...string) *string {
	format := cmd.Flags().String("format", choices[0], "one of "+strings.Join(choices, ", "))
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *format = strings.ToLower(*format); !slices.Contains(choices, *format) {
			return fmt.Errorf("unknown format %q; the formats are %s", *format, strings.Join(choices, ", "))
		}
		return nil
	}
	return format
}

// printJSON also escapes the control characters that JSON allows bare.
func printJSON(value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	var out strings.Builder
	for _, r := range string(data) {
		if r > '~' && prose.Printable(string(r)) != string(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	_, err = fmt.Println(out.String())
	return err
}

// list makes an empty slice print as [] in JSON.
func list[T any](s []T) []T { return append([]T{}, s...) }
