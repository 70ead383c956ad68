package syntax

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
)

func typescript() *Language {
	const catch = `catch\s*(?:\([^()]*\))?\s*\{\s*`
	const rules = `([\w@][\w@/-]*(?:,\s*[\w@/-]+)*)?`
	return &Language{
		Name: "TypeScript and JavaScript", Family: "Node", Manifests: []string{"package.json", "deno.json"}, Comment: "//", Unpacks: true, Sealed: true, Exports: true,
		Found: `(?:^|/)(?:pages|routes|api|migrations|seed(?:er)?s|commands|plugins|middlewares?|layouts|composables|functions|convex|workers?|public|static|assets|` +
			`bin|scripts?|locales|theme|\.[\w-]+)/|^(?:src/)?app/|^(?:server|config|tools)/|` +
			`(?:^|/)(?:[+_.][^/]*|.*\.(?:config|d|setup|ios|android|native|web)|.*rc|(?:[Gg](?:ulp|runt)|[Jj]ake|[dD]anger|knex|plop)file|main|cli|.*worker|background|content|preload|handler)\.\w+$|` +
			`^(?:\w+/)?(?:index|[aA]pp|server|middleware|proxy|instrumentation.*|entry.*|hooks\..*|sw|extension|gatsby-.*|mdx-components|config)\.\w+$`,
		Fronts: `^(?:src/|lib/|source/)?(?:index|main|mod)\.\w+$`,

		Evals:    `\beval\(`,
		Hosted:   `\b(?:window|document|navigator|localStorage|self)\.|</|/>`,
		Located:  `^(?:__dirname|__filename|import|require|super)$`,
		Wraps:    `^[A-Z]`,
		Realises: `\b(?:satisfies|as) +NAME\b|: *NAME\b(?:<[^>]*>)?\s*(?:=\s*\{|\{\s*return\s*\{|=>\s*\(\{)`,
		Reflects: `\barguments\b|\.\.\.this\b[^.]|stringify\(this\)`,
		Pauses:   []Pattern{`debugger(?:;|\s*(?:\n|\}|$))`},
		Focuses:  `(?m)^[ \t]*(?:(?:it|test|describe|context|suite)(?:\.\w+)?\.only\b|f(?:it|describe)\(["'\x60])`,
		Prints:   `^console\.(?:log|debug|dir|trace)\(`,
		Stubs:    `^throw (?:new )?Error\(["'\x60](?i:todo|(?:method |function )?not (?:yet )?implemented|unimplemented|implement me)`,
		Asserts:  `\bt\.\w+[.(]|\bthrow\b|[gG]etBy|[fF]indBy|waitFor|\bcy\.|\bdone\b|satisfies|\breject`,
		Inert:    `^(?:vitest|bun:test|test|assert(?:/strict)?|@jest/globals|path|it|expect|Math|JSON|Object|Array|String|Number|Boolean|Date|Set|Map|Error|RegExp|undefined|parse(?:Int|Float))$`,
		Insecure: []Pattern{`rejectUnauthorized["']?\s*[:=]\s*false`, `strictSSL\s*:\s*false`, `process\.env\W+NODE_TLS_REJECT_UNAUTHORIZED\W*=\s*["']?0`},
		Swallows: catch + `\}`,
		Drops:    catch + `(?:return[\w \[\]{}"']*;?\s*)?\}|\.catch\(\s*\(?\w*\)?\s*=>\s*(?:\{\s*\}|undefined|null)\s*\)`,
		Handles:  `\bthrow\b|\b(?:console|log|logger)[.(]|\breject\(`,
		Idioms:   jsIdioms,

		exts: ".ts .tsx .mts .cts .js .jsx .mjs .cjs", index: "index",
		glue:     ".html .htm .vue .svelte .astro .mdx .php .erb .ejs .hbs .twig .jinja .j2 .tmpl .cshtml .jsp .qml",
		TestFile: `[._-](?:test|spec)(?:-d)?\.|\.(?:cy|e2e|stories|bench|fixture)\.|^(?:test|setuptests)\.|^(?:jest|vitest)\.setup\.`,
		hints:    `@jsx\w* .*|@\w+ +\{.*\}|\{@link\w* .*?\}|@import .*`,
		silences: []directive{
			{start: `^/[/*]+\s*(?:es|ox)lint-disable-(?:next-)?line\s*` + rules},
			{start: `^/[/*]+\s*(?:es|ox)lint-disable(?:\s+|$)` + rules, end: `(?:es|ox)lint-enable`, reach: region},
			{start: `^/\*\s*eslint\s+"?([\w@/-]+)"?: *["']?(?:off|0)`, reach: wholeFile},
			{start: `^/\*\s*(exported) `, reach: wholeFile},
			{start: `^/[/*]+\s*(@ts-(?:ignore|expect-error))`},
			{start: `^/[/*]+\s*(?:biome|deno-lint)-ignore ([\w/-]+)`},
			{start: `^/[/*]+\s*(?:biome-ignore-all|deno-lint-ignore-file)(?: ([\w/-]+))?`, reach: wholeFile},
			{start: `^/[/*]+\s*biome-ignore-start ([\w/-]+)`, end: `biome-ignore-end`, reach: region},
		},

		parse: parseTypeScript,
		kinds: map[class]string{
			isComment: "comment", isText: "string_fragment escape_sequence regex_pattern jsx_text", isName: "identifier type_identifier",
			isShorthand: "shorthand_property_identifier shorthand_property_identifier_pattern", isAccess: "member_expression subscript_expression",
			isTypeParam: "type_parameter", isBlock: "statement_block",
			isFunction: "function_declaration generator_function_declaration method_definition arrow_function function_expression generator_function",
			isHolder:   "export_statement lexical_declaration variable_declaration class_body statement_block",
			isImport:   "import_statement export_statement call_expression", isBranch: "if_statement ternary_expression", isElse: "else_clause",
			isSwitch: "switch_statement", isArm: "switch_case switch_default", isData: "object array", isVariable: "variable_declarator",
		},
		defs: map[string]Kind{
			"function_declaration": Func, "generator_function_declaration": Func, "method_definition": Func,
			"variable_declarator": Value, "public_field_definition": Value, "class_declaration": Type, "abstract_class_declaration": Interface,
			"interface_declaration": Type, "type_alias_declaration": Type, "enum_declaration": Type,
		},
		binds: map[string]string{
			"variable_declarator": "name", "function_declaration": "name", "function_expression": "name", "type_parameter": "name",
			"required_parameter": "pattern", "optional_parameter": "pattern", "arrow_function": "parameter", "catch_clause": "parameter",
			"for_in_statement": "left",
		},
		tidy: tsTidy, define: tsDefine, params: tsParams, fields: tsFields, imports: tsImport, tests: tsTests, finish: tsFinish,
	}
}

