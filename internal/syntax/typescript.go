package syntax

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
)

func typescript() *Language {
	const (
		catch  = `catch\s*(?:\([^()]*\))?\s*\{\s*`
		log    = `(?:(?:this\.)?(?:console|log|logger)(?:\.\w+)?` + arguments + `;?\s*)`
		madeUp = `(?:` + literal + `|null|undefined|` + record + `)`
	)
	return &Language{
		Name: "TypeScript and JavaScript", Family: "Node", Manifests: []string{"package.json", "deno.json"}, Comment: "//", Unpacks: true, Sealed: true,
		Found: `(?:^|/)(?:pages|routes|api|migrations|seed(?:er)?s|commands|plugins|middlewares?|layouts|composables|functions|convex|workers?|public|static|assets|` +
			`bin|scripts?|locales|theme|\.[\w-]+)/|^(?:src/)?app/|^(?:server|config|tools)/|` +
			`(?:^|/)(?:[+_.][^/]*|.*\.(?:config|d|setup|ios|android|native|web)|.*rc|(?:[Gg](?:ulp|runt)|[Jj]ake|[dD]anger|knex|plop)file|main|cli|.*worker|background|content|preload|handler)\.\w+$|` +
			`^(?:\w+/)?(?:index|[aA]pp|server|middleware|proxy|instrumentation.*|entry.*|hooks\..*|sw|extension|gatsby-.*|mdx-components|config)\.\w+$`,
		Fronts: `^(?:src/|lib/|source/)?(?:index|main|mod)\.\w+$`,

		LooksUp:  `[\w)]\[\s*["'\x60]`,
		Loads:    `readdir(?:Sync)?\(|import\.meta\.glob|require\.context\(|[gG]lob(?:Sync|by|\.sync)?\(|\b(?:import|require)\((?:[^"'\s]|["'][^"'\n]*["'] *\+)|[aA]uto[lL]oad|entities *:`,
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
		Invents:  catch + `(?:` + log + `*return ` + madeUp + `|return|continue);?\s*\}|catch\(\s*\(?\w*\)?\s*=>\s*(?:[\d.]+|""|''|\[\]|\(\{\}\)|\{\s*\}|\{\s*` + log + `+return ` + madeUp + `;?\s*\})\s*\)`,
		Drops:    catch + `(?:return[\w \[\]{}"']*;?\s*)?\}|\.catch\(\s*\(?\w*\)?\s*=>\s*(?:\{\s*\}|undefined|null)\s*\)`,
		Handles:  `\bthrow\b|\b(?:console|log|logger)[.(]|\breject\(`,
		Idioms:   jsIdioms,

		exts: ".ts .tsx .mts .cts .js .jsx .mjs .cjs", index: "index",
		glue:     ".html .htm .vue .svelte .astro .mdx .php .erb .ejs .hbs .twig .jinja .j2 .tmpl .cshtml .jsp .qml",
		testFile: `[._-](?:test|spec)(?:-d)?\.|\.(?:cy|e2e|stories|bench|fixture)\.|^(?:test|setuptests)\.|^(?:jest|vitest)\.setup\.`,
		hints:    `@jsx\w* .*|@\w+ +\{.*\}|\{@link\w* .*?\}|@import .*`,
		suppress: `^/[/*]+\s*(?:(?:es|ox)lint-disable(?:-next-line|-line|(?P<file>\s|$))\s*(?P<rules>[\w@][\w@/-]*(?:, *[\w@/-]+)*)?|` +
			`(?P<rules>@ts-(?:ignore|expect-error|nocheck))|(?:biome|deno-lint)-ignore(?P<file>-all|-file)? (?P<rules>[\w/-]+))(?P<reason>(?s:.*))`,

		quoted: tsModule,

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
	d.Hooked = whole.child("decorator") != nil || n.child("decorator") != nil
	// Frameworks ask a module for these, and a default export is imported by any name.
	d.Spare = d.Reach == Public && (whole.child("default") != nil || tsAskedFor.Matches(d.Name))
	switch d.Kind {
	case Value: // a call may be made for its effect
		d.Hooked = d.Reach != Public && (strings.HasPrefix(d.Name, "_") || value.holds("call_expression", "await_expression") ||
			value.holds("new_expression") && !isUpper(d.Name) && !Listed("Set Map WeakSet WeakMap RegExp", value.role("constructor").String()))
	case Method:
		tsMethod(n, d, outer)
	case Type, Interface:
		d.Bases = tsBases(cmp.Or(n.child("class_heritage"), n.child("extends_type_clause")))
		if n.is("class_declaration", "abstract_class_declaration") {
			break
		}
		if n.is("interface_declaration") && slices.ContainsFunc(n.role("body").children(), func(m *node) bool {
			return m.is("method_signature") || m.role("type").child("function_type") != nil
		}) {
			d.Kind = Interface
		}
		// It is an assertion for the compiler, or the type that goes with each schema.
		d.Spare = strings.HasPrefix(d.Name, "_") || d.Reach == Public && Pattern(`^\w+\.\w+<\s*typeof \w+\s*>$`).Matches(value.String())
		f.Globals[d.Name] = Global{Value: squeeze(n.text)} // a type has no state, so two that read the same are the same
	}
	return true
}

const tsAskedFor Pattern = `^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|(?:client)?(?i:loader|action)|actions|load|meta|metadata|links|headers|handler?|config|collections|` +
	`dynamic|revalidate|runtime|viewport|maxDuration|prerender|ssr|middleware|(?:de)?activate|ErrorBoundary|generate(?:Metadata|Static\w+)|` +
	`get(?:Static|ServerSide)\w+|onRequest\w*|up|down|toJSON|toString|valueOf|then|next|fetch|dispose|handleEvent|\w+Callback|ng[A-Z]\w+)$`

func tsMethod(n *node, d, class *Def) {
	if strings.HasPrefix(d.Name, "#") {
		d.Reach = InFile
	} else if n.child("accessibility_modifier").String() == "private" {
		d.Reach = InProject
	}
	for k := n.prev; k.is("decorator"); k = k.prev {
		d.Start, d.Hooked = k.Start, true
	}
	computes := strings.Contains(n.parent.text, "this[") || strings.Contains(n.parent.text, "(this as any)[") // a method's name, perhaps
	d.Hooked = d.Hooked || d.Name == "constructor" || n.role("name").is("computed_property_name", "string") ||
		d.Reach == Public && class.Bases != nil || computes && d.Reach != InFile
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

func tsImport(f *File, n *node) {
	source := cmp.Or(n.role("source"), n.child("import_require_clause").role("source"))
	if callee := n.role("function").String(); callee == "require" || callee == "import" {
		source = n.role("arguments").child("string")
	}
	if source == nil {
		return
	}
	i := Import{Span: n.Span, From: tsModule(f.Path, strings.Trim(source.text, "\"'`")), Exported: n.is("export_statement")}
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
		i.Erased = n.child("type") != nil || k.child("type") != nil
		// JSX compiles to calls of these.
		i.Implicit = !name.has(isName|isShorthand) || Listed("React h jsx Fragment createElement", name.text) && !strings.HasSuffix(f.Path, ".ts")
		f.add(i, name)
		return false
	})
}

