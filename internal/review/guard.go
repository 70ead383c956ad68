package review

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/stile/stile/internal/syntax"
)

// guard finds where a change cut too far.
func guard(p *Pass) error {
	moved := map[*regexp.Regexp]map[string]int{}
	for _, e := range p.subjects() {
		if err := p.Context.Err(); err != nil {
			return err
		}
		if e.now.Text != "" {
			weakened(p, e, guardRules()[e.now.Lang](), moved)
		}
	}
	lostLabels(p)
	return lostTests(p)
}

// A guardRule holds one language's patterns. They run on code with its comments blanked.
type guardRule struct {
	insecure []*regexp.Regexp // switches certificate checks off
	swallow  *regexp.Regexp   // drops every error; a fault wherever it is new
	drop     *regexp.Regexp   // drops an error; a fault where handling went as it came
	handle   *regexp.Regexp
}

var guardRules = sync.OnceValue(func() map[syntax.Lang]func() guardRule {
	rule := func(swallow, drop, handle string, insecure ...string) func() guardRule {
		return sync.OnceValue(func() guardRule {
			r := guardRule{swallow: regexp.MustCompile(swallow), drop: regexp.MustCompile(drop), handle: regexp.MustCompile(handle)}
			for _, expr := range insecure { // apart, each starts with a literal, which is fast to find
				r.insecure = append(r.insecure, regexp.MustCompile(expr))
			}
			return r
		})
	}
	return map[syntax.Lang]func() guardRule{
		syntax.Go: rule(
			`err != nil \{\s*\}`,
			`\b_ :?= (?:[\w.]+\(|err\b)|err != nil \{\s*(?:continue|return(?: .*\bnil)?)\s*\}`,
			`\berr\b|\breturn [\w.]+\(`,
			`InsecureSkipVerify\s*[:=]\s*true`),
		syntax.TypeScript: rule(
			`catch\s*(?:\([^()]*\))?\s*\{\s*\}`,
			`catch\s*(?:\([^()]*\))?\s*\{\s*(?:return[\w \[\]{}"']*;?\s*)?\}|\.catch\(\s*\(?\w*\)?\s*=>\s*(?:\{\s*\}|undefined|null)\s*\)`,
			`\bthrow\b|\b(?:console|log|logger)[.(]|\breject\(`,
			`rejectUnauthorized["']?\s*[:=]\s*false`, `strictSSL\s*:\s*false`, `process\.env\W+NODE_TLS_REJECT_UNAUTHORIZED\W*=\s*["']?0`),
		syntax.Python: rule(
			`except(?: +(?:Base)?Exception(?: +as +\w+)?)? *:\s*(?:pass\b|\.\.\.)`,
			`except\b.*:\s*(?:pass\b|continue\b|\.\.\.|return(?: None)? *\n)`,
			`\braise\b|\b(?:log|logger|logging|warnings)\.`,
			`verify\s*=\s*False`, `verify_ssl\s*=\s*False`, `check_hostname\s*=\s*False`, `= ?ssl\.CERT_NONE`, `ssl\._create_unverified_context`),
		syntax.Rust: rule(
			`Err\(_\w*\) = [^{};]*\{\s*\}`,
			`let _ = |\.ok\(\);|\.unwrap_or_default\(\)|Err\(_\w*\) => (?:\{\s*\}|\(\))`,
			`\)\?|await\?|\.expect\(|\.unwrap\(\)|\bErr\([^_]`,
			`danger_accept_invalid_\w+\(\s*true`, `set_verify\(SslVerifyMode::NONE`),
	}
})

func weakened(p *Pass, e *edit, r guardRule, moved map[*regexp.Regexp]map[string]int) {
	reported := map[*syntax.Def]bool{}
	report := func(at int, message string) {
		if in := e.now.DefAt(at); in == nil || !in.Test {
			reported[in] = true
			p.Report(Finding{Path: e.now.Path, Line: e.now.Line(at), Message: message})
		}
	}
	const swallowed = "an error is now swallowed; handle it, pass it on, or say why in a comment"
	for _, m := range introduced(p, e, r.swallow, moved) {
		if !explained(e.now, m) {
			report(m.Start, swallowed)
		}
	}
	before := map[string]*syntax.Def{}
	for _, d := range e.old.Defs {
		before[fullName(d)] = d
	}
	for _, d := range e.now.Defs {
		was := before[fullName(d)]
		if was == nil || len(d.Body) == 0 || reported[d] || slices.Equal(was.Body, d.Body) {
			continue
		}
		drops, dropped := matches(e.now, d.Span, r.drop), matches(e.old, was.Span, r.drop)
		if len(drops) <= len(dropped) || len(matches(e.now, d.Span, r.handle)) >= len(matches(e.old, was.Span, r.handle)) {
			continue
		}
		for _, m := range unmatched(drops, lineKey(e.now), tally(dropped, lineKey(e.old))) {
			if !explained(e.now, m) && e.now.DefAt(m.Start) == d && wasHandled(e.old.Code[was.Start:was.End], site{e.now, d}, m) {
				report(m.Start, swallowed)
			}
		}
	}
	clear(reported)
	for _, expr := range r.insecure {
		for _, m := range introduced(p, e, expr, moved) {
			if !reported[e.now.DefAt(m.Start)] && isForced(e.now, m) {
				report(m.Start, "certificate checks are switched off; keep them on")
			}
		}
	}
}

