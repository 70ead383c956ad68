package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/config"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/review/checks"
	"github.com/stile/stile/internal/review/deps"
	"github.com/stile/stile/internal/session"
)

// reviewTimeout ends a review that some file has made pathological. What is left undone is said.
const reviewTimeout = 3 * time.Minute

// A reviewResult is what stile review prints.
type reviewResult struct {
	Findings     []review.Finding `json:"findings"`
	Waived       []review.Finding `json:"waived"`
	Skipped      []string         `json:"skipped"`
	Unread       []string         `json:"unread"`
	Files        int              `json:"files"`
	Lines        tally[int]       `json:"lines"`
	Dependencies tally[[]string]  `json:"dependencies"`
	Checks       map[string]total `json:"checks"`
	Filtered     int              `json:"filtered"` // findings that --check and --blocking left out
}

type tally[T any] struct {
	Added   T `json:"added"`
	Removed T `json:"removed"`
}

func reviewCommand() *cobra.Command {
	var scope reviewScope
	var filter reviewFilter
	var list strings.Builder
	for _, c := range checks.All() {
		fmt.Fprintf(&list, "\n  %-12s %s", c.Name, c.Doc)
	}
	cmd := &cobra.Command{
		Use:   "review [PATH...]",
		Short: "Check a change for code it need not add and guards it should not cut",
		Long: "Check the work tree, untracked files included, against HEAD. These are the checks that an agent's exit gets:\n" + list.String() +
			"\n\nA \"ponytail: <reason>\" comment on or above a definition waives its findings, and [[review.dismiss]] in .stile.toml silences them.\n" +
			"With paths, it reports only on those files and folders.\n" +
			"Exits 0 with nothing blocking, 1 if it shows a blocking finding, 2 on an error.",
		Example: "  stile review\n  stile review --staged src\n  stile review --head main..topic\n  stile review --base origin/main --format sarif > stile.sarif\n  stile review --all --check unused --blocking",
	}
	format := formatFlag(cmd, "text", "json", "sarif", "github")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		for _, name := range []string{"base", "head"} {
			if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
				return fmt.Errorf("--%s is empty; name a branch or a commit", name)
			}
		}
		if err := filter.validate(); err != nil {
			return err
		}
		scope.paths = paths
		ctx, stop := interruptible()
		line := newProgress()
		result, err := promptly(ctx, func() (reviewResult, error) { return runReview(ctx, &scope, line) })
		line.end()
		stop()
		if err != nil && *format == "github" { // the runner reads stderr too, and an error may quote the repository
			return errors.New(escapeMessage(err.Error()))
		}
		if err != nil {
			return err
		}
		filter.apply(&result)
		switch *format {
		case "json":
			err = printJSON(result)
		case "sarif":
			err = printJSON(sarif(result))
		case "github":
			_, err = fmt.Print(annotations(result))
		default:
			err = printReview(result, scope.all)
		}
		if err == nil && slices.ContainsFunc(result.Findings, func(f review.Finding) bool { return f.Blocking }) {
			return errFound
		}
		return err
	}
	cmd.Flags().StringVar(&scope.base, "base", "", "compare with the merge base of `REV` and HEAD")
	cmd.Flags().StringVar(&scope.head, "head", "", "review the commit `REV`, or a range A..B, in place of the work tree")
	cmd.Flags().BoolVar(&scope.all, "all", false, "audit the whole repository, largest cut first")
	cmd.Flags().BoolVar(&scope.staged, "staged", false, "review the index in place of the work tree")
	cmd.Flags().StringArrayVar(&filter.checks, "check", nil, "show only the findings of the check `NAME`; may be repeated")
	cmd.Flags().BoolVar(&filter.blocking, "blocking", false, "show only blocking findings")
	cmd.Flags().BoolVar(&scope.preCommit, "pre-commit", false, "the paths are from pre-commit: audit them, unless they are those of a commit or a range")
	_ = cmd.RegisterFlagCompletionFunc("check", cobra.FixedCompletions(checks.Names(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	cmd.MarkFlagsMutuallyExclusive("base", "all")
	cmd.MarkFlagsMutuallyExclusive("staged", "all")
	cmd.MarkFlagsMutuallyExclusive("staged", "head")
	return cmd
}

// interruptible ends on Ctrl-C, which does not reach git: that runs in a process group of its own.
func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
}

// stopGrace is how long an interrupted review is given to end the git processes that it started.
const stopGrace = 500 * time.Millisecond

// promptly returns what work does, unless ctx ends first. Work that does not heed ctx is then left behind.
func promptly(ctx context.Context, work func() (reviewResult, error)) (reviewResult, error) {
	var result reviewResult
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, err = work()
	}()
	select {
	case <-done:
		return result, cmp.Or(context.Cause(ctx), err)
	case <-ctx.Done():
	}
	select {
	case <-done:
	case <-time.After(stopGrace):
	}
	return reviewResult{}, context.Cause(ctx)
}

