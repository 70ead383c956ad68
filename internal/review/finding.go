package review

import (
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/syntax"
)

// A Finding is one fault, at a line of the work tree.
type Finding struct {
	Check    string `json:"check"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Message  string `json:"message"` // every name in it has been through prose.Quote
	Blocking bool   `json:"blocking"`
	Cut      int    `json:"cut,omitempty"` // lines that acting on it would remove

	// Subject is the bare name of the dependency, definition, parameter or import that it is about,
	// or the path if that is a whole file, or "" for a line of code. It has not been through prose.Quote.
	Subject string `json:"-"`

	shown         string // its name in the message, where that need not be Subject
	onSuppression bool   // it is about one, which therefore cannot waive it
	about         string // tells it from others of its check in its file
}

// Key is the same for a finding before and after its lines move, or its subject is exported, hidden behind _ or waived.
func (f Finding) Key() string { return f.Check + ":" + f.Path + ":" + f.about }

// identity is what stays of a name when it is exported or hidden.
func identity(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "#", "").Replace(name))
}

// aboutFile is a finding about a whole file.
func aboutFile(name, text, message string) Finding {
	return Finding{Path: name, Line: 1, Message: message, Cut: strings.Count(text, "\n"), Subject: name}
}

// aboutCode is a finding about the code in a span. Its key holds a digest of the span's first line, never the text.
func aboutCode(f *syntax.File, in syntax.Span, message string) Finding {
	line, _, _ := strings.Cut(f.Source(in), "\n")
	about := fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(strings.Join(strings.Fields(line), ""))))
	if d := f.DefAt(in.Start); d != nil {
		about = identity(d.FullName()) + " " + about
	}
	return Finding{Path: f.Path, Line: f.Line(in.Start), Message: message, about: about}
}

// A site is a definition and its file.
type site struct {
	file *syntax.File
	*syntax.Def
}

func (s site) name() string { return prose.Quote(s.FullName()) }

// String gives the name and the place.
func (s site) String() string { return s.name() + " (" + place(s.file.Path, s.Line) + ")" }

// finding is about the definition as a whole.
func (s site) finding(message string) Finding {
	return Finding{Path: s.file.Path, Line: s.Line, Message: message, Cut: s.file.Lines(s.Span), Subject: s.Name, shown: s.FullName(), about: identity(s.FullName())}
}

// String is the form for a prompt.
func (f Finding) String() string {
	return fmt.Sprintf("%s %s: %s", place(f.Path, f.Line), f.Check, f.Message)
}

func place(path string, line int) string {
	return fmt.Sprintf("%s:%d", prose.Quote(path), line)
}

// isPlainWord reports whether a piece of a string or a comment is little enough to show in a message.
func isPlainWord(text string) bool {
	const longest = 64
	return text != "" && len(text) <= longest && prose.Quote(text) == text
}
