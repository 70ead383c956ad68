// Package prose finds what somebody really said in a message. It is pure, and linear in the text's length.
package prose

import (
	"slices"
	"strings"
)

// Speech is a prompt less everything that its sender did not write as a sentence.
type Speech struct {
	words    string   // in lower case
	skills   []string // the names on expanded skill blocks
	injected bool
}

// elided stands where code or a quotation was, so that what follows it is not the start of the message.
const elided = "\n\ufffc\n"

// blocks are the tags that hosts and plugins put around text of their own.
var blocks = []string{
	"system-reminder", "system-notice", "system_note", "ultrawork-mode", "hyperplan-mode",
	"hook_context", "hook_prompt", "session_context", "session-context", "environment_context",
	"skill", "skill_content", "skill-instruction", "activated_skill", "command-instruction", "auto-slash-command",
	"local-command-stdout", "bash-stdout", "bash-stderr", "ide_selection", "ide_opened_file", "file",
}

// envelopes carry a model's text, which could hold a closing tag, so they run to the end of the message.
var envelopes = []string{"task-notification", "task-result", "agent-message", "teammate-message", "subagent_notification"}

// Parse removes injected blocks, fenced code, block quotes and pasted terminal sessions from a prompt. Whatever is not closed runs to the end.
func Parse(prompt string) Speech {
	var s Speech
	var words strings.Builder
	text := strings.ToLower(strings.TrimPrefix(prompt, "\ufeff"))
	for text != "" {
		line, rest, _ := strings.Cut(text, "\n")
		if strings.HasPrefix(strings.TrimLeft(line, " \t"), ">") {
			words.WriteString(elided)
			text = rest
			continue
		}
		if isShellPrompt(line) { // its output runs to the next blank line
			for text = rest; strings.TrimSpace(line) != "" && text != ""; {
				line, text, _ = strings.Cut(text, "\n")
			}
			words.WriteString(elided)
			continue
		}
		line, rest = s.untag(text)
		if before, fence := opensFence(line); fence != "" {
			line, rest = before+elided, skipFence(rest, fence)
		}
		words.WriteString(line)
		words.WriteByte('\n')
		text = rest
	}
	s.words = strings.TrimSpace(words.String())
	return s
}

// isShellPrompt knows "$ ls", "(venv) kai@box:~/app$ ls", "ps c:\app> ls" and their kin.
func isShellPrompt(line string) bool {
	line = strings.TrimLeft(line[:min(len(line), reach)], " \t")
	if _, rest, ok := strings.Cut(line, ") "); ok && line[0] == '(' {
		line = rest
	}
	first, rest, _ := strings.Cut(line, " ")
	_, afterDir, _ := strings.Cut(rest, " ")
	switch user := strings.Index(first, "@") > 0; {
	case first == "ps":
		return strings.Contains(rest, `:\`) && strings.Contains(rest, "> ")
	case user && strings.HasPrefix(afterDir, "% "), (user || strings.IndexAny(first, "~/") == 0) && strings.LastIndexAny(first, "$#") == len(first)-1:
		return true
	}
	return slices.Contains([]string{"$", "%", "❯", "➜"}, first) && rest != ""
}

// Machine reports whether the prompt was injected text and nothing else.
func (s Speech) Machine() bool {
	return s.injected && s.words == "" && len(s.skills) == 0
}

// untag takes the first line off text, less the blocks that open in it, which may span many lines.
func (s *Speech) untag(text string) (line, rest string) {
	var kept strings.Builder
	for {
		i := strings.IndexAny(text, "<\n")
		if i < 0 {
			return kept.String() + text, ""
		}
		kept.WriteString(text[:i])
		if text[i] == '\n' {
			return kept.String(), text[i+1:]
		}
		inCode := strings.HasSuffix(text[:i], "`")
		text = text[i+1:]
		named := func(tag string) bool { return hasTag(text, tag) }
		block := slices.IndexFunc(blocks, named)
		switch {
		case inCode:
			kept.WriteByte('<')
		case slices.ContainsFunc(envelopes, named):
			s.injected, text = true, ""
		case block >= 0:
			attributes, body, _ := strings.Cut(text, ">")
			if _, name, ok := strings.Cut(attributes, "name="); ok && blocks[block] == "skill" {
				name = strings.TrimLeft(name, `"'`)
				s.skills = append(s.skills, name[:strings.IndexAny(name+" ", "\"' ")])
			}
			if s.injected, text = true, body; !strings.HasSuffix(attributes, "/") {
				text = skipBlock(body, blocks[block])
			}
			kept.WriteByte('\n')
		default:
			kept.WriteByte('<')
		}
	}
}

// hasTag reports whether text, which follows a "<", starts with this tag's whole name.
func hasTag(text, tag string) bool {
	rest, ok := strings.CutPrefix(text, tag)
	return ok && (rest == "" || strings.IndexByte("> \t\r\n", rest[0]) >= 0)
}

// skipBlock returns what follows the closing tag that matches an opening one already read.
func skipBlock(text, tag string) string {
	for depth := 1; depth > 0 && text != ""; {
		_, text, _ = strings.Cut(text, "<")
		if hasTag(text, tag) {
			depth++
		} else if strings.HasPrefix(text, "/") && hasTag(text[1:], tag) {
			depth--
			_, text, _ = strings.Cut(text, ">")
		}
	}
	return text
}

// opensFence finds a code fence that opens on this line. People also open one at the end of a sentence.
func opensFence(line string) (before, fence string) {
	for _, mark := range []string{"```", "~~~"} {
		i := strings.Index(line, mark)
		if i < 0 {
			continue
		}
		info := strings.TrimLeft(line[i:], mark[:1])
		first := strings.TrimSpace(line[:i]) == ""
		if !strings.Contains(info, mark[:1]) && (first || mark == "```" && !strings.Contains(strings.TrimSpace(info), " ")) {
			return line[:i], line[i : len(line)-len(info)]
		}
	}
	return line, ""
}

// skipFence returns what follows the line that closes fence.
func skipFence(text, fence string) string {
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		line = strings.TrimSpace(line)
		if code := strings.TrimRight(line, fence[:1]); strings.HasSuffix(line, fence) && !strings.Contains(code, fence) {
			break
		}
	}
	return text
}
