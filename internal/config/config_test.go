package config

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stile/stile/internal/gate"
)

func parse(text string) (Config, error) {
	c := Config{gate.Default(), map[string]string{}}
	return c, c.apply("f", []byte(text))
}

func TestSpellings(t *testing.T) {
	const clean = "[ponytail]\nlevel = \"off\"\nextra = \"\"\"\na\nb\"\"\"\n[review]\nblock = [\"unused\"]\n[gate.plan]\nmax_spawns = 2\n"
	want := gate.Default()
	want.Ponytail.Level, want.Ponytail.Extra, want.Review.Block = gate.Off, "a\nb", []string{"unused"}
	*want.Gates["plan"].MaxSpawns = 2
	for _, text := range []string{
		clean,
		"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.NewReplacer("off", " Off", "level", "Level", "ponytail", "PONYTAIL", "unused", "Unused", "plan", "Plan").Replace(clean),
		"# mine\n\nponytail = {level = 'off', extra = \"a\\nb\"} # short\nreview.block = ['unused',]\ngate.plan.max_spawns = 2",
	} {
		if c, err := parse(text); err != nil || !reflect.DeepEqual(c.Policy, want) {
			t.Errorf("%q: got %+v, %v", text, c.Policy, err)
		}
	}
}

func TestDismissalSpellings(t *testing.T) {
	const clean = "[[review.dismiss]]\ncheck = 'unused'\npath = 'Legacy/**'\n[[review.dismiss]]\nname = 'roundUp'\nreason = 'a job'\n"
	want := []gate.Dismissal{{Check: "unused", Path: "Legacy/**"}, {Name: "roundUp", Reason: "a job"}}
	for _, text := range []string{
		clean,
		"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.NewReplacer("dismiss", "Dismiss", "check", "CHECK", "unused", "Unused").Replace(clean),
		strings.Replace(clean, "dismiss", "DISMISS", 1),
		"[review]\ndismiss = [{check = 'unused', path = 'Legacy/**'}, {name = 'roundUp', reason = 'a job'}]",
	} {
		if c, err := parse(text); err != nil || !reflect.DeepEqual(c.Review.Dismiss, want) {
			t.Errorf("%q: got %+v, %v", text, c.Review.Dismiss, err)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"[ponytail]\n\nlevl = 'off'":     "f:3: ponytail.levl: unknown key; the keys here are extra, level, receipt, skip_agents, when",
		"\n[ponytale]\nlevel = 'off'":    "f:2: ponytale: unknown key; the keys here are gate, observe, ponytail, review",
		"[ponytail]\r\nlevel = 'max'":    `f:2: ponytail.level: "max" is not one of off, lite, full, ultra`,
		"[ponytail]\nlevel = off":        `f:2: "level" is not valid TOML`,
		"observe = 'yes'":                "f:1: observe: want true or false",
		"ponytail = 'off'":               "f:1: ponytail: want a table, [ponytail]",
		"[review]\nblock = ['dupe']":     `f:2: review.block: "dupe" is not one of `,
		"[review]\nignore = 'a'":         "f:2: review.ignore: want a list",
		"[gate.x]\nartifact = '['":       `f:2: gate.x.artifact: "[" is not a glob`,
		"[gate.x]\nmax_spawns = -1":      "f:2: gate.x.max_spawns: want 0 or more",
		"\ngate.x = {agent = []}":        "f:2: gate.x.agent: unknown key",
		"[gate.x]\nagents = [\"a\\nb\"]": `f:2: gate.x.agents: "a\nb" is not a name`,
		"[[review.dismiss]]\nname = 'a'\n[[review.dismiss]]\nreason = 'b'":        "f:3: review.dismiss: want at least one of check, path and name",
		"[[review.dismiss]]\ncheck = 'stray'\n[[Review.Dismiss]]\nCheck = 'dupe'": `f:4: review.dismiss.check: "dupe" is not one of `,
		"[[review.dismiss]]\nname = 'a'\n[[review.dismiss]]\nname = 1":            "f:4: review.dismiss.name: want a name in quotes",
		"[[review.dismiss]]\ncheck = 'stray'\npath = ''":                          "f:3: review.dismiss.path: want a glob",
		"[review]\ndismiss = [\n{name = 'a'},\n{nam = 'b'},\n]":                   "f:4: review.dismiss.nam: unknown key; the keys here are check, name, path, reason",
		"[review]\ndismiss = [\n{name = 'a'},\n{},\n]":                            "f:4: review.dismiss: want at least one",
		"\n[review.dismiss]\nname = 'a'":                                          "f:2: review.dismiss: want a list of tables, [[review.dismiss]]",
		"\nreview.dismiss = ['a']":                                                "f:2: review.dismiss: want a list of tables",
		"observe = true\nobserve = false":                                         "f:2:",
		"ponytail.extra = '" + strings.Repeat("x", maxExtra+1) + "'":              "limit of 6000 bytes",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: got %v, want %s", text, err, want)
		}
	}
}

