package cli

import (
	"fmt"
	"strings"

	"github.com/stile/stile/internal/prose"
)

// annotations is a review as GitHub Actions workflow commands, one a line, and then its summary.
func annotations(r reviewResult) string {
	var b strings.Builder
	for _, f := range r.Findings {
		level := "warning"
		if f.Blocking {
			level = "error"
		}
		// The log shows only the message, so that has the place too.
		fmt.Fprintf(&b, "::%s file=%s,line=%d,title=stile %s::%s\n", level, escapeProperty(f.Path), f.Line, f.Check, escapeMessage(f.String()))
	}
	notice := func(text string) { fmt.Fprintf(&b, "::notice title=stile::%s\n", escapeMessage(text)) }
	for _, f := range r.Waived {
		notice("waived: " + f.String())
	}
	for _, s := range r.Skipped {
		notice("skipped: " + s)
	}
	if len(r.Unread) > 0 {
		notice("not read: " + strings.Join(r.Unread, ", "))
	}
	return b.String() + reviewSummary(r)
}

// escapeMessage keeps text to one line with no command in it. The runner also takes "##[", anywhere in a line, for the
// start of a command, and has no escape for that.
func escapeMessage(text string) string {
	return prose.Printable(strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [").Replace(text))
}

func escapeProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escapeMessage(text))
}
