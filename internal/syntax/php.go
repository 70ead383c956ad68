package syntax

import (
	"cmp"
	"context"
	"path"
	"strings"
)

func php() *Language {
	const catchAll = `catch\s*\(\\?(?:Exception|Throwable)(?: \$\w+)?\)\s*\{\s*`
	return &Language{
		Name: "PHP", Family: "PHP", Manifests: []string{"composer.json"}, Comment: "//", Linked: true,
		Fronts: `.`, Mains: `^(?:public/index|bootstrap/app)\.php$`, Found: `(?i)(?:^|/)(?:controllers?|policies|listeners|observers|middleware|database|config)/`,

		Evals:    `(?:->|::)[{$]|call_user_func|\[\$this,|\b(?:eval|include|require)\b`,
		Located:  `^(?:__DIR__|__FILE__|__CLASS__|self|static|super)$`,
		Wraps:    `^[A-Z]`,
		Reflects: `func_get_arg|get_defined_vars|\b(?:include|require)\b`,
		Pauses:   []Pattern{`dd\(`, `xdebug_break\(`},
		Prints:   `^(?:var_dump|print_r|dump|error_log)\(`,
		Stubs:    `^throw new [\w\\]+\(["'](?i:todo|not (?:yet )?implemented|unimplemented|implement me)`,
		Asserts:  `->fail\(|\bthrow\b`,
		Insecure: []Pattern{`CURLOPT_SSL_VERIFY(?:PEER|HOST)(?:,| *=>) *(?:0|false)`, `["']verify(?:_peer)?["'] *=> *false`, `withoutVerifying\(`},
		TLS:      `(?i)curl|http|ssl`,
		Swallows: catchAll + `\}`,
		Idioms:   phpIdioms,

		exts: ".php", glue: ".twig .phtml .inc .tpl .latte .module .xml .yaml .yml .neon", looseDots: true,
		TestPath: `[a-z]Test\.php$`,
		hints:    `@.*`,
		silences: []directive{
			{start: `^(?://|/\*+)\s*@phpstan-ignore(?:-next-line|-line| ([\w.]+))`},
			{start: `(?:@psalm-suppress |@noinspection |@SuppressWarnings\(\W?)([\w.]+)`},
			{start: `phpcs:ignore\b(?: ([\w.]+))?`},
			{start: `phpcs:disable(?: ([\w.]+))?`, end: `phpcs:enable`, reach: region},
			{start: `phpcs:ignoreFile`, reach: wholeFile},
		},

		nests: true,
		parse: func(ctx context.Context, f *File) (*node, error) { return parseWith(ctx, "php", f) },
		kinds: map[class]string{
			isComment: "comment", isText: "string_content nowdoc_string escape_sequence", isName: "name variable_name",
			isAccess: "member_access_expression subscript_expression scoped_property_access_expression", isShared: "global_declaration",
			isFunction: "function_definition method_declaration anonymous_function arrow_function", isBlock: "compound_statement",
			isHolder: "namespace_definition declaration_list enum_declaration_list compound_statement if_statement", isImport: "namespace_use_declaration",
			isBranch: "if_statement conditional_expression", isElse: "else_clause", isSwitch: "switch_statement",
			isArm: "case_statement default_statement", isData: "array_creation_expression",
		},
		defs: map[string]Kind{
			"function_definition": Func, "method_declaration": Func,
			"class_declaration": Type, "trait_declaration": Type, "enum_declaration": Type, "interface_declaration": Interface,
		},
		binds: map[string]string{"variable_name": ""}, // a function sees no variable but its own
		tidy:  phpTidy, define: phpDefine, imports: phpImport, finish: phpFinish,
		params: func(fn *node, _ *Def) ([]param, string) {
			return typedParams(fn.role("parameters")), fn.role("return_type").String()
		},
		tests: testDefs(`function test\w*$|#\[Test\]`, `\n\$this->markTest(?:Skipped|Incomplete)`),
	}
}

