package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"github.com/stile/stile/internal/config"
	"github.com/stile/stile/internal/hook"
	"github.com/stile/stile/internal/host"
	"github.com/stile/stile/internal/install"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/session"
)

func installCommand() *cobra.Command {
	return installerCommand(&cobra.Command{
		Use:   "install [HOST...]",
		Short: "Put stile's hooks, skills and agents into coding agents",
		Long: `Put stile's hooks, skills and agents into the named hosts, or into all that are on this machine.

Your own settings, hooks, skills and agents stay as they are. If a file cannot be parsed, nothing
is written. Run it again after you upgrade or move stile.` + hostList(),
		Example: examples("install", "", "every host found here", strings.Join(hostNames()[:2], " "), "these two, found or not",
			"--project "+hostNames()[0], "for this repository, in files to commit", "--dry-run", "show the changes and make none"),
	}, runInstall)
}

func uninstallCommand() *cobra.Command {
	return installerCommand(&cobra.Command{
		Use:   "uninstall [HOST...]",
		Short: "Take stile out of coding agents",
		Long: `Take stile out of the named hosts, or out of all.

A settings file that nobody else has edited comes back byte for byte; from any other, only stile's
entries go. A skill or agent that you have edited stays.`,
		Example: examples("uninstall", "", "every host", hostNames()[0], "this one", "--project", "from this repository"),
	}, runUninstall)
}

// installerCommand gives cmd the arguments and flags that install and uninstall share.
func installerCommand(cmd *cobra.Command, run func(io.Writer, install.Installer, []host.Host) error) *cobra.Command {
	project := cmd.Flags().Bool("project", false, "act on this repository instead of your home")
	dryRun := cmd.Flags().Bool("dry-run", false, "show the changes and make none")
	cmd.ValidArgsFunction = completeHosts
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		hosts, err := namedHosts(args)
		if err != nil {
			return err
		}
		root := ""
		if *project {
			cwd, err := os.Getwd()
			if err != nil {
				return err
			}
			root = config.Repo(cwd)
		}
		in, err := installer(root)
		if err != nil {
			return err
		}
		in.DryRun = *dryRun
		return run(cmd.OutOrStdout(), in, hosts)
	}
	return cmd
}

func runInstall(w io.Writer, in install.Installer, hosts []host.Host) error {
	if len(hosts) == 0 {
		if hosts = slices.DeleteFunc(host.All(), func(h host.Host) bool { return !in.Found(h) }); len(hosts) == 0 {
			return fmt.Errorf("found no host on this machine; name one of %s", strings.Join(hostNames(), ", "))
		}
	}
	report, err := in.Install(hosts)
	if err != nil {
		return err
	}
	if !in.DryRun {
		hook.UpgradeLedgers()
	}
	for _, out := range report.Outcomes {
		printOutcome(w, in, out, "installed", "already installed")
		if !in.DryRun {
			printSteps(w, out, in.Obstacles(out.Host))
		}
	}
	printNotes(w, in, report)
	return nil
}

func runUninstall(w io.Writer, in install.Installer, hosts []host.Host) error {
	all := len(hosts) == 0
	if all {
		hosts = host.All()
	}
	report, err := in.Uninstall(hosts)
	if err != nil {
		return err
	}
	if all {
		report.Outcomes = slices.DeleteFunc(report.Outcomes, func(out install.Outcome) bool { return len(out.Changes)+len(out.Kept) == 0 })
		if len(report.Outcomes) == 0 {
			fmt.Fprintln(w, "Nothing to remove.")
		}
	}
	for _, out := range report.Outcomes {
		printOutcome(w, in, out, "uninstalled", "nothing to remove")
	}
	if printNotes(w, in, report); report.Last && !in.DryRun {
		return session.DeleteWork()
	}
	return nil
}

func printOutcome(w io.Writer, in install.Installer, out install.Outcome, done, idle string) {
	switch {
	case len(out.Changes) == 0:
		done = idle
	case in.DryRun:
		done = "would be " + done
	}
	fmt.Fprintf(w, "%s: %s\n", out.Host.Title, done)
	for _, c := range out.Changes {
		verb := "update"
		if c.Before == nil {
			verb = "create"
		} else if c.After == nil {
			verb = "remove"
		}
		fmt.Fprintf(w, "  %-8s %s\n", verb, prose.Printable(c.Path))
		if in.DryRun && c.Settings {
			lines := strings.Split(prose.PrintableLines(string(diff.Diff("", c.Before, "", c.After))), "\n")
			for _, line := range lines[3 : len(lines)-1] { // less the header, and the end of the last line
				fmt.Fprintf(w, "    %s\n", line)
			}
		}
	}
	for _, k := range out.Kept {
		fmt.Fprintf(w, "  keep     %s: %s\n", prose.Printable(k.Path), prose.Printable(k.Why))
	}
}

// printSteps says what the user must still do before a host runs stile.
func printSteps(w io.Writer, out install.Outcome, obstacles []host.Fault) {
	due := out.Setup.Next != "" && len(out.Changes) > 0
	for _, f := range obstacles {
		if f.Fix == out.Setup.Next {
			due = true
		} else {
			printFault(w, "warning", f)
		}
	}
	if due {
		fmt.Fprintf(w, "  next     %s\n", prose.Printable(out.Setup.Next))
	}
}

func printNotes(w io.Writer, in install.Installer, report install.Report) {
	for _, note := range report.Notes {
		fmt.Fprintln(w, prose.Printable(note))
	}
	if in.DryRun {
		fmt.Fprintln(w, "Dry run: nothing was changed.")
	}
}

// installer is for the repository at project, or for the user if that is empty.
func installer(project string) (install.Installer, error) {
	home, homeErr := os.UserHomeDir()
	state, stateErr := session.Dir()
	if err := cmp.Or(homeErr, stateErr); err != nil {
		return install.Installer{}, err
	}
	in := install.Installer{Hosts: host.All(), Place: host.Place{Home: home, Project: project, Windows: runtime.GOOS == "windows", Getenv: os.Getenv}, State: state}
	err := in.UseBinary(os.Args[0])
	return in, err
}

// namedHosts looks up each name once.
func namedHosts(names []string) (hosts []host.Host, err error) {
	for _, name := range names {
		h, err := host.Named(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(hosts, func(seen host.Host) bool { return seen.Name == h.Name }) {
			hosts = append(hosts, h)
		}
	}
	return hosts, nil
}

func hostNames() (names []string) {
	for _, h := range host.All() {
		names = append(names, h.Name)
	}
	return names
}

func hostList() string {
	var list strings.Builder
	for _, h := range host.All() {
		fmt.Fprintf(&list, "\n  %-10s %s", h.Name, h.Title)
	}
	return "\n\nHosts:" + list.String()
}

// examples lays out pairs of a command's arguments and what they do.
func examples(command string, pairs ...string) string {
	var lines []string
	for pair := range slices.Chunk(pairs, 2) {
		lines = append(lines, fmt.Sprintf("  stile %-26s %s", command+" "+pair[0], pair[1]))
	}
	return strings.Join(lines, "\n")
}

func completeHosts(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	return slices.DeleteFunc(hostNames(), func(name string) bool { return slices.Contains(args, name) }), cobra.ShellCompDirectiveNoFileComp
}
