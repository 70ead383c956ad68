package review

import (
	"fmt"
	"strings"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/syntax"
)

// A Finding is one fault, at a line of the work tree.
type Finding struct {
	Check    string `json:"check"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Message  string `json:"message"` // evidence, and no order. Every name in it has been through prose.Quote
	Blocking bool   `json:"blocking"`
	Cut      int    `json:"cut,omitempty"` // lines that acting on it would remove

	// Subject is the bare name of the dependency, definition, parameter, import or call that it is about,
	// or the path if that is a whole file, or "" for a line of code. It has not been through prose.Quote.
	Subject string `json:"-"`
	Shown   string `json:"-"` // its name in the message, where that need not be Subject
	ID      string `json:"-"` // tells it from others of its check in its file

	Original Spot `json:"-"` // of a copy
}

// A Spot is a line of a file.
type Spot struct {
	Path string
	Line int
}

// Key is the same for a finding before and after its lines move, or its subject is exported, hidden behind _ or waived.
func (f Finding) Key() string { return f.Check + ":" + f.Path + ":" + f.ID }

// String is the form for a prompt.
func (f Finding) String() string {
	return fmt.Sprintf("%s %s: %s", Place(f.Path, f.Line), f.Check, f.Message)
}

// Place writes a line of a file for a message.
func Place(path string, line int) string { return fmt.Sprintf("%s:%d", prose.Quote(path), line) }

// AboutFile is a finding about a whole file.
func AboutFile(name, text, message string) Finding {
	return Finding{Path: name, Line: 1, Message: message, Cut: strings.Count(text, "\n"), Subject: name}
}

// AboutDef is a finding about a whole definition.
func AboutDef(f *repo.File, d *syntax.Def, message string) Finding {
	return Finding{Path: f.Path, Line: d.Line, Message: message, Cut: f.Lines(d.Span), Subject: d.Name, Shown: d.FullName(), ID: repo.Identity(d.FullName())}
}

// AboutCode is a finding about the code in a span. Its key holds a digest of the span's first line, never the text.
func AboutCode(f *repo.File, in syntax.Span, message string) Finding {
	line, _, _ := strings.Cut(f.Source(in), "\n")
	id := change.Checksum(strings.Join(strings.Fields(line), ""))
	if d := f.DefAt(in.Start); d != nil {
		id = repo.Identity(d.FullName()) + " " + id
		if alike := strings.Count(f.Code[d.Start:in.Start], line); alike > 0 { // two breakpoints are two findings
			id += fmt.Sprint(" ", alike)
		}
	}
	return Finding{Path: f.Path, Line: f.Line(in.Start), Message: message, ID: id}
}
