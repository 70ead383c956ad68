package syntax

import (
	"context"
	"strings"
)

func csharp() *Language {
	const catchAll = `catch\s*(?:\((?:System\.)?Exception(?: \w+)?\))?\s*\{\s*`
	return &Language{
		Name: "C#", Family: ".NET", Manifests: []string{"*.csproj"}, Comment: "//", Static: true, Linked: true, Overloads: true,
		Fronts: `.`, Mains: `^Program\.cs$`,

		Evals:    `\bGet(?:Methods?|Members?|Fields?)\(`,
		Located:  `^super$`,
		Wraps:    `^(?:new|Create|From\w*)$`,
		Pauses:   []Pattern{`(?:IsAttached\) *)?(?:System\.Diagnostics\.)?Debugger\.(?:Break|Launch)\(\)`}, // after that condition, it passes for a member
		Prints:   `^(?:Console\.Write(?:Line)?|Debug\.(?:WriteLine|Log))\(`,
		Stubs:    `^throw new (?:System\.)?NotImplementedException\(`,
		Asserts:  `\bthrow\b|Received\(|MustHaveHappened`,
		Insecure: []Pattern{`DangerousAcceptAnyServerCertificateValidator`, `\w*Certificate\w*ValidationCallback\s*\+?=\s*(?:\([^()]*\)\s*=>\s*true|delegate\s*\{\s*return true)`},
		Swallows: catchAll + `\}`,
		Idioms:   csharpIdioms,

		exts: ".cs", glue: ".xaml .axaml .razor .cshtml .aspx .ascx .asax .master .xml .config .json .csproj .tt .vb .fs .unity .prefab .anim .asset .tscn",
		TestPath: `(?:^|/)[\w.]*[a-z.]Tests?(?:\.\w+)*/`,
		hints:    `cref="[^"]*"`,
		silences: []directive{
			{start: `^#pragma warning disable *(\w+(?:, *\w+)*)?`, end: `#pragma warning restore`, reach: region},
			{start: `^// ReSharper disable once ([\w.]+)`},
			{start: `^// ReSharper disable ([A-Z][\w.]+)`, end: `ReSharper restore`, reach: region},
		},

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

// csharpDefine applies C#'s rules. A private member of a plain class is closed, as long as no string has its name, except:
//
//  1. Whatever has an attribute, overrides, or is found by the compiler or a runtime is a root.
//  2. So is a public method of a class with a base or an attribute. Its other members are open, as are a partial class's and virtual ones.
//  3. So is a type that is not private or that has a base: a scan of the assembly may find it.
//  4. Another assembly may be let in to what is internal: open.
func csharpDefine(f *File, n *node, d, outer *Def) bool {
	class := n.under("class_declaration", "struct_declaration", "record_declaration", "interface_declaration")
	switch {
	case n.says("public protected") || class.is("interface_declaration"):
	case n.says("internal") || outer == nil || class.says("partial"): // its other parts are in other files
		d.Reach = InProject
	default:
		d.Reach = Reflected
	}
	d.Variant, d.Async = condition(n), n.says("async")
	d.rootIf(n.marked("Obsolete MethodImpl Pure DebuggerStepThrough") || n.says("override partial extern")) // 1
	d.rootIf(n.child("explicit_interface_specifier") != nil || n.is("constructor_declaration"))
	hasHooks := class.child("base_list") != nil || class.marked("")
	d.openIf(hasHooks || n.says("virtual")) // 2
	d.openIf(d.Reach == InProject)          // 4
	switch {
	case d.Kind == Value:
		return csharpField(f, n, d)
	case d.IsFunc() && n.role("body") == nil:
		return false
	case d.IsFunc():
		f.member(d, n.says("static"))
		f.Runs = f.Runs || d.Name == "Main"
		d.rootIf(csharpAskedFor.Matches(d.Name)) // 1
		d.rootIf(hasHooks && unityMessage.Matches(d.Name) && strings.Contains(f.Text, "Unity"))
		d.rootIf(hasHooks && d.Reach == Public) // 2
	default:
		if d.Bases = basesIn(n.child("base_list")); n.says("abstract") {
			d.Kind = Interface
		}
		d.rootIf(d.Reach != Reflected || d.Bases != nil) // 3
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