func runReview(ctx context.Context, scope *reviewScope, line *progress) (reviewResult, error) {
	if err := scope.settle(ctx); err != nil {
		return reviewResult{}, err
	}
	if scope.all {
		debug.SetGCPercent(33) // an audit keeps most of what it allocates, and the default would double that
	}
	c, only, err := scope.change(ctx)
	if err != nil {
		return reviewResult{}, err
	}
	cfg, before, err := scope.configs(ctx, c)
	if err != nil {
		return reviewResult{}, err
	}
	limited, cancel := context.WithTimeout(ctx, reviewTimeout)
	defer cancel()
	cache := repo.NewCache(session.IndexDir())
	under := func(cfg config.Config) review.Options {
		r := cfg.Review
		return review.Options{
			Block: r.Block, Ignore: r.Ignore, Allow: r.Allow, Dismiss: r.Dismiss, Plans: cfg.Plans(),
			Only: only, Cache: cache, Progress: line.show,
		}
	}
	report := review.Run(limited, c, under(cfg), checks.All())
	if !reflect.DeepEqual(before.Policy, cfg.Policy) {
		addHidden(&report, review.Run(limited, c, under(before), checks.All()))
	}
	if scope.uncommitted() && c.Merging() {
		if err := scope.dropIncoming(limited, c, &report, under(cfg)); err != nil {
			return reviewResult{}, err
		}
	}
	c.Files = slices.DeleteFunc(c.Files, func(f change.File) bool { return !only(f.Path) })
	if scope.all {
		slices.SortStableFunc(report.Findings, func(a, b review.Finding) int { return b.Cut - a.Cut })
	}
	added, removed := deps.Changes(c)
	r := reviewResult{
		Findings: list(report.Findings), Waived: list(report.Waived), Skipped: list(report.Skipped), Unread: list(report.Unread),
		Files: len(c.Files), Dependencies: tally[[]string]{list(added), list(removed)},
	}
	for _, f := range c.Files {
		added, removed := f.Lines()
		r.Lines.Added += added
		r.Lines.Removed += removed
	}
	return r, nil
}

// addHidden takes the review of the same change under the config that it started from. What only that one found is waived.
func addHidden(report *review.Report, before review.Report) {
	listed := map[string]bool{}
	for _, f := range slices.Concat(report.Findings, report.Waived) {
		listed[f.Key()] = true
	}
	for _, f := range slices.Concat(before.Findings, before.Waived) {
		if !listed[f.Key()] {
			report.Waived = append(report.Waived, f)
		}
	}
	report.Skipped, report.Unread = union(report.Skipped, before.Skipped), union(report.Unread, before.Unread)
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// printReview groups the findings by file. Files come in the order of their first finding.
func printReview(r reviewResult, sizes bool) error {
	bold, red, yellow, faint := color.New(color.Bold), color.New(color.FgRed), color.New(color.FgYellow), color.New(color.Faint)
	first := map[string]int{}
	for i, f := range slices.Backward(r.Findings) {
		first[f.Path] = i
	}
	findings := slices.SortedStableFunc(slices.Values(r.Findings), func(a, b review.Finding) int { return cmp.Compare(first[a.Path], first[b.Path]) })
	var b strings.Builder
	for i, f := range findings {
		check := yellow.Sprint(f.Check + " (advice):")
		if f.Blocking {
			check = red.Sprint(f.Check + ":")
		}
		if sizes && f.Cut == 1 {
			f.Message += faint.Sprint(" [1 line]")
		} else if sizes && f.Cut > 1 {
			f.Message += faint.Sprintf(" [%d lines]", f.Cut)
		}
		fmt.Fprintln(&b, bold.Sprintf("%s:%d", prose.Quote(f.Path), f.Line), check, f.Message)
		if i+1 == len(findings) || findings[i+1].Path != f.Path {
			b.WriteString("\n")
		}
	}
	for _, f := range r.Waived {
		fmt.Fprintln(&b, faint.Sprint("waived: ", f))
	}
	for _, s := range r.Skipped {
		fmt.Fprintln(&b, yellow.Sprint("skipped:"), prose.Printable(s))
	}
	if len(r.Unread) > 0 {
		fmt.Fprintln(&b, yellow.Sprint("not read:"), strings.Join(r.Unread, ", "))
	}
	_, err := fmt.Print(b.String(), reviewSummary(r))
	return err
}

// reviewSummary is the lines that end a report.
func reviewSummary(r reviewResult) string {
	var b strings.Builder
	blocking := 0
	for _, t := range r.Checks {
		blocking += t.Blocking
	}
	switch {
	case len(r.Findings) > 0:
		fmt.Fprintf(&b, "%d blocking, %d advisory.\nBy check: %s.\n", blocking, len(r.Findings)-blocking, byCheck(r.Checks))
	case r.Filtered > 0:
		b.WriteString("No findings match.\n")
	case len(r.Skipped)+len(r.Unread) > 0:
		b.WriteString("No findings in what was examined.\n")
	case len(r.Waived) > 0:
		b.WriteString("No findings but those waived.\n")
	default:
		b.WriteString("No findings.\n")
	}
	if r.Filtered > 0 {
		fmt.Fprintf(&b, "Filtered out: %d.\n", r.Filtered)
	}
	fmt.Fprintf(&b, "Files: %d. Lines: +%d -%d. Dependencies: +%s -%s.\n",
		r.Files, r.Lines.Added, r.Lines.Removed, named(r.Dependencies.Added), named(r.Dependencies.Removed))
	return b.String()
}

// named counts packages, and lists them if they are few.
func named(packages []string) string {
	if len(packages) == 0 || len(packages) > 5 {
		return fmt.Sprint(len(packages))
	}
	return fmt.Sprintf("%d (%s)", len(packages), prose.Printable(strings.Join(packages, ", ")))
}
