package review

import (
	"bytes"
	"cmp"
	"fmt"
	"go/token"
	"path"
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
		values := sync.OnceValue(func() map[string]bool { return valuesIn(e.now) })
		for _, d := range e.added {
			s := site{e.now, d}
			if d.Test || d.Hooked || d.Variant != "" {
				continue
			}
			// What a Go interface embeds is not known here, and an extension trait is how Rust adds a method.
			if d.Kind == syntax.Interface && (s.file.Lang != syntax.Go || d.Bases == nil) && !strings.HasSuffix(d.Name, "Ext") {
				interfaces = append(interfaces, s)
			} else if callee := forwardsTo(s); callee != "" && !values()[d.Name] {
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
		if err := p.Context.Err(); err != nil {
			return err
		}
		if only, ok := soleImplementation(s, files[s.Def]); ok {
			p.Report(s.finding(fmt.Sprintf("%s has one implementation, %s, and no test double; use that", s.name(), only)))
		}
	}
	return nil
}

// forwardsTo returns the function to which a private one hands its parameters, unchanged and in order, or "".
func forwardsTo(s site) string {
	lang, body := s.file.Lang, s.Body
	for len(body) > 0 && (body[0] == "return" || body[0] == "await") {
		body = body[1:]
	}
	open := slices.Index(body, "(")
	if open != 1 && (open != 3 || body[1] != "." && body[1] != "::") || !s.Private || s.Kind == syntax.Closure || len(s.Params) == 0 {
		return ""
	}
	args := slices.DeleteFunc(slices.Clone(body[open:]), func(t string) bool { return t == "..." || lang == syntax.Python && t[0] == '*' })
	head, name, code := strings.Replace(body[0], "@self", "self", 1), body[open-1], s.file.Code[s.Start:s.End]
	g, known := s.file.Globals[head]
	isState := known && g.From == "" || lang == syntax.Go && !known && head != "self"
	switch {
	case strings.Join(args, "") != "("+strings.Join(s.Params, ",")+")",
		!syntax.IsWord(head[0]),                 // a parameter or a literal
		open == 1 && head == "self",             // a function type's method
		open == 3 && isState,                    // keeps a variable out of sight
		lang == syntax.Go && !isPackageLocal(s), // a package's front
		lang == syntax.Go && !slices.Contains(s.Free, head) && head != "self", // a conversion or a built-in
		lang != syntax.Go && (token.IsExported(name) || name == "new"),        // a constructor
		strings.Contains(s.Signature, "="),                                    // adds a default
		strings.Contains(code, " is "), strings.HasPrefix(code, "@"):          // adds a type guard or a decorator
		return ""
	}
	return head + strings.Join(body[1:open], "")
}

// valuesIn returns the names that a file uses other than to call or define them.
// A function that is passed around, or exported by name, is an adapter.
func valuesIn(f *syntax.File) map[string]bool {
	values := map[string]bool{}
	for at, word := range syntax.Words(f.Code) {
		if in := f.DefAt(at); !strings.HasPrefix(f.Code[at+len(word):], "(") && (in == nil || in.Name != word) {
			values[word] = true
		}
	}
	return values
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
	if slices.ContainsFunc(files, func(f *syntax.File) bool { return f == nil || hintsAtMore(f, s.Name) }) {
		return site{}, false
	}
	found := implementations(s, files)
	if len(found) != 1 {
		return site{}, false
	}
	only := found[0]
	name := cmp.Or(only.Owner, only.Name)
	isDouble := only.Test || syntax.IsTest(only.file.Path) || slices.ContainsFunc([]string{"fake", "mock", "stub", "noop"}, func(word string) bool {
		return strings.Contains(strings.ToLower(name), word)
	})
	// In Go, an interface for another package's type is how imports are kept one-way.
	if isDouble || only.Kind == syntax.Interface || s.file.Lang == syntax.Go && !sameScope(only.file, s.file) {
		return site{}, false
	}
	if i := slices.IndexFunc(only.file.Defs, func(d *syntax.Def) bool { return d.Kind == syntax.Type && d.Name == name }); i >= 0 {
		return site{only.file, only.file.Defs[i]}, true
	}
	// A Rust trait is the only way to give a method to another crate's type.
	ours := s.file.Lang == syntax.Go || strings.HasPrefix(only.file.Globals[name].From, "/crate")
	return site{only.file, &syntax.Def{Name: name, Line: only.Line}}, ours
}

// implementations returns a definition for each: the class, the impl block or, in Go, one of the methods.
func implementations(s site, files []*syntax.File) (found []site) {
	methods := map[string]int{} // by Go type
	for _, f := range files {
		for _, d := range f.Defs {
			// Another package spells the types in a signature differently.
			fits := d.Kind == syntax.Method && slices.ContainsFunc(s.Methods, func(m string) bool {
				return m == d.Name+d.Signature || !sameScope(f, s.file) && strings.HasPrefix(m, d.Name+"(")
			})
			owner := path.Dir(f.Path) + " " + d.Owner
			if methods[owner] += count(fits); fits && methods[owner] == len(s.Methods) || slices.Contains(d.Bases, s.Name) {
				found = append(found, site{f, d})
			}
		}
	}
	return found
}

// hintsAtMore reports whether a file uses an interface in a way that suggests an implementation that no declaration shows.
func hintsAtMore(f *syntax.File, name string) bool {
	for at, word := range syntax.Words(f.Code) {
		if word != name {
			continue
		}
		in := f.DefAt(at)
		if syntax.IsTest(f.Path) || in != nil && in.Test || strings.HasSuffix(f.Code[:at], ".(") ||
			f.Lang == syntax.TypeScript && isLiteralOf(f.Code, at, len(word)) {
			return true
		}
	}
	return false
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
