package manifest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// maxKeyDepth is the longest key that a manifest gives meaning to:
// tool.poetry.group.NAME.dependencies.NAME.python.
const maxKeyDepth = 7

// An entry is one TOML table header or scalar, under its full key. Headers,
// dotted keys and inline tables all come out alike, and each element of an
// array comes out under the array's key.
type entry struct {
	key   []string
	value string
	line  int
}

// under reports whether the key starts with prefix, where "*" stands for any
// one part, and returns the parts that follow.
func (e entry) under(prefix ...string) (rest []string, ok bool) {
	if len(e.key) < len(prefix) {
		return nil, false
	}
	for i, part := range prefix {
		if part != "*" && part != e.key[i] {
			return nil, false
		}
	}
	return e.key[len(prefix):], true
}

func (e entry) is(key ...string) bool {
	rest, ok := e.under(key...)
	return ok && len(rest) == 0
}

// tomlEntries flattens a document. Decoding it instead would lose the line numbers.
func tomlEntries(text []byte) ([]entry, error) {
	var entries []entry
	lineAt := lineFinder(text)
	var walk func(node *unstable.Node, key []string, line int) []string
	walk = func(node *unstable.Node, key []string, line int) []string {
		if node.Kind == unstable.Table || node.Kind == unstable.ArrayTable || node.Kind == unstable.KeyValue {
			key = slices.Clip(key)
			for parts := node.Key(); parts.Next() && len(key) <= maxKeyDepth; {
				key, line = append(key, string(parts.Node().Data)), lineAt(int(parts.Node().Raw.Offset))
			}
		}
		switch node.Kind {
		case unstable.KeyValue:
			walk(node.Value(), key, line)
		case unstable.Array, unstable.InlineTable:
			entries = append(entries, entry{key: key, line: line})
			for children := node.Children(); children.Next(); {
				walk(children.Node(), key, line)
			}
		case unstable.String:
			entries = append(entries, entry{key, string(node.Data), lineAt(int(node.Raw.Offset))})
		default:
			entries = append(entries, entry{key, string(node.Data), line})
		}
		return key
	}

	var parser unstable.Parser
	var table []string
	for parser.Reset(text); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			walk(node, table, 0)
		} else {
			table = walk(node, nil, 0)
		}
	}
	if err := parser.Error(); err != nil {
		if at, ok := errors.AsType[*unstable.ParserError](err); ok && len(at.Highlight) > 0 {
			return nil, fmt.Errorf("line %d is not valid TOML", lineAt(int(parser.Range(at.Highlight).Offset)))
		}
		return nil, errors.New("not valid TOML")
	}
	return entries, nil
}

// A declarer gathers the entries of a dependency table, where one dependency
// may span many entries, into one Dependency each.
type declarer struct {
	m     *Manifest
	index map[[maxKeyDepth]string]int
}

// declare returns the dependency that e belongs to, and which field of it e
// sets, if any. rest is the part of e's key that follows the table's name.
func (t declarer) declare(e entry, rest []string, role Role) (d *Dependency, field string) {
	var id [maxKeyDepth]string
	copy(id[:], e.key[:len(e.key)-len(rest)+1])
	i, ok := t.index[id]
	if !ok {
		i = len(t.m.Dependencies)
		t.index[id] = i
		t.m.Dependencies = append(t.m.Dependencies, Dependency{Name: rest[0], Alias: rest[0], Line: e.line, Role: role})
	}
	if len(rest) > 1 {
		field = rest[1]
	}
	if d := &t.m.Dependencies[i]; e.value != "" && len(d.Spec) < maxName {
		d.Spec += strings.TrimPrefix(field+"=", "=") + strings.ReplaceAll(e.value, " ", "") + ","
	}
	return &t.m.Dependencies[i], field
}
