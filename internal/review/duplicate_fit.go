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

// comparable reports whether two functions are in places from which they could share code at all.
func (p *Pass) comparable(s, twin site) bool { return s.Async == twin.Async && p.mayShare(s, twin) }

// mayShare is comparable for a part of each.
func (p *Pass) mayShare(s, twin site) bool {
	together := s.file.Scope == twin.file.Scope
	switch {
	case twin.Variant != "" && twin.Variant != s.Variant,
		together && s.FullName() == twin.FullName(), // one replaces the other
		s.file.Lang.Linked && s.file.Lang.Static && s.FullName() == twin.FullName() && s.Reach == syntax.Public && twin.Reach == syntax.Public, // a build links one
		s.Variant != "" && (s.Name == twin.Name || strings.Contains(s.Variant, "ignore")),
		s.file.Lang.Family != twin.file.Lang.Family,
		!together && (p.apart(s.file.Path, twin.file.Path) || standsAlone(s.file) || standsAlone(twin.file)),
		strings.Contains(s.file.Code, s.Name+".toString()"): // its text is run elsewhere
		return false
	}
	return !inStep(p.editOf(s.file.Path), p.editOf(twin.file.Path))
}

func (p *Pass) apart(a, b string) bool {
	return standsApart(a, b) || p.project(a).dir != p.project(b).dir || p.bundle(a) != p.bundle(b)
}

func (p *Pass) fitness(s, twin site) fit {
	if !p.comparable(s, twin) || !sameMeaning(s, twin, nil) || s.Name != twin.Name && onlyLists(s) { // two tables may agree by chance
		return unfit
	}
	return callFit(s, twin)
}

// callFit says how surely the callers of a function could call its twin instead.
func callFit(s, twin site) fit {
	together := s.file.Scope == twin.file.Scope
	// To share one short line that another module keeps to itself saves next to nothing.
	slight := !together && twin.Reach != syntax.Public && len(s.Body) < minNear && codeLines(s.file, spanOf(s.Stmts)) == 1
	switch {
	case twin.Kind == syntax.Method && !together, mirrors(s.Def, twin.Def), s.Signature != twin.Signature && s.file.Lang.Static,
		slight && s.Name != twin.Name: // it came out the same by chance
		return unfit
	case slight,
		s.Signature != twin.Signature && isTyped(s.Def) && isTyped(twin.Def),
		strings.Contains(s.Signature+twin.Signature, "=") && defaults(s.Def) != defaults(twin.Def),
		s.Open,
		together && twin.Owner != "" && twin.Owner != s.Owner, // a name may mean something else in each type
		!together && (isScript(s.file) || isScript(twin.file)):
		return likely
	}
	return sure
}

// qualifiedFitness is fitness for two functions of which one names the other's module, as in cart.Item for Item.
func (p *Pass) qualifiedFitness(s, twin site) fit {
	if s.file.Scope == twin.file.Scope || s.Hooked || twin.Hooked || twin.Kind != syntax.Func {
		return unfit
	}
	known := map[string]bool{}
	s.Def, twin.Def = unqualified(s, twin.file, known), unqualified(twin, s.file, known)
	if len(known) == 0 || s.Shape() != twin.Shape() || !sameMeaning(s, twin, known) {
		return unfit
	}
	return callFit(s, twin)
}

// unqualified returns a function less the names by which its file imports another. It notes the names that they qualified.
func unqualified(s site, other *syntax.File, known map[string]bool) *syntax.Def {
	d := *s.Def
	for _, i := range s.file.Imports {
		if takes, whole := i.Takes(other.Lang.Module(other.Path)); (!takes || !whole || i.Name == "") && other.Scope != "./"+i.Name+"/" { // a package at the root has no folder to be named after
			continue
		}
		qualifier := syntax.Pattern(`\bNAME ?(?:\.|::) ?(\w+)`).About(i.Name)
		strip := func(text string) string {
			for m := qualifier.Find(text); m != nil; m = qualifier.Find(text) {
				text, known[m[1]] = strings.Replace(text, m[0], m[1], 1), true
			}
			return text
		}
		d.Body, d.Signature = []string{strip(d.Shape())}, strip(d.Signature)
	}
	// A signature's types are in order of their spelling.
	params, result, _ := strings.Cut(d.Signature[1:], ")")
	d.Signature = "(" + strings.Join(slices.Sorted(strings.SplitSeq(params, ",")), ",") + ")" + result
	return &d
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
	return f.Lang.Scripts || strings.HasPrefix(f.Text, "#!/") || f.Scope == f.Path && slices.ContainsFunc(strings.Split(path.Dir(f.Path), "/"), func(dir string) bool {
		return dir == "scripts" || dir == "script" || dir == "bin" || dir[0] == '.' && dir != "."
	})
}

