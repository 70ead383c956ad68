package syntax

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
)

func rust() *Language {
	return &Language{
		Name: "Rust", Family: "Rust", Manifests: []string{"Cargo.toml"}, Comment: "//", Static: true, Declared: true, Borrows: true, Unpacks: true,
		Found: `^(?:build\.rs|src/(?:main|lib)\.rs)$|(?:^|/)(?:bin|examples|migrations)/`, Fronts: `^src/lib\.rs$`,

		Includes: `include(?:_proto)?!\(`,
		Located:  `^(?:super|include_str|include_bytes)$`,
		Wraps:    `^(?:[A-Z]|new$)`,
		Pauses:   []Pattern{`dbg!\(`},
		Prints:   `^e?print(?:ln)?!\(`,
		Stubs:    `^(?:todo!\(|(?:unimplemented|panic)!\("(?i:todo|.*\byet\b|not implemented))|^unimplemented!\(\)`,
		Asserts:  `\bunwrap|trybuild|trycmd|\?[;.)\s]|should_panic|return Err\(|\b(?:[^pev\W]\w*|panic|eq)!|: [\w:<>]+ = `,
		Inert:    `^(?:assert(?:_eq|_ne)?|format|vec|println|String|Vec|Some|None|Ok|Err|Option|PathBuf|Path|HashMap|HashSet|[iuf](?:\d+|size)|str|bool)$`,
		Insecure: []Pattern{`danger_accept_invalid_\w+\(\s*true`, `set_verify\(SslVerifyMode::NONE`},
		Swallows: `Err\(_\w*\) = [^{};]*\{\s*\}`,
		Drops:    `let _ = [^;(]*[(.]|\.ok\(\);|\.unwrap_or_default\(\)|Err\(_\w*\) => (?:\{\s*\}|\(\))`,
		Handles:  `\)\?|await\?|\.expect\(|\.unwrap\(\)|\bErr\([^_]`,
		Idioms:   rustIdioms,

		exts: ".rs", glue: ".lalrpop .in .html .jinja .j2", index: "mod",
		TestFile: `(?:^|_)tests?\.rs$`,

		parse: func(ctx context.Context, f *File) (*node, error) {
			return parseWith(ctx, "rust", f, mend{pattern: `[ ,(](~)\w`, with: '!'}, mend{pattern: `(#\[rustfmt::skip\])`, with: ' '},
				mend{pattern: `\b((?:un)?safe) (?:static\b|extern "\w+" \{)`, with: ' '}, mend{pattern: `\b(safe) fn\b`, with: ' '},
				mend{pattern: `&(r)aw[^ \w]`, with: 'x'})
		},
		kinds: map[class]string{
			isComment: "line_comment block_comment", isText: "string_content escape_sequence char_literal",
			isName: "identifier type_identifier", isShorthand: "shorthand_field_identifier", isAccess: "scoped_identifier",
			isFunction: "function_item closure_expression", isBlock: "block", isHolder: "mod_item declaration_list",
			isImport: "use_declaration mod_item", isBranch: "if_expression", isElse: "else_clause", isSwitch: "match_expression",
			isData: "array_expression field_initializer_list", isVariable: "let_declaration", isTuple: "tuple_expression tuple_type tuple_pattern",
		},
		defs: map[string]Kind{
			"function_item": Func, "struct_item": Type, "enum_item": Type, "union_item": Type, "type_item": Type,
			"trait_item": Interface, "impl_item": Impl, "const_item": Value, "static_item": Value, "macro_definition": Value,
		},
		binds: map[string]string{
			"let_declaration": "pattern", "let_condition": "pattern", "for_expression": "pattern", "match_arm": "pattern",
			"parameter": "pattern", "closure_parameters": "",
		},
		tidy: rustTidy, define: rustDefine, params: rustParams, fields: rustFields, imports: rustImport,
		tests: testDefs(`#\[(?:\w+::)*\w*test[\](]`, `#\[ignore`), finish: rustFinish,
	}
}

