package review

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// An element is an opening tag of HTML or JSX.
type element struct {
	at     int
	tag    string
	key    string   // what makes it the same element after an edit
	labels []string // the names of its alt and aria-* attributes
}

// lostLabels finds elements that stay but lose alt or aria-* attributes.
func lostLabels(p *Pass) {
	for _, f := range p.Change.Files {
		if !slices.Contains([]string{".jsx", ".tsx", ".js", ".html", ".htm", ".vue", ".svelte", ".astro"}, strings.ToLower(path.Ext(f.Path))) ||
			syntax.IsTest(f.Path) || f.Old == nil || p.Context.Err() != nil {
			continue
		}
		was := map[string][]element{}
		for _, e := range elements(string(f.Old)) {
			was[e.key] = append(was[e.key], e)
		}
		// Elements that kept their labels account for old ones first.
		changed := slices.DeleteFunc(elements(string(f.New)), func(e element) bool {
			i := slices.IndexFunc(was[e.key], func(old element) bool { return slices.Equal(old.labels, e.labels) })
			if i >= 0 {
				was[e.key][i] = was[e.key][0]
				was[e.key] = was[e.key][1:]
			}
			return i >= 0
		})
		for _, e := range changed {
			if len(was[e.key]) == 0 {
				continue
			}
			old := was[e.key][0]
			if was[e.key] = was[e.key][1:]; len(old.labels) > len(e.labels) {
				lost := slices.DeleteFunc(old.labels, func(name string) bool { return slices.Contains(e.labels, name) })
				p.Report(Finding{
					Path: f.Path, Line: 1 + bytes.Count(f.New[:e.at], []byte("\n")),
					Message: fmt.Sprintf("<%s> lost its %s attribute; put it back", safe(e.tag), safe(lost[0])),
				})
			}
		}
	}
}

func elements(text string) (found []element) {
	for at := 0; at < len(text); at++ {
		if text[at] != '<' || at+1 == len(text) || (text[at+1]|0x20)-'a' >= 26 {
			continue
		}
		parts := tagParts(text[at+1 : min(len(text), at+4096)])
		if parts == nil {
			continue
		}
		e, attrs := element{at: at, tag: parts[0]}, map[string]string{}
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
