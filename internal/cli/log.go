package cli

import (
	"fmt"
	"os"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"github.com/stile/stile/internal/config"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/session"
)

// summary counts a repository's log, past any limit on the lines shown.
type summary struct {
	Passed    int `json:"passed"`
	Unchecked int `json:"unchecked"`
	Reminded  int `json:"reminded"`
	Findings  int `json:"findings"`
	Gone      int `json:"gone"`
	Denied    int `json:"denied"`
	Refused   int `json:"refused"`
	Observed  int `json:"observed"`
}

func logCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "log",
		Short:   "Show recent decisions for this repository",
		Example: "  stile log\n  stile log --since 7d -n 200 --format json",
		Args:    cobra.NoArgs,
	}
	format, since := formatFlag(cmd, "text", "json"), sinceFlag(cmd)
	limit := cmd.Flags().UintP("limit", "n", 50, "show this many decisions at most")
	cmd.RunE = func(*cobra.Command, []string) error {
		lines, newer, err := session.ReadLog(config.Repo("."))
		if err != nil {
			return err
		}
		warnOfNewer(newer, "log")
		lines = slices.DeleteFunc(lines, func(line session.Line) bool { return line.Time.Before(since.Truncate(time.Second)) })
		total := summarise(lines)
		lines = lines[uint(len(lines))-min(*limit, uint(len(lines))):]
		if *format == "json" {
			return printJSON(map[string]any{"decisions": list(lines), "summary": total})
		}
		switch {
		case total != (summary{}) || len(lines) > 0:
			printLog(lines, total)
		case since.IsZero():
			fmt.Println("No decisions for this repository yet.")
		default:
			fmt.Println("No decisions for this repository in that time.")
		}
		return nil
	}
	return cmd
}

func warnOfNewer(lines int, of string) {
	if lines > 0 {
		fmt.Fprintf(os.Stderr, "stile: %d lines of the %s have a newer format version and are not shown; upgrade stile\n", lines, of)
	}
}

func summarise(lines []session.Line) (s summary) {
	for _, line := range lines {
		s.Gone += line.Gone
		switch {
		case line.Observed:
			s.Observed++
		case line.Outcome == gate.Passed:
			s.Passed++
		case line.Outcome == gate.Unchecked:
			s.Unchecked++
		case line.Outcome == gate.Reminded:
			s.Reminded++
			s.Findings += line.Findings
		case line.Outcome == gate.Denied:
			s.Denied++
		case line.Outcome == gate.Refused:
			s.Refused++
		}
	}
	return s
}

func printLog(lines []session.Line, s summary) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, line := range lines {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", line.Time.Local().Format(minutes), prose.Printable(line.Host),
			prose.Printable(line.Agent), prose.Printable(line.Gate), outcome(line.Entry), prose.Printable(line.Reason))
		for _, finding := range line.Open {
			fmt.Fprintf(table, "\t\t\t\t%s\t  %s\n", color.YellowString(""), prose.Printable(finding)) // as wide as a coloured outcome
		}
	}
	table.Flush()
	fmt.Printf("\nExits: %d passed, %d reminded. Findings gone after the reminder: %d of %d. Spawns denied: %d.\n",
		s.Passed, s.Reminded, s.Gone, s.Findings, s.Denied)
	if s.Refused > 0 {
		fmt.Printf("Commits stopped once for open findings: %d.\n", s.Refused)
	}
	if s.Unchecked > 0 {
		fmt.Printf("Exits let through with work that was not reviewed: %d.\n", s.Unchecked)
	}
	if s.Observed > 0 {
		fmt.Printf("Would have been blocked, but for observe = true: %d.\n", s.Observed)
	}
}

const minutes = "2006-01-02 15:04"

func outcome(e gate.Entry) string {
	switch word := prose.Printable(e.Outcome); {
	case e.Observed:
		return color.YellowString("would have %s", word)
	case word == gate.Unchecked:
		return color.YellowString("%s", word)
	case word == gate.Passed || word == gate.Allowed:
		return color.GreenString("%s", word)
	default:
		return color.RedString("%s", word)
	}
}
