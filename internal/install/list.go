package install

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const space = " \t\r\n"

// A list is a JSON object or array seen as a sequence of items. Adding an item and removing it
// again leaves every other byte, comments and commas included, where it was.
type list struct{ *hujson.Value }

// layout is how a list sets out its items.
type layout struct {
	newline string // empty for a list on one line
	indent  string // of the line on which the list opens
	step    string // one more level
}

// len is zero for a value that is no list.
func (l list) len() int {
	switch v := l.Value.Value.(type) {
	case *hujson.Object:
		return len(v.Members)
	case *hujson.Array:
		return len(v.Elements)
	}
	return 0
}

// item returns the first and last value of an item: a member's name and value, or an element twice.
func (l list) item(i int) (first, last *hujson.Value) {
	if obj, ok := l.Value.Value.(*hujson.Object); ok {
		return &obj.Members[i].Name, &obj.Members[i].Value
	}
	element := &l.Value.Value.(*hujson.Array).Elements[i]
	return element, element
}

// gap is the space and comments before item i, or before the closing bracket when i is len.
func (l list) gap(i int) *hujson.Extra {
	if i < l.len() {
		first, _ := l.item(i)
		return &first.BeforeExtra
	}
	if obj, ok := l.Value.Value.(*hujson.Object); ok {
		return &obj.AfterExtra
	}
	return &l.Value.Value.(*hujson.Array).AfterExtra
}

// inner returns the layout of the items of a list that opens on a line with the given layout.
func (l list) inner(outer layout) layout {
	n := l.len()
	for i := n - 1; i >= 0; i-- {
		_, end := splitGap(*l.gap(i))
		if newline, indent := splitBreak(end); newline != "" {
			return layout{newline, indent, outer.step}
		}
	}
	comments, end := splitGap(*l.gap(n))
	if newline, indent := splitBreak(end); newline != "" {
		return layout{newline, indent + outer.step, outer.step}
	}
	if n == 0 && comments == "" && outer.newline != "" {
		return layout{outer.newline, outer.indent + outer.step, outer.step}
	}
	return layout{}
}

// add appends a value, under the given name if the list is an object, and returns it.
func (l list) add(name string, value hujson.ValueTrimmed, outer layout) list {
	n, in := l.len(), l.inner(outer)
	comments, end := splitGap(*l.gap(n))
	if n == 0 && in.newline != "" && !strings.Contains(end, "\n") {
		end = outer.newline + outer.indent
	}
	added := hujson.Value{Value: value}
	if n > 0 {
		if _, last := l.item(n - 1); last.AfterExtra != nil {
			added.AfterExtra = hujson.Extra{} // hujson's sign for a trailing comma
		}
	}
	switch v := l.Value.Value.(type) {
	case *hujson.Object:
		if in.newline != "" {
			added.BeforeExtra = hujson.Extra(" ")
		}
		v.Members = append(v.Members, hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}, Value: added})
	case *hujson.Array:
		v.Elements = append(v.Elements, added)
	}
	*l.gap(n), *l.gap(n + 1) = hujson.Extra(comments+in.newline+in.indent), hujson.Extra(end)
	_, last := l.item(n)
	return list{last}
}

// remove deletes item i. Comments before it and inside it stay behind.
func (l list) remove(i int) {
	first, last := l.item(i)
	lead, next := string(first.BeforeExtra), string(*l.gap(i + 1))
	trailingComma, wasLast := last.AfterExtra != nil, i == l.len()-1
	first.BeforeExtra = nil
	inside := commentsIn(last)
	if first != last {
		inside = commentsIn(first) + inside
	}
	kept, _ := splitGap(hujson.Extra(lead))
	switch {
	case inside != "":
		kept = lead + inside
	case i == 0 && !wasLast && blank(next):
		kept, next = lead, ""
	case !hujson.Extra(kept).IsValid() && !strings.HasPrefix(strings.TrimLeft(next, "\r"), "\n"):
		kept = lead // a line comment needs its line end
	}
	switch v := l.Value.Value.(type) {
	case *hujson.Object:
		v.Members = slices.Delete(v.Members, i, i+1)
	case *hujson.Array:
		v.Elements = slices.Delete(v.Elements, i, i+1)
	}
	gap := kept + next
	switch {
	case l.len() == 0 && blank(gap):
		gap = ""
	case wasLast && i > 0:
		_, previous := l.item(i - 1)
		if trailingComma {
			previous.AfterExtra = append(hujson.Extra{}, previous.AfterExtra...)
		} else {
			gap, previous.AfterExtra = string(previous.AfterExtra)+gap, nil
		}
	}
	*l.gap(i) = hujson.Extra(gap)
}

// commentsIn returns every gap in and around v that holds a comment.
func commentsIn(v *hujson.Value) string {
	var found strings.Builder
	keep := func(gap hujson.Extra) {
		if !gap.IsStandard() {
			found.Write(gap)
		}
	}
	for v := range v.All() {
		keep(v.BeforeExtra)
		if _, literal := v.Value.(hujson.Literal); !literal {
			keep(*list{v}.gap(list{v}.len()))
		}
		keep(v.AfterExtra)
	}
	return found.String()
}

// splitGap cuts a gap before the space that leads up to the next token: from the last line break
// after its comments, or else all the space after them.
func splitGap(gap hujson.Extra) (comments, end string) {
	cut := len(bytes.TrimRight(gap, space))
	if i := bytes.LastIndexByte(gap, '\n'); i >= cut {
		cut = len(bytes.TrimSuffix(gap[:i], []byte("\r")))
	}
	return string(gap[:cut]), string(gap[cut:])
}

// splitBreak cuts the end of a gap into its line break, if any, and the indentation after it.
func splitBreak(end string) (newline, indent string) {
	i := strings.IndexByte(end, '\n') + 1
	return end[:i], end[i:]
}

func blank(s string) bool { return strings.Trim(s, space) == "" }
