package review

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/syntax"
)

// debug finds what was put in to look at the code, and left there.
func debug(p *Pass) {
	for e, m := range introducedCode(p, func(f *syntax.File) []syntax.Pattern { return f.Lang.Pauses }) {
		// A member, a definition or a value by that name is something else, and a tool may offer a debugger on request.
		in, before := e.now.DefAt(m.Start), strings.TrimRight(e.now.Code[:m.Start], " \t")
		name, _, _ := strings.Cut(strings.TrimRight(e.now.Source(m), ";} \t\r\n"), "(")
		name = strings.TrimSuffix(name, "!")
		isWord := !strings.Contains(e.now.Source(m), "(") && before != "" && !strings.ContainsAny(before[len(before)-1:], "\n;{})")
		if _, defined := e.now.Globals[name]; !defined && !isWord && !strings.HasSuffix(before, ".") && (in == nil || in.At != m.Start) &&
			!onRequest(e.now, m) && !isExample(e.now.Path) {
			f := aboutCode(e.now, m, prose.Quote(name)+" is left over from debugging; delete it")
			f.Subject = name
			p.Report(f, !e.now.Test || !e.now.Lang.Static)
		}
	}
	for e, m := range introducedCode(p, func(f *syntax.File) []syntax.Pattern { return []syntax.Pattern{f.Lang.Focuses}[:count(f.Test)] }) {
		name := strings.Trim(e.now.Source(m), " \t(\"'`")
		f := aboutCode(e.now, m, prose.Quote(name)+" keeps the other tests from running; drop the focus")
		f.Subject = name
		p.Report(f, true)
	}
	for e := range p.subjects() {
		if !isExample(e.now.Path) {
			tracingPrints(p, e)
		}
	}
}

// onRequest reports whether code is under a condition or in a function that is there for debugging.
func onRequest(f *syntax.File, m syntax.Span) bool {
	const asked syntax.Pattern = `debug|verbos|trace|pdb|\bdev\b|development|isdev`
	own := true
	for line := range enclosing(f, m) {
		if own && strings.HasPrefix(line, "if") {
			line, _, _ = strings.Cut(line, strings.ToLower(f.Code[m.Start:m.Start+3]))
		} else if own {
			line = ""
		}
		if own = false; asked.Matches(line) {
			return true
		}
	}
	d := f.DefAt(m.Start)
	return d != nil && asked.Matches(strings.ToLower(d.FullName()+d.Variant)) || asked.Matches(stem(f.Path))
}

func tracingPrints(p *Pass, e *edit) {
	const (
		marked syntax.Pattern = `^"\W*(?:DEBUG|DBG|XXX|HERE|TRACE)\b|^"\W*\[[\w -]+[ _-]DEBUG\]|^"\s*(?i:[\[(]debug\b|debug ?[:>\]]|(?:got|reached|made it|i am|i'm) (?:to )?here\b|here\W*\d*$|` +
			`>>> ?\w|(?:entering|entered|inside|in) \w+(?:\(\)|$))`
		raw   syntax.Pattern = `%[+#]v|:#?\?\}` // a format that is not meant for users
		shows syntax.Pattern = `(?i)print|show|display|dump|render|log|report|output|write|emit|echo|main|run|list|help|usage|warn|info|cmd|command`
	)
	prints := func(f *syntax.File) (found []syntax.Stmt) {
		for _, b := range f.Blocks {
			for _, s := range b.Stmts {
				if f.Lang.Prints.Matches(f.Code[s.Start:min(s.End, s.Start+40)]) && !f.InTest(s.Start) {
					found = append(found, s)
				}
			}
		}
		return found
	}
	now := prints(e.now)
	if now == nil {
		return
	}
	had := prints(p.formerly(e))
	// In a file that speaks to its user, a bare value may be what they asked for.
	speaks := e.now.Runs && e.now.Scope == e.now.Path && !e.now.Lang.Static || isScript(e.now) || isUnder(e.now.Path, "cli", "cmd", "commands") ||
		syntax.Listed("cli console logger log repl", stem(e.now.Path))
	others := slices.ContainsFunc(now, func(s syntax.Stmt) bool { return !e.wrote(s.Span) })
	// Nobody is shown a record of variables, though a file that did so before may keep its log that way.
	logs := e.created && !syntax.Pattern(`\blog(?:ger)?\.(?:debug|info)\(`).Matches(e.now.Code) || !e.created && slices.ContainsFunc(had, showsRecord)
	words := func(s syntax.Stmt) (text string) { // a formatter leaves these as they were
		for _, t := range s.Tokens {
			text += t.Text + " "
		}
		return text
	}
	for _, s := range unmatched(now, words, tally(had, words)) {
		if !e.wrote(s.Span) || onRequest(e.now, s.Span) {
			continue
		}
		in := e.now.DefAt(s.Start)
		labelled, bare := showsValues(s)
		labelled = labelled || in != nil && namesItsPlace(s, in)
		silent := in != nil && len(in.Stmts) > 1 && !shows.Matches(in.FullName())
		spoken := others && !raw.Matches(e.now.Source(s.Span))
		if slices.ContainsFunc(s.Tokens, func(t syntax.Token) bool { return marked.Matches(t.Text) }) || !logs && showsRecord(s) ||
			!speaks && !spoken && silent && (labelled || bare && slices.ContainsFunc(in.Stmts, func(next syntax.Stmt) bool { return next.Start > s.End && !isFixed(next) })) {
			f := aboutCode(e.now, s.Span, "this print only traces the code; delete it")
			f.Cut = e.now.Lines(s.Span)
			f.Subject, _, _ = strings.Cut(e.now.Source(s.Span), "(")
			p.Report(f, false)
		}
	}
}

