package review

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/stile/stile/internal/syntax"
)

// abstraction finds new layers with nothing to choose between: an interface
// with one implementation, and a private function that only forwards.
func abstraction(p *Pass) error {
	var interfaces []site
	for _, e := range p.subjects() {
		for _, d := range e.added {
			s := site{e.now, d}
			if d.Test || d.Hooked || d.Variant != "" {
				continue
			}
			// What a Go interface embeds is not known here, and an extension trait is how Rust adds a method.
			if d.Kind == syntax.Interface && (s.file.Lang != syntax.Go || d.Bases == nil) && !strings.HasSuffix(d.Name, "Ext") {
				interfaces = append(interfaces, s)
			} else if callee := forwardsTo(s); callee != "" {
				p.Report(s.finding(fmt.Sprintf("%s only forwards to %s; call that", s.name(), safe(callee))))
			}
		}
	}
	if len(interfaces) == 0 {
		return nil
	}
	files, err := mentioners(p, interfaces)
	if err != nil {
		return err
	}
	for _, s := range interfaces {
		if only, ok := soleImplementation(s, files[s.Def]); ok {
			p.Report(s.finding(fmt.Sprintf("%s has one implementation, %s, and no test double; use that", s.name(), only)))
		}
	}
	return nil
}

// forwardsTo returns the function to which a private one hands its parameters, unchanged and in order, or "".
func forwardsTo(s site) string {
	body := s.Body
	for len(body) > 0 && (body[0] == "return" || body[0] == "await") {
		body = body[1:]
	}
	open := slices.Index(body, "(")
	exported := s.file.Lang == syntax.Go && !isPackageLocal(s)
	if !s.Private || exported || open < 1 || len(s.Params) == 0 || s.Kind == syntax.Closure || strings.Contains(s.Signature, "=") {
		return ""
	}
	args := strings.Join(slices.DeleteFunc(slices.Clone(body[open:]), func(t string) bool { return t == "..." || t == "*" && s.file.Lang == syntax.Python || t == "**" }), "")
	callee := strings.Join(body[:open], "")
	if args != "("+strings.Join(s.Params, ",")+")" || open > 3 || open == 2 || open == 3 && body[1] != "." && body[1] != "::" || strings.Contains(callee, "@") {
		return ""
	}
	// A method of a field or variable is state kept out of sight, and a conversion or constructor gives a type.
	if g, ok := s.file.Globals[body[0]]; open == 3 && ok && g.From == "" || strings.HasSuffix(callee, "::new") ||
		s.file.Lang != syntax.Go && body[open-1][0]-'A' < 26 || s.file.Lang == syntax.Go && open == 1 && !slices.Contains(s.Free, callee) ||
		s.file.Lang == syntax.Go && open == 3 && body[0] != "self" && s.file.Globals[body[0]].From == "" ||
		strings.Contains(s.file.Code[s.Start:s.End], " is ") || strings.Contains(s.file.Code[s.Start:s.End], "@") {
		return ""
	}
	// One that is passed as a value, or exported by name, is an adapter.
	for rest := s.file.Code; ; {
		before, after, ok := strings.Cut(rest, s.Name)
		if !ok {
			return callee
		}
		at := len(s.file.Code) - len(after) - 1
		whole := (before == "" || !syntax.IsWord(before[len(before)-1])) && (after == "" || !syntax.IsWord(after[0]))
		if whole && !s.Has(at) && !strings.HasPrefix(after, "(") {
			return ""
		}
		rest = after
	}
}

