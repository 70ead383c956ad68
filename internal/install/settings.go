package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/stile/stile/internal/host"
)

// maxBrackets bounds the parser's recursion.
const maxBrackets = 10_000

// settings is a host's JSON settings file, held so that an edit disturbs nothing around it.
type settings struct {
	bom    []byte
	text   []byte // as parsed, for positions
	root   hujson.Value
	layout layout
}

// entry is one of stile's handlers as found in a settings file.
type entry struct {
	host.Hook
	shadowed       bool // under a key that a later duplicate overrides
	group, handler list
}

// usersMatcher is the group's matcher if the user chose it, and otherwise empty.
func (e entry) usersMatcher() string {
	if host.IsOwnMatcher(e.Matcher) {
		return ""
	}
	return e.Matcher
}

// ownsMatcher reports whether the group's matcher is stile's to change: the user chose none, and has no handler there.
func (e entry) ownsMatcher() bool {
	return e.usersMatcher() == "" && list{member(e.group.Value, "hooks")}.len() == 1
}

// wasWritten reports whether the handler is one of these, under whatever matcher.
func (e entry) wasWritten(hooks []host.Hook) bool {
	return slices.ContainsFunc(hooks, func(h host.Hook) bool {
		return h.Event == e.Event && h.Command == e.Command && h.Timeout == e.Timeout
	})
}

// parseSettings reads JSON with or without a BOM, comments and trailing commas.
// A file that holds no value counts as an empty object.
func parseSettings(data []byte) (*settings, error) {
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxBrackets {
		return nil, fmt.Errorf("more than %d objects and arrays", maxBrackets)
	}
	text := bytes.TrimPrefix(data, []byte("\ufeff"))
	s := &settings{bom: data[:len(data)-len(text)], layout: layout{newline: "\n", step: "  "}}
	if bytes.Contains(text, []byte("\r\n")) {
		s.layout.newline = "\r\n"
	}
	// hujson refuses a line comment that ends the file, so it gets a line end that bytes takes off.
	s.text = slices.Concat(text, []byte("\n"))
	if hujson.Extra(s.text).IsValid() {
		if !hujson.Extra(text).IsValid() {
			text = slices.Concat(text, []byte(s.layout.newline))
		}
		s.text = slices.Concat(text, []byte("{}"+s.layout.newline+"\n"))
	}
	var err error
	if s.root, err = hujson.Parse(s.text); err != nil {
		problem := strings.TrimPrefix(err.Error(), "hujson: ")
		if !utf8.Valid(text) {
			problem += " (the file is not UTF-8)"
		}
		return nil, errors.New(problem)
	}
	if s.root.Value.Kind() != '{' {
		return nil, s.mistyped(&s.root, "the top level", '{')
	}
	if root := (list{&s.root}); root.len() > 0 {
		s.layout.step = cmp.Or(root.inner(s.layout).indent, s.layout.step)
	}
	return s, nil
}

func (s *settings) bytes() []byte {
	packed := s.root.Pack()
	return slices.Concat(s.bom, packed[:len(packed)-1])
}

func (s *settings) mistyped(v *hujson.Value, what string, want hujson.Kind) error {
	before := s.text[:v.StartOffset]
	kind := "an object"
	if want == '[' {
		kind = "an array"
	}
	return fmt.Errorf("line %d, column %d: %s must be %s",
		1+bytes.Count(before, []byte("\n")), len(before)-bytes.LastIndexByte(before, '\n'), what, kind)
}

// member returns the value that a host reads for a name, which is the last of that name, or nil.
func member(v *hujson.Value, name string) *hujson.Value {
	if v == nil {
		return nil
	}
	if obj, ok := v.Value.(*hujson.Object); ok {
		for i := len(obj.Members) - 1; i >= 0; i-- {
			if literal(&obj.Members[i].Name).String() == name {
				return &obj.Members[i].Value
			}
		}
	}
	return nil
}

// literal is empty for a missing value, an object or an array.
func literal(v *hujson.Value) hujson.Literal {
	if v == nil {
		return nil
	}
	l, _ := v.Value.(hujson.Literal)
	return l
}

// names counts the members of an object by name.
func names(v *hujson.Value) map[string]int {
	count := map[string]int{}
	filter(v, '{', func(name string, _ *hujson.Value) bool { count[name]++; return false })
	return count
}

// sweep calls drop for every command handler, last first, and removes those for which it is true.
// A group, event or "hooks" that this leaves empty goes too, unless original had it, or it
// overrides an earlier member of the same name, which would come back to life.
func (s *settings) sweep(original *settings, drop func(entry) bool) {
	var had *hujson.Value
	if original != nil {
		had = member(&original.root, "hooks")
	}
	tables, met := names(&s.root)["hooks"], 0
	filter(&s.root, '{', func(key string, events *hujson.Value) bool {
		if key != "hooks" {
			return false
		}
		met++
		count, seen := names(events), map[string]bool{}
		return filter(events, '{', func(event string, groups *hujson.Value) bool {
			overridden := seen[event]
			seen[event] = true
			shadowed := overridden || met > 1
			return filter(groups, '[', func(_ string, group *hujson.Value) bool {
				return filter(member(group, "hooks"), '[', func(_ string, handler *hujson.Value) bool {
					hook := host.Hook{
						Event:   event,
						Matcher: literal(member(group, "matcher")).String(),
						Command: literal(member(handler, "command")).String(),
						Timeout: int(literal(member(handler, "timeout")).Int()),
					}
					return literal(member(handler, "type")).String() == "command" &&
						drop(entry{hook, shadowed, list{group}, list{handler}})
				})
			}) && (overridden || count[event] == 1 && member(had, event) == nil)
		}) && tables == 1 && had == nil
	})
}

