package prose

import (
	"slices"
	"strings"
	"unicode"
)

// The phrases below are matched against spaced text, so their spaces are word boundaries.
var (
	// clauseBreaks end the reach of a negation.
	clauseBreaks = []string{
		" | ", " , ", " but ", " so ", " then ", " because ",
		" and use ", " and run ", " and start ", " and do ", " and call ", " and invoke ", " and go ", " and try ", " and report ",
	}
	// negators refuse what comes after them.
	negators = []string{
		" not ", "n't ", " dont ", " cant ", " wont ", " cannot ", " no ", " never ", " neither ", " nor ", " without ", " w/o ",
		" instead of ", " rather than ", " unable ", " stop ", " quit ", " skip ", " skipping ", " avoid ", " avoiding ",
		" forget ", " cancel ", " disable ", " refrain ", " hold off ", " except ",
		" nicht ", " kein ", " keinen ", " ohne ", " pas ", " sans ", " sin ", " não ", " sem ", " не ", " без ",
		"不", "别", "別", "勿", "无需", "无须", "無需", "禁止", "停止", "跳过", "避免", "没必要",
	}
	// idioms hold a negator and refuse nothing.
	idioms = []string{
		"n't forget ", " dont forget ", " not forget ", " never forget ", "n't skip ", " not skip ", " never skip ",
		"n't hesitate ", " not hesitate ", "n't mind ", " why not ", " why don't ", " not only ",
		"别忘", "別忘", "不要忘", "不妨", "不如", "特别", "分别",
	}
	// dismissals refuse what comes just before them: "ulw-plan is not needed".
	dismissals = []string{
		" is not ", " isn't ", " is unnecessary ", " is overkill ", " was not ", " wasn't ", " not needed ", " not required ",
		" should not ", " shouldn't ", " must not ", " won't ", " will not ", " cannot ", " can't ", " does not ", " doesn't ", " nicht ",
	}
	// endings do so in Japanese, Korean and Chinese, a few characters after it.
	endings = []string{"ない", "わず", "せず", "なし", "無し", "ません", "やめ", "使うな", "抜き", "不要", "不用", "不需要", "禁止", "말고", "말아", "지 마", "지마", "없", "않", "빼고"}
)

// negated reports whether the clause around a name refuses it.
func negated(before, after string) bool {
	sentence := before[max(strings.LastIndex(before, ". "), strings.LastIndexByte(before, '\n'))+1:]
	before, after = spaced(sentence), spaced(after[:min(len(after), 48)])
	start := 0
	for _, brk := range clauseBreaks {
		if brk == " , " && spansCommas(before) {
			continue
		}
		if i := strings.LastIndex(before, brk); i >= 0 {
			start = max(start, i+len(brk)-1)
		}
	}
	clause := before[start:]
	for _, idiom := range idioms {
		clause = strings.ReplaceAll(clause, idiom, " ")
	}
	near := []rune(after[:strings.IndexAny(after+"|", "|,")])
	return containsAny(clause, negators) || containsAny(string(near[:min(10, len(near))]), endings) ||
		slices.ContainsFunc(dismissals, func(d string) bool { return strings.HasPrefix(after, d) })
}

// spansCommas reports whether the sentence's commas set off a list or an aside rather than clauses:
// "don't use a, b or NAME", "never, ever, use NAME".
func spansCommas(before string) bool {
	sentence := before[strings.LastIndex(before, "|")+1:]
	return strings.HasSuffix(sentence, " or ") || containsAny(sentence, []string{" do not , ", " don't , ", " never , "})
}

// spaced rewrites text as words with one space around each, "," for a comma and "|" for any stronger stop.
func spaced(text string) string {
	var b strings.Builder
	b.Grow(len(text) + 16)
	for _, swap := range [][2]string{{" - ", ";"}, {" -- ", ";"}, {"’", "'"}} {
		text = strings.ReplaceAll(text, swap[0], swap[1])
	}
	for i, r := range text {
		inWord := r == '.' && i+1 < len(text) && isAlnum(text[i+1]) || r == ':' && i+1 == len(text) // main.go, /skill:name
		switch {
		case r == ' ', 'a' <= r && r <= 'z':
			b.WriteByte(byte(r))
		case strings.ContainsRune(",，、", r):
			b.WriteString(" , ")
		case !inWord && strings.ContainsRune(".;:!?()|\n—–。；：！？（）", r):
			b.WriteString(" | ")
		case inWord, unicode.IsLetter(r), unicode.IsDigit(r), strings.ContainsRune("'/-", r):
			b.WriteRune(r)
		default:
			b.WriteByte(' ')
		}
	}
	return " " + strings.Join(strings.Fields(b.String()), " ") + " "
}

func containsAny(text string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(text, p) })
}
