package syntax

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

func ruby() *Language {
	const catchAll = `(?m)rescue(?: (?:StandardError|Exception))?(?: => \w+)? *\n\s*`
	return &Language{
		Name: "Ruby", Family: "Ruby", Manifests: []string{"Gemfile"}, Comment: "#", Linked: true, Overloads: true, // name and name? are one word

		Fronts: `.`, Mains: `^config/application\.rb$`, Found: `^(?:app/(?:controllers|mailers|channels|policies|serializers)|config|db)/`,

		Located:  `^(?:__FILE__|__dir__|super)$`,
		Wraps:    `^(?:new|[A-Z]\w*)$`,
		Reflects: `\b(?:super|binding)\b`,
		Pauses:   []Pattern{`(?m)(?:binding\.(?:pry|irb|break)|byebug|debugger) *$`},
		Focuses:  `(?m)^[ \t]*f(?:it|describe|context)\b(?: |\()["'A-Z]`,
		Prints:   `^(?:puts|pp?)[ (]`,
		Stubs:    `^(?:raise|fail) (?:NotImplementedError, )?["'](?i:todo|.*\byet\b)`,
		Asserts:  `\b(?:must|wont)_|\brefute|\braise\b|\bflunk\b`,
		Insecure: []Pattern{`OpenSSL::SSL::VERIFY_NONE`},
		Swallows: catchAll + `end\b`,
		Idioms:   rubyIdioms,

		exts: ".rb .rake", glue: ".erb .haml .slim .jbuilder .builder .rabl .ru .gemspec .yml .yaml .c",
		TestFile: `_(?:test|spec)\.rb$|^test_`,
		silences: []directive{
			{start: `^# *(?:rubocop|standard) ?: ?(?:disable|todo) ([\w/]+(?:, *[\w/]+)*)`, end: `(?:rubocop|standard) ?: ?enable`, reach: lineOrRegion},
		},

		nests: true,
		parse: func(ctx context.Context, f *File) (*node, error) { return parseWith(ctx, "ruby", f) },
		kinds: map[class]string{
			isComment: "comment uninterpreted", isText: "string_content heredoc_content escape_sequence", isName: "identifier constant",
			isAccess: "call element_reference scope_resolution", isFunction: "method singleton_method lambda block do_block",
			isBlock: "body_statement block_body then else do", isHolder: "body_statement singleton_class",
			isBranch: "if unless conditional", isSwitch: "case case_match", isData: "hash array",
		},
		defs: map[string]Kind{"method": Func, "singleton_method": Func, "class": Type, "module": Type},
		binds: map[string]string{
			"assignment": "left", "operator_assignment": "left", "for": "pattern", "exception_variable": "",
			"method_parameters": "", "block_parameters": "", "lambda_parameters": "",
		},
		tidy: rubyTidy, define: rubyDefine, params: rubyParams,
		tests: func(f *File) []Test { return append(testDefs(`^def test_`, `\nskip`)(f), f.titled...) },
	}
}

func rubyTidy(f *File, n *node) {
	switch n.kind {
	case "then", "else", "do": // its keywords are no statements
		for _, k := range n.kids {
			if k.kids == nil && k.is("then", "else", "do", "end") {
				k.kind = "@{"
			}
		}
	case "method_parameters", "block_parameters", "lambda_parameters":
		for _, k := range n.kids {
			cmp.Or(k.role("value"), &node{}).field = "right" // a default, which binds no name
		}
	case `"`:
		n.text = `'`
	case "simple_symbol":
		n.become(n.text, isText)
	case "instance_variable", "class_variable", "hash_key_symbol":
		n.kind = "identifier"
	case "call":
		rubyCall(f, n)
	}
}

