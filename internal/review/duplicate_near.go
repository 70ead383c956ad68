package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// minNear is the fewest tokens that a near copy shares with its original.
const minNear = 30

// A difference is where two bodies part: what the copy has there, and what the original has.
type difference struct{ mine, theirs []syntax.Token }

// near finds new functions that differ from another in a few places.
func (c copies) near() {
	const maxPairs = 8
	probes := c.probes()
	listener, pairs := probes.listener(), map[*syntax.Def][]site{}
	for _, f := range c.files {
		for _, d := range f.Defs {
			if !shareable(d) || f.IsSpoiled(d.At) || c.Context.Err() != nil {
				continue
			}
			for _, e := range listener.listen(f.Lang, []byte(f.Text[d.Stmts[0].Start:d.End])) {
				s, twin := probes.list[e.probe].site, site{f, d}
				if !e.whole || 2*len(s.Body) > 3*len(d.Body)+30 || 2*len(d.Body) > 3*len(s.Body)+30 || f == s.file && (d.Has(s.At) || s.Has(d.At)) {
					continue
				}
				if c.fresh[d] && c.covers(f.Path) && c.order(s, twin) < 0 {
					s, twin = twin, s
				}
				if !slices.Contains(pairs[s.Def], twin) && (len(pairs[s.Def]) < maxPairs || !c.fresh[twin.Def]) {
					pairs[s.Def] = append(pairs[s.Def], twin)
				}
			}
		}
	}
	for _, probe := range probes.list {
		if s := probe.site; s.Def != nil && shareable(s.Def) && !c.isTold(s.file, s.At) && c.Context.Err() == nil {
			slices.SortFunc(pairs[s.Def], c.order)
			c.nearest(s, pairs[s.Def])
		}
	}
}

// isTold reports whether an offset is in a function that has its finding.
func (c copies) isTold(f *syntax.File, offset int) bool {
	d := f.DefAt(offset)
	return d != nil && (c.told[d] || d.Kind == syntax.Closure && c.told[f.DefAt(d.Start-1)])
}

// nearest reports the twin that s differs from least, if any is close enough.
func (c copies) nearest(s site, twins []site) {
	var best site
	var fewest []difference
	for _, twin := range twins {
		if !c.comparable(s, twin) {
			continue
		}
		if fit := c.qualifiedFitness(s, twin); fit != unfit {
			c.tellCopy(s, twin, fit)
			return
		}
		if diffs, ok := closeEnough(s, twin); ok && (best.Def == nil || len(diffs) < len(fewest)) {
			best, fewest = twin, diffs
		}
	}
	switch {
	case best.Def == nil:
	case len(fewest) == 0:
		c.tellCopy(s, best, likely)
	default:
		c.tell(s, false, " is a near copy of %s: %s; share one of them", best, describe(s.file, fewest))
	}
}

// closeEnough returns the distinct differences of two functions, if they are near copies.
func closeEnough(s, twin site) ([]difference, bool) {
	if s.file.Lines(s.Span) < 4 || s.Kind == syntax.Method && onlyAssigns(s) || opposed(s.FullName(), twin.FullName()) {
		return nil, false
	}
	least := minNear
	if s.Kind == syntax.Func && s.Name == twin.Name { // the name came with it
		least = minCopy
	}
	diffs, ok := differences(s.Tokens, twin.Tokens, least)
	if ok && len(diffs) == 0 {
		ok = (!s.Hooked || len(s.Body) >= minBlock) && !mirrors(s.Def, twin.Def) && (!s.file.Lang.Static || s.Signature == twin.Signature) &&
			len(s.Body) >= minNear && sameMeaning(s, twin, nil)
	}
	// Methods that each pass their own name on are a facade.
	return diffs, ok && !slices.ContainsFunc(diffs, func(d difference) bool {
		return len(s.Stmts) < 3 && len(d.mine) == 1 && d.mine[0].Text == s.Name && d.mine[0].Class == syntax.Member
	})
}

// differences returns the distinct differences of two runs of tokens, if they share
// at least so many and differ little beside that. The more they share, the more they may differ.
func differences(a, b []syntax.Token, least int) (distinct []difference, ok bool) {
	const maxEdits, long = 200, 120
	diffs, ok := align(a, b, min(maxEdits, (len(a)+len(b))/3))
	shared, changed := weight(a), 0
	for _, d := range diffs {
		shared -= weight(d.mine)
		if !slices.ContainsFunc(distinct, func(o difference) bool {
			return slices.EqualFunc(o.mine, d.mine, sameToken) && slices.EqualFunc(o.theirs, d.theirs, sameToken)
		}) {
			distinct, changed = append(distinct, d), changed+max(len(d.mine), len(d.theirs))
		}
	}
	if shared >= long {
		return distinct, ok && len(distinct) <= shared/12 && 5*changed <= 3*shared
	}
	return distinct, ok && shared >= least && len(distinct) <= max(1, shared/18) && 5*changed <= 2*shared
}

