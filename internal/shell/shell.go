// Package shell reads which files a shell command or a patch names. It runs nothing.
package shell

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxCommand bounds the parser's time and stack. A longer command names no files.
const maxCommand = 128 << 10

// Files are absolute paths or globs.
type Files struct {
	Read    []string // shown to whoever ran the command
	Handled []string // written, or read without being shown
	Patched []string // named in a patch header
}

var (
	// readers show the content of the files that they are given.
	readers = []string{"cat", "bat", "head", "tail", "less", "more", "nl", "tac", "sed", "awk", "Get-Content"}
	// handlers read or write such files without showing them whole.
	handlers = []string{"grep", "egrep", "rg", "wc", "diff", "sort", "cut", "perl", "tee", "touch", "cp", "mv", "install"}
	// wrappers run the command that follows them.
	wrappers = []string{"command", "env", "sudo", "time", "nice", "exec"}
)

// Parse returns the files that command, run in dir, would read and write.
func Parse(command, dir, home string) Files {
	r := reader{dir: dir, home: home}
	r.script(command, 0)
	return r.Files
}

type reader struct {
	Files
	dir, home string
}

func (r *reader) script(command string, depth int) {
	if len(command) > maxCommand || depth > 2 {
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		stmt, ok := node.(*syntax.Stmt)
		if !ok {
			return true
		}
		var args []string
		if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
			for _, word := range call.Args {
				args = append(args, r.literal(word.Parts))
			}
		}
		for _, redirect := range stmt.Redirs {
			switch redirect.Op {
			case syntax.RdrIn:
				r.add(&r.Read, r.literal(redirect.Word.Parts))
			case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
				r.add(&r.Handled, r.literal(redirect.Word.Parts))
			case syntax.Hdoc, syntax.DashHdoc:
				if redirect.Hdoc != nil && slices.Contains(args, "apply_patch") {
					args = append(args, r.literal(redirect.Hdoc.Parts))
				}
			}
		}
		r.call(args, depth)
		return true
	})
}

func (r *reader) call(args []string, depth int) {
	for len(args) > 0 && slices.Contains(wrappers, args[0]) {
		args = args[1:]
	}
	if len(args) < 2 {
		return
	}
	program, args := path.Base(args[0]), args[1:]
	switch {
	case program == "cd":
		// A host that reports the directory after the command has already gone where a relative cd leads.
		dir := r.abs(args[len(args)-1])
		if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
			r.dir = dir
		}
	case program == "apply_patch":
		r.add(&r.Patched, Patch(strings.Join(args, "\n"))...)
	case program == "sh" || program == "bash" || program == "zsh":
		if len(args) > 1 && strings.HasPrefix(args[0], "-") && strings.HasSuffix(args[0], "c") {
			dir := r.dir
			r.script(args[1], depth+1)
			r.dir = dir
		}
	case slices.Contains(handlers, program), program == "sed" && strings.HasPrefix(args[0], "-i"):
		r.add(&r.Handled, args...)
	case slices.Contains(readers, program):
		r.add(&r.Read, args...)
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
	if len(word)+len(r.dir) > 4096 {
		return unknown
	}
	return Abs(word, r.dir, r.home)
}

// Abs resolves a path as a shell in dir would, "~/" included.
func Abs(file, dir, home string) string {
	if rest, ok := strings.CutPrefix(file+"/", "~/"); ok {
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(dir, file)
}
