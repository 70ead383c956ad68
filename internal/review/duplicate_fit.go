package review

import (
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// A fit is how surely a function could give way to another with the same body.
type fit int

const (
	unfit fit = iota
	likely
	sure
)

func fitness(p *Pass, s, twin site) fit {
	together := sameScope(s.file, twin.file)
	switch {
	case s.Async != twin.Async,
		twin.Variant != "" && twin.Variant != s.Variant,
		together && fullName(s.Def) == fullName(twin.Def), // one replaces the other
		s.Variant != "" && (s.Name == twin.Name || strings.Contains(s.Variant, "ignore")),
		twin.Kind == syntax.Method && !together,
		!together && (standsApart(s.file.Path, twin.file.Path) || p.project(s.file.Path) != p.project(twin.file.Path)),
		mirrors(s.Def, twin.Def),
		strings.Contains(s.file.Code, s.Name+".toString()"), // its text is run elsewhere
		!sameMeaning(s, twin):
		return unfit
	case s.Signature != twin.Signature && (s.file.Lang == syntax.Go || s.file.Lang == syntax.Rust):
		return unfit
	case s.Signature != twin.Signature && isTyped(s.Def) && isTyped(twin.Def),
		strings.Contains(s.Signature+twin.Signature, "=") && defaults(s.Def) != defaults(twin.Def),
		!together && (isScript(s.file) || isScript(twin.file)):
		return likely
	}
	return sure
}

// mirrors reports whether two bodies use parameters that could be mistaken for each other in a different order,
// as an ascending and a descending comparison do.
func mirrors(a, b *syntax.Def) bool {
	used := func(d *syntax.Def) []string {
		return slices.DeleteFunc(slices.Clone(d.Params), func(token string) bool { return len(token) <= len("@p") })
	}
	return (a.Alike || b.Alike) && !slices.Equal(used(a), used(b))
}

func isTyped(d *syntax.Def) bool {
	return slices.ContainsFunc(strings.Split(strings.Trim(d.Signature, "()"), ","), func(typ string) bool { return typ != "" && typ[0] != '=' })
}

func defaults(d *syntax.Def) string {
	params, _, _ := strings.Cut(d.Signature, ")")
	var values []string
	for param := range strings.SplitSeq(params, ",") {
		if _, value, ok := strings.Cut(param, "="); ok {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return strings.Join(values, ",")
}

// isScript reports whether a file is run by itself, and so may be unable to import its neighbours.
func isScript(f *syntax.File) bool {
	return strings.HasPrefix(f.Text, "#!/") || f.Lang != syntax.Go && slices.ContainsFunc(strings.Split(path.Dir(f.Path), "/"), func(dir string) bool {
		return dir == "scripts" || dir == "script" || dir == "bin" || dir[0] == '.' && dir != "."
	})
}

// standsApart reports whether two files are kept separate on purpose: one has
// to be whole in itself, or they are for different platforms or module systems.
func standsApart(a, b string) bool {
	if strings.TrimSuffix(a, path.Ext(a)) == strings.TrimSuffix(b, path.Ext(b)) {
		return true
	}
	var platforms [2][]string
	for i, name := range []string{a, b} {
		if path.Base(name) == "build.rs" || isExample(name) || isUnder(name, "migrations", "versions") {
			return true
		}
		for _, word := range syntax.PathWords(name) {
			switch word {
			case "unix", "posix", "linux", "darwin", "macos", "windows", "win32", "ios", "android", "wasm", "browser", "native", "web", "node", "deno":
				platforms[i] = append(platforms[i], word)
			}
		}
	}
	return !slices.Equal(platforms[0], platforms[1]) &&
		(platforms[0] != nil && platforms[1] != nil || stem(a) == stem(b) && path.Dir(a) == path.Dir(b))
}

// isExample reports whether a file is there to be read or copied rather than run.
func isExample(name string) bool {
	return isUnder(name, "example", "examples", "sample", "samples", "demo", "demos", "docs", "docs_src", "template", "templates")
}

func isUnder(name string, dirs ...string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(path.Dir(name)), "/"), func(dir string) bool {
		return slices.Contains(dirs, strings.Trim(dir, "_"))
	})
}

// inStep reports whether two files of one name had the same definitions before the change and have after it,
// as a source file and its committed build output do. An unchanged file's edit is nil.
func inStep(a, b *edit) bool {
	alike := func(x, y *syntax.File) bool {
		return len(x.Defs) > 0 && len(x.Defs) == len(y.Defs) && len(missing(x, y)) == 0
	}
	return b != nil && a != b && stem(a.now.Path) == stem(b.now.Path) && alike(a.old, b.old) && alike(a.now, b.now)
}

// stem is a file's name up to the first dot.
func stem(name string) string {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return stem
}

// sameMeaning reports whether each name that the bodies use stands for the same thing in both files.
func sameMeaning(s, twin site) bool {
	if s.file == twin.file {
		return true
	}
	together := sameScope(s.file, twin.file)
	if !together && slices.ContainsFunc(s.Body, func(token string) bool {
		return slices.Contains([]string{"__file__", "__name__", "__dirname", "__filename", "import", "require", "globals", "super", "include_str", "include_bytes"}, token)
	}) {
		return false
	}
	for _, name := range s.Free {
		a, inA := s.file.Globals[name]
		b, inB := twin.file.Globals[name]
		if _, shared := slices.BinarySearch(twin.Free, name); !shared || name == "logger" || name == "log" {
			continue
		}
		var same bool
		switch {
		case a.From != "" && b.From != "":
			same = a.From == b.From || (a.From[0] != '/' || b.From[0] != '/' || s.file.Lang == syntax.Rust) && path.Base(a.From) == path.Base(b.From)
		case together:
			same = true
		case s.file.Lang == syntax.Go && (!inA || !inB): // defined elsewhere in each package
		case !inA && !inB:
			same = true
		case a.From != "" && inB:
			same = importsFrom(a, twin.file)
		case b.From != "" && inA:
			same = importsFrom(b, s.file)
		case !inA || !inB: // one comes through a glob import, or is left out
			same = a.From != "" || b.From != "" || s.file.Lang == syntax.Rust
		default:
			same = a.Value != "" && a.Value == b.Value
		}
		if !same {
			return false
		}
	}
	return true
}

// importsFrom reports whether an import names a file, or the directory that it is in.
func importsFrom(g syntax.Global, f *syntax.File) bool {
	module := path.Base(g.From)
	return module == stem(f.Path) || module == path.Base(path.Dir(f.Path)) || module == "crate" || module == "super"
}