// opposed reports whether two names are those of counterparts, which are alike and do not do the same.
func opposed(a, b string) bool {
	const pairs = "enable:disable push:pull push:pop min:max start:stop start:end begin:end first:last next:prev left:right up:down top:bottom " +
		"get:set add:remove read:write open:close width:height before:after encode:decode encrypt:decrypt show:hide increment:decrement " +
		"forward:backward horizontal:vertical client:server send:receive import:export load:save ascending:descending prefix:suffix"
	a, b = strings.ToLower(a), strings.ToLower(b)
	for pair := range strings.FieldsSeq(pairs) {
		x, y, _ := strings.Cut(pair, ":")
		if a != b && (strings.ReplaceAll(a, x, y) == b || strings.ReplaceAll(b, x, y) == a) {
			return true
		}
	}
	return a != b && strings.ReplaceAll(a, "un", "") == strings.ReplaceAll(b, "un", "")
}

// weight counts the tokens that do something. Those of a table count for little.
func weight(tokens []syntax.Token) int {
	data := 0
	for _, t := range tokens {
		data += count(t.Data)
	}
	return len(tokens) - data*3/4
}

// sameToken takes any local name for any other.
func sameToken(a, b syntax.Token) bool {
	return a.Text == b.Text || a.Class == syntax.Local && b.Class == syntax.Local
}

// align returns the differences of two bodies, if it takes at most limit insertions and deletions to make them equal.
// It is Myers's algorithm, and takes time in proportion to the limit.
func align(a, b []syntax.Token, limit int) (diffs []difference, ok bool) {
	type step struct {
		x, y   int // where it ends, having run on past equal tokens
		fromX  int // where that run starts
		before *step
	}
	reach := make([]*step, 2*limit+3) // the furthest step on each diagonal
	for d := 0; d <= limit; d++ {
		for k := limit + 1 - d; k <= limit+1+d; k += 2 {
			s := &step{}
			if left, up := reach[k-1], reach[k+1]; up != nil && (left == nil || left.x < up.x) {
				s.x, s.y, s.before = up.x, up.y+1, up
			} else if left != nil {
				s.x, s.y, s.before = left.x+1, left.y, left
			}
			for s.fromX = s.x; s.x < len(a) && s.y < len(b) && sameToken(a[s.x], b[s.y]); {
				s.x, s.y = s.x+1, s.y+1
			}
			if reach[k] = s; s.x != len(a) || s.y != len(b) {
				continue
			}
			for s.before != nil {
				x, y := s.fromX, s.y-(s.x-s.fromX)
				// Differences with next to nothing between them are one.
				for s = s.before; s.before != nil && s.x-s.fromX < 3; {
					s = s.before
				}
				diffs = append(diffs, difference{a[s.x:x], b[s.y:y]})
			}
			slices.Reverse(diffs)
			return diffs, true
		}
	}
	return nil, false
}

// describe says what the first differences are.
func describe(f *syntax.File, diffs []difference) string {
	const shown = 3
	var parts []string
	for _, d := range diffs[:min(len(diffs), shown)] {
		switch {
		case len(d.mine) == 0:
			parts = append(parts, "lacks "+gist(d.theirs))
		case len(d.theirs) == 0:
			parts = append(parts, fmt.Sprintf("adds %s on line %d", gist(d.mine), f.Line(int(d.mine[len(d.mine)/2].At))))
		case gist(d.mine) == gist(d.theirs):
			parts = append(parts, fmt.Sprintf("differs in %s on line %d", gist(d.mine), f.Line(int(d.mine[0].At))))
		default:
			parts = append(parts, fmt.Sprintf("has %s for %s on line %d", gist(d.mine), gist(d.theirs), f.Line(int(d.mine[0].At))))
		}
	}
	if len(diffs) > shown {
		parts = append(parts, fmt.Sprintf("differs in %d more", len(diffs)-shown))
	}
	return "it " + strings.Join(parts, ", ")
}

// gist names some tokens by the most telling of them. It quotes no string but a single word.
func gist(tokens []syntax.Token) string {
	t := slices.MaxFunc(tokens, func(a, b syntax.Token) int { return telling(a) - telling(b) })
	text, quoted := strings.CutPrefix(t.Text, `"`)
	switch {
	case t.Class == syntax.Sign && len(text) <= 3 && strings.Trim(text, "<>=!&|+-*/%?") == "":
	case text == "" || len(text) > 40 || safe(text) != text || !quoted && !syntax.IsWord(text[0]):
		text = []string{"other code", "a string"}[count(quoted)]
	}
	if len(tokens) > 2 && text != "other code" {
		return "code with " + text
	}
	return text
}

func telling(t syntax.Token) int {
	return 2*count(t.Class != syntax.Sign && t.Class != syntax.Local) + count(syntax.IsWord(t.Text[0]))
}
