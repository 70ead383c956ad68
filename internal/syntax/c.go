package syntax

import (
	"cmp"
	"context"
	"strings"
)

func c() *Language {
	return &Language{
		Name: "C", Family: "C", Comment: "//", Static: true, Linked: true, Fronts: `.`,

		Located:  `^__FILE__$`,
		Prints:   `^(?:printf\(|puts\(|fprintf\(stderr, *"[^%])`,
		Stubs:    `^assert\((?:0|false) && "(?i:todo|not (?:yet )?implemented|unimplemented)`,
		Asserts:  `\b(?:REQUIRE|FAIL|Q(?:COMPARE|VERIFY))`,
		Insecure: []Pattern{`CURLOPT_SSL_VERIFY(?:PEER|HOST), *(?:0|false)`, `SSL_(?:CTX_)?set_verify\([^,]*, *SSL_VERIFY_NONE`},

		exts: ".c", glue: ".inc .inl .def .tbl .in .s .asm .ld .y .l .re .rl .m .mm .cu .ipp .tpp .tcc .ui .qml .go .rs",
		TestFile: `^test_|[_-](?:unit)?tests?\.\w+$`,
		silences: []directive{
			{start: `^/[/*] *NOLINT(?:NEXTLINE)?\b(?:\(([^)]*)\))?`},
			{start: `^/[/*] *NOLINTBEGIN(?:\(([^)]*)\))?`, end: `NOLINTEND`, reach: region},
		},

		parse: func(ctx context.Context, f *File) (*node, error) { return parseWith(ctx, "c", f, cMends(f)...) },
		kinds: map[class]string{
			isComment: "comment", isText: "string_content raw_string_content escape_sequence char_literal", isName: "identifier type_identifier",
			isFunction: "function_definition lambda_expression", isBlock: "compound_statement",
			isHolder: "preproc_if preproc_ifdef preproc_elif preproc_elifdef preproc_else linkage_specification declaration_list " +
				"namespace_definition template_declaration field_declaration_list field_declaration",
			isBranch: "if_statement conditional_expression", isElse: "else_clause", isSwitch: "switch_statement", isArm: "case_statement", isData: "initializer_list",
		},
		defs: map[string]Kind{"function_definition": Func},
		binds: map[string]string{
			"declaration": "declarator", "parameter_declaration": "declarator", "optional_parameter_declaration": "declarator", "for_range_loop": "declarator",
		},
		tidy: cTidy, define: cDefine, params: cParams, finish: cFinish,
		tests: testDefs(`^\w*TEST\w*\(`, `\bDISABLED_`),
	}
}

// cMends hide the commonest uses of macros that are not whole expressions.
func cMends(f *File) []mend {
	mend{pattern: `^[ \t]+\w*(?i:for_?each)\w* ?` + arguments + `(\s)\s*[^\s;]`, with: ';'}.forestall(f, "for_each", "foreach", "FOR_EACH", "FOREACH")
	mend{pattern: `\w (UNUSED|__unused)[,)]`, with: ' '}.forestall(f, " UNUSED", " __unused")
	return []mend{
		{pattern: `(?m)^[ \t]+[A-Z][A-Z_\d]+\(.*\)(\n)\s*[\w}]`, with: ';'},                      // a statement with no semicolon
		{pattern: `\b[A-Z][A-Z_]+(\([\w, *]*\))[ \t]+\**\w+(?:;| =|\[)`, with: 'X', local: true}, // a type
		{pattern: `(/\*.*\*/)(?:[ \t]*\\|\))\n`, with: ' '},                                      // a comment in a macro
		{pattern: `\b((?:__)?printf_?like\(.*?\)|__(?:unused|dead|packed|init|exit|user|iomem|maybe_unused|always_inline)|[A-Z_]*(?:UNUSED|_API|_EXPORT|_EXTERN|_INLINE|NORETURN)|WINAPI|CALLBACK)[\s,)]`, with: ' ', local: true},
		{pattern: `(?m)^(#\s*if(?:def)? .*__cplusplus.*\n(?:extern "C" \{|\}).*\n#\s*endif)`, with: ' '},
		{pattern: `(?m)^[ \t]*(#\s*(?:if|ifdef|ifndef|elif|else|endif)\b.*)`, with: ' ', local: true},
	}
}

