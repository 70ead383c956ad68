package syntax

import (
	"cmp"
	"go/token"
	"path"
	"slices"
	"strings"
)

func golang() *Language {
	return &Language{
		Name: "Go", Family: "Go", Manifests: []string{"go.mod"}, Comment: "//", Static: true, Sealed: true, Packages: true,
		Fronts: `.`, Hidden: `(?:^|/)internal/`, Mains: `^main\.go$`,

		Realises: `\.\(NAME\b`,
		Pauses:   []Pattern{`runtime\.Breakpoint\(\)`, `spew\.Dump\(`},
		Prints:   `^(?:fmt\.Print(?:ln|f)?\(|fmt\.Fprint(?:ln|f)?\(os\.Std\w+,|log\.Print(?:ln|f)?\(|print(?:ln)?\()`,
		Stubs:    `^panic\((?:errors\.New\()?"(?i:todo|not (?:yet )?implemented|unimplemented|implement me)`,
		Asserts:  `\b[tbf]\.(?:Error|Fatal|Fail)|[(,{:]\s*[tb]\s*[,)}]|\.Run\([^,]*, [\w.]+[()]|\bpanic\(|\bMust|^func \(`,
		Inert:    `^(?:testing|strings|strconv|fmt|time|errors|slices|sort|bytes|(?:path/)?filepath|.*/testify/(?:assert|require))$`,
		Insecure: []Pattern{`InsecureSkipVerify\s*[:=]\s*true`},
		Swallows: `(?:err|recover\(\); \w+) != nil \{\s*\}`,
		Drops:    `\b_ :?= (?:[\w.]+\(|err\b)|err != nil \{\s*(?:continue|return(?: .*\bnil)?)\s*\}`,
		Handles:  `\berr *(?:[^\w\s:=]|\n)|\breturn [\w.]+\(`,
		Idioms:   goIdioms,

		exts: ".go", glue: ".s .c .h .y .templ .tmpl", index: "*",
		TestFile: `_test\.go$`, TestImport: "testing",
		hints: `^//go:.*| \{(?:object|array)\} .*`, // directives, and the types in swag's annotations
		silences: []directive{
			{start: `^// ?nolint(?::([\w,-]+))?(?: |$)`, reach: lineOrFile},
			{start: `^// ?lint:ignore (\S+)`},
			{start: `^// ?lint:file-ignore (\S+)`, reach: wholeFile},
		},
		builtins: "any append bool byte cap chan clear close comparable complex complex64 complex128 copy delete error false" +
			" float32 float64 func imag int int8 int16 int32 int64 interface len make map max min new nil panic print println" +
			" real recover rune string struct true uint uint8 uint16 uint32 uint64 uintptr",

		parse: parseGo,
		kinds: map[class]string{
			isAccess: "SelectorExpr IndexExpr", isFunction: "FuncDecl FuncLit", isBlock: "BlockStmt", isHolder: "GenDecl",
			isImport: "ImportSpec", isBranch: "IfStmt", isSwitch: "SwitchStmt TypeSwitchStmt SelectStmt",
			isArm: "CaseClause CommClause", isData: "CompositeLit", isVariable: "ValueSpec",
		},
		defs: map[string]Kind{"FuncDecl": Func, "TypeSpec": Type, "ValueSpec": Value},
		binds: map[string]string{
			"Define": "lhs", "RangeStmt": "key value", "ValueSpec": "names", "TypeSpec": "name", "LabeledStmt": "label", "Field": "names",
		},
		tidy: goTidy, define: goDefine, params: goParams, fields: goFields, imports: goImport, tests: goTests, finish: goFinish,
	}
}

// goTests leaves out what has a result: that is a double's method, not a suite's.
func goTests(f *File) []Test {
	tests := testDefs(`^func (?:\(.*\) )?Test(?:[^a-z]\w*)?$`, `\n@p1\.Skip`)(f)
	return slices.DeleteFunc(tests, func(t Test) bool { return !strings.HasSuffix(f.DefAt(t.Start).Signature, ")") })
}

func goTidy(f *File, n *node) {
	switch parent := n.parent; {
	case n.is("File"):
		name := n.role("name").String()
		f.Scope, f.Runs = path.Dir(f.Path)+"/"+name+"/", name == "main"
	case n.is("AssignStmt") && n.child(":=") != nil:
		n.kind, n.class = "Define", isVariable
	case n.is("IfStmt") && n.role("init") == nil: // one that starts with a statement does more than choose
		if n.role("cond").String() == "err != nil" && len(n.role("body").kids) == 3 {
			n.class |= isRoutine
		}
		n.role("body").field, cmp.Or(n.role("else"), &node{}).field = "consequence", "alternative"
	case n.is("Field") && parent.field == "typeparams":
		n.class |= isTypeParam
	case n.is("Field") && parent.up().is("StructType"):
		for _, name := range n.roles("names") {
			name.class = 0
		}
	case n.has(isName) && n.field == "key" && parent.is("KeyValueExpr") && !parent.parent.role("type").is("MapType"):
		n.class = 0
	}
}

