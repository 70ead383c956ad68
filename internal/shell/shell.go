// Package shell reads what a shell command or a patch would do to files. It runs nothing.
package shell

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// maxCommand bounds the parser's time and stack. A longer command is taken to write anything.
const maxCommand = 128 << 10

// A Command is what can be told from a command's text. Its paths are absolute, and may be globs.
type Command struct {
	Read    []string // shown to whoever ran the command
	Handled []string // written, or read without being shown
	Patched []string // named in a patch header

	Targets []string   // files that it is known to write or remove
	Open    bool       // it may write others too
	Commits bool       // it moves HEAD
	Brings  bool       // it runs version control in a way that may put anybody's text in the files
	Dirs    []string   // where it runs
	Named   []string   // the arguments of the programs that may write
	Spelled [][]string // runs of lines that stand in the command as text to be written
}

// Parse reads a command that starts in dir.
func Parse(command, dir, home string) Command { return parse((*reader).script, command, dir, home) }

func parse(read func(r *reader, command string, depth int), command, dir, home string) Command {
	r := reader{dir: dir, home: home}
	r.Dirs = []string{dir}
	read(&r, command, 0)
	return r.Command
}

// Writes reports whether the command may write text of its own.
func (c Command) Writes() bool { return c.Open || len(c.Targets) > 0 }

// Mentions lists what looks like a file's name anywhere in a command, inline scripts included.
func Mentions(command string) []string {
	words := strings.FieldsFunc(filepath.ToSlash(command[:min(len(command), maxCommand)]), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./~@+", r)
	})
	return slices.DeleteFunc(words, func(word string) bool { return len(filepath.Ext(word)) < 2 || len(word) > 1024 })
}

type reader struct {
	Command
	dir, home string
}

func (r *reader) script(command string, depth int) {
	if len(command) <= maxCommand && depth <= 2 {
		if file, err := syntax.NewParser().Parse(strings.NewReader(command), ""); err == nil {
			r.apart(file.Stmts, depth)
			return
		}
	}
	r.Open = true
}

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
			}
			return true
		})
	}
	r.dir = dir
}

func (r *reader) statement(stmt *syntax.Stmt, depth int) {
	args, copies := r.words(stmt), false
	for _, redirect := range stmt.Redirs {
		word := r.literal(redirect.Word.Parts)
		switch redirect.Op {
		case syntax.RdrIn:
			r.add(&r.Read, word)
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll, syntax.RdrInOut:
			if !strings.HasPrefix(word, "/dev/") {
				r.add(&r.Handled, word)
				r.target(word)
				copies = true
			}
		case syntax.Hdoc, syntax.DashHdoc:
			if redirect.Hdoc == nil {
				break
			}
			if text := r.literal(redirect.Hdoc.Parts); slices.Contains(args, "apply_patch") {
				args = append(args, text)
			} else {
				r.spell(text)
			}
		}
	}
	if pipe, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe {
		last := reader{dir: r.dir, home: r.home}
		if last.statement(pipe.Y, depth); last.Writes() && showsHistory(r.words(pipe.X)) {
			r.Brings = true
		}
	} else if copies && showsHistory(args) {
		r.Brings = true
	}
	r.call(args, depth)
}

// words are a simple command's program and arguments, less any wrapper such as sudo.
func (r *reader) words(stmt *syntax.Stmt) (args []string) {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		for _, word := range call.Args {
			args = append(args, r.literal(word.Parts))
		}
	}
	return unwrapped(args)
}

func (r *reader) cd(to string) {
	// A host that reports the directory after the command has already gone where a relative cd leads.
	dir := r.abs(to)
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || r.Writes() || r.Brings || slices.Contains(r.Named, dir) {
		r.dir = dir
		r.add(&r.Dirs, dir)
	}
}

// target notes files that are written. One whose name only the running shell knows leaves the command open.
func (r *reader) target(words ...string) {
	for _, word := range words {
		if file := r.abs(word); strings.ContainsAny(file, unknown+"*?{") {
			r.Open = true
			r.add(&r.Named, word)
		} else {
			r.add(&r.Targets, word)
		}
	}
}

func (r *reader) spell(text string) {
	if text = strings.Trim(text, "\n"); text != "" && !strings.Contains(text, unknown) {
		r.Spelled = append(r.Spelled, strings.Split(text, "\n"))
	}
}

// unknown stands for the part of a word that only the running shell knows. No file's name holds it.
const unknown = "\x00"

func (r *reader) literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(strings.ReplaceAll(part.Value, `\ `, " "))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(r.literal(part.Parts))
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