func TestTemplateShowsTheDefaults(t *testing.T) {
	live := regexp.MustCompile(`(?m)^# (\w+ = |\[\[)`).ReplaceAllString(Template, "$1")
	c, err := parse(live)
	defaults := Config{gate.Default(), c.Sources}
	defaults.Review.Dismiss = []gate.Dismissal{{Check: "unused", Path: "legacy/**", Name: "roundUp", Reason: "the billing job loads it"}} // its one example
	if err != nil || !reflect.DeepEqual(c.Settings(), defaults.Settings()) || len(c.Sources) != len(c.Settings()) {
		t.Errorf("got %+v, %v", c.Settings(), err)
	}
}

func TestLayers(t *testing.T) {
	root := resolved(t.TempDir())
	for file, text := range map[string]string{
		"xdg/stile/config.toml":  "observe = true\nponytail.when = 'always'\nponytail.level = 'lite'",
		".stile.toml":            "ponytail.extra = 'above the repository'",
		"repo/.git":              "gitdir: elsewhere",
		"repo/.stile.toml":       "review.allow = ['further away']",
		"repo/a/.stile.toml":     "\nobserve = false",
		"repo/a/b/file":          "",
		"repo/bad/.stile.toml":   "observe = false\ngate.plan.agents = []\nwhen = 1",
		"repo/large/.stile.toml": strings.Repeat("#", maxFile+1),
		"repo/link/file":         "",
	} {
		file = filepath.Join(root, file)
		if os.MkdirAll(filepath.Dir(file), 0o700) != nil || os.WriteFile(file, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", file)
		}
	}
	faults := map[string]string{"bad": ":3: when", "large": "limit of 64 KiB"}
	link := root + "/repo/link/.stile.toml"
	_ = os.Symlink("../../.stile.toml", link) // Windows asks for a privilege, and Wine only pretends
	if _, err := os.Lstat(link); err == nil || runtime.GOOS != "windows" {
		faults["link"] = "escapes"
	}
	t.Setenv("XDG_CONFIG_HOME", root+"/xdg")
	t.Setenv("PONYTAIL_DEFAULT_MODE", "Ultra")

	c, err := Load(root + "/repo/a/b")
	want := map[string]string{
		"observe":        filepath.Join(root, "repo/a/.stile.toml:2"),
		"ponytail.when":  filepath.Join(root, "xdg/stile/config.toml:2"),
		"ponytail.level": "PONYTAIL_DEFAULT_MODE",
	}
	if err != nil || c.Observe || c.Ponytail.Level != gate.Ultra || !maps.Equal(c.Sources, want) {
		t.Errorf("got %+v, %v", c, err)
	}
	for dir, want := range faults {
		c, err := Load(root + "/repo/" + dir)
		if err == nil || !strings.Contains(err.Error(), want) || !c.Observe || len(c.Gates["plan"].Agents) != 2 {
			t.Errorf("%s: got %+v, %v", dir, c, err)
		}
	}
}

// FuzzConfig holds that a file either gives a policy that the gate can store, or names a line.
func FuzzConfig(f *testing.F) {
	for _, seed := range []string{Template, "a.b.c.d.e = [[{}]]", "[[gate]]\n[gate.x]", "gate.x.max_spawns = 1e3", "\r", "a=\n", "review.dismiss = [{name = 'a'}, [{}]]"} {
		f.Add(seed)
	}
	named := regexp.MustCompile(`^f:[1-9]\d*: `)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parse(text)
		if state := (gate.State{Policy: &c.Policy}); err == nil && !state.Valid() || err != nil && !named.MatchString(err.Error()) {
			t.Errorf("got %+v, %v", c, err)
		}
	})
}