func rustTidy(f *File, n *node) {
	switch n.kind {
	case "string_literal": // a format string names locals: "{name}"
		prefix, text, _ := strings.Cut(strings.TrimSuffix(n.text, `"`), `"`)
		done := 0
		n.kids = []*node{n.leaf(prefix, 0)}
		for at, word := range Words(text) {
			if strings.HasSuffix(text[:at], "{") && word[0] > '9' {
				n.kids, done = append(n.kids, n.leaf(text[done:at], isText), n.leaf(word, isName)), at+len(word)
			}
		}
		n.kids = append(n.kids, n.leaf(text[done:], isText))
	case "raw_string_literal", "lifetime", "label":
		n.become(n.text, 0)
	case "shorthand_field_initializer":
		n.become(n.text, isShorthand)
	case "function_item":
		f.Runs = f.Runs || n.role("name").String() == "main"
	case "macro_invocation":
		f.Splices = f.Splices || Listed("include include_proto", baseName(n.role("macro").String()))
		f.expands = f.expands || n.under("function_item", "const_item", "static_item") == nil
	case "identifier":
		if n.prev.String() == "mod" && n.parent.is("token_tree") { // a macro declares a module
			f.add(Import{Span: n.Span, From: n.text, Member: "*", World: Root}, nil)
		}
	case "attribute_item", "inner_attribute_item":
		rustAllow(f, n)
	}
}

// rustAllow notes an attribute that silences a lint in the item that it is on.
func rustAllow(f *File, n *node) {
	m := Pattern(`^(?:cfg_attr\(.*,)?(?:allow|expect)\((.*?)(?:,reason=.*)?\)$`).Find(squeeze(n.child("attribute").String()))
	if m == nil {
		return
	}
	s := Suppression{Span: n.Span, Covers: n.parent.Span, Rules: m[1]}
	if n.parent.parent == nil {
		s.Covers = Span{0, len(f.Text)}
	}
	for _, k := range n.parent.kids {
		if n.is("attribute_item") && k.Start > n.Start && !k.is("attribute_item") {
			s.Covers = Span{n.Start, k.End}
			break
		}
	}
	f.suppressions = append(f.suppressions, s)
}

// rustMarks notes what the attributes of an item, and of those that hold it, say about it.
func rustMarks(d *Def, item *node) {
	for n := item; n != nil; n = n.parent {
		for k := n.prev; k.is("attribute_item"); k = k.prev {
			if rustMark(d, k); n == item {
				d.Start = k.Start
			}
		}
		world := d.World // an attribute of the whole module is no macro
		for _, k := range n.kids[:min(len(n.kids), 20)] {
			if k.is("inner_attribute_item") {
				rustMark(d, k)
			}
		}
		d.World = world
	}
}

func rustMark(d *Def, item *node) {
	name, args, _ := strings.Cut(squeeze(item.child("attribute").String()), "(")
	name, _, _ = strings.Cut(name, "=")
	const (
		forTests Pattern = `^test\)|\(test,|,test\)`
		built    Pattern = `^(?:(?:Debug|Clone|Copy|Default|Hash|(?:Partial)?(?:Eq|Ord))[,)]+)+$` // the derives of the standard library
		inert            = "allow expect inline must_use cold track_caller doc derive repr serde warn deny forbid non_exhaustive" +
			" no_std feature async_trait async_trait::async_trait rustfmt::skip"
	)
	switch {
	case strings.HasSuffix(name, "test"), name == "bench":
		d.Test, d.World = true, Root
	case name == "cfg" && forTests.Matches(args):
		d.Test = true
	case name == "cfg":
		d.Variant += args
	case name == "derive":
		d.openIf(!built.Matches(args))
	case name != "cfg_attr" || !strings.Contains(args, ",allow("):
		d.rootIf(!Listed(inert, name))
	}
}

