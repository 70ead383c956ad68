package syntax

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
)

func python() *Language {
	const catchAll = `except(?: +(?:Base)?Exception(?: +as +\w+)?)? *:\s*`
	return &Language{
		Name: "Python", Family: "Python", Manifests: []string{"pyproject.toml", "setup.py", "requirements.txt"}, Comment: "#", Borrows: true,
		Found: `(?:^|/)(?:(?:migrations|versions|alembic|management|commands|templatetags|plugins|pages|dags|spiders|settings|scripts?|bin|tools|api|functions|\.[\w-]+)/|` +
			`(?:__\w+__|main|app|manage|setup|conf|config|settings|[aw]sgi|urls|models|admin|apps|tasks|signals|env|handler|lambda_\w+|(?:nox|fab|locust|conan)file|sitecustomize|\w+\.\w+|\w*hooks?)\.py$)`,
		Fronts: `.`, Hidden: `(?:^|/)_[a-z]\w*\.py$|/_(?:internal|private|impl)/`, Mains: `^(?:\w+/)?(?:main|manage|[aw]sgi)\.py$|^(?:app|server|run|bot)\.py$|(?:^|/)__main__\.py$`,

		Evals:    `\b(?:eval|exec|globals|locals|vars|dir|getmembers)\(|sys\.modules|getattr\([^,]*, *[^"' ]`,
		Located:  `^(?:__file__|__name__|import|global|globals|super)$`,
		Wraps:    `^[A-Z]`,
		Reflects: `\blocals\(\)|\bvars\(|\.__dict__`,
		Pauses:   []Pattern{`breakpoint\(\)`, `(?:i?pdb|pudb|pdb"\)|pdb'\))\.set_trace\(`},
		Prints:   `^(?:p?print|pprint\.pprint)\(`,
		Stubs:    `^raise NotImplementedError\(["'](?i:todo|.*\byet\b)`,
		Asserts:  `\braises?\b|\bwarns\b|\.fail\(|match_lines|deprecated_call|benchmark|xfail|\.fixture\b`,
		Inert:    `^(?:pytest|json|re|len|str|int|float|bool|list|dict|set|tuple|isinstance|any|all|min|max|sum|sorted|range|enumerate|zip|abs|round|print)$`,
		Insecure: []Pattern{`verify\s*=\s*False`, `verify_ssl\s*=\s*False`, `check_hostname\s*=\s*False`, `= ?ssl\.CERT_NONE`, `ssl\._create_unverified_context`},
		TLS:      `requests|http|ssl|urllib|boto|session`,
		Swallows: catchAll + `(?:pass\b|\.\.\.)|suppress\((?:Base)?Exception\)`,
		Drops:    `except\b.*:\s*(?:pass\b|continue\b|\.\.\.|return(?: None)? *\n)`,
		Handles:  `\braise\b|\b(?:log|logger|logging|warnings)\.`,
		Idioms:   pythonIdioms,

		exts: ".py", glue: ".pyi .pyx .ipynb .toml .cfg .ini .yaml .yml .xml .html .jinja .j2 .kv .sh .c .cc .cpp", index: "__init__",
		TestFile: `^test_|_tests?\.py$|^(?:conftest|test)\.py$`,
		hints:    `# type: .*|>>> .*`,
		silences: []directive{
			{start: `#\s*(?i:noqa)(?:: *([A-Z]+\d+(?:[, ]+[A-Z]+\d+)*))?`},
			{start: `#\s*(?:ruff|flake8): *(?i:noqa)(?:: *([A-Z]+\d+(?:[, ]+[A-Z]+\d+)*))?`, reach: wholeFile},
			{start: `#\s*ruff: *disable\[(.*?)\]`, end: `ruff: *enable`, reach: region},
			{start: `#\s*((?:type|pyright|ty): *ignore(?:\[.*?\])?)`},
			{start: `^#\s*pyright: *(report\w+) *= *false`, reach: wholeFile},
			{start: `#\s*pylint: *disable-next=([\w-]+(?:, *[\w-]+)*)`},
			{start: `#\s*pylint: *disable=([\w-]+(?:, *[\w-]+)*)`, end: `pylint: *enable`, reach: lineOrRegion},
			{start: `#\s*pylint: *skip-file`, reach: wholeFile},
		},

		parse: func(ctx context.Context, f *File) (*node, error) {
			// A type parameter's default.
			return parseWith(ctx, "python", f, mend{pattern: `(?m)^\s*(?:class|def|async def|type) \w+\[[^=(:]*?(?:: [\w.]+[^=(:]*?)*( ?= ?\*?(?:[\w. |"]|\[[^\]\n]*\])+)[,\]]`, with: ' '})
		},
		kinds: map[class]string{
			isComment: "comment", isText: "string_content", isName: "identifier", isAccess: "attribute subscript",
			isShared: "global_statement nonlocal_statement", isFunction: "function_definition lambda", isBlock: "block",
			isHolder: "block decorated_definition expression_statement if_statement elif_clause else_clause try_statement except_clause",
			isImport: "import_statement import_from_statement", isBranch: "if_statement conditional_expression", isElse: "else_clause",
			isSwitch: "match_statement", isData: "dictionary list set tuple", isVariable: "assignment", isTuple: "tuple tuple_pattern subscript",
		},
		defs: map[string]Kind{"function_definition": Func, "class_definition": Type, "assignment": Value},
		binds: map[string]string{
			"assignment": "left", "for_statement": "left", "for_in_clause": "left", "named_expression": "name",
			"function_definition": "name", "as_pattern_target": "", "default_parameter": "name", "typed_default_parameter": "name",
			"parameters": "plain", "lambda_parameters": "plain",
		},
		tidy: pyTidy, define: pyDefine, params: pyParams, fields: pyFields, imports: pyImport, tests: pyTests, finish: pyFinish,
	}
}

