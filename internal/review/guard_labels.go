package review

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/syntax"
)

// An element is an opening tag of HTML or JSX.
type element struct {
	line   int
	tag    string
	key    string   // what makes it the same element after an edit
	labels []string // the names of its alt and aria-* attributes
}

// lostLabels finds elements that stay but lose alt or aria-* attributes.
func lostLabels(p *Pass) {
	for _, f := range p.Change.Files {
		if !bytes.Contains(f.Old, []byte("aria-")) && !bytes.Contains(bytes.ToLower(f.Old), []byte("alt=")) || isProse(f.Path) || syntax.IsTest(f.Path) || p.Context.Err() != nil {
			continue
		}
		before, after := elements(string(f.Old)), elements(string(f.New))
		was := map[string][]element{}
		for _, e := range relabelled(before, after) {
			was[e.key] = append(was[e.key], e)
		}
		for _, e := range relabelled(after, before) {
			if len(was[e.key]) == 0 {
				continue
			}
			old := was[e.key][0]
			if was[e.key] = was[e.key][1:]; len(old.labels) > len(e.labels) {
				lost := slices.DeleteFunc(old.labels, func(name string) bool { return slices.Contains(e.labels, name) })
				p.Report(Finding{
					Path: f.Path, Line: e.line,
					Message: fmt.Sprintf("<%s> lost its %s attribute; put it back", prose.Quote(e.tag), prose.Quote(lost[0])),
					about:   e.tag + "." + lost[0],
				}, true)
			}
		}
	}
}

// relabelled returns the elements of a that b has not, with the same labels.
func relabelled(a, b []element) []element {
	id := func(e element) string { return e.key + "\n" + strings.Join(e.labels, " ") }
	return unmatched(a, id, tally(b, id))
}

func elements(text string) (found []element) {
	line := 1
	for at := range len(text) {
		line += count(text[at] == '\n')
		if text[at] != '<' || at+1 == len(text) || (text[at+1]|0x20)-'a' >= 26 {
			continue
		}
		parts := tagParts(text[at+1 : min(len(text), at+4096)])
		if parts == nil {
			continue
		}
		e, attrs := element{line: line, tag: parts[0]}, map[string]string{}
		for _, part := range parts[1:] {
			name, value, _ := strings.Cut(part, "=")
			// Vue binds with :alt.
			if name = strings.ToLower(name[strings.LastIndexByte(name, ':')+1:]); name == "alt" || strings.HasPrefix(name, "aria-") {
				e.labels = append(e.labels, name)
			} else {
				attrs[name] = strings.Trim(value, `"'`)
			}
		}
		slices.Sort(e.labels)
		e.labels = slices.Compact(e.labels)
		names := slices.Sorted(maps.Keys(attrs))
		// A spread may bring the labels, so it is part of the key; else one telling attribute is enough.
		spread := slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "{") })
		for _, name := range []string{"id", "src", "href", "name", "onclick"} {
			if _, ok := attrs[name]; ok && !spread {
				names = []string{name}
				break
			}
		}
		e.key = e.tag
		for _, name := range names {
			e.key += " " + name + "=" + attrs[name]
		}
		found = append(found, e)
	}
	return found
}

// tagParts splits the text after a "<" into a tag's name and attributes, or returns nil if it is no tag.
func tagParts(text string) (parts []string) {
	var quote byte
	start, depth := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '{':
			depth++
		case c == '}':
			depth--
		case depth > 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '<' || c == ';':
			return nil
		case c <= ' ' || c == '>':
			if part := strings.TrimSuffix(text[start:i], "/"); part != "" {
				parts = append(parts, part)
			}
			if start = i + 1; c == '>' {
				return parts
			}
		}
	}
	return nil
}