func parseTypeScript(ctx context.Context, f *File) (*node, error) {
	grammar := "tsx"
	if strings.HasSuffix(extension(f.Path), "ts") {
		grammar = "typescript" // where <T>x is a cast
	}
	return parseScript(ctx, grammar, f)
}

func parseScript(ctx context.Context, grammar string, f *File) (*node, error) {
	return parseWith(ctx, grammar, f,
		mend{pattern: `\bexport (type) \*`, with: ' '},
		mend{pattern: `(?:[<,|&:=]\s*|typeof |keyof )(import\(["'][^"'\n]*["']\))\s*[.>,]`, with: 'x'},
		mend{pattern: `[<,/]\s*((?:in out|in|out) )[A-Z]\w*\s*(?:[,>=]|extends)`, with: ' '},
		mend{pattern: `\b(unique|abstract|accessor)[?!]?[.,;:)]`, with: 'x'}, // as a name
		mend{pattern: `[^&](&)[^&]`, with: '+', local: true},                 // in JSX text
		// A generic call signature, after one with no semicolon.
		mend{pattern: `[\w>\]})'"]\r?\n(?:\s|//.*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*([ \t])<(?:\s*(?:const )?[A-Z]\w*(?: extends | = |,|>\())`, with: ';'},
	)
}

