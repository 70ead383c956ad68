package review

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/syntax"
)

// minCopy is the fewest tokens in a body that is worth sharing.
const minCopy = 14

// duplicate finds new functions with the body of another. It parses only the
// files that a search by text cannot rule out.
func duplicate(p *Pass) error {
	var fresh []site
	isFresh := map[*syntax.Def]bool{}
	for _, e := range p.edits() {
		for _, d := range e.added {
			if shareable(d) && p.covers(e.now.Path) && !syntax.IsTest(e.now.Path) {
				fresh, isFresh[d] = append(fresh, site{e.now, d}), true
			}
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	files, err := suspects(p, fresh)
	if err != nil {
		return err
	}
	byShape := map[string][]site{}
	for _, f := range files {
		for _, d := range f.Defs {
			if shareable(d) && d.Kind != syntax.Closure {
				key := twinKey(site{f, d}, d.Kind)
				byShape[key] = append(byShape[key], site{f, d})
			}
		}
	}
	// The best original is an old one, then one that others can already call, then the first.
	rank := func(s site) int { return 2*count(isFresh[s.Def]) + count(s.Private) }
	order := func(a, b site) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.file.Path, b.file.Path), a.Start-b.Start)
	}
	for _, twins := range byShape {
		slices.SortFunc(twins, order)
	}
	for _, s := range fresh {
		if err := p.Context.Err(); err != nil {
			return err
		}
		var best site
		fit := unfit
		twins := byShape[twinKey(s, syntax.Func)]
		if s.Kind == syntax.Method {
			twins = slices.Concat(twins, byShape[twinKey(s, syntax.Method)])
		}
		for _, twin := range twins {
			if twin.Def == s.Def || fit == sure {
				break
			}
			if f := fitness(p, s, twin); f > fit {
				best, fit = twin, f
			}
		}
		if fit == unfit {
			continue
		}
		advice := "call that"
		if (best.Private || best.file.Package == "main") && !sameScope(s.file, best.file) {
			advice = "share one of them"
		}
		f := s.finding(fmt.Sprintf("%s is a copy of %s; %s", s.name(), best, advice))
		if fit == sure {
			p.Report(f)
		} else {
			p.Advise(f)
		}
	}
	return nil
}

// twinKey is equal for functions with one body and, if they are methods, one type.
// Methods of sibling types are alike for good reasons.
func twinKey(s site, kind syntax.Kind) string {
	if kind == syntax.Method {
		return string(s.file.Lang) + " " + s.Owner + "." + s.Shape()
	}
	return string(s.file.Lang) + s.Shape()
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func shareable(d *syntax.Def) bool {
	return len(d.Body) >= minCopy && !d.Test && !d.Hooked &&
		!slices.Contains([]string{"throw", "raise", "panic", "todo", "unimplemented"}, d.Body[0])
}

// suspects returns the changed files, and the others that may hold one of the bodies.
func suspects(p *Pass, fresh []site) ([]*syntax.File, error) {
	usable := func(name string) bool { return !syntax.IsTest(name) && !p.Ignores(name) }
	var files []*syntax.File
	changed := map[string]bool{}
	for _, e := range p.edits() {
		if changed[e.now.Path] = true; usable(e.now.Path) {
			files = append(files, e.now)
		}
	}
	type probe struct {
		*syntax.Def
		words []uint16
	}
	probes := map[syntax.Lang][]probe{}
	for _, s := range fresh {
		probes[s.file.Lang] = append(probes[s.file.Lang], probe{s.Def, anchors(s.Def)})
	}
	var mu sync.Mutex
	_, err := p.search(func(name string) bool {
		return probes[syntax.LangOf(name)] != nil && !changed[name] && usable(name)
	}, func(name string, text []byte) {
		if len(text) > change.MaxFile {
			return
		}
		var has [1 << 16 / 64]uint64
		for _, word := range syntax.Words(text) {
			h := hash(word)
			has[h/64] |= 1 << (h % 64)
		}
		var whole string
		for _, probe := range probes[syntax.LangOf(name)] {
			if slices.ContainsFunc(probe.words, func(h uint16) bool { return has[h/64]&(1<<(h%64)) == 0 }) {
				continue
			}
			if whole == "" {
				whole = string(text)
			}
			if p.Context.Err() != nil || !probe.AppearsIn(whole) {
				continue
			}
			if change.Unauthored(name, text) != "" {
				return
			}
			if f := p.source(name, text); f != nil {
				mu.Lock()
				defer mu.Unlock()
				files = append(files, f)
			}
			return
		}
	})
	return files, err
}

// anchors hashes the words that any copy of a function must hold.
func anchors(d *syntax.Def) (hashes []uint16) {
	for _, token := range d.Body {
		// A copy may be an arrow function, with no "return".
		if token[0] != '@' && token != "return" {
			for _, word := range syntax.Words(token) {
				hashes = append(hashes, hash(word))
			}
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// hash looks at four bytes and the length only: a collision costs time, never a finding.
func hash[T string | []byte](word T) uint16 {
	n := len(word)
	return uint16((uint32(word[0]) | uint32(word[n/3])<<8 | uint32(word[n*2/3])<<16 | uint32(word[n-1])<<24 + uint32(n)*77) * 0x9e3779b1 >> 16)
}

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
// to be whole in itself, or they are for different platforms.
func standsApart(a, b string) bool {
	var platforms [2][]string
	for i, name := range []string{a, b} {
		if path.Base(name) == "build.rs" {
			return true
		}
		for dir := range strings.SplitSeq(strings.ToLower(path.Dir(name)), "/") {
			switch strings.Trim(dir, "_") {
			case "example", "examples", "sample", "samples", "demo", "demos", "docs", "docs_src", "template", "templates", "migrations", "versions":
				return true
			}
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
