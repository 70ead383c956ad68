package review

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/syntax"
)

// unreadVars yields the local variables and fields that nothing reads. With orphans they are those
// that their file read before the change, and without, those that it added.
func (p *Pass) unreadVars(orphans bool) iter.Seq2[*edit, syntax.Var] {
	return func(yield func(*edit, syntax.Var) bool) {
		for e := range p.covered() {
			if isExample(e.now.Path) || isKept(p, e.now.Path) || e.now.Test && !holdsTests(e.now) {
				continue
			}
			old := p.formerly(e)
			unread, wasRead := map[string]int{}, map[string]bool{}
			for _, v := range old.Vars {
				key := varKey(old, v)
				unread[key] += count(!isReadAtHome(old, v))
				wasRead[key] = unread[key] == 0
			}
			for _, v := range e.now.Vars {
				if isReadAtHome(e.now, v) || e.now.ImportAt(v.At) != nil || p.Context.Err() != nil {
					continue
				}
				key := varKey(e.now, v)
				isNew := e.gained[v.Line] && (v.Owner == "" || !wasRead[key])
				if v.Owner == "" && strings.HasPrefix(v.Name, "_") {
					if key, isNew = hiddenKey(old, e.now, v), false; key == "" {
						continue
					}
				}
				if unread[key]--; unread[key] >= 0 || isNew == orphans || orphans && !wasRead[key] {
					continue
				}
				if !p.goesWithAnother(e.now.Path, v.Line) && p.isUnread(e.now, v) && !yield(e, v) {
					return
				}
			}
		}
	}
}

// hiddenKey takes a variable whose _ says that it may go unread. It returns the key that it had if the change put that there, or "".
func hiddenKey(old, now *syntax.File, v syntax.Var) string {
	if now.InTest(v.At) || now.Count(v.Name) <= old.Count(v.Name) {
		return ""
	}
	v.Name = v.Name[1:]
	if key := varKey(now, v); !slices.ContainsFunc(now.Vars, func(o syntax.Var) bool { return o.Name == v.Name && varKey(now, o) == key }) {
		return key
	}
	return ""
}

// goesWithAnother reports whether the running check has already asked for a line to be cut.
func (p *Pass) goesWithAnother(name string, line int) bool {
	return slices.ContainsFunc(p.report.Findings, func(f Finding) bool {
		return f.Check == p.check && f.Path == name && f.Line <= line && line < f.Line+f.Cut
	})
}

func varKey(f *syntax.File, v syntax.Var) string {
	if v.Owner != "" {
		return v.FullName()
	}
	return cmp.Or(f.DefAt(v.At), &syntax.Def{}).FullName() + " " + v.Name
}

// maxMentions is how often a file may have a field's name before it counts as read, so that many types with one field cost no more than others.
const maxMentions = 50

// isReadAtHome reports whether a file may read one of its variables or fields.
func isReadAtHome(f *syntax.File, v syntax.Var) bool {
	name := strings.TrimPrefix(v.Name, "#")
	if v.Owner != "" && f.Count(name) > maxMentions {
		return true
	}
	for r := range f.RefsIn(name, cmp.Or(v.Within, f.Whole())) {
		if r.End != v.At+len(v.Name) && isRead(f, r, v) {
			return true
		}
	}
	return f.Count(name) == 0 // it is not one word
}

func isRead(f *syntax.File, r syntax.Ref, v syntax.Var) bool {
	const opens, closes syntax.Pattern = `[{,]\s*(?:ref |mut )*$`, `^(?:\s*[,}]| =[^=>]|:.*\} ?[=:)])`
	before, after := f.Code[max(0, r.Start-80):r.Start], f.Code[r.End:min(len(f.Code), r.End+120)]
	switch {
	case r.Unpacked:
		return v.Owner != ""
	case v.Owner == "" && strings.HasSuffix(before, "#"): // a macro puts it into the code that it writes
		return true
	case v.Owner != "" && f.Lang.Unpacks && opens.Matches(before) && closes.Matches(after) && !f.InString(r.Start):
		return true
	case r.Written:
		return keepsAlive(f, r.Span)
	case r.Discarded && !strings.HasPrefix(strings.TrimSpace(after), ".") && !f.InTest(r.Start), isOtherField(f, r, v):
		return false
	case v.Owner == "" && f.InString(r.Start): // a format or a query may name it
		return strings.ContainsAny(before[len(before)-1:], "{@$:") || strings.HasPrefix(after, "$")
	case v.Owner == "":
		return !r.Member
	case f.InString(r.Start): // its own tag or attribute only names it
		return !inSentence(f.Code, r.Span) && !syntax.Pattern(`(?:rename = |\w:)"$`).Matches(before)
	}
	return r.Member || strings.HasSuffix(before, "#") || strings.HasSuffix(strings.TrimSpace(before), ".")
}

// keepsAlive reports whether a line sets a name to something that works for as long as it is held, or says so.
func keepsAlive(f *syntax.File, at syntax.Span) bool {
	const held syntax.Pattern = `(?i)_task\(|ensure_future|(?:\b|_)lock|guard|permit|temp(?:orary)?_?(?:dir|file)|tray|window\(|image\(|sender|phantom|ballast|\bsink|alive|garbage`
	return held.Matches(around(f.Code, at, 0)) || held.Matches(commentsIn(f, syntax.Span{Start: f.LineSpan(max(1, f.Line(at.Start)-1)).Start, End: f.LineSpan(f.Line(at.Start)).End})) ||
		syntax.Pattern(`[a-z]Lock\b`).Matches(f.Source(at))
}