func pyTests(f *File) []Test {
	tests := testDefs(`(?:def|class) (?i:test)\w*$`, `@(?:\w+\.)*skip[(\s]|\n(?:pytest\.skip|@self\.skipTest)$`)(f)
	return slices.DeleteFunc(tests, func(t Test) bool { return strings.HasPrefix(f.Source(t.Span), "@property") })
}

func pyTidy(f *File, n *node) {
	switch n.kind {
	case "expression_statement":
		if len(n.kids) == 1 && n.kids[0].is("string") && n.kids[0].child("interpolation") == nil {
			f.docs = append(f.docs, n.Span)
			n.become("", 0)
		}
		f.Runs = f.Runs || n.under("function_definition", "class_definition") == nil && (n.child("call") != nil || n.child("await") != nil)
	case "block":
		n.kids = slices.Concat([]*node{n.leaf("@{", 0)}, n.kids, []*node{n.leaf("@}", 0)})
	case "string_start":
		if n.text = strings.Trim(n.text, `"'`); len(n.parent.kids) == 2 {
			n.become("", isText)
		}
	case "string_end", "line_continuation":
		n.become("", 0)
	case "format_specifier":
		n.become(n.text, 0)
	case "keyword_argument":
		cmp.Or(n.role("name"), &node{}).class = 0
	case "parameters", "lambda_parameters":
		for _, p := range n.kids {
			if p.role("name") == nil {
				p.field = "plain"
			}
		}
	case "conditional_expression":
		n.kids[0].field, n.last().field = "consequence", "alternative"
	}
}

// pyInert lists modules of the standard library that do nothing when they are loaded.
const pyInert = "abc argparse asyncio base64 collections contextlib copy csv dataclasses datetime decimal enum functools glob hashlib inspect io itertools json" +
	" logging math operator os pathlib pickle platform random re shlex shutil signal socket string struct subprocess sys tempfile textwrap threading time" +
	" traceback types typing urllib uuid warnings"

