package syntax

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

func kotlin() *Language {
	l := jvm()
	l.Name, l.exts, l.Realises, l.Idioms, l.looseDots = "Kotlin", ".kt .kts", `\bobject ?: (?:.*, )?NAME\b`, kotlinIdioms, true
	l.parse = func(ctx context.Context, f *File) (*node, error) { return parseWith(ctx, "kotlin", f) }
	l.kinds = map[class]string{
		isComment: "line_comment block_comment", isText: "string_content escape_sequence character_literal",
		isName: "identifier", isAccess: "user_type nullable_type function_type", isBlock: "block", isImport: "import",
		isFunction: "function_declaration anonymous_function lambda_literal secondary_constructor anonymous_initializer getter setter",
		isHolder:   "class_body enum_class_body companion_object block", isBranch: "if_expression", isSwitch: "when_expression",
	}
	l.defs = map[string]Kind{"function_declaration": Func, "property_declaration": Value, "class_declaration": Type, "object_declaration": Type}
	l.binds = map[string]string{"variable_declaration": "", "parameter": "", "catch_block": "name"}
	l.tidy, l.define, l.params, l.imports = kotlinTidy, kotlinDefine, kotlinParams, kotlinImport
	return l
}

// kotlinTidy gives children the roles that this grammar leaves out.
func kotlinTidy(f *File, n *node) {
	switch tidyBraces(n); n.kind {
	case "annotation", "file_annotation":
		jvmSuppress(f, n)
	case "function_declaration":
		if body := n.last(); body.is("function_body") && len(body.kids) > 0 {
			body.last().field = "body"
			n.kids = append(n.kids[:len(n.kids)-1], body.kids...)
		}
	case "lambda_literal":
		n.class |= isArm
		for _, k := range n.inner() {
			if !k.is("lambda_parameters", "->") {
				k.field = "body"
			}
		}
	case "if_expression":
		for _, k := range n.kids {
			if k.prev.is(")") && !k.is("else") {
				k.field = "consequence"
			} else if k.prev.is("else") {
				k.field = "alternative"
			}
		}
	case "catch_block":
		cmp.Or(n.child("identifier"), &node{}).field = "name"
	case "class_parameter":
		f.declare(n.child("identifier").String(), "field "+n.child("user_type").String())
	case "identifier":
		if Listed("null true false", n.text) || n.prev == nil && n.parent.is("value_argument") && n.parent.child("=") != nil {
			n.class = 0
		}
	}
}

func kotlinImport(f *File, n *node) {
	const operators Pattern = `^(?:[gs]etValue|provideDelegate|(?:plus|minus|times|div|rem)(?:Assign)?|unary\w+|inc|dec|not|get|set|invoke|contains|` +
		`iterator|next|hasNext|compareTo|range(?:To|Until)|component\d+|assign)$`
	dotted := n.child("qualified_identifier")
	jvmImport(f, n, dotted, n.child("identifier"), operators.Matches(dotted.last().String()))
}

func kotlinDefine(f *File, n *node, d, outer *Def) bool {
	static := outer == nil || n.parent.up().is("companion_object", "object_declaration")
	if n.says("private") {
		d.Reach = Reflected
	} else if n.says("internal") {
		d.Reach = InProject
	}
	switch {
	case d.Kind == Value:
		name := n.child("variable_declaration").child("identifier")
		if name == nil || !f.field(name.text, "", n.last().text, static, n.says("const")) {
			return false
		}
		d.name(name)
	case d.IsFunc() && n.role("body") == nil:
		return false
	case d.IsFunc():
		f.member(d, static)
		d.Async = n.says("suspend")
		d.openIf(n.says("open")) // it is there to be overridden
	default:
		d.Bases = basesIn(n.child("delegation_specifiers"))
		if n.says("abstract interface") && !n.says("fun sealed") {
			d.Kind = Interface
		}
	}
	// The grammar may take an annotation for an expression that stands before the declaration.
	d.rootIf(n.prev.is("annotated_expression") || n.parent.is("ERROR"))
	d.rootIf(n.says("override operator actual expect external"))
	jvmWorld(f, n, d, outer)
	return true
}

func kotlinParams(fn *node, _ *Def) (list []param, result string) {
	params := fn.child("function_value_parameters")
	if name := fn.role("name"); name != nil && name.prev.is(".") {
		list = append(list, param{typ: name.prev.prev.String() + ".", receiver: true})
	}
	for _, k := range params.children() {
		if k.is("parameter") {
			_, typ, _ := strings.Cut(k.text, ":")
			list = append(list, param{names: k.kids[:1], typ: typ})
		} else if k.prev.is("=") && len(list) > 0 {
			list[len(list)-1].typ += "=" + k.text
		}
	}
	if i := slices.IndexFunc(fn.kids, func(k *node) bool { return k.prev.is(":") }); i >= 0 {
		result = fn.kids[i].text
	}
	return list, result
}

func kotlinIdioms() []Idiom {
	pick := func(test, a, b string) string {
		return "{{ return if ( " + test + " ) " + a + " else " + b + " ; if ( " + test + " ) return " + a + " {{ else ; }} return " + b + " }}"
	}
	return []Idiom{
		{Use: "maxOf", Pattern: choice(">", "<", pick)},
		{Use: "minOf", Pattern: choice("<", ">", pick)},
		{Use: "the in operator", Pattern: "for ( @v1 in @p1 ) if (" + equals("@v1", "==", "@p2") + ") return true return false"},
		{Use: "sum", Pattern: "var @v1 = 0 for ( @v2 in @p1 ) @v1 += @v2 return @v1"},
	}
}
