package config

import (
	"cmp"
	"maps"
	"slices"
)

// Setting is one value in force, and where it came from.
type Setting struct {
	Key    string `json:"key"`
	Value  any    `json:"value"`
	Source string `json:"source"`
}

// Settings lists every value, and each dismissal by itself. A gate's conditions that are not checked are left out.
func (c Config) Settings() (all []Setting) {
	add := func(key string, value any) {
		if list, ok := value.([]string); ok && list == nil {
			value = []string{}
		}
		all = append(all, Setting{key, value, cmp.Or(c.Sources[key], "default")})
	}
	add("observe", c.Observe)
	add("ponytail.level", c.Ponytail.Level)
	add("ponytail.when", c.Ponytail.When)
	add("ponytail.receipt", c.Ponytail.Receipt)
	add("ponytail.skip_agents", c.Ponytail.SkipAgents)
	add("ponytail.extra", c.Ponytail.Extra)
	add("review.block", c.Review.Block)
	add("review.ignore", c.Review.Ignore)
	add("review.allow", c.Review.Allow)
	if len(c.Review.Dismiss) == 0 {
		add("review.dismiss", []string{})
	}
	for i, d := range c.Review.Dismiss {
		all = append(all, Setting{"review.dismiss", d, c.Sources[dismissalKey(i)]})
	}
	add("review.live", c.Review.Live)
	add("review.commit", c.Review.Commit)
	for _, name := range slices.Sorted(maps.Keys(c.Gates)) {
		g, table := c.Gates[name], "gate."+name+"."
		add(table+"agents", g.Agents)
		if g.Requires != nil {
			add(table+"requires", g.Requires)
		}
		if g.Forbids != nil {
			add(table+"forbids", g.Forbids)
			add(table+"reopen", g.Reopen)
		}
		if g.Artifact != "" {
			add(table+"artifact", g.Artifact)
		}
		if g.MaxSpawns != nil {
			add(table+"max_spawns", *g.MaxSpawns)
		}
	}
	return all
}
