package prose

import (
	"encoding/json"
	"strings"
	"unicode"
)

// decoration is what Markdown and spacing may put around the marker's words.
const decoration = "*_`~ \t\r\n\u00a0\u3000"

// Passes reports whether a message's last verdict is PONYTAIL: PASS.
// A negated pass is no pass.
func Passes(message string) bool {
	last := lastVerdict(message)
	return last.word == "pass" && !negated(last.before, last.after)
}

// A marker is a verdict in a message, in lower case, with what is near it and the rest of its line.
type marker struct{ before, word, after, rest string }

// lastVerdict leaves out those in fenced code or a source comment.
func lastVerdict(message string) (last marker) {
	for text := strings.ToLower(message); text != ""; {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		line, fence := opensFence(line)
		if fence != "" {
			text = skipFence(text, fence)
		}
		for at := 0; ; at++ {
			i := strings.Index(line[at:], "ponytail")
			if i < 0 {
				break
			}
			at += i
			before := line[max(0, at-reach):at]
			before = before[strings.LastIndex(before, `\n`)+1:] // a line break in JSON
			word, after := verdict(line[at:min(at+reach, len(line))] + "\n" + text[:min(reach, len(text))])
			if word == "" || before != "n" && before != "" && isAlnum(before[len(before)-1]) || inComment(before, after) {
				continue
			}
			if note, ok := strings.CutPrefix(after, " "); ok && note != "" && note[0] > unicode.MaxASCII {
				after = "" // a note on what was cut; an ending that negates the marker would touch it
			}
			last = marker{before, word, after, line[at:]}
		}
	}
	return last
}

// OnlyMarker reports whether a message is the marker and, at most, a short note on what was cut.
func OnlyMarker(message string) bool {
	text := strings.ToLower(strings.TrimSpace(message))
	before, rest, _ := strings.Cut(text, "ponytail")
	word, _ := verdict("ponytail" + rest)
	return word != "" && len(text) <= reach && strings.IndexFunc(before, unicode.IsLetter) < 0
}

// verdict reads "ponytail: pass" or "ponytail: fail" off the start of text.
func verdict(text string) (word, after string) {
	text = strings.TrimLeft(strings.TrimPrefix(text, "ponytail"), decoration)
	after = strings.TrimPrefix(strings.TrimPrefix(text, ":"), "：")
	if after == text {
		return "", ""
	}
	after = strings.TrimLeft(after, decoration)
	for _, word := range []string{"pass", "fail", "not pass"} {
		if rest, ok := strings.CutPrefix(after, word); ok {
			if rest = strings.TrimPrefix(rest, "ed"); rest == "" || !isAlnum(rest[0]) && !strings.HasPrefix(rest, "-through") {
				return word, rest
			}
		}
	}
	return "", ""
}

// inComment tells a source comment from Markdown. "#" and "--" are also a heading and a dash, so they open a
// comment only where a sentence runs on through the verdict or, for "#", where code or indentation comes first.
func inComment(before, after string) bool {
	if containsAny(" "+before, []string{" //", "\t//", "`//", ";//", " /*", "\t/*", "`/*", "<!--"}) {
		return true
	}
	runsOn := len(after) > 1 && after[0] == ' ' && isAlnum(after[1])
	before = strings.TrimRight(before, " \t")
	if lead, ok := strings.CutSuffix(before, "#"); ok {
		return !strings.HasSuffix(lead, "#") && (runsOn || lead != "" && lead != "> ")
	}
	return runsOn && strings.HasSuffix(before, "--")
}

// IsJSON reports whether an answer is one JSON object or array and nothing else, a code fence around it aside.
func IsJSON(answer string) bool {
	answer = strings.TrimSpace(strings.TrimPrefix(answer, "\ufeff"))
	if inner, ok := strings.CutSuffix(answer, "```"); ok && strings.HasPrefix(inner, "```") {
		_, inner, _ = strings.Cut(inner, "\n")
		answer = strings.TrimSpace(inner)
	}
	return strings.IndexAny(answer, "{[") == 0 && json.Valid([]byte(answer))
}
