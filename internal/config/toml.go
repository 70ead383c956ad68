package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// apply lays one TOML file over c. Keys match in any letter case.
func (c *Config) apply(file string, data []byte) error {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var document map[string]any
	if err := toml.Unmarshal(data, &document); err != nil {
		line := 1
		if e, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = e.Position()
		}
		key, _, _ := strings.Cut(strings.Split(string(data), "\n")[line-1], "=")
		return fmt.Errorf("%s:%d: %.40q is not valid TOML: %s", file, line, strings.TrimSpace(key), strings.TrimPrefix(err.Error(), "toml: "))
	}
	w := walker{file: file, lines: keyLines(data)}
	w.table(place{line: 1}, document, c.settings(), c.Sources)
	return errors.Join(w.faults[:min(len(w.faults), maxFaults)]...)
}

const maxFaults = 10

// A walker hands the values of one document to their setters.
type walker struct {
	file   string
	lines  map[string]int
	faults []error
}

// A place is where a value stands in a document.
type place struct {
	key  string // dotted, in lower case
	path string // as keyLines spells it
	line int
}

func (w *walker) source(at place) string { return fmt.Sprintf("%s:%d", w.file, at.line) }

// inner returns the place of a key or a list's index. One with no line of its own has that of its holder.
func (w *walker) inner(at place, part string) place {
	at.path += "." + part
	at.line = cmp.Or(w.lines[at.path], at.line)
	return at
}

func (w *walker) note(at place, err error) {
	if err != nil {
		w.faults = append(w.faults, fmt.Errorf("%s: %.80s: %w", w.source(at), at.key, err))
	}
}

func (w *walker) table(outer place, value any, keys settings, sources map[string]string) {
	table, ok := value.(map[string]any)
	if !ok {
		w.note(outer, fmt.Errorf("want a table, [%s]", outer.key))
	}
	byLine := func(a, b string) int {
		return cmp.Or(w.inner(outer, a).line-w.inner(outer, b).line, strings.Compare(a, b))
	}
	for _, name := range slices.SortedFunc(maps.Keys(table), byLine) {
		at := w.inner(outer, name)
		at.key = strings.TrimPrefix(at.key+"."+strings.ToLower(name), ".")
		switch set := keys(strings.ToLower(name)).(type) {
		case error:
			w.note(at, set)
		case setter:
			w.note(at, set(table[name]))
			sources[at.key] = w.source(at)
		case settings:
			w.table(at, table[name], set, sources)
		case entries:
			w.list(at, table[name], set)
		}
	}
}

func (w *walker) list(outer place, value any, start entries) {
	items, ok := value.([]any)
	if !ok || slices.ContainsFunc(items, isNotTable) {
		w.note(outer, fmt.Errorf("want a list of tables, [[%s]]", outer.key))
		return
	}
	for i, item := range items {
		at, before := w.inner(outer, strconv.Itoa(i)), len(w.faults)
		keys, add := start()
		w.table(at, item, keys, map[string]string{}) // an entry has one source for all its keys
		if len(w.faults) == before {
			w.note(at, add(w.source(at)))
		}
	}
}

func isNotTable(value any) bool {
	_, ok := value.(map[string]any)
	return !ok
}

// keyLines gives the line on which each path first appears in a valid document.
// A path is spelled as in the file, with the index of a list's table: ".review.dismiss.0.check".
func keyLines(data []byte) map[string]int {
	const maxDepth = 4 // that of the deepest key there is
	lines, tables := map[string]int{}, map[string]int{}
	enter := func(path, part string, at *unstable.Node) string {
		if strings.Count(path, ".") > maxDepth {
			return path
		}
		if path += "." + part; lines[path] == 0 {
			lines[path] = 1 + bytes.Count(data[:at.Raw.Offset], []byte("\n"))
		}
		return path
	}
	var visit func(path string, node *unstable.Node) string
	visit = func(path string, node *unstable.Node) string {
		switch node.Kind {
		case unstable.Table, unstable.ArrayTable, unstable.KeyValue:
			var last *unstable.Node
			for parts := node.Key(); parts.Next(); {
				last = parts.Node()
				path = enter(path, string(last.Data), last)
			}
			if node.Kind == unstable.KeyValue {
				visit(path, node.Value())
			}
			if node.Kind == unstable.ArrayTable {
				tables[path]++
				path = enter(path, strconv.Itoa(tables[path]-1), last)
			}
		case unstable.InlineTable:
			for pairs := node.Children(); pairs.Next(); {
				visit(path, pairs.Node())
			}
		case unstable.Array:
			for i, items := 0, node.Children(); items.Next(); i++ {
				visit(enter(path, strconv.Itoa(i), items.Node()), items.Node())
			}
		}
		return path
	}
	var parser unstable.Parser
	var table string
	for parser.Reset(data); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			visit(table, node)
		} else {
			table = visit("", node)
		}
	}
	return lines
}