// pyImport applies the rules for imports. One runs its module and gives its own module an attribute, so it is open, except:
//
//  1. One of an inert module is closed.
//  2. One that is tried to see if it works, or that loads a submodule or a hook, is a root.
func pyImport(f *File, n *node) {
	module := n.role("module_name").String()
	i := Import{Span: n.Span, From: strings.ReplaceAll(strings.TrimLeft(module, "."), ".", "/"), Exported: Listed("__init__.py conftest.py", path.Base(f.Path))}
	if dots := len(module) - len(i.From); dots > 0 {
		i.From = path.Join("/", f.Path, strings.Repeat("../", dots), i.From)
	}
	if block := n.under("block"); block != nil {
		i.Within = block.Start
	}
	if n.child("wildcard_import") != nil {
		i.Member = "*"
		f.add(i, nil)
	}
	for _, k := range n.roles("name") {
		i, name := i, cmp.Or(k.role("name"), k)
		if i.Member = name.text; module == "" {
			i.Member, i.From = "", strings.ReplaceAll(name.text, ".", "/")
		}
		i.Exported = i.Exported || k.role("alias").String() == name.text
		first, _, _ := strings.Cut(i.From, "/")
		i.openIf(!Listed(pyInert, first))                                          // 1
		i.rootIf(n.under("try_statement", "with_statement", "else_clause") != nil) // 2
		i.rootIf(strings.Contains(k.text, ".") && k == name && first != "os")
		i.rootIf(Listed("readline rlcompleter this antigravity pkg_resources setuptools", i.From) && module == "")
		if len(name.kids) > 0 {
			f.add(i, cmp.Or(k.role("alias"), name.kids[0]))
		}
	}
}

// pyDefine applies Python's rules. A name that starts with _ is closed, as long as no string has it and its file has no Evals, except:
//
//  1. __x__ and _x_ are the interpreter's and libraries' hooks: roots.
//  2. So is whatever has a decorator that may register it. Any other decorator opens it.
//  3. So is a class with a base that may register it, a method of such a class or of a mixin, and a method that protocols ask for.
//  4. A method of a class that has any base or decorator is open.
func pyDefine(f *File, n *node, d, outer *Def) bool {
	if d.Kind == Value {
		left := n.role("left")
		for _, name := range left.bound() {
			f.Globals[name.text] = Global{}
		}
		if d.Name = left.String(); !left.has(isName) {
			return false
		}
		if d.Name != strings.ToUpper(d.Name) && (d.Name[0] != '_' || n.holds("call")) {
			return false
		}
		f.Globals[d.Name] = constant(d.Name, n.role("right"))
	}
	if strings.HasPrefix(d.Name, "_") {
		d.Reach = InProject
	}
	if n.under("if_statement", "try_statement") != nil {
		d.Variant = "conditional"
	}
	d.Async = n.child("async") != nil
	d.rootIf(d.Reach == InProject && strings.HasSuffix(d.Name, "_")) // 1
	for _, name := range pyDecorators(n) {
		d.Start = n.parent.Start
		d.openIf(!Listed("staticmethod classmethod", name)) // 2
		d.rootIf(!Listed("staticmethod classmethod property cached_property cache lru_cache dataclass contextmanager asynccontextmanager", name))
	}
	switch d.Kind {
	case Type:
		for _, base := range n.role("superclasses").inner() {
			if !base.is(",") {
				d.Bases = append(d.Bases, baseName(cmp.Or(base.role("value"), base).text))
			}
		}
		if slices.Contains(d.Bases, "Protocol") || strings.Contains(n.text, "abstractmethod") {
			d.Kind = Interface
		}
		d.openIf(d.Bases != nil)
		d.rootIf(!plainBases(d.Bases)) // 3
	case Method:
		if strings.HasPrefix(d.Name, "__") {
			d.Alias = "_" + strings.TrimLeft(d.Owner, "_") + d.Name
		} else {
			hasHooks := !plainBases(outer.Bases) || strings.HasSuffix(outer.Name, "Mixin")
			d.MayOverride = hasHooks && d.Reach != Public && d.World != Root
			d.rootIf(hasHooks)              // 3
			d.openIf(outer.World != Closed) // 4
		}
		d.rootIf(Listed("read readline write flush close seek tell fileno isatty keys items get run send model_post_init _asdict _replace", d.Name))
	}
	return true
}

