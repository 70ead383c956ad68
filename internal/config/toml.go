package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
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
	lines := keyLines(data)
	var faults []error
	var walk func(path string, line int, table map[string]any, keys settings)
	walk = func(path string, line int, table map[string]any, keys settings) {
		byLine := func(a, b string) int {
			return cmp.Or(lines[path+strings.ToLower(a)]-lines[path+strings.ToLower(b)], strings.Compare(a, b))
		}
		for _, name := range slices.SortedFunc(maps.Keys(table), byLine) {
			key := path + strings.ToLower(name)
			line := cmp.Or(lines[key], line)
			inner, isTable := table[name].(map[string]any)
			var err error
			switch set := keys(strings.ToLower(name)).(type) {
			case error:
				err = set
			case setter:
				err = set(table[name])
				c.Sources[key] = fmt.Sprintf("%s:%d", file, line)
			case settings:
				if walk(key+".", line, inner, set); !isTable {
					err = fmt.Errorf("want a table, [%s]", key)
				}
			}
			if err != nil && len(faults) < 10 {
				faults = append(faults, fmt.Errorf("%s:%d: %.80s: %w", file, line, key, err))
			}
		}
	}
	walk("", 1, document, c.settings())
	return errors.Join(faults...)
}

// keyLines gives the line on which each dotted key first appears in a valid document.
func keyLines(data []byte) map[string]int {
	lines := map[string]int{}
	var parser unstable.Parser
	var table string
	for parser.Reset(data); parser.NextExpression(); {
		node, path := parser.Expression(), ""
		if node.Kind == unstable.KeyValue {
			path = table
		}
		for parts := node.Key(); parts.Next() && strings.Count(path, ".") < 3; path += "." {
			path += strings.ToLower(string(parts.Node().Data))
			if lines[path] == 0 {
				lines[path] = 1 + bytes.Count(data[:parts.Node().Raw.Offset], []byte("\n"))
			}
		}
		if node.Kind != unstable.KeyValue {
			table = path
		}
	}
	return lines
}