// mentioners returns for each interface the files that name it or, in Go, may
// define its first method. A file that did not parse is nil.
func mentioners(p *Pass, interfaces []site) (map[*syntax.Def][]*syntax.File, error) {
	byWord, langs := map[string][]site{}, map[syntax.Lang]bool{}
	for _, s := range interfaces {
		langs[s.file.Lang], byWord[s.Name] = true, append(byWord[s.Name], s)
		for _, method := range s.Methods {
			name, _, _ := strings.Cut(method, "(")
			byWord[") "+name] = append(byWord[") "+name], s)
		}
	}
	files := map[*syntax.Def][]*syntax.File{}
	var mu sync.Mutex
	_, err := p.search(func(name string) bool { return langs[syntax.LangOf(name)] }, func(name string, text []byte) {
		found := map[site]bool{}
		for at, word := range syntax.Words(text) {
			for _, s := range byWord[string(word)] {
				found[s] = true
			}
			if bytes.HasSuffix(text[:at], []byte(") ")) {
				for _, s := range byWord[string(text[at-2:at+len(word)])] {
					found[s] = true
				}
			}
		}
		for s := range found {
			if s.file.Lang == syntax.LangOf(name) {
				f := p.source(name, text)
				mu.Lock()
				files[s.Def] = append(files[s.Def], f)
				mu.Unlock()
			}
		}
	})
	return files, err
}

// soleImplementation returns the one type that implements an interface, if it
// is sure that there is no other.
func soleImplementation(s site, files []*syntax.File) (site, bool) {
	var found []site
	methods := map[string][]string{} // by Go type
	for _, f := range files {
		if f == nil {
			return site{}, false
		}
		for at, word := range syntax.Words(f.Code) {
			if word == s.Name && (mayDouble(f, at) || f.Lang == syntax.TypeScript && isLiteralOf(f.Code, at, len(word))) {
				return site{}, false
			}
		}
		for _, d := range f.Defs {
			if slices.Contains(d.Bases, s.Name) {
				found = append(found, site{f, d})
			}
			if key := f.Package + " " + d.Owner; d.Kind == syntax.Method && slices.Contains(s.Methods, d.Name+d.Signature) ||
				d.Kind == syntax.Method && !sameScope(f, s.file) && slices.ContainsFunc(s.Methods, func(m string) bool { return strings.HasPrefix(m, d.Name+"(") }) {
				if methods[key] = append(methods[key], d.Name); len(methods[key]) == len(s.Methods) {
					found = append(found, site{f, d})
				}
			}
		}
	}
	if len(found) != 1 {
		return site{}, false
	}
	only := found[0]
	if only.Kind == syntax.Interface || only.Test || syntax.IsTest(only.file.Path) || s.file.Lang == syntax.Go && !sameScope(only.file, s.file) {
		return site{}, false // in Go an interface for another package's type is how imports are kept one-way
	}
	if only.Owner == "" {
		return only, true
	}
	for _, f := range files {
		for _, d := range f.Defs {
			if d.Kind == syntax.Type && d.Name == only.Owner && (f.Lang != syntax.Go || sameScope(f, only.file)) {
				return site{f, d}, true
			}
		}
	}
	// The type is defined in a file that was not read, or is not the project's to add methods to.
	_, imported := only.file.Globals[only.Owner]
	return site{only.file, &syntax.Def{Name: only.Owner, Line: only.Line}}, s.file.Lang == syntax.Go || imported && strings.HasPrefix(only.file.Globals[only.Owner].From, "/crate")
}

// mayDouble reports whether an offset is in test code, where naming an interface may be faking it.
func mayDouble(f *syntax.File, at int) bool {
	in := f.DefAt(at)
	return syntax.IsTest(f.Path) || in != nil && in.Test
}

// isLiteralOf reports whether the type name at an offset is given to an object literal, which then implements it.
func isLiteralOf(code string, at, length int) bool {
	before, after := strings.TrimRight(code[:at], " "), strings.Join(strings.Fields(code[at+length:min(len(code), at+length+80)]), "")
	if strings.HasPrefix(after, "<") {
		_, after, _ = strings.Cut(after, ">")
	}
	return strings.HasSuffix(before, " satisfies") || strings.HasSuffix(before, " as") ||
		strings.HasSuffix(before, ":") && (strings.HasPrefix(after, "={") || strings.HasPrefix(after, "{return{") || strings.HasPrefix(after, "=>({"))
}
