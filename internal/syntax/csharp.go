package syntax

import (
	"context"
	"strings"
)

func csharp() *Language {
	const (
		catchAll = `catch\s*(?:\((?:System\.)?Exception(?: \w+)?\))?\s*\{\s*`
		log      = `(?:(?:_?(?i:log|logger)|Console|Debug)\.\w+` + arguments + `;\s*)`
	)
	return &Language{
		Name: "C#", Family: ".NET", Manifests: []string{"*.csproj"}, Comment: "//", Static: true, Linked: true, Overloads: true,
		Fronts: `.`, Mains: `^Program\.cs$`,

		LooksUp: `GetMethods?\(|\b(?:Invoke|SendMessage|StartCoroutine)\(`, Opens: `^\{`,
		Located:  `^super$`,
		Wraps:    `^(?:new|Create|From\w*)$`,
		Pauses:   []Pattern{`(?:IsAttached\) *)?(?:System\.Diagnostics\.)?Debugger\.(?:Break|Launch)\(\)`}, // after that condition, it passes for a member
		Prints:   `^(?:Console\.Write(?:Line)?|Debug\.(?:WriteLine|Log))\(`,
		Stubs:    `^throw new (?:System\.)?NotImplementedException\(`,
		Asserts:  `\bthrow\b|Received\(|MustHaveHappened`,
		Insecure: []Pattern{`DangerousAcceptAnyServerCertificateValidator`, `\w*Certificate\w*ValidationCallback\s*\+?=\s*(?:\([^()]*\)\s*=>\s*true|delegate\s*\{\s*return true)`},
		Swallows: catchAll + `\}`,
		Invents:  catchAll + log + `*return (?:` + literal + `|null|default|string\.Empty);\s*\}`,
		Idioms:   csharpIdioms,

		exts: ".cs", glue: ".xaml .axaml .razor .cshtml .aspx .ascx .asax .master .xml .config .json .csproj .tt .vb .fs .unity .prefab .anim .asset .tscn",
		testPath: `(?:^|/)[\w.]*[a-z.]Tests?(?:\.\w+)*/`,
		hints:    `cref="[^"]*"`,
		suppress: `^(?:#pragma warning (?P<file>disable) *(?P<rules>\w+(?:, *\w+)*)?|// ReSharper disable once (?P<rules>[\w.]+))(?P<reason>.*)`,

		nests: true,
		parse: func(ctx context.Context, f *File) (*node, error) {
			return parseWith(ctx, "c#", f,
				mend{pattern: `(,)\s*\}`, with: ' ', local: true}, // at the end of a with expression
				mend{pattern: `(\?)[.\[].* [+-]?= `, with: ' ', local: true},
				mend{pattern: `(?m)^[ \t]*(#(?:if|elif|else|endif)\b.*)`, with: ' '}) // in the middle of an expression or a declaration
		},
		kinds: map[class]string{
			isComment: "comment preproc_region preproc_endregion preproc_pragma preproc_nullable",
			isText:    "string_literal_content string_content raw_string_content verbatim_string_literal escape_sequence character_literal",
			isName:    "identifier implicit_parameter", isBlock: "block",
			isFunction: "method_declaration constructor_declaration local_function_statement operator_declaration accessor_declaration " +
				"lambda_expression anonymous_method_expression",
			isHolder: "namespace_declaration declaration_list preproc_if preproc_elif preproc_else global_statement block",
			isBranch: "if_statement conditional_expression", isSwitch: "switch_statement", isArm: "switch_section", isData: "initializer_expression",
		},
		defs: map[string]Kind{
			"method_declaration": Func, "constructor_declaration": Func, "local_function_statement": Func, "field_declaration": Value,
			"class_declaration": Type, "struct_declaration": Type, "record_declaration": Type, "enum_declaration": Type, "interface_declaration": Interface,
		},
		binds: map[string]string{
			"variable_declarator": "name", "parameter": "name", "catch_declaration": "name", "declaration_expression": "name",
			"declaration_pattern": "name", "foreach_statement": "left", "tuple_pattern": "name", "lambda_expression": "plain",
		},
		tidy: csharpTidy, define: csharpDefine,
		params: func(fn *node, _ *Def) ([]param, string) {
			return typedParams(fn.role("parameters")), fn.role("returns").String() + fn.role("type").String() + fn.child("type_parameter_constraints_clause").String()
		},
		tests: testDefs(`\[(?:\w*Fact|\w*Theory|Test|TestCase|TestMethod)\b`, `\bSkip *=|[\[ ]Ignore\b`),
	}
}

