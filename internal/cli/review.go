package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/config"
	"github.com/stile/stile/internal/review"
)

// reviewTimeout ends a review that some file has made pathological. What is left undone is said.
const reviewTimeout = 3 * time.Minute

// A reviewResult is what stile review prints.
type reviewResult struct {
	Findings     []review.Finding `json:"findings"`
	Waived       []review.Finding `json:"waived"`
	Skipped      []string         `json:"skipped"`
	Files        int              `json:"files"`
	Lines        tally[int]       `json:"lines"`
	Dependencies tally[[]string]  `json:"dependencies"`
}

type tally[T any] struct {
	Added   T `json:"added"`
	Removed T `json:"removed"`
}

func reviewCommand() *cobra.Command {
	var base, format string
	var all bool
	checks := ""
	for _, c := range review.Checks() {
		checks += fmt.Sprintf("\n  %-12s %s", c.Name, c.Doc)
	}
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Check a change for code it need not add and guards it should not cut",
		Long: "Check the work tree, untracked files included, against HEAD. These are the checks that an agent's exit gets:\n" + checks +
			"\n\nA \"ponytail: <reason>\" comment on or above a definition waives its findings.\n" +
			"Exits 0 with nothing blocking, 1 with a blocking finding, 2 on an error.",
		Example: "  stile review\n  stile review --base origin/main --format sarif > stile.sarif\n  stile review --all",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			write, ok := map[string]func(io.Writer, reviewResult) error{
				"text":  writeReview,
				"json":  func(w io.Writer, r reviewResult) error { return writeIndented(w, r) },
				"sarif": writeSARIF,
			}[strings.ToLower(format)]
			if !ok {
				return fmt.Errorf("--format is %q; it can be text, json or sarif", format)
			}
			if base == "" && cmd.Flags().Changed("base") {
				return errors.New("--base is empty; name a branch or a commit")
			}
			result, err := runReview(base, all)
			if err != nil {
				return err
			}
			if err := write(cmd.OutOrStdout(), result); err != nil {
				return err
			}
			if slices.ContainsFunc(result.Findings, func(f review.Finding) bool { return f.Blocking }) {
				return errFound
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&base, "base", "", "compare with the merge base of `REV` and HEAD")
	cmd.Flags().BoolVar(&all, "all", false, "audit the whole repository, largest cut first")
	cmd.Flags().StringVar(&format, "format", "text", "text, json or sarif")
	cmd.MarkFlagsMutuallyExclusive("base", "all")
	return cmd
}

// interruptible ends on Ctrl-C, which does not reach git: that runs in a process group of its own.
func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
}

func runReview(base string, all bool) (reviewResult, error) {
	cfg, err := config.Load(".")
	if err != nil {
		return reviewResult{}, err
	}
	ctx, stop := interruptible()
	defer stop()
	var c *change.Change
	if all {
		c, err = change.All(ctx, ".")
	} else {
		c, err = change.Against(ctx, ".", base)
	}
	if err != nil {
		return reviewResult{}, err
	}
	limited, cancel := context.WithTimeout(ctx, reviewTimeout)
	defer cancel()
	report := review.Run(limited, c, review.Options{Block: cfg.Review.Block, Ignore: cfg.Review.Ignore, Allow: cfg.Review.Allow})
	if all {
		slices.SortStableFunc(report.Findings, func(a, b review.Finding) int { return b.Cut - a.Cut })
	}
	added, removed := review.DependencyChanges(c)
	r := reviewResult{
		Findings: list(report.Findings), Waived: list(report.Waived), Skipped: list(report.Skipped),
		Files: len(c.Files), Dependencies: tally[[]string]{list(added), list(removed)},
	}
	for _, f := range c.Files {
		added, removed := f.Lines()
		r.Lines.Added += added
		r.Lines.Removed += removed
	}
	return r, context.Cause(ctx)
}

// list makes an empty slice print as [] in JSON.
func list[T any](s []T) []T { return append([]T{}, s...) }

func writeIndented(w io.Writer, v any) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}

// writeReview groups the findings by file. Files come in the order of their first finding.
func writeReview(w io.Writer, r reviewResult) error {
	bold, red, yellow, faint := color.New(color.Bold), color.New(color.FgRed), color.New(color.FgYellow), color.New(color.Faint)
	first := map[string]int{}
	for i, f := range slices.Backward(r.Findings) {
		first[f.Path] = i
	}
	findings := slices.SortedStableFunc(slices.Values(r.Findings), func(a, b review.Finding) int { return cmp.Compare(first[a.Path], first[b.Path]) })
	var b strings.Builder
	blocking := 0
	for i, f := range findings {
		check := yellow.Sprint(f.Check + " (advice):")
		if f.Blocking {
			check = red.Sprint(f.Check + ":")
			blocking++
		}
		fmt.Fprintln(&b, bold.Sprintf("%s:%d", printable(f.Path), f.Line), check, printable(f.Message))
		if i+1 == len(findings) || findings[i+1].Path != f.Path {
			b.WriteString("\n")
		}
	}
	for _, f := range r.Waived {
		fmt.Fprintln(&b, faint.Sprintf("waived: %s:%d %s: %s", printable(f.Path), f.Line, f.Check, printable(f.Message)))
	}
	for _, s := range r.Skipped {
		fmt.Fprintln(&b, yellow.Sprint("skipped:"), printable(s))
	}
	switch {
	case len(findings) > 0:
		fmt.Fprintf(&b, "%d blocking, %d advisory.\n", blocking, len(findings)-blocking)
	case len(r.Skipped) > 0:
		b.WriteString("No findings in what was examined.\n")
	default:
		b.WriteString("No findings.\n")
	}
	fmt.Fprintf(&b, "Files: %d. Lines: +%d -%d. Dependencies: +%s -%s.\n",
		r.Files, r.Lines.Added, r.Lines.Removed, named(r.Dependencies.Added), named(r.Dependencies.Removed))
	_, err := io.WriteString(w, b.String())
	return err
}

// named counts packages, and lists them if they are few.
func named(packages []string) string {
	if len(packages) == 0 || len(packages) > 5 {
		return fmt.Sprint(len(packages))
	}
	return fmt.Sprintf("%d (%s)", len(packages), printable(strings.Join(packages, ", ")))
}