// tsTidy evens out what formatters disagree on: quotes, and brackets that may be left out.
func tsTidy(f *File, n *node) {
	f.hasJSX = f.hasJSX || n.is("jsx_element", "jsx_self_closing_element")
	switch {
	case n.is("string") && len(n.text) >= 2 && n.kids != nil:
		n.become(n.text[1:len(n.text)-1], isText)
	case n.has(isVariable) && n.role("name").String() == "React": // JSX compiles to calls of it
		n.class = 0
	case n.is("jsx_element") && n.field == "": // its children are pasted as statements are
		n.class |= isBlock
	case n.is("property_identifier") && n.parent.is("pair_pattern"):
		f.unpacked = append(f.unpacked, n.Span)
	case n.is("regex"):
		n.become(n.text, 0)
	case n.is("jsx_text"):
		if n.become(strings.Join(strings.Fields(n.text), " "), isText); n.text == "" {
			n.class = 0
		}
	case n.is("export_specifier") && len(n.kids) == 1 && n.parent.parent.role("source") == nil,
		n.has(isShorthand) && n.parent.up().role("left").String() == "module.exports",
		n.is("assignment_expression") && n.role("right").has(isName) && strings.TrimPrefix(n.role("left").String(), "module.") == "exports."+n.role("right").text:
		f.offers = append(f.offers, n.Span)
	case n.is("expression_statement") && n.parent.is("program") && n.child("string") == nil:
		f.Runs = f.Runs || !strings.HasPrefix(n.text, "module.exports") && !strings.HasPrefix(n.text, "exports.") && !strings.Contains(n.text, ".displayName =")
	case len(n.inner()) != 1:
	case n.is("statement_block") && !n.prev.is("=>"), n.is("formal_parameters"),
		n.is("parenthesized_expression") && (n.prev.is("=>") || n.prev.is("return") && strings.HasPrefix(n.inner()[0].kind, "jsx")):
		n.kids = n.inner()
	}
}

// tsDefine applies the rules of JavaScript and TypeScript. What a module keeps to itself is closed, as long as it has no eval, except:
//
//  1. Whatever has a decorator is a root.
//  2. So is a default export, which is imported by any name, and an export that tools ask a module for.
//  3. So is a value that is made by a call, which may have an effect. So may a class with a base or static code: open.
//  4. See tsMethod for methods, and tsFinish for files that are no modules.
func tsDefine(f *File, n *node, d, outer *Def) bool {
	name, value, whole := n.role("name"), n.role("value"), n
	if n.is("variable_declarator") {
		if whole = n.parent; d.Kind == Value {
			for _, bound := range name.bound() {
				if f.Globals[bound.text] = (Global{}); whole.child("const") != nil {
					f.Globals[bound.text] = constant(name.text, value)
				}
			}
		}
		if !name.has(isName) || strings.HasPrefix(value.String(), "require(") {
			return false
		}
	}
	if whole.parent.is("export_statement") {
		whole = whole.parent
	} else if d.Kind != Method {
		d.Reach = InFile
	}
	if !n.is("variable_declarator") || len(n.parent.kids) <= 3 { // not one of several
		d.Span = whole.Span
	}
	d.Async = n.child("async") != nil || value.child("async") != nil
	d.rootIf(whole.child("decorator") != nil || n.child("decorator") != nil)                     // 1
	d.rootIf(d.Reach == Public && (whole.child("default") != nil || tsAskedFor.Matches(d.Name))) // 2
	switch d.Kind {
	case Value:
		d.Excused = d.Reach != Public && strings.HasPrefix(d.Name, "_")
		d.rootIf(d.Reach != Public && tsMayAct(d.Name, value)) // 3
	case Method:
		tsMethod(n, d, outer)
	case Type, Interface:
		d.Bases = tsBases(cmp.Or(n.child("class_heritage"), n.child("extends_type_clause")))
		if n.is("class_declaration", "abstract_class_declaration") {
			d.openIf(d.Bases != nil || Pattern(`\bstatic (?:\{|[^(\n]*=.*\()`).Matches(n.text)) // 3
			break
		}
		if n.is("interface_declaration") && slices.ContainsFunc(n.role("body").children(), func(m *node) bool {
			return m.is("method_signature") || m.role("type").child("function_type") != nil
		}) {
			d.Kind = Interface
		}
		// It is an assertion for the compiler, or the type that goes with each schema.
		d.Excused = strings.HasPrefix(d.Name, "_")
		d.rootIf(d.Reach == Public && Pattern(`^\w+\.\w+<\s*typeof \w+\s*>$`).Matches(value.String()))
		f.Globals[d.Name] = Global{Value: squeeze(n.text)} // a type has no state, so two that read the same are the same
	}
	return true
}

