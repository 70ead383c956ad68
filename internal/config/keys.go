package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/review/checks"
)

// A setter checks one value and stores it.
type setter func(value any) error

// settings looks up a table's key, giving a setter, the settings of an inner table, entries, or an error.
type settings func(key string) any

// entries starts one table of a list. Once its keys are set, add checks it as a whole and stores it.
type entries func() (keys settings, add func(source string) error)

// maxExtra keeps the doctrine under the size at which hosts cut injected text.
const maxExtra = 6000

// settings is every key there is.
func (c *Config) settings() settings {
	return table(map[string]any{
		"observe": scalar(&c.Observe, "true or false", nil),
		"ponytail": table(map[string]any{
			"level":       choose(&c.Ponytail.Level, gate.Levels()),
			"when":        choose(&c.Ponytail.When, []gate.When{gate.Changed, gate.Always, gate.Findings}),
			"receipt":     choose(&c.Ponytail.Receipt, []gate.When{gate.Always, gate.Findings, gate.Never}),
			"skip_agents": list(&c.Ponytail.SkipAgents, name),
			"extra": scalar(&c.Ponytail.Extra, "text in quotes", func(s *string) error {
				if *s = strings.ReplaceAll(*s, "\r\n", "\n"); len(*s) > maxExtra {
					return fmt.Errorf("longer than the limit of %d bytes", maxExtra)
				}
				return nil
			}),
		}),
		"review": table(map[string]any{
			"block":   list(&c.Review.Block, checkName),
			"ignore":  list(&c.Review.Ignore, glob),
			"allow":   list(&c.Review.Allow, name),
			"dismiss": entries(c.dismissal),
			"live":    scalar(&c.Review.Live, "true or false", nil),
			"commit":  scalar(&c.Review.Commit, "true or false", nil),
		}),
		"gate": settings(c.gateSettings),
	})
}

// dismissal starts one [[review.dismiss]] table, which adds to those of earlier files.
func (c *Config) dismissal() (keys settings, add func(source string) error) {
	var d gate.Dismissal
	keys = table(map[string]any{
		"check": scalar(&d.Check, "a check's name in quotes", checkName),
		"path": scalar(&d.Path, "a glob in quotes", func(s *string) error {
			if *s == "" { // it would pass for a key that is left out, and so match everything
				return errors.New("want a glob, or leave the key out")
			}
			return glob(s)
		}),
		"name":   scalar(&d.Name, "a name in quotes", name),
		"reason": scalar(&d.Reason, "text in quotes", nil),
	})
	return keys, func(source string) error {
		if d.Check == "" && d.Path == "" && d.Name == "" {
			return errors.New("want at least one of check, path and name")
		}
		c.Sources[dismissalKey(len(c.Review.Dismiss))] = source
		c.Review.Dismiss = append(c.Review.Dismiss, d)
		return nil
	}
}

// dismissalKey is the key of one entry in Sources.
func dismissalKey(i int) string { return fmt.Sprint("review.dismiss.", i) }

// gateSettings are those of one [gate.NAME] table. Each changes one field and keeps the rest.
func (c *Config) gateSettings(key string) any {
	if err := name(&key); err != nil {
		return err
	}
	g := c.Gates[key]
	var spawns int64
	fields := map[string]any{
		"agents":   list(&g.Agents, name),
		"requires": list(&g.Requires, name),
		"forbids":  list(&g.Forbids, name),
		"reopen":   scalar(&g.Reopen, "true or false", nil),
		"artifact": scalar(&g.Artifact, "a glob in quotes", glob),
		"max_spawns": scalar(&spawns, "a whole number", func(n *int64) error {
			if g.MaxSpawns = new(int(*n)); *n < 0 {
				return errors.New("want 0 or more")
			}
			return nil
		}),
	}
	for field, set := range fields {
		fields[field] = setter(func(value any) error {
			err := set.(setter)(value)
			c.Gates[key] = g
			return err
		})
	}
	return table(fields)
}

func table(keys map[string]any) settings {
	return func(key string) any {
		if set, ok := keys[key]; ok {
			return set
		}
		return fmt.Errorf("unknown key; the keys here are %s", strings.Join(slices.Sorted(maps.Keys(keys)), ", "))
	}
}

func scalar[T any](to *T, want string, check func(*T) error) setter {
	return func(value any) error {
		v, ok := value.(T)
		if !ok {
			return errors.New("want " + want)
		}
		if *to = v; check != nil {
			return check(to)
		}
		return nil
	}
}

func choose[T ~string](to *T, choices []T) setter {
	return func(value any) error {
		word := T(strings.ToLower(strings.TrimSpace(fmt.Sprint(value))))
		if !slices.Contains(choices, word) {
			return fmt.Errorf("%.40q is not one of %s", fmt.Sprint(value), strings.ReplaceAll(strings.Trim(fmt.Sprint(choices), "[]"), " ", ", "))
		}
		*to = word
		return nil
	}
}

func list(to *[]string, check func(*string) error) setter {
	return func(value any) error {
		const want = `a list such as ["a", "b"]`
		items, ok := value.([]any)
		if !ok {
			return errors.New("want " + want)
		}
		*to = make([]string, len(items))
		for i, item := range items {
			if err := scalar(&(*to)[i], want, check)(item); err != nil {
				return err
			}
		}
		return nil
	}
}

func checkName(s *string) error { return choose(s, checks.Names())(*s) }

func name(s *string) error {
	if *s = strings.TrimSpace(*s); *s == "" || len(*s) > 214 || strings.ContainsFunc(*s, unicode.IsControl) {
		return fmt.Errorf("%.40q is not a name", *s)
	}
	return nil
}

// glob also bounds the brace groups, which cost exponential time to match. On Windows it takes either slash.
func glob(s *string) error {
	if *s = filepath.ToSlash(*s); !doublestar.ValidatePattern(*s) || len(*s) > 256 || strings.Count(*s, "{") > 3 {
		return fmt.Errorf("%.40q is not a glob of at most 256 bytes and 3 brace groups", *s)
	}
	return nil
}
