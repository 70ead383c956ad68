package prose

import (
	"iter"
	"strings"
)

// unfenced yields the lines of a Markdown text, with one of elided in the place of each block of code.
func unfenced(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			var line string
			line, text, _ = strings.Cut(text, "\n")
			if before, fence := opensFence(line); fence != "" {
				line, text = before+elided, skipFence(text, fence)
			}
			if !yield(line) {
				return
			}
		}
	}
}

// Ticks counts a plan's tasks, which are the boxes of its outermost list, and those that are ticked.
func Ticks(plan string) (ticked, tasks int) {
	outermost := len(plan)
	for line := range unfenced(plan) {
		item := strings.TrimLeft(line, " \t")
		box := strings.ToLower(strings.TrimLeft(item, "-*+.)0123456789 \t"))
		if box == strings.ToLower(item) || !strings.HasPrefix(box, "[ ]") && !strings.HasPrefix(box, "[x]") {
			continue
		}
		indent := len(line) - len(item)
		if indent < outermost {
			outermost, ticked, tasks = indent, 0, 0
		}
		if indent == outermost {
			if tasks++; box[1] == 'x' {
				ticked++
			}
		}
	}
	return ticked, tasks
}
