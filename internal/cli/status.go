package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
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

type status struct {
	Repo     string           `json:"repo"`
	Disabled bool             `json:"disabled"`
	Fault    string           `json:"fault,omitempty"`
	Policy   []config.Setting `json:"policy"`
	Session  *sessionStatus   `json:"session"`
}

type sessionStatus struct {
	Host       string                      `json:"host"`
	Updated    time.Time                   `json:"updated"`
	Ended      bool                        `json:"ended"`
	Level      gate.Level                  `json:"level"`
	Chosen     bool                        `json:"level_chosen"`
	Gates      map[string][]gate.Condition `json:"gates"`
	Open       []openFinding               `json:"open"`
	LastDenial *session.Line               `json:"last_denial,omitempty"`
}

type openFinding struct {
	Check    string `json:"check"`
	Path     string `json:"path"` // from the repository's root
	Line     int    `json:"line"`
	Message  string `json:"message"`
	Blocking bool   `json:"blocking"`
	Kept     bool   `json:"kept"`

	text string
}

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show the policy here, and the latest session's gates and open findings",
		Example: "  stile status\n  stile status --format json",
		Args:    cobra.NoArgs,
	}
	format := formatFlag(cmd, "text", "json")
	cmd.RunE = func(*cobra.Command, []string) error {
		c, fault := config.Load(".")
		s := status{Repo: config.Repo("."), Disabled: config.Disabled(), Policy: c.Settings()}
		s.Session = latestSession(s.Repo)
		if fault != nil {
			s.Fault = fault.Error()
		}
		if *format == "json" {
			return cmp.Or(printJSON(s), fault)
		}
		printStatus(s)
		return fault
	}
	return cmd
}

func latestSession(repo string) *sessionStatus {
	latest, ok := session.Latest(repo)
	if !ok {
		return nil
	}
	state := latest.State
	s := &sessionStatus{
		Host: latest.Host, Updated: latest.Updated, Ended: state.Ended,
		Level: state.LevelUnder(*state.Policy), Chosen: state.Level != "", Gates: map[string][]gate.Condition{}, Open: []openFinding{},
	}
	for _, o := range state.StillOpen() {
		path, err := filepath.Rel(repo, filepath.FromSlash(o.File))
		if err != nil { // it is on another drive
			path = o.File
		}
		o.Shown = false // all are open, so that goes without saying
		s.Open = append(s.Open, openFinding{o.Check, filepath.ToSlash(path), o.Line, o.Message, o.Blocking, o.Kept, o.Describe(o.Blocking)})
	}
	for name, g := range state.Policy.Gates {
		if len(g.Agents) > 0 {
			s.Gates[name] = state.Conditions(name, g.Agents...)
		}
	}
	lines, _, _ := session.ReadLog(repo) // `stile log` reports its faults
	for _, line := range lines {
		if line.Outcome == gate.Denied {
			s.LastDenial = &line
		}
	}
	return s
}

func printStatus(s status) {
	bold := color.New(color.Bold)
	if s.Disabled {
		color.Red("STILE_DISABLE is set, so stile does nothing in hosts started from this shell.\n\n")
	}
	bold.Println("Policy in", prose.Printable(s.Repo))
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, setting := range s.Policy {
		value, _ := json.Marshal(setting.Value) // plain values
		width := 60
		if _, ok := setting.Value.(gate.Dismissal); ok {
			width = 160 // cut short, one would look like the next
		}
		fmt.Fprintf(table, "  %s\t%.*s\t%s\n", prose.Printable(setting.Key), width, prose.Printable(string(value)), prose.Printable(setting.Source))
	}
	table.Flush()

	latest := s.Session
	if latest == nil {
		fmt.Println("\nNo session has run here yet.")
		return
	}
	bold.Printf("\nLatest session: %s, %s\n", prose.Printable(latest.Host), latest.Updated.Format(minutes))
	if latest.Ended {
		fmt.Println("  It has ended, which closes its gates.")
	}
	if fmt.Print("  level ", latest.Level); latest.Chosen {
		fmt.Print(", chosen in the session")
	}
	fmt.Println()
	for _, name := range slices.Sorted(maps.Keys(latest.Gates)) {
		conditions, state := latest.Gates[name], "open"
		if slices.ContainsFunc(conditions, func(c gate.Condition) bool { return !c.Met && c.Key != "max_spawns" }) {
			state = "closed"
		}
		fmt.Printf("  gate %s: %s\n", prose.Printable(name), state)
		for _, c := range conditions {
			if c.Met {
				fmt.Println("   ", color.GreenString("✓"), prose.Printable(c.Text))
			} else {
				fmt.Println("   ", color.RedString("✗"), prose.Printable(c.Text+". "+c.Remedy+"."))
			}
		}
	}
	if len(latest.Open) > 0 {
		bold.Println("\nOpen findings in its work:")
	}
	for _, f := range latest.Open {
		fmt.Println(" ", prose.Printable(f.text))
	}
	if d := latest.LastDenial; d != nil {
		fmt.Printf("\nLast denial here: %s, %s: %s\n", prose.Printable(d.Agent), d.Time.Local().Format(minutes), prose.Printable(d.Reason))
	}
}