// tsMayAct reports whether making a value may have an effect.
func tsMayAct(name string, value *node) bool {
	if value.holds("call_expression", "await_expression") {
		return true
	}
	return value.holds("new_expression") && !isUpper(name) && !Listed("Set Map WeakSet WeakMap RegExp", value.role("constructor").String())
}

const tsAskedFor Pattern = `^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|(?:client)?(?i:loader|action)|actions|load|meta|metadata|links|headers|handler?|config|collections|` +
	`dynamic|revalidate|runtime|viewport|maxDuration|prerender|ssr|middleware|(?:de)?activate|ErrorBoundary|generate(?:Metadata|Static\w+)|` +
	`get(?:Static|ServerSide)\w+|onRequest\w*|up|down|toJSON|toString|valueOf|then|next|fetch|dispose|handleEvent|\w+Callback|ng[A-Z]\w+)$`

// tsMethod takes only a #private method for closed whatever its class. The word private is gone when the code runs,
// so a base, a decorator or this[name] may reach a method that has it.
func tsMethod(n *node, d, class *Def) {
	if strings.HasPrefix(d.Name, "#") {
		d.Reach = InFile
	} else if n.child("accessibility_modifier").String() == "private" {
		d.Reach = InProject
	}
	for k := n.prev; k.is("decorator"); k = k.prev {
		d.Start, d.World = k.Start, Root
	}
	d.rootIf(d.Name == "constructor" || n.role("name").is("computed_property_name", "string"))
	if d.Reach != InFile {
		d.rootIf(strings.Contains(n.parent.text, "this[") || strings.Contains(n.parent.text, "(this as any)["))
		d.rootIf(d.Reach == Public && class.Bases != nil)
		d.openIf(class.Bases != nil || n.parent.up().child("decorator") != nil || n.parent.up().up().child("decorator") != nil)
	}
}

func tsBases(clause *node) (bases []string) {
	clause.walk(func(n *node) bool {
		if n.is("identifier", "type_identifier", "member_expression", "nested_type_identifier") {
			bases = append(bases, baseName(n.text))
			return false
		}
		return !n.is("type_arguments")
	})
	return bases
}

func tsParams(fn *node, _ *Def) (list []param, result string) {
	if p := fn.role("parameter"); p != nil {
		list = append(list, param{names: []*node{p}})
	}
	for _, k := range fn.role("parameters").children() {
		if pattern := k.role("pattern"); pattern != nil {
			p := param{names: pattern.bound(), typ: strings.TrimPrefix(k.role("type").String(), ":")}
			if value := k.role("value"); value != nil {
				p.typ += "=" + value.text
			}
			if !pattern.is("identifier", "rest_pattern") {
				p.typ += "=" + pattern.text // which properties it takes is part of what it does
			}
			list = append(list, p)
		}
	}
	return list, strings.TrimPrefix(fn.role("return_type").String(), ":")
}

func tsModule(file, from string) string {
	if LangOf(file).Reads(from) && !LangOf(from).Markup {
		from = strings.TrimSuffix(from, path.Ext(from))
	}
	if strings.HasPrefix(from, ".") {
		from = path.Join("/", path.Dir(file), strings.Replace(from, "/dist/", "/src/", 1)) // what is built stands for its source
	}
	return cmp.Or(strings.TrimSuffix(strings.TrimPrefix(from, "node:"), "/index"), "/")
}

