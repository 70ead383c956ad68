package checks

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
)

// An element is an opening tag of HTML or JSX.
type element struct {
	line   int
	tag    string
	key    string   // what makes it the same element after an edit
	labels []string // the names of its alt and aria-* attributes
}

// lostLabels finds elements that stay but lose alt or aria-* attributes.
func lostLabels(p *review.Pass) {
	for _, f := range p.Change.Files {
		hadLabels := bytes.Contains(f.Old, []byte("aria-")) || bytes.Contains(bytes.ToLower(f.Old), []byte("alt="))
		if !hadLabels || repo.IsProse(f.Path) || repo.RoleOf(f.Path).IsTest() {
			continue
		}
		p.Try(f.Path, func() {
			before, after := elements(string(f.Old)), elements(string(f.New))
			was := map[string][]element{}
			for _, e := range relabelled(before, after) {
				was[e.key] = append(was[e.key], e)
			}
			for _, e := range relabelled(after, before) {
				if len(was[e.key]) > 0 {
					reportLostLabel(p, f.Path, was[e.key][0], e)
					was[e.key] = was[e.key][1:]
				}
			}
		})
	}
}

func reportLostLabel(p *review.Pass, name string, old, now element) {
	if len(old.labels) <= len(now.labels) {
		return
	}
	lost := old.labels[slices.IndexFunc(old.labels, func(label string) bool { return !slices.Contains(now.labels, label) })]
	message := fmt.Sprintf("<%s> lost its %s attribute", prose.Quote(now.tag), prose.Quote(lost))
	p.Report(review.Finding{Path: name, Line: now.line, Message: message, ID: prose.Quote(now.tag + "." + lost)}, true)
}

// relabelled returns the elements of a that b has not, with the same labels.
func relabelled(a, b []element) (rest []element) {
	id := func(e element) string { return e.key + "\n" + strings.Join(e.labels, " ") }
	inB := map[string]int{}
	for _, e := range b {
		inB[id(e)]++
	}
	for _, e := range a {
		if inB[id(e)]--; inB[id(e)] < 0 {
			rest = append(rest, e)
		}
	}
	return rest
}

func elements(text string) (found []element) {
	const longest = 4096
	line := 1
	for at := range len(text) - 1 {
		if text[at] == '\n' {
			line++
		}
		if isLetter := (text[at+1]|0x20)-'a' < 26; text[at] != '<' || !isLetter {
			continue
		}
		if parts := tagParts(text[at+1 : min(len(text), at+longest)]); parts != nil {
			found = append(found, elementOf(line, parts))
		}
	}
	return found
}

func elementOf(line int, parts []string) element {
	e, attributes := element{line: line, tag: parts[0], key: parts[0]}, map[string]string{}
	for _, part := range parts[1:] {
		name, value, _ := strings.Cut(part, "=")
		name = strings.ToLower(name[strings.LastIndexByte(name, ':')+1:]) // a template may bind with :alt
		if name == "alt" || strings.HasPrefix(name, "aria-") {
			e.labels = append(e.labels, name)
		} else {
			attributes[name] = strings.Trim(value, `"'`)
		}
	}
	e.labels = slices.Compact(slices.Sorted(slices.Values(e.labels)))
	// A spread may bring the labels, so it is part of the key; else one telling attribute is enough.
	names := slices.Sorted(maps.Keys(attributes))
	if !slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "{") }) {
		telling := []string{"id", "src", "href", "name", "onclick"}
		if i := slices.IndexFunc(telling, func(name string) bool { return slices.Contains(names, name) }); i >= 0 {
			names = telling[i : i+1]
		}
	}
	for _, name := range names {
		e.key += " " + name + "=" + attributes[name]
	}
	return e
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
