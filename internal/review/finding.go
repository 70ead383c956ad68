package review

import (
	"fmt"
	"strings"
	"unicode"
)

// A Finding is one fault, at a line of the work tree.
type Finding struct {
	Check    string `json:"check"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Message  string `json:"message"` // every name in it has been through safe
	Blocking bool   `json:"blocking"`
	Cut      int    `json:"cut,omitempty"` // lines that acting on it would remove
}

// String is the form for a prompt.
func (f Finding) String() string {
	return fmt.Sprintf("%s %s: %s", place(f.Path, f.Line), f.Check, f.Message)
}

func place(path string, line int) string {
	return fmt.Sprintf("%s:%d", safe(path), line)
}

// safe makes a name or path from the repository fit for a prompt: one short
// word. What it takes out becomes ? or *, so that a path still works as a glob.
func safe(name string) string {
	const maxPart, maxParts = 64, 12
	parts := strings.Split(name, "/")
	if len(parts) > maxParts {
		parts = append([]string{"**"}, parts[len(parts)-maxParts:]...)
	}
	for i, part := range parts {
		if words := strings.Fields(part); len(words) > 3 { // a sentence, not a name
			part = words[0] + "*"
		}
		runes := []rune(strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-+@#$*:[]()", r) {
				return r
			}
			return '?'
		}, part))
		if len(runes) > maxPart {
			runes = append(runes[:maxPart], '*')
		}
		parts[i] = string(runes)
	}
	return strings.Join(parts, "/")
}
