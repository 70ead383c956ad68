package shell

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ParsePowerShell is Parse for that language. What it does not know of it may write anything.
func ParsePowerShell(command, dir, home string) Command {
	return parse((*reader).powerShell, command, dir, home)
}

func (r *reader) powerShell(command string, depth int) {
	if len(command) > maxCommand || depth > 2 {
		r.unread(command)
		return
	}
	dir := r.dir
	s := scanner{reader: r, rest: strings.ReplaceAll(command, "\r\n", "\n"), depth: depth}
	s.block(0)
	r.dir = dir
}

// A scanner splits PowerShell into commands, wherever they are nested, and gives each to its reader.
type scanner struct {
	*reader
	rest           string
	depth, nesting int // in other shells, and in brackets
}

// A word is a command's name or argument, or a part of an expression.
type word struct {
	text  string
	first rune // in the source
}

func (w word) quoted() bool { return strings.ContainsRune(singles+doubles+"@", w.first) }

// value reports whether a statement that starts with the word is an expression, and so runs no program.
func (w word) value() bool {
	return w.quoted() || strings.ContainsRune("$([{-!,", w.first) || strings.Trim(w.text, "0123456789.") == "" && w.first != '.'
}

const (
	singles  = "'‘’‚‛"
	doubles  = `"“”„`
	keywords = " if elseif else foreach for while do until try catch finally return break continue exit throw "
	// pureMethods write nothing, whatever object has them.
	pureMethods = " contains endswith equals gettype indexof padleft padright split startswith substring tolower tostring toupper trim trimend trimstart "
	maxNesting  = 32
)

func (s *scanner) peek() rune {
	c, _ := utf8.DecodeRuneInString(s.rest)
	return c
}

func (s *scanner) next() rune {
	c, size := utf8.DecodeRuneInString(s.rest)
	s.rest = s.rest[size:]
	return c
}

func (s *scanner) skip(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *scanner) at(chars string) bool { return s.rest != "" && strings.ContainsRune(chars, s.peek()) }

// until returns the text before end, and goes past both.
func (s *scanner) until(end string) string {
	text, rest, found := strings.Cut(s.rest, end)
	s.rest, s.Writes = rest, s.Writes || !found
	return text
}

func (s *scanner) fail() { s.rest, s.Writes = "", true }

// block reads statements up to a closing bracket, or with none to the end.
func (s *scanner) block(closer rune) {
	if s.nesting++; s.nesting > maxNesting {
		s.fail()
	}
	defer func() { s.nesting-- }()
	for piped, fromGit := false, false; ; {
		fromGit = s.command(piped, piped && fromGit)
		switch piped = false; {
		case s.rest == "":
			s.Writes = s.Writes || closer != 0
			return
		case s.at(")}"):
			if s.next() != closer {
				s.fail()
			}
			return
		case !s.skip("||") && !s.skip("&&") && s.next() == '|':
			piped = true
		}
	}
}

// command reads up to the end of one command or expression. It is told, and tells, whether the pipeline holds git's output.
func (s *scanner) command(piped, fromGit bool) bool {
	var words []word
	var outputs []string
	called, control := false, false
	for s.space(piped && words == nil); s.rest != ""; s.space(false) {
		expression := len(words) > 0 && !called && words[0].value()
		switch {
		case words == nil && !called && s.skip("&"):
			called = true
			continue
		case s.at(";\n|&)}"):
			return s.finish(words, outputs, called, fromGit)
		case s.at("<"):
			s.fail()
		case s.redirect(&outputs):
			continue
		case expression && s.skip("="): // what is assigned may be a command
			words = nil
			continue
		}
		w := s.word(expression || words == nil && s.at("$["))
		switch name := strings.ToLower(w.text); {
		case expression && name == "in" && !w.quoted():
			words = nil
		case words == nil && !called && !piped && in(keywords, name):
			control = true
		case words == nil && control && (w.first == '(' || w.first == '{'): // another statement may follow on the same line
		default:
			words = append(words, w)
		}
	}
	return s.finish(words, outputs, called, fromGit)
}

// space skips blanks and comments.
func (s *scanner) space(lines bool) {
	for {
		switch {
		case s.skip("`\n"):
		case s.skip("<#"):
			s.until("#>")
		case s.at("#"):
			s.rest = strings.TrimLeftFunc(s.rest, func(c rune) bool { return c != '\n' && c != '\r' })
		case unicode.IsSpace(s.peek()) && (lines || !s.at("\n\r")):
			s.next()
		case s.at("\r"): // it ends a line too
			s.fail()
		default:
			return
		}
	}
}

