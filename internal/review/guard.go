package review

import (
	"strings"

	"github.com/stile/stile/internal/syntax"
)

// guard finds where a change cut too far.
func guard(p *Pass) {
	swallowedErrors(p)
	insecureSwitches(p)
	silencedTools(p)
	lostLabels(p)
	lostTests(p)
}

// insecureSwitches finds certificate checks that are switched off, other than by an option that asks for it.
func insecureSwitches(p *Pass) {
	told := map[site]bool{}
	for e, m := range introducedCode(p, func(f *syntax.File) []syntax.Pattern { return f.Lang.Insecure }) {
		in, tls := site{e.now, e.now.DefAt(m.Start)}, e.now.Lang.TLS
		if !told[in] && !e.now.InTest(m.Start) && !isOptedInto(e.now, m) && (tls == "" || tls.Matches(e.now.Code)) {
			told[in] = true
			p.Report(aboutCode(e.now, m, "certificate checks are switched off; keep them on"), true)
		}
	}
}

func isOptedInto(f *syntax.File, m syntax.Span) bool {
	for line := range enclosing(f, m) {
		keyword, _, _ := strings.Cut(strings.TrimPrefix(line, "} "), " ")
		asks := strings.Contains(line, "insecure") || strings.Contains(line, "verif") || strings.Contains(line, "signed")
		if asks && syntax.Listed("if else elif case", keyword) {
			return true
		}
	}
	d := f.DefAt(m.Start) // an option's default
	return d != nil && strings.Contains(d.Signature, "=") && strings.Contains(strings.ToLower(f.Code[d.Start:headEnd(d)]), "verify=false")
}

func headEnd(d *syntax.Def) int {
	if len(d.Stmts) == 0 {
		return d.End
	}
	return d.Stmts[0].Start
}

// silencedTools finds suppressions that give no reason, unless the project has a habit of them.
func silencedTools(p *Pass) {
	// The name of a rule on size, style or a library without types is its reason.
	const style syntax.Pattern = `^(?:[\w:@/-]*(?i:too.many|too.long|excessive|complexity|cyclo|cognit|funlen|max-|cast_|needless_|redundant_|naming|camel|snake_case|large_enum|variant_names|if_let|control-regex|large_err|prop-types|constant-condition|array-index-key|unused_mut)[\w-]*[, ]*|type: ?ignore\[import[\w-]*\]|(?i:e402|e501|c901|plr09\d+|n8\d+|lll)[, ]*)+$`
	told := map[string]bool{}
	key := func(f *syntax.File, s syntax.Suppression) string { return s.Rules + lineKey(f, s.Span) }
	for e, s := range introduced(p, (*syntax.File).Suppressions, key) {
		// One of each rule in a file is enough to say.
		if id := e.now.Path + " " + s.Rules; !s.Reason && !style.Matches(s.Rules) && !told[id] && !e.now.InTest(s.Start) && !isExample(e.now.Path) {
			if told[id] = true; silencesByHabit(p, e, s) {
				continue
			}
			rule, _, _ := strings.Cut(strings.NewReplacer(" ", "", "@", "").Replace(s.Rules), ",")
			what := "a check"
			if isPlainWord(rule) {
				what += " (" + rule + ")"
			}
			f := aboutCode(e.now, e.now.LineSpan(e.now.Line(s.Start)), what+" is suppressed with no reason; fix what it reports, or say why")
			f.onSuppression = true
			p.Report(f, false)
		}
	}
}