// cDeclared returns the name that a declarator declares, and its last part that takes parameters, if any.
func cDeclared(n *node) (name, function *node) {
	for strings.HasSuffix(cmp.Or(n, &node{}).kind, "declarator") {
		if n.is("function_declarator") {
			function = n
		}
		if n.is("parenthesized_declarator") && len(n.inner()) > 0 {
			n, function = n.inner()[len(n.inner())-1], nil
		} else {
			n = cmp.Or(n.role("declarator"), n.last())
		}
	}
	return n, function
}

func cTidy(f *File, n *node) {
	switch tidyBraces(n); n.kind {
	case "preproc_def", "preproc_function_def":
		f.declare(n.role("name").String(), squeeze(n.text))
	case "declaration", "field_declaration":
		local := n.under("function_definition") != nil
		for _, k := range n.roles("declarator") {
			k.walk(func(part *node) bool {
				if part.field == "value" || part.field == "size" {
					part.field = "right" // which binds no name
				}
				return part.field != "right"
			})
			switch name, function := cDeclared(k); {
			case local || name == nil:
			case function != nil && n.role("type") != nil: // to declare a function is not to use it
				f.offers = append(f.offers, name.Span)
			case n.is("declaration") && !n.says("extern"):
				f.declare(name.text, "")
			}
		}
	}
}

// cDefine applies the rules of C and C++. A macro from a header that stile has not read can put any name together, so nothing is closed.
// These are roots:
//
//  1. What other files can link to: a header may ask it of each platform.
//  2. main, and a function with an attribute or with a macro that may hold one.
//  3. A function that a macro defines, as TEST(suite, name) does.
func cDefine(f *File, n *node, d, _ *Def) bool {
	name, function := cDeclared(n.role("declarator"))
	if name == nil || function == nil || d.Kind == Closure {
		return false
	}
	d.name(name)
	f.Runs = f.Runs || d.Name == "main"
	// Any file may include a header.
	if d.Variant = condition(n); n.says("static") && !strings.HasPrefix(extension(f.Path), ".h") {
		d.Reach = InProject
	}
	d.World = Open
	head := f.Text[n.Start:name.Start] + f.Text[function.role("parameters").End:cmp.Or(n.role("body"), n.last()).Start]
	d.rootIf(d.Name == "main" || Pattern(`__attribute|\[\[|\b__[a-z]|\b[A-Z_]*(?:USED|CONSTRUCTOR|DESTRUCTOR|ATTR\w*)\b`).Matches(head)) // 2
	if args := function.role("parameters").inner(); d.Name == strings.ToUpper(d.Name) {                                                  // 3
		if d.World, d.Test = Root, strings.Contains(d.Name, "TEST"); len(args) > 0 {
			d.name(args[len(args)-1])
		}
	}
	return true
}

func cFinish(f *File) {
	for _, d := range f.Defs {
		d.rootIf(d.Reach == Public) // 1
	}
}

func cParams(fn *node, _ *Def) (list []param, result string) {
	name, function := cDeclared(fn.role("declarator"))
	for _, k := range function.role("parameters").children() {
		if name, _ := cDeclared(k.role("declarator")); name.has(isName) {
			list = append(list, param{names: []*node{name}, typ: k.text[:name.Start-k.Start] + k.text[name.End-k.Start:]})
		}
	}
	result = fn.role("type").String() + fn.text[fn.role("declarator").Start-fn.Start:name.Start-fn.Start]
	return list, result + function.child("type_qualifier").String()
}