// rustDefine applies Rust's rules. A definition is closed, except:
//
//  1. An attribute that the compiler does not know may be a macro, which can do anything: a root. A derive from outside opens it.
//  2. main, an extern function, a macro, and the methods of a trait and of its implementations are roots.
//  3. A string in an attribute may name a module, and so use what that shows to others.
//  4. See rustFinish for whole files.
func rustDefine(f *File, n *node, d, outer *Def) bool {
	rustMarks(d, n) // 1
	if n.child("visibility_modifier").String() != "pub" {
		d.Reach = InProject
	}
	modifiers := n.child("function_modifiers").String()
	d.Excused, d.Async = strings.HasPrefix(d.Name, "_"), strings.Contains(modifiers, "async")
	d.rootIf(strings.Contains(modifiers, "extern") || n.is("macro_definition")) // 2
	d.rootIf(d.Kind == Func && d.Name == "main")
	d.rootIf(d.Name == "write_fmt") // write! calls it
	d.rootIf(outer != nil && (outer.Kind == Interface || outer.Bases != nil))
	if d.Kind == Func && n.child("visibility_modifier") != nil { // 3
		d.Module = cmp.Or(n.under("mod_item").role("name").String(), path.Base(f.Lang.Module(f.Path)))
	}
	if n.is("const_item") {
		f.Globals[d.Name] = Global{Value: n.role("value").String()}
	}
	if d.Kind == Impl {
		d.Owner = baseName(n.role("type").String())
		if trait := n.role("trait"); trait != nil {
			d.Bases = []string{baseName(trait.text)}
		}
	}
	return true
}

// rustFinish opens a file that has a macro among its items, since that may name any of them. A derive from outside may need an import,
// and a macro on an impl makes a root of its type.
func rustFinish(f *File) {
	marked, derives := map[string]bool{}, false
	for _, d := range f.Defs {
		derives = derives || d.Kind == Type && d.World != Closed
		if d.Kind == Impl && d.World == Root {
			marked[d.Owner] = true
		}
	}
	for _, d := range f.Defs {
		d.openIf(f.expands)
		d.rootIf(marked[d.Name])
	}
	for i := range f.Imports {
		f.Imports[i].openIf(f.expands || derives)
	}
}

// rustFields leaves out the structs whose derived code reads every field, and those laid out for other programs.
func rustFields(n *node, outer *Def) []Var {
	const reads Pattern = `Serialize|Eq|Hash|Ord|Error|Template|Encode|repr\(`
	if n.kind != "field_declaration" || outer == nil || outer.World == Root || !n.parent.up().is("struct_item") {
		return nil
	}
	name := n.role("name")
	if name == nil || strings.HasPrefix(name.text, "_") {
		return nil
	}
	if n.child("visibility_modifier") != nil && isOptions(outer.Name) {
		return []Var{fieldOf(outer.Name, n, name, InProject)}
	}
	for k := n.parent.parent.prev; k.is("attribute_item"); k = k.prev {
		if reads.Matches(k.text) {
			return nil
		}
	}
	if n.child("visibility_modifier") != nil {
		return []Var{fieldOf(outer.Name, n, name, outer.Reach)}
	}
	// A child module, which may be another file, sees what is private.
	if slices.ContainsFunc(n.parent.parent.parent.kids, func(k *node) bool { return k.kind == "mod_item" && k.role("body") == nil }) {
		return []Var{fieldOf(outer.Name, n, name, InProject)}
	}
	return []Var{fieldOf(outer.Name, n, name, InFile)}
}

func rustParams(fn *node, _ *Def) (list []param, result string) {
	if self := fn.under("impl_item").role("type").String(); strings.Contains(self, "<") { // Self is another type in impl T<A> than in impl T<B>
		list = append(list, param{typ: self, receiver: true})
	}
	for _, p := range fn.role("parameters").children() {
		if p.is("parameter") {
			list = append(list, param{names: p.role("pattern").bound(), typ: p.role("type").String()})
		} else if p.is("self_parameter") {
			list = append(list, param{typ: p.text, receiver: true})
		}
	}
	return list, fn.role("return_type").String() + " " + fn.role("type_parameters").String() + fn.child("where_clause").String()
}

func rustImport(f *File, n *node) {
	var marks Def
	rustMarks(&marks, n)
	visibility := n.child("visibility_modifier").String()
	i := Import{Span: n.Span, Exported: visibility == "pub"}
	i.rootIf(visibility != "" || marks.Variant != "")
	if block := n.under("block", "declaration_list"); block != nil {
		i.Within = block.Start
	}
	if n.is("use_declaration") {
		rustUse(f, i, n.role("argument"))
	} else if name := n.role("name"); name != nil && n.role("body") == nil {
		i.From, i.Member, i.World = strings.TrimPrefix(name.text, "r#"), "*", Root
		f.add(i, nil)
	}
}