// isOtherField reports whether a mention is in a method of another type that has a field by that name, and is on the method's receiver.
func isOtherField(f *syntax.File, r syntax.Ref, v syntax.Var) bool {
	const receiver syntax.Pattern = `[^\w.)\]](\w+)\.$`
	in := f.DefAt(r.Start)
	if v.Owner == "" || !f.Lang.Static || in == nil || in.Owner == v.Owner {
		return false
	}
	via := receiver.Find(f.Code[max(0, r.Start-20):r.Start])
	return via != nil && (via[1] == "self" || via[1] == "this" || strings.Contains(f.Code[in.Start:in.At], "("+via[1]+" ")) && !strings.Contains(f.Source(in.Span), v.Owner) &&
		slices.ContainsFunc(f.Vars, func(o syntax.Var) bool { return o.Name == v.Name && o.Owner != "" && o.Owner == in.Owner })
}

// isUnread takes a variable or field that its own file does not read, and reports whether nothing else can.
func (p *Pass) isUnread(f *syntax.File, v syntax.Var) bool {
	name := syntax.Span{Start: v.At, End: v.At + len(v.Name)}
	if f.Spoiled != nil || f.Splices || keepsAlive(f, name) {
		return false
	}
	if v.Owner == "" { // in a test, a declared type may be what is tried
		return !f.Lang.Reflects.Matches(f.Source(v.Within)) && (!f.InTest(v.At) || f.Lang.Static || !strings.HasPrefix(f.Code[name.End:], ":"))
	}
	if f.InTest(v.At) || !f.Lang.Static && (stem(f.Path) == "types" || isUnder(f.Path, "types")) { // those describe what another program sends
		return false
	}
	if strings.HasSuffix(v.Owner, "Key") { // its fields are compared
		return false
	}
	for _, text := range p.holders(v.Owner, func(name string) bool { return f.Lang.Static && inScope(name, f) }) {
		if strings.Contains(text, "["+v.Owner+"]") { // a map's key by another name
			return false
		}
	}
	return !p.isOffered(site{f, &v.Def}) && !p.isUsedWhole(f, v) && !p.isReadAway(f, v) && p.isIdle(site{f, &v.Def})
}

// isUsedWhole reports whether a field's type is reflected on, or is compared, printed or handed to a library, going by how few of its fields are read.
// A record of functions has to have half of them called.
func (p *Pass) isUsedWhole(f *syntax.File, v syntax.Var) bool {
	const sample = 7
	key, isRecord := f.Path+" "+v.Owner, v.Kind == syntax.Method
	if _, known := p.wholes[key]; !known {
		read, all := 0, 0
		for _, o := range f.Vars {
			if o.Owner == v.Owner && (isRecord && all < sample || !isRecord && read == 0) {
				read, all = read+count(isReadAtHome(f, o) || p.isReadAway(f, o)), all+1
			}
		}
		p.wholes[key] = read == 0 || isRecord && (read < 2 || 2*read < all) || f.Lang.Reflects.Matches(f.Code)
	}
	return p.wholes[key]
}

func (p *Pass) isReadAway(f *syntax.File, v syntax.Var) bool {
	for u := range p.uses(site{f, &v.Def}) {
		if u.file == nil || isRead(u.file, u.Ref, v) {
			return true
		}
	}
	return false
}

// A field is one, and its file.
type field struct {
	file *syntax.File
	syntax.Var
}

// fieldsReadBefore returns a file's old fields by some name, if another file's old code read that.
func fieldsReadBefore(p *Pass, e *edit, home *syntax.File, word string) (found []field) {
	if home == e.now || home.Test || e.old.Test || isExample(home.Path) || p.project(e.old.Path) != p.project(home.Path) {
		return nil
	}
	for _, v := range home.Vars {
		if changed := p.editOf(home.Path); v.Name != word || v.Owner == "" || changed != nil && changed.gained[v.Line] || !canName(e.old.Path, site{home, &v.Def}) {
			continue
		}
		if slices.ContainsFunc(slices.Collect(e.old.Refs(word)), func(r syntax.Ref) bool { return !e.old.InString(r.Start) && isRead(e.old, r, v) }) {
			found = append(found, field{home, v})
		}
	}
	return found
}

// aboutVar is a finding about a local variable or a field. The message is given its name, and the word for using it.
func aboutVar(f *syntax.File, v syntax.Var, message string) Finding {
	what, verb := "the field ", "read"
	switch {
	case v.Owner == "":
		what = "the variable "
	case v.Kind == syntax.Method:
		what, verb = "the function ", "call"
	}
	return Finding{Path: f.Path, Line: v.Line, Message: fmt.Sprintf(message, what+prose.Quote(v.FullName()), verb), Subject: v.Name, shown: v.FullName(), about: "var " + identity(varKey(f, v))}
}

// holdsTests reports whether a file of test code is run, and is not what tests or a type checker are run on.
func holdsTests(f *syntax.File) bool {
	return !strings.Contains(f.Path, "-d.") && (syntax.IsTest(path.Base(f.Path)) || len(f.Tests()) > 0)
}
