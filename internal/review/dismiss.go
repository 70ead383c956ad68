package review

import (
	"path"
	"slices"

	"golang.org/x/text/unicode/norm"
)

// A Dismissal silences the findings that match all that it gives. It is an alias so as to be the same type as the policy's.
type Dismissal = struct {
	Check  string `json:"check,omitempty"`
	Path   string `json:"path,omitempty"` // a glob, as in Options.Ignore
	Name   string `json:"name,omitempty"`
	Reason string `json:"reason,omitempty"`
}

func (f Finding) matches(d Dismissal) bool {
	if d.Check != "" && d.Check != f.Check {
		return false
	}
	if d.Path != "" && !inGlob(d.Path, f.Path) {
		return false
	}
	return d.Name == "" || f.isAbout(d.Name)
}

// isAbout takes a name as Subject has it or as the message shows it. A whole file also goes by the last part of its path.
func (f Finding) isAbout(name string) bool {
	names := []string{f.Subject, f.Shown}
	if f.Subject == f.Path {
		names = append(names, path.Base(f.Path))
	}
	return slices.ContainsFunc(names, func(own string) bool { return norm.NFC.String(own) == norm.NFC.String(name) })
}
