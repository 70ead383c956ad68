package syntax

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	sh "mvdan.cc/sh/v3/syntax"
)

func bash() *Language {
	return &Language{
		Name: "Bash", Family: "Bash", Comment: "#", Linked: true, Scripts: true, Fronts: `.`,

		Located:  `^BASH_SOURCE$`,
		Prints:   `^(?:echo|printf) `,
		Insecure: []Pattern{`(?m)(?:^[ \t]*|\$\()(?:curl\b[^|;\n]* (?:-[sSfL]*k[sSfL]*|--insecure)|wget\b[^|;\n]* --no-check-certificate)\s`},

		exts: ".sh .bash", shebang: `^#!.*[/ ](?:ba|da)?sh\b`, glue: "*", compound: `\w+(?:(?:-|::?|\.)\w+)+`,
		TestFile: `^test[_-]|[_.-]test\.`,
		silences: []directive{{start: `^# *shellcheck disable=([\w,]+)`, reach: lineOrFile}},

		parse: parseBash,
		kinds: map[class]string{
			isFunction: "FuncDecl", isBlock: "Block", isHolder: "Stmt Block IfClause", isSwitch: "CaseClause", isData: "ArrayExpr",
			isArm: "IfClause ForClause WhileClause CaseItem",
		},
		defs:   map[string]Kind{"FuncDecl": Func},
		binds:  map[string]string{"Local": "name", "WordIter": "name"},
		tidy:   bashTidy,
		define: bashDefine,
		params: func(*node, *Def) ([]param, string) { return nil, "" },
		finish: bashFinish,
	}
}

// parseBash uses a parser that needs no cgo. It notes no strings, since the shell runs them as code.
func parseBash(_ context.Context, f *File) (*node, error) {
	const maxScript = 256 << 10 // the parser has no limit of its own, and may take 1 kB of stack for a byte
	if len(f.Text) > maxScript {
		return nil, errors.New("a shell script larger than 256 KiB")
	}
	if nesting(f.Text) > maxDepth {
		return nil, ErrComplex
	}
	tree, err := sh.NewParser(sh.KeepComments(true)).Parse(strings.NewReader(f.Text), "")
	if err != nil {
		f.errors = []Span{{0, len(f.Text)}}
		return &node{}, nil
	}
	root, code, depth := &node{}, []byte(f.Text), 0
	at := root
	sh.Walk(tree, func(from sh.Node) bool {
		if from == nil {
			at, depth = at.parent, depth-1
			return true
		}
		end := min(len(f.Text), int(from.End().Offset()))
		n := &node{Span: Span{min(end, int(from.Pos().Offset())), end}, kind: reflect.TypeOf(from).Elem().Name()}
		if n.is("Comment") {
			f.Comments = append(f.Comments, n.Span)
			blank(code[n.Start:n.End])
			return false
		}
		if depth > maxDepth {
			err = ErrComplex
			return false
		}
		n.text, n.class = f.Text[n.Start:n.End], f.Lang.classes[n.kind]
		at.adopt(n)
		at, depth = n, depth+1
		return true
	})
	root = root.kids[0]
	root.parent = nil
	addSigns(root, string(code))
	return root, err
}

// nesting returns how deep a text's brackets go.
func nesting(text string) (most int) {
	depth := 0
	for _, c := range []byte(text) {
		switch c {
		case '(', '{':
			depth++
		case ')', '}':
			depth = max(0, depth-1)
		}
		most = max(most, depth)
	}
	return most
}

// addSigns makes tokens of the keywords and operators, which the parser leaves between a node's children.
func addSigns(n *node, code string) {
	if n.is("Lit", "SglQuoted") {
		n.class = isText
		return
	}
	kids, done := n.kids, n.Start
	n.kids = nil
	upTo := func(end int) {
		for sign := range strings.FieldsFuncSeq(code[done:max(done, end)], func(r rune) bool { return r <= ' ' || r == ';' || r == '\\' }) {
			n.adopt(&node{Span: Span{done, end}, kind: sign, text: sign})
		}
	}
	slices.SortStableFunc(kids, func(a, b *node) int { return a.Start - b.Start })
	for _, k := range kids {
		upTo(k.Start)
		addSigns(k, code)
		n.adopt(k)
		done = max(done, k.End)
	}
	upTo(n.End)
}

const anyFunction Pattern = `^"?\$\{?(?:[@*1]|(?i:cmd|command|subcommand|action|func?|fn))(?::-[^}]*)?\}?"?$`

func bashTidy(f *File, n *node) {
	name := n.child("Lit")
	switch n.kind {
	case "FuncDecl":
		if name != nil {
			name.field = "name"
		}
		if body := n.last(); len(body.kids) == 1 {
			body.kids[0].field, n.kids[len(n.kids)-1] = "body", body.kids[0]
		}
	case "Assign", "WordIter", "ParamExp":
		if name == nil || name.text[0] <= '9' || name.text == "@" {
			break
		}
		name.field, name.class = "name", isName
		if n.parent.is("DeclClause") && strings.HasPrefix(n.parent.text, "local") {
			n.kind = "Local"
		}
	case "Word":
		if name != nil && len(n.kids) == 1 && name.text[0] > '9' && strings.Contains(n.parent.kind, "Arithm") {
			name.class = isName
		}
	case "DeclClause":
		f.Splices = f.Splices || Pattern(`^\w+ -[fF]`).Matches(n.text) // it lists the functions
	case "CallExpr":
		command := n.child("Word")
		if name = command.child("Lit"); name != nil && len(command.kids) == 1 {
			name.class = isName | isCallee
		}
		// A script that runs whatever its user names, as "$@" does, may run any of its functions.
		outside := n.under("FuncDecl") == nil
		f.Splices = f.Splices || (outside || n.under("FuncDecl").role("name").String() == "main") && anyFunction.Matches(command.String())
		f.Splices = f.Splices || command.String() == "eval" || command.String() == "compgen"
		f.Runs = f.Runs || outside && command != nil
	}
	if n.has(isArm) {
		for _, k := range n.kids {
			if k.is("Stmt") && !k.prev.is("if", "elif", "while", "until") {
				k.field = "body"
			}
		}
	}
}

// bashDefine applies the shell's rules. Any script can be sourced, and any variable run, so no function is closed.
// The shell's own hook is a root, and so is a function that another defines, which outlives the call.
func bashDefine(_ *File, n *node, d, _ *Def) bool {
	if n.under("IfClause") != nil {
		d.Variant = "conditional"
	}
	d.World = Open
	d.rootIf(d.Name == "command_not_found_handle" || d.Kind == Closure)
	return true
}

// bashFinish tells a program, whose functions are its own, from a library, whose users may call any that has no _ before its name.
func bashFinish(f *File) {
	last := strings.TrimSpace(f.Code)
	isProgram := strings.HasPrefix(f.Text, "#!") && len(f.Defs) > 0 && f.DefAt(strings.LastIndex(f.Code, last)+len(last)-1) == nil
	for _, d := range f.Defs {
		if isProgram || strings.HasPrefix(d.Name, "_") {
			d.Reach = InProject
		}
	}
}