func csharpTidy(f *File, n *node) {
	switch tidyBraces(n); {
	case n.is("base"):
		n.text = "super"
	case n.is("lambda_expression") && n.role("parameters").has(isName):
		n.role("parameters").field = "plain"
	case n.has(isFunction) && n.role("body").is("arrow_expression_clause"):
		body := n.role("body")
		body.Span, body.kids = body.last().Span, body.kids[1:]
	case n.is("argument") && n.role("name") != nil:
		n.role("name").class = 0
	case n.is("property_declaration"):
		f.field(n.role("name").String(), n.role("type").String(), "", n.says("static"), false)
	case n.is("global_statement"):
		f.Runs = true
	}
}

func csharpDefine(f *File, n *node, d, outer *Def) bool {
	class := n.under("class_declaration", "struct_declaration", "record_declaration", "interface_declaration")
	switch {
	case n.says("public protected") || class.is("interface_declaration"):
	case n.says("internal") || outer == nil || class.says("partial"): // its other parts are in other files
		d.Reach = InProject
	default:
		d.Reach = Reflected
	}
	d.Variant, d.Async, d.Open = condition(n), n.says("async"), n.says("virtual")
	d.Hooked = n.marked("Obsolete MethodImpl Pure DebuggerStepThrough") || n.says("override partial extern") ||
		n.child("explicit_interface_specifier") != nil || n.is("constructor_declaration")
	switch {
	case d.Kind == Value:
		return csharpField(f, n, d)
	case d.IsFunc() && n.role("body") == nil:
		return false
	case d.IsFunc():
		f.member(d, n.says("static"))
		f.Runs = f.Runs || d.Name == "Main"
		d.Hooked = d.Hooked || csharpAskedFor.Matches(d.Name) || outer != nil && outer.Bases != nil && unityMessage.Matches(d.Name) && strings.Contains(f.Text, "Unity")
		d.Spare = d.Reach == Public && outer != nil && (outer.Bases != nil || outer.Hooked)
	default:
		if d.Bases = basesIn(n.child("base_list")); n.says("abstract") {
			d.Kind = Interface
		}
		// A scan of the assembly may find it, and nothing names a class of extensions, an attribute or a shim for the compiler.
		d.Spare = d.Reach != Reflected || d.Bases != nil
	}
	return true
}

// The methods that the compiler, a runtime or a framework finds by their names.
const (
	csharpAskedFor Pattern = `^(?:Main|Deconstruct|Dispose(?:Async)?|Get(?:Async)?Enumerator|GetAwaiter|PrintMembers|Add|(?:ShouldSerialize|Page_|Application_|Session_)\w+|` +
		`Configure(?:Services)?|Invoke(?:Async)?|BuildAvaloniaApp|CreateHostBuilder|Prefix|Postfix|Transpiler)$`
	unityMessage Pattern = `^(?:Awake|Start|Reset|(?:Fixed|Late)?Update|CreateGUI|On[A-Z]\w+)$`
)

func csharpField(f *File, n *node, d *Def) (constant bool) {
	list := n.child("variable_declaration")
	for _, k := range list.children() {
		if name := k.role("name"); name != nil && k.is("variable_declarator") {
			_, value, _ := strings.Cut(k.text, "=")
			d.name(name)
			constant = f.field(d.Name, list.role("type").String(), value, n.says("static const"), n.says("const"))
		}
	}
	return constant && list.child(",") == nil
}

func csharpIdioms() []Idiom {
	return append(extremes("Math.Max", "Math.Min"),
		Idiom{Use: "Enumerable.Contains", Pattern: "foreach ( TYPE @v1 in @p1 ) if (" + equals("@v1", "==", "@p2") + ") return true return false"},
		Idiom{Use: "Enumerable.Sum", Pattern: "ANY @v1 = 0 foreach ( ANY @v2 in @p1 ) @v1 += @v2 return @v1"},
		Idiom{Use: "string.IsNullOrEmpty", Takes: "(string", Pattern: `return @p1 == null || @p1 {{ . Length == 0 ; == " " }}`},
	)
}
