package review

import (
	"cmp"
	"fmt"
	"slices"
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
	isFresh, editOf := map[*syntax.Def]bool{}, map[*syntax.File]*edit{}
	for _, e := range p.edits() {
		editOf[e.now] = e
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
			if f := fitness(p, s, twin); f > fit && !inStep(editOf[s.file], editOf[twin.file]) {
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
