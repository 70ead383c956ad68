package checks

import (
	"slices"
	"strings"

	"github.com/stile/stile/internal/repo"
	"github.com/stile/stile/internal/review"
	"github.com/stile/stile/internal/syntax"
)

// traces finds new prints that tell a user nothing. None is sure.
func traces(p *review.Pass, e *repo.Edit) {
	f, old := e.After, prints(e.Before)
	// A file that showed records before may keep its log that way, and so may a new one that has no logger.
	logsRecords := slices.ContainsFunc(old, func(s syntax.Span) bool { return showsRecord(e.Before.Tokens(s)) }) ||
		e.Created && !syntax.Pattern(`\blog(?:ger)?\.(?:debug|info)\(`).Matches(f.Code)
	for _, s := range newSpans(e, prints) {
		if !e.Wrote(s) || isOnRequest(f, s.Start) {
			continue
		}
		var evidence string
		switch tokens := f.Tokens(s); {
		case isLogLevel(p, f, s):
			continue
		case slices.ContainsFunc(tokens, isMarkedAsTrace):
			evidence = "is marked as a trace"
		case !logsRecords && showsRecord(tokens):
			evidence = "dumps a record of variables"
		default:
			continue
		}
		finding := review.AboutCode(f, s, "this print "+evidence)
		finding.Cut = f.Lines(s)
		finding.Subject, _, _ = strings.Cut(f.Source(s), "(")
		p.Report(finding, false)
	}
}

// prints returns the statements of the product that print.
func prints(f *repo.File) (found []syntax.Span) {
	for _, b := range f.Blocks {
		for _, s := range b.Stmts {
			if f.Lang.Prints.Matches(f.Code[s.Start:min(s.End, s.Start+40)]) && f.InProduct(s.Start) {
				found = append(found, s.Span)
			}
		}
	}
	return found
}

func isMarkedAsTrace(t syntax.Token) bool {
	const (
		label   syntax.Pattern = `^"\W*(?:(?:DEBUG|DBG|XXX|HERE|TRACE)\b|\[[\w -]+[ _-]DEBUG\])|^"\s*(?i:[\[(]debug\b|debug ?[:>\]])`
		arrival syntax.Pattern = `(?i)^"\s*(?:(?:got|reached|made it|i am|i'm) (?:to )?here\b|here\W*\d*$|(?:entering|entered|inside) \w+(?:\(\)|$))`
	)
	return t.Class == syntax.Literal && (label.Matches(t.Text) || arrival.Matches(t.Text))
}

// isLogLevel reports whether a print starts as those of several unchanged files do, up to a tag such as [DEBUG]. That is how the project logs.
func isLogLevel(p *review.Pass, f *repo.File, s syntax.Span) bool {
	const tagged syntax.Pattern = `^[\w.]+\(\W\[(DEBUG|TRACE)\]`
	const several = 3
	start, files := tagged.Find(f.Source(s)), 0
	if start == nil {
		return false
	}
	for _, text := range p.Holders(start[1], func(name string) bool { return f.Lang.Reads(name) && p.EditOf(name) == nil }) {
		if strings.Contains(text, start[0]) {
			files++
		}
		if files == several {
			return true
		}
	}
	return false
}

// showsRecord reports whether a print has a label, and then a record of variables that tells of no failure.
func showsRecord(tokens []syntax.Token) bool {
	const start syntax.Pattern = `^[\w .]+\( "[^{]* , \{ `
	const failure = "err error errors fail failed failure warn warning"
	text, hasLocal := spelling(tokens), slices.ContainsFunc(tokens, func(t syntax.Token) bool { return t.Class == syntax.Local })
	return start.Matches(text) && hasLocal && !hasAny(text, failure)
}
