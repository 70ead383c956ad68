package syntax

import (
	"context"
	"strings"
)

func java() *Language {
	l := jvm()
	l.Name, l.exts, l.Realises, l.Idioms = "Java", ".java", `\bnew NAME\b`, javaIdioms
	l.parse = func(ctx context.Context, f *File) (*node, error) {
		return parseWith(ctx, "java", f, mend{pattern: `(@\w+) ?\.\.\.`, with: ' '}) // an annotation on varargs
	}
	l.kinds = map[class]string{
		isComment: "line_comment block_comment", isText: "string_fragment multiline_string_fragment escape_sequence character_literal",
		isName: "identifier type_identifier", isBlock: "block constructor_body", isImport: "import_declaration",
		isFunction: "method_declaration constructor_declaration compact_constructor_declaration lambda_expression",
		isHolder:   "class_body interface_body enum_body enum_body_declarations", isBranch: "if_statement ternary_expression",
		isSwitch: "switch_expression", isArm: "switch_block_statement_group", isData: "array_initializer",
	}
	l.defs = map[string]Kind{
		"method_declaration": Func, "constructor_declaration": Func, "field_declaration": Value,
		"class_declaration": Type, "enum_declaration": Type, "record_declaration": Type, "interface_declaration": Type,
	}
	l.binds = map[string]string{
		"variable_declarator": "name", "formal_parameter": "name", "catch_formal_parameter": "name", "enhanced_for_statement": "name",
		"resource": "name", "instanceof_expression": "name", "inferred_parameters": "", "lambda_expression": "plain",
	}
	l.tidy, l.define = javaTidy, javaDefine
	l.params = func(fn *node, _ *Def) ([]param, string) {
		return typedParams(fn.role("parameters")), fn.role("type").String() + fn.role("type_parameters").String()
	}
	l.imports = func(f *File, n *node) { jvmImport(f, n, n.child("scoped_identifier"), nil, false) }
	return l
}

func javaTidy(f *File, n *node) {
	switch tidyBraces(n); {
	case n.is("annotation"):
		jvmSuppress(f, n)
	case n.is("lambda_expression") && n.role("parameters").has(isName):
		n.role("parameters").field = "plain"
	case n.is("spread_parameter") && n.child("variable_declarator") != nil:
		n.kids[0].field, n.last().field = "type", "name"
	case n.is("method_invocation") && n.role("name") != nil: // a method and a variable may have one name
		n.role("name").class |= isCallee
	}
}

func javaDefine(f *File, n *node, d, outer *Def) bool {
	inInterface := n.parent.is("interface_body")
	if n.says("private") {
		d.Reach = Reflected
	} else if !n.says("public protected") && !inInterface {
		d.Reach = InProject
	}
	switch {
	case d.Kind == Value:
		constant := false
		for _, k := range n.roles("declarator") {
			d.name(k.role("name"))
			constant = f.field(d.Name, n.role("type").String(), k.role("value").String(), n.says("static"), n.says("final"))
		}
		if !constant || len(n.roles("declarator")) > 1 {
			return false
		}
	case d.IsFunc() && n.role("body") == nil:
		return false
	case d.IsFunc():
		f.member(d, n.says("static"))
		d.rootIf(n.is("constructor_declaration"))
		d.openIf(n.says("protected")) // it is there to be overridden
	default:
		d.Bases = basesIn(n.role("superclass"), n.role("interfaces"), n.child("extends_interfaces"))
		// A lambda implements an interface of one method without naming it.
		if n.says("abstract") || n.is("interface_declaration") && strings.Count(n.text, ");") > 1 {
			d.Kind = Interface
		}
	}
	jvmWorld(f, n, d, outer)
	return true
}

func javaIdioms() []Idiom {
	const each = "for ( TYPE @v1 : @p1 ) "
	return append(extremes("Math.max", "Math.min"),
		Idiom{Use: "Math.abs", Pattern: "return @p1 < 0 ? - @p1 : @p1"},
		Idiom{Use: "Collection.contains", Takes: "<", Pattern: each + "if ( {{ @v1 . equals ( @p2 ) ; @p2 . equals ( @v1 ) }} ) return true return false"},
		Idiom{Use: "Objects.equals", Pattern: "return @p1 == null ? @p2 == null : @p1 . equals ( @p2 )"},
		Idiom{Use: "Arrays.stream(array).sum", Takes: "(int[])int", Pattern: "int @v1 = 0 for ( int @v2 : @p1 ) @v1 += @v2 return @v1"},
	)
}