// filter removes the items of v for which drop is true, if v is of the given kind.
// It reports whether that emptied v.
func filter(v *hujson.Value, kind hujson.Kind, drop func(name string, item *hujson.Value) bool) bool {
	if v == nil || v.Value.Kind() != kind {
		return false
	}
	l := list{v}
	n := l.len()
	for i := n - 1; i >= 0; i-- {
		if name, item := l.item(i); drop(literal(name).String(), item) {
			l.remove(i)
		}
	}
	return n > 0 && l.len() == 0
}

// entries returns the handlers that are ours and that a host would read.
func (s *settings) entries(ours func(command string) bool) (found []entry) {
	s.sweep(nil, func(e entry) bool {
		if !e.shadowed && ours(e.Command) {
			found = append(found, e)
		}
		return false
	})
	slices.Reverse(found)
	return found
}

// set makes our handlers equal to want. One that is there already is changed where it stands, and
// keeps a timeout that the user chose, which is one that differs from what was written before.
func (s *settings) set(want, written []host.Hook, ours func(string) bool, original *settings) error {
	type slot struct{ event, matcher string }
	copies, present := map[slot]int{}, map[string]bool{}
	for _, e := range s.entries(ours) {
		copies[slot{e.Event, e.usersMatcher()}]++
	}
	s.sweep(original, func(e entry) bool {
		if !ours(e.Command) {
			return false
		}
		i := slices.IndexFunc(want, func(h host.Hook) bool { return h.Event == e.Event })
		if i < 0 || e.shadowed {
			return true
		}
		at := slot{e.Event, e.usersMatcher()}
		if copies[at]--; copies[at] > 0 {
			return true // the first copy stays
		}
		present[e.Event] = true
		if e.Command != want[i].Command {
			member(e.handler.Value, "command").Value = hujson.String(want[i].Command)
		}
		if timeout := member(e.handler.Value, "timeout"); timeout != nil && e.wasWritten(written) {
			timeout.Value = hujson.Int(int64(want[i].Timeout))
		}
		if e.Matcher != want[i].Matcher && e.ownsMatcher() {
			s.setMatcher(e.group, want[i].Matcher)
		}
		return false
	})
	for _, hook := range want {
		if !present[hook.Event] {
			if err := s.add(hook); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *settings) setMatcher(group list, matcher string) {
	if old := member(group.Value, "matcher"); old != nil {
		old.Value = hujson.String(matcher)
	} else {
		group.add("matcher", hujson.String(matcher), s.layout)
	}
}

// supply gives each of our handlers those of options that it lacks, each on one line, and takes the foreign ones away.
func (s *settings) supply(options map[string]any, foreign map[string]string, ours func(string) bool) {
	for _, e := range s.entries(ours) {
		filter(e.handler.Value, '{', func(name string, value *hujson.Value) bool {
			return foreign[name] != "" && foreign[name] == literal(value).String()
		})
		for _, name := range slices.Sorted(maps.Keys(options)) {
			if member(e.handler.Value, name) == nil {
				text, _ := json.Marshal(options[name]) // strings, and tables of them
				value, _ := hujson.Parse(text)
				e.handler.add(name, value.Value, s.layout)
			}
		}
	}
}

// add appends a group with one handler to the hook's event.
func (s *settings) add(hook host.Hook) error {
	at, outer := list{&s.root}, s.layout
	enter := func(child list) { at, outer = child, at.inner(outer) }
	open := func(name string, empty hujson.ValueTrimmed) error {
		v := member(at.Value, name)
		switch {
		case v == nil:
			v = at.add(name, empty, outer).Value
		case v.Value.Kind() == 'n':
			v.Value = empty
		case v.Value.Kind() != empty.Kind():
			return s.mistyped(v, fmt.Sprintf("%q", name), empty.Kind())
		}
		enter(list{v})
		return nil
	}
	if err := open("hooks", &hujson.Object{}); err != nil {
		return err
	}
	if err := open(hook.Event, &hujson.Array{}); err != nil {
		return err
	}
	enter(at.add("", &hujson.Object{}, outer))
	if hook.Matcher != "" {
		at.add("matcher", hujson.String(hook.Matcher), outer)
	}
	enter(at.add("hooks", &hujson.Array{}, outer))
	enter(at.add("", &hujson.Object{}, outer))
	at.add("type", hujson.String("command"), outer)
	at.add("command", hujson.String(hook.Command), outer)
	at.add("timeout", hujson.Int(int64(hook.Timeout)), outer)
	return nil
}

// withoutHooks returns data less our handlers. If nothing else differs from original, the file as
// it was before stile first edited it, the result is original itself: removal alone cannot know
// that an empty object was once spelled "{ }", null or not at all.
func withoutHooks(data, original []byte, ours func(string) bool) ([]byte, error) {
	s, err := parseSettings(data)
	if err != nil {
		return nil, err
	}
	var removed []host.Hook
	drop := func(e entry) bool {
		if !ours(e.Command) {
			return false
		}
		removed = append(removed, e.Hook)
		return true
	}
	was, _ := parseSettings(original) // nil for a damaged backup, which then tells us nothing
	s.sweep(was, drop)
	if len(removed) == 0 {
		return data, nil
	}
	if replay, err := parseSettings(original); err == nil && replay.set(removed, nil, ours, was) == nil {
		if replay.sweep(was, drop); bytes.Equal(replay.bytes(), s.bytes()) {
			return original, nil
		}
	}
	return s.bytes(), nil
}