// standsAlone reports whether a program says at its start that it has to run with no other file.
func standsAlone(f *syntax.File) bool {
	const says syntax.Pattern = `(?m)^# /// script|(?i:self-contained|stand-?alone)`
	return (f.Runs || isScript(f)) && says.Matches(f.Text[:min(len(f.Text), 600)])
}

// standsApart reports whether two files are kept separate on purpose: one has
// to be whole in itself, or they are for different platforms or module systems.
func standsApart(a, b string) bool {
	if strings.TrimSuffix(a, path.Ext(a)) == strings.TrimSuffix(b, path.Ext(b)) || isBuiltFrom(a, b) || isBuiltFrom(b, a) {
		return true
	}
	const plugin syntax.Pattern = `(?:^|[/-])(?:plugins|integrations|extensions|skills)/[^/]+/[^/]+/` // one that is large enough to have folders is shipped by itself
	if x, y := plugin.Find(a), plugin.Find(b); x != nil && y != nil && path.Dir(path.Clean(x[0])) != path.Dir(path.Clean(y[0])) && path.Base(a) == path.Base(b) {
		return true
	}
	var platforms [2][]string
	for i, name := range []string{a, b} {
		if stem(name) == "build" && syntax.LangOf(name).Static && syntax.LangOf(name).Found.Matches(path.Base(name)) || isExample(name) || isUnder(name, "migrations", "versions") {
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

// isBuiltFrom reports whether a file may be what a compiler made of another.
func isBuiltFrom(built, source string) bool {
	return stem(built) == stem(source) && path.Ext(built) != path.Ext(source) && isUnder(built, "build", "out", "lib") && isUnder(source, "src")
}

// inStep reports whether two files of one name had the same definitions before the change and have after it,
// as a source file and its committed build output do. An unchanged file's edit is nil.
func inStep(a, b *edit) bool {
	alike := func(x, y *syntax.File) bool {
		return len(x.Defs) > 0 && len(x.Defs) == len(y.Defs) && len(missing(x, y)) == 0
	}
	return a != nil && b != nil && a != b && stem(a.now.Path) == stem(b.now.Path) && alike(a.old, b.old) && alike(a.now, b.now)
}

// sameMeaning reports whether each name that the bodies use, bar the known ones, stands for the same thing in both files.
func sameMeaning(s, twin site, known map[string]bool) bool {
	if s.file == twin.file {
		return true
	}
	lang, together := s.file.Lang, s.file.Scope == twin.file.Scope
	if !together && slices.ContainsFunc(s.Body, lang.Located.Matches) {
		return false
	}
	for _, name := range s.Free {
		a, inA := s.file.Globals[name]
		b, inB := twin.file.Globals[name]
		if _, shared := slices.BinarySearch(twin.Free, name); !shared || known[name] || name == "logger" || name == "log" {
			continue
		}
		var same bool
		switch {
		case a.From != "" && b.From != "": // a path from the root, or one in a shared scope, is exact
			exact := a.From[0] == '/' && b.From[0] == '/' || s.file.Scope != s.file.Path
			same = a.From == b.From || !exact && path.Base(a.From) == path.Base(b.From)
		case together:
			same = true
		case s.file.Scope != s.file.Path && (!inA || !inB): // defined elsewhere in each scope
		case !inA && !inB:
			same = true
		case a.From != "" && inB:
			same = importsFrom(a, twin.file)
		case b.From != "" && inA:
			same = importsFrom(b, s.file)
		case !inA || !inB: // one comes through a glob import, or is left out
			same = a.From != "" || b.From != "" || lang.Static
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
