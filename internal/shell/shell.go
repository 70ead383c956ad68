// Package shell reads what a shell command or a patch would do to files. It runs nothing.
package shell

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxCommand bounds the parser's time and stack. A longer command is taken to write anything.
const maxCommand = 128 << 10

// A Command is what can be told from a command's text.
type Command struct {
	// These paths are absolute, and may be globs.
	Dir     string   // where it starts
	Read    []string // shown to whoever ran the command
	Handled []string // written, or read without being shown
	Patched []string // named in a patch header

	Writes  bool // a part of it is not known only to read, to run tests or to be version control
	Tests   bool
	Commits []Commit
	Brings  bool     // version control may put anybody's text in the files
	Words   []string // those that may name a file that it writes
	Added   []string // the lines that its patch adds
}

// Parse reads a command that starts in dir.
func Parse(command, dir, home string) Command { return parse((*reader).script, command, dir, home) }

func parse(read func(r *reader, command string, depth int), command, dir, home string) Command {
	r := reader{Command: Command{Dir: dir}, dir: dir, home: home, nameless: map[syntax.Node]bool{}}
	if read(&r, command, 0); r.Writes {
		r.Words = Words(r.texts...)
	}
	return r.Command
}

type reader struct {
	Command
	dir, home string
	staged    Commit               // what the command has staged so far
	texts     []string             // where to look for Words
	nameless  map[syntax.Node]bool // the parts that name no file
}

func (r *reader) script(command string, depth int) {
	if len(command) <= maxCommand && depth <= 2 {
		if file, err := syntax.NewParser().Parse(strings.NewReader(command), ""); err == nil {
			r.apart(file.Stmts, depth)
			return
		}
	}
	r.unread(command)
}

func (r *reader) unread(command string) { r.Writes, r.texts = true, append(r.texts, command) }

// apart reads statements that run in a shell of their own, whose cd ends with it.
func (r *reader) apart(stmts []*syntax.Stmt, depth int) {
	dir := r.dir
	for _, stmt := range stmts {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.Subshell:
				r.apart(node.Stmts, depth)
				return false
			case *syntax.CmdSubst:
				r.apart(node.Stmts, depth)
				return false
			case *syntax.Stmt:
				r.statement(node, depth)
			case *syntax.Word:
				if !r.nameless[node] {
					r.texts = append(r.texts, r.literal(node.Parts, false))
				}
			}
			return true
		})
	}
	r.dir = dir
}

func (r *reader) statement(stmt *syntax.Stmt, depth int) {
	args := r.words(stmt)
	for _, redirect := range stmt.Redirs {
		switch file := r.literal(redirect.Word.Parts, false); {
		case redirect.Op == syntax.RdrIn:
			r.add(&r.Read, file)
		case redirect.Hdoc != nil && first(args) == "apply_patch":
			args = append(args, r.literal(redirect.Hdoc.Parts, true))
		case writesTo(redirect.Op, file):
			r.add(&r.Handled, file)
			r.Writes, r.Brings = true, r.Brings || isHistory(args)
		}
	}
	if r.pipesHistory(stmt) {
		r.namesNothing(stmt)
	}
	if !r.call(args, depth) {
		r.namesNothing(stmt.Cmd)
	}
}

func writesTo(op syntax.RedirOperator, file string) bool {
	if op == syntax.DplOut { // ">&2" is a descriptor, and ">& out" a file
		return strings.Trim(file, "0123456789-") != ""
	}
	return strings.Contains(op.String(), ">") && !strings.HasPrefix(file, "/dev/")
}

// pipesHistory reports whether a statement is a command of version control, or a pipeline that starts with one.
func (r *reader) pipesHistory(stmt *syntax.Stmt) bool {
	if pipe, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe {
		return r.pipesHistory(pipe.X)
	}
	return isHistory(r.words(stmt))
}

func (r *reader) namesNothing(part syntax.Node) {
	syntax.Walk(part, func(node syntax.Node) bool {
		known := r.nameless[node]
		r.nameless[node] = true
		return !known
	})
}

// words are a simple command's program and arguments, less any wrapper such as sudo.
func (r *reader) words(stmt *syntax.Stmt) (args []string) {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		for _, word := range call.Args {
			args = append(args, r.literal(word.Parts, false))
		}
	}
	return unwrapped(args)
}

func (r *reader) cd(to string) {
	// A host that reports the directory after the command has already gone where a relative cd leads.
	if _, err := os.Stat(r.abs(to)); !errors.Is(err, fs.ErrNotExist) || r.Writes || r.Brings {
		r.dir = r.abs(to)
	}
}

// unknown stands for the part of a word that only the running shell knows. No file's name holds it.
const unknown = "\x00"

func (r *reader) literal(parts []syntax.WordPart, quoted bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescaped(part.Value, quoted))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(r.literal(part.Parts, true))
		case *syntax.ParamExp:
			switch {
			case part.Param != nil && part.Param.Value == "HOME":
				text.WriteString(r.home)
			case part.Param != nil && part.Param.Value == "PWD":
				text.WriteString(r.dir)
			default:
				text.WriteString(unknown)
			}
		default:
			text.WriteString(unknown)
		}
	}
	return text.String()
}

// unescaped drops the backslashes that the shell would. In double quotes, only a few characters can be escaped.
func unescaped(text string, quoted bool) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

func (r *reader) add(to *[]string, words ...string) {
	for _, word := range words {
		if file := r.abs(word); word != "" && word[0] != '-' && !strings.Contains(file, unknown) {
			*to = append(*to, file)
		}
	}
}

func (r *reader) abs(word string) string {
	if len(word)+len(r.dir) > 4096 || strings.Contains(word, unknown) || r.dir == unknown && !filepath.IsAbs(word) {
		return unknown
	}
	return Abs(word, r.dir, r.home)
}
