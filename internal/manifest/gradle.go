package manifest

import (
	"regexp"
	"strings"
	"sync"
)

// gradleToken matches a declaration, a brace, the start of constraints, or else a comment or a string, in which there is none.
// A declaration has a configuration, then "GROUP:NAME" or the two as named arguments.
var gradleToken = sync.OnceValue(func() *regexp.Regexp {
	const (
		configuration = `\b(\w*(?:[iI]mplementation|api|Api|[cC]ompile|[rR]untime|Only|[aA]nnotationProcessor)|kapt\w*|ksp\w*|classpath)"?[ \t]*(?:\(\s*)?`
		joined        = `["']([\w.-]+):([\w.-]+)(?:[:@][^"'\n]*)?["']`
		named         = `group\s*[:=]\s*["']([\w.-]+)["']\s*,\s*name\s*[:=]\s*["']([\w.-]+)["']`
		constraints   = `\bconstraints\s*(?:\{|\.\s*\w+)`
	)
	return regexp.MustCompile(`"?` + configuration + `(?:` + joined + `|` + named + `)|` + constraints + `|[{}]|//.*|(?s:/\*.*?\*/)|"[^"\n]*"|'[^'\n]*'`)
})

// parseGradle reads the declarations that a build script spells out. It runs nothing.
// A constraint only bounds the version of what something else brings in, and is left out.
func parseGradle(m *Manifest, text []byte) error {
	lineAt := lineFinder(text)
	depth := 0 // of braces, inside a block of constraints
	for _, at := range gradleToken().FindAllSubmatchIndex(text, -1) {
		switch token := string(text[at[0]:at[1]]); {
		case strings.HasPrefix(token, "constraints") && strings.HasSuffix(token, "{"), depth > 0 && token == "{":
			depth++
		case depth > 0 && token == "}":
			depth--
		}
		if at[2] < 0 || depth > 0 {
			continue
		}
		part := func(groups string) string { return string(gradleToken().Expand(nil, []byte(groups), text, at)) }
		role := Runtime
		for word := range strings.FieldsSeq("test debug compileonly processor kapt ksp classpath") {
			if strings.Contains(strings.ToLower(part("$1")), word) {
				role = Dev
			}
		}
		m.declare(part("$2$4:$3$5"), lineAt(at[0]), role)
	}
	return nil
}

// parseCatalog reads the libraries of a version catalog, which does not say what each is for.
func parseCatalog(m *Manifest, text []byte) error {
	entries, err := tomlEntries(text)
	table := declarer{m, map[[maxKeyDepth]string]int{}}
	for _, e := range entries {
		rest, ok := e.under("libraries")
		if !ok || len(rest) == 0 {
			continue
		}
		d, field := table.declare(e, rest, Runtime)
		group, name, _ := strings.Cut(d.Name, ":")
		switch parts := strings.Split(e.value, ":"); {
		case len(parts) > 1 && (field == "" || field == "module"):
			group, name = parts[0], parts[1]
		case field == "group":
			group = e.value
		case field == "name":
			name = e.value
		}
		d.Name = group + ":" + name
	}
	return err
}