// rustUse reads one branch of a use declaration, below the path i.From.
func rustUse(f *File, i Import, n *node) {
	var alias *node
	if n.is("use_as_clause") {
		n, alias = n.role("path"), n.role("alias")
	}
	if p := n.role("path"); p != nil {
		i.From = path.Join(i.From, strings.ReplaceAll(p.text, "::", "/"))
	}
	switch {
	case n.is("scoped_use_list"):
		rustUse(f, i, n.role("list"))
	case n.is("use_list"):
		for _, k := range n.kids {
			rustUse(f, i, k)
		}
	case n.is("use_wildcard"):
		i.From, i.Member = path.Join(i.From, strings.ReplaceAll(strings.TrimSuffix(n.text, "::*"), "::", "/")), "*"
		f.add(i, nil)
	case n.is("identifier", "scoped_identifier"):
		name := cmp.Or(n.role("name"), n)
		i.Member = name.text
		first, _, _ := strings.Cut(i.From, "/")
		own := Listed("crate super self", first)
		// A trait's methods are called without its name. Another crate's word in capitals may be a trait, not a constant.
		constant := i.Member == strings.ToUpper(i.Member) && (own || strings.Contains(i.Member, "_"))
		mayBeTrait := isUpper(i.Member) && !constant && !Listed("HashMap HashSet BTreeMap BTreeSet VecDeque BinaryHeap"+
			" Path PathBuf File OpenOptions BufReader BufWriter Arc Rc Mutex RwLock Cell RefCell Cow Duration Instant SystemTime Command Ordering Result Value", i.Member)
		// A crate needs no import, so one of a bare name never had a use to lose.
		i.rootIf(first == "" && alias == nil)
		i.rootIf(mayBeTrait)
		f.add(i, cmp.Or(alias, name))
	}
}

func rustIdioms() []Idiom {
	const (
		item = "{{ & ; * ; }} "
		from = " in @p1 {{ . iter ( ) ; }} { "
		each = "for " + item + "@v1" + from
	)
	pick := func(test, a, b string) string {
		return "if " + test + " { {{ " + a + " } else { " + b + " } ; return " + a + " } " + b + " }}"
	}
	return []Idiom{
		{Use: "slice::contains", Pattern: each + "if" + equals(item+"@v1", "==", item+"@p2") + "{ return true } } {{ return ; }} false"},
		{Use: "Iterator::any", Pattern: each + "if @p2 ( " + item + "@v1 ) { return true } } {{ return ; }} false"},
		{Use: "Iterator::all", Pattern: each + "if ! @p2 ( " + item + "@v1 ) { return false } } {{ return ; }} true"},
		{Use: "Iterator::position", Pattern: "for ( @v1 , " + item + "@v2 ) in @p1 . iter ( ) . enumerate ( ) { if" + equals(item+"@v2", "==", item+"@p2") + "{ return Some ( @v1 ) } } None"},
		{Use: "Iterator::sum", Pattern: "let mut @v1 {{ : TYPE ; }} = {{ 0 ; 0.0 }} for " + item + "@v2" + from + "@v1 += " + item + "@v2 } {{ return ; }} @v1"},
		{Use: "Ord::max", Pattern: choice(">", "<", pick)},
		{Use: "Ord::min", Pattern: choice("<", ">", pick)},
		{Use: "Ord::clamp", Pattern: "if @p1 < @p2 { @p2 } else if @p1 > @p3 { @p3 } else { @p1 }"},
		{Use: "the numbers' own abs", Pattern: pick("@p1 < {{ 0 ; 0.0 }}", "- @p1", "@p1")},
		{Use: "the integers' own abs_diff", Pattern: pick("@p1 {{ > ; >= }} @p2", "@p1 - @p2", "@p2 - @p1")},
		{Use: "the integers' own div_ceil", Pattern: "( @p1 + @p2 - 1 ) / @p2"},
		{Use: "Option::unwrap_or", Pattern: "match @p1 { Some ( @v1 ) => @v1 , None => @p2 }"},
		{Use: "str::strip_prefix", Pattern: "if @p1 . starts_with ( @p2 ) { Some ( & @p1 [ @p2 . len ( ) .. ] ) } else { None }"},
	}
}