// rubyCall notes what a call declares: a method's visibility, a test, or that the file is a program.
func rubyCall(f *File, n *node) {
	method, args := n.role("method").String(), n.role("arguments")
	switch {
	case args != nil && Listed("private protected public private_class_method", method):
		n.class, args.class = n.class|isHolder, isHolder
	case n.role("block") != nil && args.child("string") != nil && Listed("it specify test scenario describe context", strings.TrimPrefix(method, "x")):
		f.titled = append(f.titled, Test{
			Span: n.Span, Line: f.Line(n.Start), Name: strings.Trim(args.child("string").text, `"'`), Titled: true,
			Group:   Listed("describe context", strings.TrimPrefix(method, "x")),
			Skipped: method[0] == 'x' || Pattern(`^(?:do|\{)\s+(?:skip|pending)\b`).Matches(n.role("block").text),
		})
	case n.parent.is("program") && !strings.HasPrefix(method, "require"):
		f.Runs = true
	}
}

// rubyDefine applies Ruby's rules. Any code can open a class again or send to it, so nothing is closed. These are roots:
//
//  1. A class or module, whose name may be made from a path or a symbol.
//  2. The interpreter's hooks, an operator, and a method that calls super.
//  3. A public method of a module, or of a class with a base or a mixin.
func rubyDefine(f *File, n *node, d, outer *Def) bool {
	if n.role("name") == nil {
		return false
	}
	if !d.IsFunc() { // 1
		d.Name, d.World, d.Bases = baseName(d.Name), Root, basesIn(n.role("superclass"))
		d.At = n.role("name").End - len(d.Name)
		return true
	}
	const hooks = "initialize initialize_copy initialize_dup initialize_clone method_missing respond_to_missing const_missing inherited included extended " +
		"prepended method_added marshal_dump marshal_load to_s to_str to_a to_ary to_h to_hash to_proc to_json as_json inspect each call coerce hash eql"
	d.Name, d.World = strings.TrimRight(d.Name, "?!"), Open
	d.rootIf(Listed(hooks, d.Name) || !n.role("name").has(isName) || n.holds("super")) // 2
	if d.World == Root || outer == nil {
		return true
	}
	if f.declare(d.Name, "method"); rubyIsPrivate(n) {
		d.Reach = InProject
	} else {
		d.rootIf(outer.Bases != nil || rubyMixes(n.under("class", "module"))) // 3
	}
	return true
}

// rubyMixes reports whether a type is a module or takes one in.
func rubyMixes(n *node) bool {
	return n.is("module") || slices.ContainsFunc(n.role("body").children(), func(k *node) bool {
		return Listed("include prepend extend", k.role("method").String())
	})
}

func rubyIsPrivate(n *node) bool {
	if n.parent.is("argument_list") {
		return strings.HasPrefix(n.parent.parent.text, "private")
	}
	for k := n.prev; k != nil && n.is("method"); k = k.prev {
		if Listed("private protected public module_function", k.text) {
			return k.text == "private"
		}
	}
	return false
}

func rubyParams(fn *node, _ *Def) (list []param, result string) {
	for _, k := range fn.role("parameters").children() {
		if name := cmp.Or(k.role("name"), k); name.has(isName) {
			p := param{names: []*node{name}}
			if value := k.role("right"); value != nil {
				p.typ = "=" + value.text
			}
			list = append(list, p)
		}
	}
	return list, ""
}

func rubyIdioms() []Idiom {
	each := func(v, body string) string {
		return "@p1 . each {{ do | " + v + " | " + body + " end ; { | " + v + " | " + body + " } }} "
	}
	pick := func(test, a, b string) string { return "{{ return ; }} " + test + " ? " + a + " : " + b }
	return []Idiom{
		{Use: "[a, b].max", Pattern: choice(">", "<", pick)},
		{Use: "[a, b].min", Pattern: choice("<", ">", pick)},
		{Use: "Enumerable#include?", Pattern: each("@v1", "return true if"+equals("@v1", "==", "@p2")) + "{{ return ; }} false"},
		{Use: "Enumerable#sum", Pattern: "@v1 = 0 " + each("@v2", "@v1 += @v2") + "{{ return ; }} @v1"},
	}
}