// pyFields leaves out the classes whose bases may read what they set.
func pyFields(n *node, outer *Def) []Var {
	if n.kind != "assignment" || outer == nil {
		return nil
	}
	left, class := n.role("left"), n.under("class_definition")
	name := left.role("attribute")
	switch outer.Kind {
	case Type:
		isSetting := left.has(isName) && n.role("type") != nil && left.text != "model_config"
		if isSetting && isOptions(outer.Name) {
			return []Var{fieldOf(outer.Name, n, left, InProject)}
		}
	case Method:
		isOwn := left.role("object").String() == "self" && strings.HasPrefix(name.String(), "_")
		if isOwn && class.role("superclasses") == nil {
			return []Var{fieldOf(outer.Owner, n, name, InProject)}
		}
	}
	return nil
}

func pyDecorators(n *node) (names []string) {
	for k := n.prev; k.is("decorator"); k = k.prev {
		names = append(names, baseName(strings.TrimSpace(k.text[1:])))
	}
	return names
}

// plainBases reports whether no base class could register a subclass or call its private methods.
func plainBases(bases []string) bool {
	return !slices.ContainsFunc(bases, func(base string) bool {
		return !strings.HasSuffix(base, "Error") && !Listed("object ABC ABCMeta Generic Protocol Exception NamedTuple TypedDict Enum IntEnum StrEnum BaseModel", base)
	})
}

func pyParams(fn *node, d *Def) (list []param, result string) {
	for i, k := range fn.role("parameters").inner() {
		p := param{names: cmp.Or(k.role("name"), k).bound(), typ: k.role("type").String()}
		if value := k.role("value"); value != nil {
			p.typ += "=" + value.text
		}
		if i == 0 && d.Kind == Method && !slices.Contains(pyDecorators(fn), "staticmethod") {
			p.receiver, p.typ = true, ""
		}
		if p.names != nil {
			list = append(list, p)
		}
	}
	return list, fn.role("return_type").String()
}

// pyFinish opens the imports of a module that does nothing else, and so is there to pass them on.
func pyFinish(f *File) {
	f.Runs = f.Runs || strings.Contains(f.Code, "__main__")
	passesOn := !f.Runs && !slices.ContainsFunc(f.Defs, func(d *Def) bool { return d.Kind != Value })
	for i := range f.Imports {
		f.Imports[i].openIf(passesOn)
	}
}

