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
		" aber ", " sondern ", " pero ", " sino ", " mais ", " mas ", " но ", "请用", "请使用", "請用", "先用", "直接用", "就用", "改用", "所以", "但",
	}
	// negators refuse what comes after them.
	negators = []string{
		" not ", "n't ", " dont ", " cant ", " wont ", " cannot ", " no ", " never ", " neither ", " nor ", " without ", " w/o ",
		" instead of ", " rather than ", " unable ", " stop ", " quit ", " skip ", " skipping ", " avoid ", " avoiding ",
		" forget ", " cancel ", " disable ", " refrain ", " hold off ", " except ",
		" nicht ", " kein ", " keinen ", " ohne ", " pas ", " sans ", " sin ", " não ", " sem ", " не ", " без ",
		" nie ", " niemals ", " nunca ", " jamás ", " jamais ", " non ", " senza ", " niet ", " geen ", " zonder ", " никогда ",
		"不要", "不用", "不必", "不需要", "不想", "不准", "不许", "不使用", "不走", "不跑", "不再", "不能用", "不该", "不应", "不建议",
		"别", "別", "勿", "无需", "无须", "無需", "禁止", "停止", "跳过", "避免", "没必要",
	}
	// idioms hold a negator and refuse nothing.
	idioms = []string{
		"n't forget ", " dont forget ", " not forget ", " never forget ", "n't skip ", " not skip ", " never skip ",
		"n't hesitate ", " not hesitate ", "n't mind ", " why not ", " why don't ", " not only ",
		"别忘", "別忘", "不要忘", "特别", "分别", "区别", "识别", "级别", "类别", "别的", "别名", "别人", "別の", "要不要",
	}
	// dismissals refuse what comes just before them: "ulw-plan is not needed".
	dismissals = []string{
		" is not ", " isn't ", " is unnecessary ", " is overkill ", " was not ", " wasn't ", " not needed ", " not required ",
		" should not ", " shouldn't ", " must not ", " won't ", " will not ", " cannot ", " can't ", " does not ", " doesn't ", " nicht ",
		" is too ", " would be overkill ", " no es ", " no hace falta ", " n'est pas ", " ist nicht ", " ist unnötig ", " não é ", " не ",
		" | no | ", " | no , ", " | no thanks ", " | not this time ", " | not now ", " , not this time ", " , no thanks ",
	}
	// closers do so at the end of its clause, as in German and Dutch.
	closers = []string{" nicht ", " nie ", " niemals ", " nicht mehr ", " niet ", " nicht verwenden ", " nicht benutzen ", " nicht nutzen "}
	// disuses do so anywhere later in its clause, in Japanese, Korean and Chinese, unless the name is one of the means.
	disuses = []string{
		"使わ", "使うな", "使いません", "用しない", "用せず", "用しません", "実行しない", "やめ", "不要", "いらない", "要らない", "いりません", "必要ない", "必要ありません", "禁止",
		"쓰지", "사용하지", "실행하지", "돌리지", "필요 없", "필요없", "금지",
		"别用", "別用", "不用", "不需要", "不必", "没必要", "算了",
	}
	// means follow a name that is the way to do something: any later negation is about that thing.
	means = []string{"で", "を使って", "を使い", "を使用して", "を実行して", "으로", "로", "을 사용해", "을 사용하여", "을 써", "을 이용해", "来", "规划", "计划", "做", "帮", "把", "给"}
	// withouts refuse a name that they directly follow.
	withouts = []string{"とは言えな", "ではあり", "ではない", "なし", "無し", "抜き", "ではなく", "じゃなく", "でやらない", "は無し", "はなし", "없이", "말고", "빼고", "은 빼", "은 말", "은 하지", "으로 하지", "하지"}
)

// negated reports whether the clause around a name refuses it.
func negated(before, after string) bool {
	sentence := before[max(strings.LastIndex(before, ". "), strings.LastIndexByte(before, '\n'))+1:]
	before, after = spaced(sentence), spaced(after)
	start := 0
	for _, brk := range clauseBreaks {
		if brk == " , " && spansCommas(before) {
			continue
		}
		if i := strings.LastIndex(before, brk); i >= 0 {
			start = max(start, i+len(strings.TrimSuffix(brk, " ")))
		}
	}
	clause := before[start:]
	for _, idiom := range idioms {
		clause = strings.ReplaceAll(clause, idiom, " ")
	}
	return containsAny(clause, negators) || refusedAfter(after)
}

// refusedAfter reports whether the spaced text that follows a name refuses it.
func refusedAfter(after string) bool {
	clause := after[:strings.IndexAny(after+"|", "|,")]
	clause, _, _ = strings.Cut(clause, " und ")
	next := strings.TrimSpace(clause)
	return startsWithAny(after, dismissals) || startsWithAny(next, withouts) ||
		strings.Count(next, " ") < 6 && slices.ContainsFunc(closers, func(closer string) bool { return strings.HasSuffix(clause, closer) }) ||
		containsAny(clause, disuses) && !startsWithAny(next, means)
}

func startsWithAny(text string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(p string) bool { return strings.HasPrefix(text, p) })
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
