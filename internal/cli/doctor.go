package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/config"
	"github.com/stile/stile/internal/host"
	"github.com/stile/stile/internal/install"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/session"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor [HOST...]",
		Short: "Check that stile really runs in each coding agent",
		Long: `Check the named hosts, or all, for you and for the repository you are in.

Doctor runs the command that is installed, reads the host's own settings for whatever would keep it
from firing, and checks stile's config. Each fault comes with its fix, and makes the exit code 1.
A host that has not been seen to run stile, or whose major version was not tested, draws a warning.`,
		Example:           examples("doctor", "", "every host", hostNames()[0], "this one, which must have stile installed"),
		ValidArgsFunction: completeHosts,
		RunE: func(cmd *cobra.Command, args []string) error {
			hosts, err := namedHosts(args)
			if err != nil {
				return err
			}
			return runDoctor(cmd.OutOrStdout(), hosts)
		},
	}
}

func runDoctor(w io.Writer, hosts []host.Host) error {
	in, err := installer("")
	if err != nil {
		return err
	}
	cwd, err := os.Getwd()
	if err != nil {
		return err
	}
	named := len(hosts) > 0
	if !named {
		hosts = host.All()
	}
	faults, installed := 0, false
	show := func(heading string, c install.Checkup) {
		fmt.Fprintln(w, heading)
		for _, fact := range c.Facts {
			fmt.Fprintf(w, "  ok       %s\n", prose.Printable(fact))
		}
		for _, f := range c.Faults {
			printFault(w, "fault", f)
		}
		for _, f := range c.Warnings {
			printFault(w, "warning", f)
		}
		faults += len(c.Faults)
	}
	for _, h := range hosts {
		c := in.Diagnose(h, config.Repo(cwd))
		found, state := "found", ""
		if !in.Found(h) {
			found = "not found"
		}
		if c.Installed {
			state = checkRelease(h, &c)
		} else {
			state = "not installed"
			if named && len(c.Faults) == 0 {
				c.Faults = []host.Fault{{Problem: "stile is not installed in it", Fix: "stile install " + h.Name}}
			}
		}
		installed = installed || c.Installed
		show(fmt.Sprintf("%s (%s): %s, %s", h.Title, h.Name, found, state), c)
	}
	own := checkOwn(in, cwd)
	if !named && !installed {
		own.Faults = append(own.Faults, host.Fault{Problem: "stile is installed in no host", Fix: "stile install"})
	}
	show("stile", own)
	if faults > 0 {
		return errFound
	}
	return nil
}

// checkOwn checks what all hosts share: state, config and the off switch.
func checkOwn(in install.Installer, cwd string) install.Checkup {
	c := in.CheckState()
	if len(c.Faults) == 0 {
		c.Facts = append(c.Facts, "state is kept in "+in.State)
	}
	if _, err := config.Load(cwd); err != nil {
		for problem := range strings.SplitSeq(err.Error(), "\n") {
			c.Faults = append(c.Faults, host.Fault{Problem: problem, Fix: "correct it; until then that source is left out"})
		}
	} else {
		c.Facts = append(c.Facts, "config has no errors")
	}
	if err := change.CheckGit(context.Background()); err != nil {
		c.Faults = append(c.Faults, host.Fault{Problem: "no change can be reviewed: " + err.Error(), Fix: "install git 2.31 or newer"})
	}
	if config.Disabled() {
		c.Faults = append(c.Faults, host.Fault{Problem: "STILE_DISABLE turns everything off in hosts started from this shell", Fix: "unset STILE_DISABLE"})
	}
	return c
}

// checkRelease adds what is known of stile in the host's own program, and sums that up. Only a hook that has fired proves anything.
func checkRelease(h host.Host, c *install.Checkup) string {
	release, tested := install.ReleaseOf(h.Name), strings.Join(h.Tested, " and ")
	prove := "start " + h.Name + ", send any message, and run stile doctor again"
	switch {
	case release.Installed.IsZero():
	case release.Version == "":
		c.Warnings = append(c.Warnings, host.Fault{Problem: h.Name + " --version gives no version; stile was tested on " + tested, Fix: "check that " + h.Name + " runs"})
	case h.WasTested(release.Version):
		c.Facts = append(c.Facts, "version "+release.Version+" has a major version that was tested")
	default:
		c.Warnings = append(c.Warnings, host.Fault{Problem: "version " + release.Version + " was not tested, only " + tested, Fix: "upgrade stile, or watch for its receipts"})
	}
	fired := session.LastEvent(h.Name)
	if fired.IsZero() {
		c.Warnings = append(c.Warnings, host.Fault{Problem: "unproved: it has never been seen to run stile, so the gates may be off", Fix: prove})
		return "installed; no hook has fired yet"
	} else if fired.Before(release.Installed) {
		c.Warnings = append(c.Warnings, host.Fault{Problem: "unproved: it has not been seen to run stile since it was updated", Fix: prove})
	}
	return "installed; a hook last fired " + fired.Format(time.DateTime)
}

func printFault(w io.Writer, label string, f host.Fault) {
	fmt.Fprintf(w, "  %-8s %s\n    fix    %s\n", label, prose.Printable(f.Problem), prose.Printable(f.Fix))
}