// tsImport applies the rules for imports. One runs its module, so it is open, unless the module is Node's own
// or the file is TypeScript, whose compiler drops an import that nothing uses. JSX may compile to calls of any: see tsFinish.
func tsImport(f *File, n *node) {
	source := cmp.Or(n.role("source"), n.child("import_require_clause").role("source"))
	if callee := n.role("function").String(); callee == "require" || callee == "import" {
		source = n.role("arguments").child("string")
	}
	if source == nil {
		return
	}
	i := Import{Span: n.Span, From: tsModule(f.Path, strings.Trim(source.text, "\"'`")), Exported: n.is("export_statement")}
	isDropped := strings.Contains(extension(f.Path), "ts") && n.is("import_statement")
	i.openIf(!isDropped && !Listed("assert child_process crypto events fs fs/promises http https net os path stream url util", i.From))
	if block := n.under("statement_block"); block != nil {
		i.Within = block.Start
	}
	names := cmp.Or(n.child("import_clause"), n.child("export_clause"))
	if n.parent.is("variable_declarator") {
		names, i.Span = n.parent.role("name"), n.parent.Span
	}
	if names == nil {
		if n.child("*") != nil || n.is("import_statement") && n.role("source") != nil { // for its effect, it takes no name
			i.Member = "*"
		}
		f.add(i, nil)
	}
	names.walk(func(k *node) bool {
		i, name := i, k
		switch {
		case k.is("import_specifier", "export_specifier", "pair_pattern"):
			i.Member, name = cmp.Or(k.role("name"), k.role("key")).String(), cmp.Or(k.role("alias"), k.role("value"), k.role("name"))
		case k.has(isShorthand):
			i.Member = k.text
		case !k.has(isName):
			return true
		case k.parent.is("import_clause"):
			i.Member = "default"
		}
		i.rootIf(!name.has(isName | isShorthand))
		i.rootIf(Listed("React h jsx Fragment createElement", name.text) && !strings.HasSuffix(f.Path, ".ts")) // JSX compiles to calls of these
		f.add(i, name)
		return false
	})
}

// tsFinish widens the reach of the names in a list of exports. Those of a plain script are global: any page or host may call them.
func tsFinish(f *File) {
	isDeclarations := strings.Contains(f.Path, ".d.")
	if isDeclarations { // of what is defined elsewhere
		f.Defs, f.Vars = nil, nil
	}
	tsDropPassedProps(f)
	for i := range f.Imports {
		f.Imports[i].openIf(f.hasJSX || isDeclarations) // one may be what makes those a module
	}
	isScript, offered := !tsIsModule(f), map[string]bool{}
	for _, s := range f.offers {
		for _, word := range Words(f.Source(s)) {
			offered[word] = true
		}
	}
	for _, d := range f.Defs {
		if d.Owner != "" {
			continue
		}
		if offered[d.Name] {
			d.Reach = Public
			d.rootIf(tsAskedFor.Matches(d.Name))
		}
		if isScript && d.Reach == InFile {
			d.Reach = InProject
			d.World = max(d.World, Open)
			d.rootIf(strings.HasPrefix(f.Source(d.Span), "interface")) // it adds to the global one
		}
	}
}

// tsIsModule reports whether a file's top-level names are its own.
func tsIsModule(f *File) bool {
	const imports, exports Pattern = `(?m)^\s*(?:import\s*[^(\s]|export\b)`, `module\.exports|\nexports\.`
	if len(extension(f.Path)) > len(".js") || imports.Matches(f.Code) {
		return true
	}
	return exports.Matches(f.Code) && !Pattern(`typeof (?:module|exports)`).Matches(f.Code)
}

func tsTests(f *File) (tests []Test) {
	const call, title Pattern = `(?m)^[ \t]*(x?)(it|test|describe)((?:\.\w+)*)\(`, "^\\(\\s*(\"[^\n\"]*\"|'[^\n']*'|`[^`]*`)"
	for _, m := range call.regexp().FindAllStringSubmatchIndex(f.Code, -1) {
		open := m[7]
		modifiers, hasTable := strings.CutSuffix(f.Code[m[6]:open], ".each")
		if hasTable {
			open = f.closing(open)
		}
		if name := title.Find(f.Code[open:]); name != nil && !f.InString(m[4]) {
			tests = append(tests, Test{
				Span: Span{m[0], f.closing(open)}, Line: f.Line(m[0]), Name: name[1][1 : len(name[1])-1], Titled: true,
				Group:   f.Code[m[4]:m[5]] == "describe" || Listed(".describe .step", modifiers),
				Skipped: m[3] > m[2] || Listed(".skip .todo .fixme", path.Ext(modifiers)),
			})
		}
	}
	return tests
}
