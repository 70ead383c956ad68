package syntax

import (
	"slices"
	"strconv"
	"strings"
)

// A shaper writes a function's Body. Tokens are as in the source, except:
//
//	@p1 @p2   parameters, numbered as they are first used
//	@v1 @v2   other local names and its own, likewise
//	@t1 @t2   type parameters, likewise
//	@self     a Go or Python method's receiver
//	@{ @}     Python's indentation
//	"text     a string or a piece of one, with no closing quote
//
// Comments, semicolons and trailing commas are left out.
type shaper struct {
	def    *Def
	locals map[string]string // a name's token, which has no number until it is first used
	counts map[string]int
	params []string
	types  []string
}

func newShaper(d *Def) *shaper {
	s := &shaper{def: d, locals: map[string]string{}, counts: map[string]int{}}
	if d.Kind != Method {
		s.local(d.Name)
	}
	return s
}

// param declares a parameter, which a pattern may spread over several names.
func (s *shaper) param(typ string, names ...string) {
	for _, name := range names {
		s.locals[name] = "@p"
	}
	s.params = append(s.params, strings.Join(names, ","))
	s.types = append(s.types, squeeze(typ))
}

func (s *shaper) local(names ...string) {
	for _, name := range names {
		if _, ok := s.locals[name]; !ok {
			s.locals[name] = "@v"
		}
	}
}

func (s *shaper) typeParam(name string) { s.locals[name] = "@t" }

func (s *shaper) last() string {
	if n := len(s.def.Body); n > 0 {
		return s.def.Body[n-1]
	}
	return ""
}

// token adds a keyword, operator, literal or member name.
func (s *shaper) token(text string) {
	if text == ";" || text == "" {
		return
	}
	if s.last() == "," && (text == ")" || text == "]" || text == "}") {
		s.def.Body = s.def.Body[:len(s.def.Body)-1]
	}
	s.def.Body = append(s.def.Body, text)
}

// name adds an identifier.
func (s *shaper) name(name string) {
	token, ok := s.locals[name]
	switch last := s.last(); {
	case last == "." || last == "?." || last == "::" || name == "_":
		token = name
	case !ok:
		token = name
		s.def.Free = append(s.def.Free, name)
	case token == "@p" || token == "@v" || token == "@t":
		s.counts[token]++
		token += strconv.Itoa(s.counts[token])
		s.locals[name] = token
	}
	s.token(token)
}

// finish completes the definition, given its result type.
func (s *shaper) finish(result string) {
	d := s.def
	for _, name := range s.params {
		d.Params = append(d.Params, s.locals[name])
	}
	d.Signature = signature(s.types, result)
	d.Alike = len(slices.Compact(slices.Sorted(slices.Values(s.types)))) < len(s.types)
	for _, word := range Words(d.Signature) {
		if _, ok := s.locals[word]; !ok {
			d.Free = append(d.Free, word)
		}
	}
	slices.Sort(d.Free)
	d.Free = slices.Clone(slices.Compact(d.Free))
}

// signature sorts the parameters, since a caller can pass them in any order.
func signature(types []string, result string) string {
	return "(" + strings.Join(slices.Sorted(slices.Values(types)), ",") + ")" + squeeze(result)
}

// AppearsIn reports whether text may hold a function with this body. It is a
// filter, some hundred times cheaper than parsing: it ignores brackets and
// quotes, and takes any name for a local one.
func (d *Def) AppearsIn(text string) bool {
	const maxTokens, maxBytes = 200, 32 << 10 // enough to tell, and no text makes it quadratic
	body := d.Body[:min(len(d.Body), maxTokens)]
	// An arrow function's "return" is implied.
	for len(body) > 0 && (body[0] == "return" || body[0][0] == '"' || isLocal(body[0]) || isLayout(body[0])) {
		body = body[1:]
	}
	if len(body) == 0 {
		return true
	}
	for {
		i := strings.Index(text, body[0])
		if i < 0 {
			return false
		}
		if startsWith(text[i:min(len(text), i+maxBytes)], body) {
			return true
		}
		text = text[i+1:]
	}
}

const layout = " \t\n\r\\;,(){}\"'`"

func isLayout(token string) bool {
	return token == "@{" || token == "@}" || len(token) == 1 && strings.Contains(layout, token)
}

func isLocal(token string) bool { return len(token) > 1 && token[0] == '@' && IsWord(token[1]) }

func startsWith(text string, body []string) bool {
	for i := 0; i < len(body); i++ {
		token := body[i]
		if isLayout(token) {
			continue
		}
		local, literal := isLocal(token), strings.TrimPrefix(token, `"`)
		for {
			n := 0
			for local && n < len(text) && (IsWord(text[n]) || text[n] == '$') {
				n++
			}
			if !local && strings.HasPrefix(text, literal) {
				n = len(literal)
			}
			if n > 0 {
				text = text[n:]
				break
			}
			if token == ":" && IsWord(body[max(0, i-1)][0]) && i+1 < len(body) && isLocal(body[i+1]) &&
				!strings.HasPrefix(strings.TrimLeft(text, " \n\t"), ":") {
				i++ // {name} is short for {name: name}
				break
			}
			var ok bool
			switch {
			case text == "":
			case strings.IndexByte(layout, text[0]) >= 0:
				text, ok = text[1:], true
			case strings.HasPrefix(text, "/*"):
				_, text, ok = strings.Cut(text, "*/")
			case strings.HasPrefix(text, "//") || text[0] == '#':
				_, text, ok = strings.Cut(text, "\n")
			}
			if !ok {
				return false
			}
		}
	}
	return true
}