// tsFinish widens the reach of the names in a list of exports, and of a script's, which are global.
// It takes a module that is named like a test, but is not among tests and has none, for product code.
func tsFinish(f *File) {
	if strings.Contains(f.Path, ".d.") { // declarations of what is defined elsewhere
		f.Defs, f.Vars = nil, nil
	}
	tsDropPassedProps(f)
	if f.Test && Pattern(`[_-](?:test|spec)\.\w+$`).Matches(f.Path) && !inTestDir(f.Path) { // as in ab-test.ts
		f.Test = Pattern(`\b(?:test|it|describe|expect|assert)\b`).Matches(f.Code)
	}
	for _, d := range f.Defs {
		for r := range f.Refs(d.Name) {
			if r.Offered && d.Owner == "" {
				d.Reach, d.Spare = Public, tsAskedFor.Matches(d.Name)
			}
		}
	}
	exports := (strings.Contains(f.Code, "module.exports") || strings.Contains(f.Code, "\nexports.")) && !strings.Contains(f.Code, "typeof module") && !strings.Contains(f.Code, "typeof exports")
	if len(extension(f.Path)) > 3 || exports || Pattern(`(?m)^\s*(?:import\s*[^(\s]|export\b)`).Matches(f.Code) {
		return
	}
	for _, d := range f.Defs {
		if d.Owner == "" && d.Reach == InFile {
			d.Reach = InProject
			d.Hooked = d.Hooked || strings.HasPrefix(f.Source(d.Span), "interface") // it adds to the global one
		}
	}
}

func tsTests(f *File) (tests []Test) {
	const call, title Pattern = `(?m)^[ \t]*(x?)(it|test|describe)((?:\.\w+)*)\(`, "^\\(\\s*(\"[^\n\"]*\"|'[^\n']*'|`[^`]*`)"
	if !f.Test {
		return nil
	}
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