// goDefine applies Go's rules. A definition is closed, since not even reflection finds a name that is not exported, except:
//
//  1. main, init, _, a function with no body and one with a directive are the toolchain's: roots.
//  2. So is a value that holds a place in a series, or that is made by a call, which may have an effect.
//  3. An exported method may fill an interface from outside: open, and a root if its name is a usual one.
//  4. See goFinish for whole files.
func goDefine(f *File, n *node, d, _ *Def) bool {
	switch receiver := n.role("recv").role("list"); {
	case d.Kind == Value:
		goValue(f, n, d)
	case receiver != nil:
		d.Kind, d.Owner = Method, baseName(strings.TrimLeft(receiver.role("type").String(), "("))
	default:
		goMembers(n.role("type"), d)
	}
	if !token.IsExported(d.Name) {
		d.Reach = InScope
	}
	d.rootIf(d.Name == "_" || hasDirective(f, n.Start)) // 1
	d.rootIf(d.Kind == Func && Listed("main init", d.Name))
	d.rootIf(d.IsFunc() && n.role("body") == nil)
	if d.Kind == Method && d.Reach == Public { // 3
		d.World = max(d.World, Open)
		d.rootIf(goAskedFor.Matches(d.Name))
	}
	return true
}

func goValue(f *File, n *node, d *Def) {
	names, values, isConst := n.roles("names"), n.roles("values"), n.parent.child("const") != nil
	for i, name := range names {
		f.Globals[name.text] = Global{}
		if i < len(values) && (isConst || strings.HasPrefix(values[i].text, "regexp.MustCompile(")) {
			f.Globals[name.text] = Global{Value: f.Text[values[i].Start:values[i].End]}
		}
	}
	d.name(names[0])
	counted := n.role("type") != nil || len(values) == 0 || strings.Contains(n.text, "iota")
	d.rootIf(len(names) > 1) // 2
	d.rootIf(isConst && len(n.parent.kids) > 4 && counted)
	d.rootIf(n.holds("CallExpr") && f.Globals[d.Name].Value == "" && !strings.Contains(n.text, "errors.New("))
}

// goMembers notes what a struct or an interface embeds, and an interface's methods.
func goMembers(typ *node, d *Def) {
	for _, m := range cmp.Or(typ.role("methods"), typ.role("fields")).roles("list") {
		if fn := m.role("type"); m.role("names") == nil {
			d.Bases = append(d.Bases, baseName(fn.text))
		} else if typ.is("InterfaceType") {
			d.Kind = Interface
			d.Methods = append(d.Methods, m.role("names").text+signature(goTypes(fn.role("params")), strings.Join(goTypes(fn.role("results")), ",")))
		}
	}
}

// goFields leaves out the exported ones, which encoders and templates read, bar plain settings. A decoder may write through any other.
func goFields(n *node, outer *Def) (fields []Var) {
	if n.kind != "Field" || outer == nil || outer.Kind != Type || !n.parent.up().is("StructType") {
		return nil
	}
	for _, name := range n.roles("names") {
		if !token.IsExported(name.text) {
			fields = append(fields, fieldOf(outer.Name, n, name, InScope))
		} else if isOptions(outer.Name) && n.role("type").has(isName) {
			field := fieldOf(outer.Name, n, name, InProject)
			if tag := Pattern(`json:"(\w+)`).Find(n.text); tag != nil {
				field.Alias = tag[1]
			}
			fields = append(fields, field)
		}
	}
	return fields
}

// goAskedFor matches the names that interfaces tend to have: one word, or one of these.
const goAskedFor Pattern = `^(?:[A-Z][a-z0-9]*$|(?:Un)?[mM]arshal|Serve|Go[bS]|(?:Read|Write|Append)(?:At|To|From|Byte|Rune|String|Header|Dir|File|Text|Binary)$|` +
	`RoundTrip|LogValue|With(?:Attrs|Group)|Before|After|On[A-Z]|TableName|Gorm|GRPC|StatusCode|ExitCode|DeepCopy|Validate|Is(?:Zero|BoolFlag)|\w+(?:Help|Value|Context|Deadline)$)`

// hasDirective reports whether the comment above an offset's line hands a definition to some tool.
func hasDirective(f *File, offset int) bool {
	const directive Pattern = `^(?:export |[a-z\d]+:[a-z]| swagger:| ?[@+]\w)`
	for n := f.Line(offset) - 1; n > 0; n-- {
		line := f.LineSpan(n)
		comment, ok := strings.CutPrefix(strings.TrimSpace(f.Text[line.Start:line.End]), "//")
		if !ok {
			break
		}
		if directive.Matches(comment) && !Pattern(`^(?:nolint|lint:|ponytail:)`).Matches(comment) {
			return true
		}
	}
	return false
}