func pythonIdioms() []Idiom {
	const each = "for @v1 in @p1 : @{ "
	start := func(value string) string { return "@v1 {{ : TYPE ; }} = " + value + " for @v2 in @p1 : @{ " }
	pick := func(test, a, b string) string {
		return "if " + test + " : @{ return " + a + " @} {{ return " + b + " ; else : @{ return " + b + " @} }}"
	}
	return []Idiom{
		{Use: "the in operator", Pattern: each + "if" + equals("@v1", "==", "@p2") + ": @{ return True @} @} return False"},
		{Use: "any", Pattern: each + "if {{ @v1 ; @p2 ( @v1 ) }} : @{ return True @} @} return False"},
		{Use: "all", Pattern: each + "if not {{ @v1 ; @p2 ( @v1 ) }} : @{ return False @} @} return True"},
		{Use: "sum", Pattern: start("{{ 0 ; 0.0 }}") + "@v1 {{ += ; = @v1 + }} @v2 @} return @v1"},
		{Use: "math.prod", Pattern: start("1") + "@v1 {{ *= ; = @v1 * }} @v2 @} return @v1"},
		{Use: "statistics.fmean", Pattern: "return sum ( @p1 ) / len ( @p1 )"},
		{Use: "max", Pattern: "@v1 = @p1 [ 0 ] for @v2 in @p1 {{ [ 1 : ] ; }} : @{ if @v2 > @v1 : @{ @v1 = @v2 @} @} return @v1"},
		{Use: "min", Pattern: "@v1 = @p1 [ 0 ] for @v2 in @p1 {{ [ 1 : ] ; }} : @{ if @v2 < @v1 : @{ @v1 = @v2 @} @} return @v1"},
		{Use: "max", Pattern: "{{ " + choice(">", "<", pick) + " ; return @p1 if {{ @p1 {{ > ; >= }} @p2 ; @p2 {{ < ; <= }} @p1 }} else @p2 }}"},
		{Use: "min", Pattern: "{{ " + choice("<", ">", pick) + " ; return @p1 if {{ @p1 {{ < ; <= }} @p2 ; @p2 {{ > ; >= }} @p1 }} else @p2 }}"},
		{Use: "abs", Pattern: "{{ " + pick("@p1 < 0", "- @p1", "@p1") + " ; return - @p1 if @p1 < 0 else @p1 ; return @p1 if @p1 {{ > ; >= }} 0 else - @p1 }}"},
		{Use: "math.gcd", Pattern: "while @p1 {{ != 0 ; }} : @{ @p2 , @p1 = @p1 , @p2 % @p1 @} return @p2"},
		{Use: "collections.Counter", Pattern: start("{ }") + "{{ @v1 [ @v2 ] = @v1 . get ( @v2 , 0 ) + 1 ; if @v2 in @v1 : @{ @v1 [ @v2 ] += 1 @} else : @{ @v1 [ @v2 ] = 1 @} ; if @v2 not in @v1 : @{ @v1 [ @v2 ] = 0 @} @v1 [ @v2 ] += 1 }} @} return @v1"},
		{Use: "itertools.chain.from_iterable", Pattern: start("[ ]") + "{{ @v1 . extend ( @v2 ) ; @v1 += @v2 ; for @v3 in @v2 : @{ @v1 . append ( @v3 ) @} }} @} return @v1"},
		{Use: "list(dict.fromkeys(items))", Pattern: "@v1 {{ : TYPE ; }} = {{ set ( ) ; [ ] }} @v2 {{ : TYPE ; }} = {{ set ( ) ; [ ] }} for @v3 in @p1 : @{ if @v3 not in ANY : @{ ANY . {{ add ; append }} ( @v3 ) ANY . {{ add ; append }} ( @v3 ) @} @} return ANY"},
		{Use: "itertools.batched (Python 3.12)", Pattern: "{{ for @v1 in range ( 0 , len ( @p1 ) , @p2 ) : @{ yield @p1 [ @v1 : @v1 + @p2 ] @} ; return [ @p1 [ @v1 : @v1 + @p2 ] for @v1 in range ( 0 , len ( @p1 ) , @p2 ) ] }}"},
		{Use: "str.removeprefix", Pattern: "{{ " + pick("@p1 . startswith ( @p2 )", "@p1 [ len ( @p2 ) : ]", "@p1") + " ; return @p1 [ len ( @p2 ) : ] if @p1 . startswith ( @p2 ) else @p1 }}"},
		{Use: "str.removesuffix", Pattern: "{{ " + pick("{{ @p1 . endswith ( @p2 ) ; @p1 and @p2 . endswith ( @p1 ) }}", "ANY [ : - len ( ANY ) ]", "ANY") + " ; return @p1 [ : - len ( @p2 ) ] if @p1 . endswith ( @p2 ) else @p1 }}"},
	}
}