// matches returns the matches in part of a file that start outside strings.
func matches(f *syntax.File, in syntax.Span, expr *regexp.Regexp) (spans []syntax.Span) {
	for _, m := range expr.FindAllStringIndex(f.Code[in.Start:in.End], -1) {
		if !f.InString(in.Start + m[0]) {
			spans = append(spans, syntax.Span{Start: in.Start + m[0], End: in.Start + m[1]})
		}
	}
	return spans
}

// introduced returns the matches that a file gained, less those that moved in from
// another. moved keeps, for each pattern, the keys of those that any file lost.
func introduced(p *Pass, e *edit, expr *regexp.Regexp, moved map[*regexp.Regexp]map[string]int) []syntax.Span {
	all := func(f *syntax.File) []syntax.Span { return matches(f, syntax.Span{End: len(f.Code)}, expr) }
	now := all(e.now)
	if len(now) == 0 {
		return nil
	}
	old := all(e.old)
	if len(now) <= len(old) {
		return nil
	}
	if moved[expr] == nil {
		moved[expr] = map[string]int{}
		for _, other := range p.edits() {
			if other.old.Lang == e.now.Lang && other.old.Code != "" {
				for _, m := range unmatched(all(other.old), lineKey(other.old), tally(all(other.now), lineKey(other.now))) {
					moved[expr][lineKey(other.old)(m)]++
				}
			}
		}
	}
	gained := unmatched(now, lineKey(e.now), tally(old, lineKey(e.old)))
	return unmatched(gained, lineKey(e.now), moved[expr])
}

// around returns a match's lines and as many before them.
func around(text string, m syntax.Span, before int) string {
	const reach = 1000 // on a longer line, each of many matches would cost the whole of it
	from := max(0, m.Start-reach)
	text, m = text[from:min(len(text), m.End+reach)], syntax.Span{Start: m.Start - from, End: m.End - from}
	start := m.Start
	for range before + 1 {
		start = max(0, strings.LastIndexByte(text[:start], '\n'))
	}
	rest, _, _ := strings.Cut(text[m.End:], "\n")
	return text[start : m.End+len(rest)]
}

// lineKey tells one of a file's matches from another by its line and the one above.
func lineKey(f *syntax.File) func(syntax.Span) string {
	return func(m syntax.Span) string { return strings.Join(strings.Fields(around(f.Code, m, 1)), "") }
}

func tally[T any](items []T, key func(T) string) map[string]int {
	keys := map[string]int{}
	for _, item := range items {
		keys[key(item)]++
	}
	return keys
}

// unmatched uses up the known keys and returns the items left over.
func unmatched[T any](items []T, key func(T) string, known map[string]int) (rest []T) {
	for _, item := range items {
		k := key(item)
		if known[k]--; known[k] < 0 {
			rest = append(rest, item)
		}
	}
	return rest
}

// explained reports whether a match has a comment in or beside it. A ponytail:
// comment is left to waive the finding, so that the user hears of it.
func explained(f *syntax.File, m syntax.Span) bool {
	text := around(f.Text, m, 1)
	return text != around(f.Code, m, 1) && !strings.Contains(strings.ToLower(text), "ponytail:")
}

// wasHandled reports whether the call whose error is dropped is one that the function already made, and kept the error of.
func wasHandled(old string, now site, m syntax.Span) bool {
	text := around(now.file.Code, m, 0)
	inline := discards(text)
	if !inline {
		text = around(now.file.Code, m, 2) // a handler comes after its call
	}
	for at, word := range syntax.Words(text) {
		if strings.HasPrefix(text[at+len(word):], "(") {
			if was := keptCalls(old, word); was > 0 && (!inline || keptCalls(now.file.Code[now.Start:now.End], word) < was) {
				return true
			}
		}
	}
	return !strings.Contains(text, "(")
}

// keptCalls counts the lines that call a function and do not discard its result.
func keptCalls(code, name string) (n int) {
	for line := range strings.Lines(code) {
		n += count(strings.Contains(line, name+"(") && !discards(line))
	}
	return n
}

func discards(line string) bool {
	return slices.ContainsFunc([]string{"_ =", "_ :=", ".ok()", ".unwrap_or"}, func(s string) bool { return strings.Contains(line, s) })
}

// isForced reports whether a switch is about TLS, and is not behind an option that asks for it.
func isForced(f *syntax.File, m syntax.Span) bool {
	lines := strings.Split(strings.ToLower(around(f.Code, m, 20)), "\n")
	depth := math.MaxInt
	for _, line := range slices.Backward(lines) { // its own line, then those that it is indented under
		code := strings.TrimLeft(line, " \t")
		if code == "" || len(line)-len(code) >= depth {
			continue
		}
		depth = len(line) - len(code)
		keyword, _, _ := strings.Cut(strings.TrimPrefix(code, "} "), " ")
		asks := strings.Contains(code, "insecure") || strings.Contains(code, "verif") || strings.Contains(code, "signed")
		if asks && slices.Contains([]string{"if", "else", "elif", "case"}, keyword) || keyword == "def" && strings.Contains(code, "verify=false") {
			return false
		}
	}
	return f.Lang != syntax.Python || slices.ContainsFunc([]string{"requests", "http", "ssl", "urllib", "boto", "session"}, func(word string) bool {
		return strings.Contains(f.Code, word)
	})
}