// goTypes lists the type of each parameter or result.
func goTypes(list *node) (types []string) {
	for _, field := range list.roles("list") {
		types = append(types, slices.Repeat([]string{squeeze(field.role("type").text)}, max(1, len(field.roles("names"))))...)
	}
	return types
}

func goParams(fn *node, _ *Def) (list []param, result string) {
	list = []param{{names: fn.role("recv").role("list").roles("names"), receiver: true}}
	for _, field := range fn.role("params").roles("list") {
		names := field.roles("names")
		for i := range max(1, len(names)) {
			list = append(list, param{names: names[i:min(i+1, len(names))], typ: field.role("type").text})
		}
	}
	return list, strings.Join(goTypes(fn.role("results")), ",")
}

// goImport knows the name of a package only if the import gives one, or it is the standard library's. Any other is a root.
func goImport(f *File, n *node) {
	const standard = "archive bufio bytes cmp compress container context database encoding errors flag fmt hash html io iter log maps math mime" +
		" net os path reflect regexp runtime slices sort strconv strings sync syscall testing text time unicode"
	from, alias := n.role("path").String(), n.role("name")
	name, isVersion := path.Base(from), Pattern(`/v\d+$`).Matches(from)
	if isVersion {
		name = path.Base(path.Dir(from))
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "go-"), ".")
	first, _, _ := strings.Cut(from, "/")
	isPlain := Listed(standard, first) && !isVersion && !Listed("pprof tzdata", name) // those two are imported for their effect
	i := Import{Span: n.Span, From: from}
	i.rootIf(alias.String() == ".")
	i.rootIf(!isPlain && (alias == nil || alias.text == "_"))
	f.add(i, cmp.Or(alias, n.leaf(name, 0)))
}

// goFinish notes a file's build constraint, from its name and from the comments before its package clause.
// A tool may read or load a file that has one, so that is open.
func goFinish(f *File) {
	const platforms = "aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows zos" +
		" 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm"
	var conditions []string
	for _, word := range slices.Backward(strings.Split(strings.TrimSuffix(path.Base(f.Path), ".go"), "_")[1:]) {
		if !Listed(platforms, word) {
			break
		}
		conditions = append(conditions, word)
	}
	for line := range strings.Lines(f.Text[:max(0, strings.Index(f.Code, "package"))]) {
		if strings.HasPrefix(line, "//go:build") || strings.HasPrefix(line, "// +build") {
			conditions = append(conditions, line)
		}
	}
	for _, d := range f.Defs {
		d.Variant = strings.Join(conditions, " ")
		d.openIf(d.Variant != "")
		d.rootIf(d.Reach == Public && f.Runs && d.Variant != "")
	}
}