// showsValues says whether a print has only variables: bare, or labelled with their own names.
func showsValues(s syntax.Stmt) (labelled, bare bool) {
	const filler syntax.Pattern = `^(?i:[a-z]|called|with|got|is|value|current|before|after|input|result)$` // says nothing; a letter is of a format, as in %v
	names, args := map[string]bool{}, s.Tokens[max(0, slices.IndexFunc(s.Tokens, func(t syntax.Token) bool { return t.Text == "(" })):]
	for _, t := range args {
		if t.Class != syntax.Literal && t.Class != syntax.Sign {
			names[strings.ToLower(t.Text)] = true
		}
	}
	for _, t := range args {
		if strings.HasPrefix(t.Text, `"  `) || strings.HasPrefix(t.Text, `"- `) { // an item of a list
			return false, false
		}
		for _, word := range syntax.Words(t.Text[:count(t.Class == syntax.Literal)*len(t.Text)]) {
			if names[strings.ToLower(word)] {
				labelled = true
			} else if !filler.Matches(word) {
				return false, false
			}
		}
	}
	hasLocal := slices.ContainsFunc(args, func(t syntax.Token) bool { return t.Class == syntax.Local })
	isError := names["err"] || names["e"] || names["error"] || names["exc"]
	return labelled && hasLocal && !isError, hasLocal && !isError
}

// showsRecord reports whether a print has a label, and then a record of variables that tells of no failure.
func showsRecord(s syntax.Stmt) bool {
	const start, fails syntax.Pattern = `^[\w .]+\( "[^{]* , \{ `, `(?i)err|fail|warn`
	shape := s.Shape()
	return start.Matches(shape) && strings.Contains(shape, " @v") && !fails.Matches(shape)
}

// namesItsPlace reports whether a short print starts with the name of the function that it is in, as in "[total] got" or "total called".
func namesItsPlace(s syntax.Stmt, in *syntax.Def) bool {
	const (
		tagged syntax.Pattern = `(?i)^"\W*(?:\[(?:\w+\.)?NAME\]|(?:\w+\.)?NAME(?:\(\))?:? (?:called|start(?:ed)?|entered|input|args|params|result|returning)\b)`
		fails  syntax.Pattern = `(?i)err|fail|warn|cannot|could not|unable`
	)
	return slices.ContainsFunc(s.Tokens, func(t syntax.Token) bool { return t.Class == syntax.Literal && tagged.About(in.Name).Matches(t.Text) }) &&
		!slices.ContainsFunc(s.Tokens, func(t syntax.Token) bool { return fails.Matches(t.Text) })
}