func phpTidy(f *File, n *node) {
	switch tidyBraces(n); {
	case n.is("variable_name"):
		n.class, n.kids = 0, []*node{n.leaf(n.text, isName)}
		if n.text == "$this" || strings.HasPrefix(n.text, "$_") && strings.ToUpper(n.text) == n.text {
			n.become(n.text, 0)
		}
	case n.is("name") && (n.prev.is("->", "?->") || n.parent.is("argument") && n.field == "name"):
		n.kind, n.class = "identifier", 0
	case n.is("."): // it joins strings, and what follows is no member
		n.text = ".."
	case n.is(`"`):
		n.text = `'`
	case n.is("parent"):
		n.text = "super"
	case n.has(isBranch):
		cmp.Or(n.role("body"), &node{}).field = "consequence"
	case n.is("expression_statement", "echo_statement") && n.parent.is("program"):
		f.Runs = true
	}
}

func phpImport(f *File, n *node) {
	n.walk(func(k *node) bool {
		if !k.is("namespace_use_clause") {
			return true
		}
		whole := cmp.Or(k.child("qualified_name"), k.child("name"))
		full := path.Join(".", strings.ReplaceAll(n.child("namespace_name").String()+`\`+whole.String(), `\`, "/"))
		f.add(Import{Span: n.Span, From: path.Dir(full), Member: path.Base(full), World: Open}, cmp.Or(k.role("alias"), whole.last(), whole))
		return false
	})
}

// phpAskedFor matches the methods that PHP or Laravel finds by their names.
const phpAskedFor Pattern = `^(?:__\w+|[gs]et\w+Attribute|(?:scope|boot|initialize)[A-Z]\w*)$`

// phpDefine applies PHP's rules. A private method of a plain class is closed, as long as no string has its name and its file has no Evals, except:
//
//  1. A type is a root, since an autoloader may make its name from a path. So is whatever has an attribute or is a hook.
//  2. A trait and the class that uses it call each other's private methods: open, as in a class with a base.
//  3. A public method of such a class is a root, and so is an accessor.
func phpDefine(_ *File, n *node, d, outer *Def) bool {
	d.rootIf(n.marked("Pure Deprecated") || !d.IsFunc()) // 1
	if !d.IsFunc() {
		d.Bases = basesIn(n.child("base_clause"), n.child("class_interface_clause"))
		if n.says("abstract") {
			d.Kind = Interface
		}
		return true
	}
	if n.under("if_statement") != nil {
		d.Variant = "conditional"
	}
	if d.Kind == Method {
		hasTrait := n.parent.up().is("trait_declaration") || n.parent.child("use_declaration") != nil
		d.rootIf(phpAskedFor.Matches(d.Name) || n.role("return_type").String() == "Attribute") // 1
		d.openIf(hasTrait || outer.Bases != nil)                                               // 2
		switch {
		case !n.says("private"):
			d.rootIf(d.World == Open || Pattern(`^(?:(?:get|is|has|set)[A-Z]|handle$)`).Matches(d.Name)) // 3
		case hasTrait:
			d.Reach = InProject
		default:
			d.Reach = Reflected
		}
		if n.says("static") {
			d.Kind = Func
		}
	}
	return n.role("body") != nil
}

// phpFinish drops the $ from parameters, since it is no part of a word.
func phpFinish(f *File) {
	for _, d := range f.Defs {
		for i, t := range d.Inputs {
			d.Inputs[i].Text = strings.TrimLeft(t.Text, "&$")
			d.Inputs[i].At += int32(len(t.Text) - len(d.Inputs[i].Text))
		}
	}
}

func phpIdioms() []Idiom {
	const each = "foreach ( @p1 as @v1 ) "
	return append(extremes("max", "min"),
		Idiom{Use: "in_array", Pattern: each + "if (" + equals("@v1", "{{ == ; === }}", "@p2") + ") return true return false"},
		Idiom{Use: "array_sum", Pattern: "@v1 = 0 foreach ( @p1 as @v2 ) @v1 += @v2 return @v1"},
	)
}