func (s *scanner) redirect(outputs *[]string) bool {
	if len(s.rest) > 1 && s.rest[1] == '>' && s.at("*123456") {
		s.next()
	}
	if !s.skip(">>") && !s.skip(">") {
		return false
	}
	if !s.skip("&1") && !s.skip("&2") {
		s.space(false)
		if file := slashed(s.word(false).text); !slices.Contains([]string{"", "nul", "/dev/null"}, strings.ToLower(file)) {
			*outputs = append(*outputs, file)
		}
	}
	return true
}

// word reads one word, and the commands inside it. It is unknown in so far as only the running shell knows it.
func (s *scanner) word(expression bool) word {
	var text strings.Builder
	first := s.peek()
	if s.skip(",") {
		return word{",", first}
	}
	for start := s.rest; s.rest != "" && !unicode.IsSpace(s.peek()) && !s.at(";|&)}<>,") && (!expression || !s.at("=")); {
		before := start[:len(start)-len(s.rest)]
		if s.at("({") && before != "" && before != "@" {
			owner := strings.TrimRightFunc(before, isName)
			member := strings.HasSuffix(owner, ".")
			if !expression && !member && !strings.HasSuffix(owner, ":") && !strings.Contains(text.String(), unknown) {
				break // after a command's name, a bracket starts an argument
			}
			s.Writes = s.Writes || s.at("(") && (!member || !in(pureMethods, strings.ToLower(before[len(owner):])))
		}
		switch c := s.next(); {
		case c == '`':
			text.WriteRune(s.next())
		case c == '@' && before == "" && s.at(`'"`):
			quote := string(s.next())
			_, body, _ := strings.Cut(s.until("\n"+quote+"@"), "\n")
			if quote == `"` {
				inner := scanner{reader: s.reader, rest: body, depth: s.depth, nesting: s.nesting}
				body = inner.expandable("")
			}
			text.WriteString(body)
		case c == '@' && before == "":
			text.WriteString(unknown) // an array, a table, or arguments out of one
		case strings.ContainsRune(singles, c):
			text.WriteString(s.verbatim())
		case strings.ContainsRune(doubles, c):
			text.WriteString(s.expandable(doubles))
		case c == '$':
			if text.WriteString(s.variable()); s.at(".[") {
				text.WriteString(unknown)
			}
		case c == '(' || c == '{':
			s.block(map[rune]rune{'(': ')', '{': '}'}[c])
			if text.WriteString(unknown); !s.at(".[:") {
				return word{text.String(), first}
			}
		default:
			text.WriteRune(c)
		}
	}
	return word{text.String(), first}
}

func isName(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_' }

// verbatim reads the rest of a string in single quotes.
func (s *scanner) verbatim() string {
	var text strings.Builder
	for s.rest != "" {
		c := s.next()
		if strings.ContainsRune(singles, c) {
			if !s.at(singles) {
				return text.String()
			}
			c = s.next()
		}
		text.WriteRune(c)
	}
	s.fail()
	return unknown
}

// expandable reads the rest of a string that ends with one of quotes, or with none at the end.
func (s *scanner) expandable(quotes string) string {
	var text strings.Builder
	for s.rest != "" {
		switch c := s.next(); {
		case c == '`':
			c = s.next()
			if i := strings.IndexRune("nrt", c); i >= 0 {
				c = rune("\n\r\t"[i])
			}
			text.WriteRune(c)
		case c == '$':
			text.WriteString(s.variable())
		case !strings.ContainsRune(quotes, c):
			text.WriteRune(c)
		case s.at(quotes):
			text.WriteRune(s.next())
		default:
			return text.String()
		}
	}
	s.Writes = s.Writes || quotes != ""
	return text.String()
}

// variable reads what follows a "$".
func (s *scanner) variable() string {
	var name string
	switch {
	case s.skip("("):
		s.block(')')
		return unknown
	case s.skip("{"):
		name = s.until("}")
		s.Writes = s.Writes || strings.ContainsAny(name, `/\.`) // it names a file, which can be assigned to
	default:
		rest := strings.TrimLeftFunc(s.rest, func(c rune) bool { return isName(c) || c == ':' || c == '?' })
		name, s.rest = s.rest[:len(s.rest)-len(rest)], rest
	}
	switch strings.ToLower(name) {
	case "":
		return "$"
	case "null":
		return ""
	case "home", "env:home", "env:userprofile":
		return s.home
	case "pwd":
		return s.dir
	}
	return unknown
}

// slashed is a word as a path, in which PowerShell takes either slash on every system.
func slashed(text string) string {
	if strings.Contains(text, "\n") {
		return text
	}
	return strings.ReplaceAll(text, `\`, "/")
}