func goIdioms() []Idiom {
	const (
		each  = "for _ , @v1 := range @p1 { "
		index = "for @v1 := {{ range @p1 ; 0 @v1 < len ( @p1 ) @v1 ++ }} { "
		empty = "{{ var @v1 [ ] TYPE ; @v1 := make ( [ ] TYPE , 0 {{ , len ( ANY ) ; }} ) ; @v1 := [ ] TYPE { } }} "
		short = "{{ if len ( @p1 ) < len ( @p2 ) { return false } return ; return len ( @p1 ) >= len ( @p2 ) && }} "
	)
	pick := func(test, a, b string) string {
		return "if " + test + " { return " + a + " } {{ return " + b + " ; else { return " + b + " } }}"
	}
	return []Idiom{
		{Use: "slices.Contains", Since: "1.21", Takes: "[]", Pattern: "{{ " + each + "if" + equals("@v1", "==", "@p2") + "; " + index + "if" + equals("@p1 [ @v1 ]", "==", "@p2") + "}} { return true } } return false"},
		{Use: "slices.ContainsFunc", Since: "1.21", Takes: "[]", Pattern: each + "if @p2 ( @v1 ) { return true } } return false"},
		{Use: "slices.Index", Since: "1.21", Takes: "[]", Pattern: "{{ for @v1 , @v2 := range @p1 { if" + equals("@v2", "==", "@p2") + "; " + index + "if" + equals("@p1 [ @v1 ]", "==", "@p2") + "}} { return @v1 } } return - 1"},
		{Use: "slices.IndexFunc", Since: "1.21", Takes: "[]", Pattern: "for @v1 , @v2 := range @p1 { if @p2 ( @v2 ) { return @v1 } } return - 1"},
		{Use: "slices.Equal", Since: "1.21", Takes: "[]", Pattern: "if len ( @p1 ) != len ( @p2 ) { return false } {{ " + index + "if @p1 [ @v1 ] ; for @v1 , @v2 := range @p1 { if @v2 }} != @p2 [ @v1 ] { return false } } return true"},
		{Use: "slices.Reverse", Since: "1.21", Takes: "[]", Pattern: "for @v1 , @v2 := 0 , len ( @p1 ) - 1 @v1 < @v2 @v1 , @v2 = @v1 + 1 , @v2 - 1 { @p1 [ @v1 ] , @p1 [ @v2 ] = @p1 [ @v2 ] , @p1 [ @v1 ] } {{ return @p1 ; }}"},
		{Use: "slices.Clone", Since: "1.21", Takes: "[]", Pattern: "@v1 := make ( [ ] TYPE , len ( @p1 ) ) copy ( @v1 , @p1 ) return @v1"},
		{Use: "slices.Max", Since: "1.21", Takes: "[]", Pattern: "@v1 := @p1 [ 0 ] for _ , @v2 := range @p1 {{ [ 1 : ] ; }} { if @v2 > @v1 { @v1 = @v2 } } return @v1"},
		{Use: "slices.Min", Since: "1.21", Takes: "[]", Pattern: "@v1 := @p1 [ 0 ] for _ , @v2 := range @p1 {{ [ 1 : ] ; }} { if @v2 < @v1 { @v1 = @v2 } } return @v1"},
		{Use: "slices.Collect(maps.Keys(m))", Since: "1.23", Takes: "map[", Pattern: empty + "for @v2 := range @p1 { @v1 = append ( @v1 , @v2 ) } return @v1"},
		{Use: "slices.Collect(maps.Values(m))", Since: "1.23", Takes: "map[", Pattern: empty + "for _ , @v2 := range @p1 { @v1 = append ( @v1 , @v2 ) } return @v1"},
		{Use: "slices.Sorted(maps.Keys(m))", Since: "1.23", Takes: "map[", Pattern: empty + "for @v2 := range @p1 { @v1 = append ( @v1 , @v2 ) } {{ sort . Strings ; sort . Ints ; slices . Sort }} ( @v1 ) return @v1"},
		{Use: "maps.Clone", Since: "1.21", Takes: "map[", Pattern: "@v1 := {{ make ( map TYPE {{ , len ( @p1 ) ; }} ) ; map TYPE { } }} for @v2 , @v3 := range @p1 { @v1 [ @v2 ] = @v3 } return @v1"},
		{Use: "maps.Copy", Since: "1.21", Takes: "(map[", Pattern: "for @v1 , @v2 := range @p1 { @p2 [ @v1 ] = @v2 }"},
		{Use: "the built-in max", Since: "1.21", Pattern: choice(">", "<", pick)},
		{Use: "the built-in min", Since: "1.21", Pattern: choice("<", ">", pick)},
		{Use: "cmp.Or", Since: "1.22", Takes: "string", Pattern: "{{ " + each + `if @v1 != " { return @v1 } } return " ; if @p1 != " { return @p1 } return @p2 ; if @p1 == " { return @p2 } return @p1 }}`},
		{Use: "math.Abs", Takes: "(float64)", Pattern: "if @p1 < 0 { return - @p1 } return @p1"},
		{Use: "strings.HasPrefix", Takes: "(string,string)", Pattern: short + "@p1 [ {{ 0 ; }} : len ( @p2 ) ] == @p2"},
		{Use: "strings.HasSuffix", Takes: "(string,string)", Pattern: short + "@p1 [ len ( @p1 ) - len ( @p2 ) : ] == @p2"},
		{Use: "strings.TrimPrefix", Pattern: "if strings . HasPrefix ( @p1 , @p2 ) { return @p1 [ len ( @p2 ) : ] } return @p1"},
		{Use: "strings.TrimSuffix", Pattern: "if strings . HasSuffix ( @p1 , @p2 ) { return @p1 [ : len ( @p1 ) - len ( @p2 ) ] } return @p1"},
		{Use: "strings.Contains", Takes: "(string,string)", Pattern: "for @v1 := 0 {{ @v1 <= len ( @p1 ) - len ( @p2 ) ; @v1 + len ( ANY ) <= len ( ANY ) }} @v1 ++ { if ANY [ @v1 : @v1 + len ( ANY ) ] == ANY { return true } } return false"},
		{Use: "strings.Repeat", Takes: "string", Pattern: `{{ @v1 := " ; var @v1 string }} for {{ @v2 := 0 @v2 < @p1 @v2 ++ ; range @p1 }} { @v1 += @p2 } return @v1`},
		{Use: "strings.Join", Takes: "[]string", Pattern: `{{ @v1 := " ; var @v1 string }} for @v2 , @v3 := range @p1 { if @v2 {{ > ; != }} 0 { @v1 += @p2 } @v1 += @v3 } return @v1`},
	}
}
