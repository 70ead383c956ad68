package syntax

import "strings"

// jvm returns what Java and Kotlin have in common.
func jvm() *Language {
	const catchAll = `catch\s*\((?:(?:final )?(?:Exception|Throwable) (?:e|ex|t|exception)|(?:e|ex|t|exception): (?:Exception|Throwable))\)\s*\{\s*`
	return &Language{
		Family: "Java", Manifests: []string{"pom.xml", "build.gradle", "build.gradle.kts"}, Comment: "//", Static: true, Linked: true, Overloads: true,
		Fronts: `.`, Mains: `(?:Application|App|Main)\.\w+$`, Roots: `^(?:.*/)?src/\w+/(?:java|kotlin)/`,

		Evals:    `get(?:Declared)?(?:Method|Field)s?\(|[mM]emberFunctions`,
		Located:  `^(?:super|values|entries|javaClass|lookup)$`,
		Wraps:    `^[A-Z]`,
		Prints:   `^(?:System\.(?:out|err)\.)?print(?:ln|f)?\(`,
		Stubs:    `^(?:TODO\(|throw (?:new )?(?:NotImplemented\w+\(|\w+\("(?i:todo|not (?:yet )?implemented|unimplemented|implement me)))`,
		Asserts:  `\bfail\(|\bthrow\b`,
		Insecure: []Pattern{`(?:NoopHostnameVerifier|TrustAllStrategy|InsecureTrustManagerFactory)\.INSTANCE`, `[hH]ostnameVerifier(?:\(\(\w+, \w+\)| \{ \w+, \w+) -> true`},
		Swallows: catchAll + `\}`,

		glue:     ".xml .fxml .properties .yaml .yml .json .pro .gradle .groovy .scala .clj .jsp .html .ftl .vm .c .cc .cpp",
		TestPath: `(?:^|/)src/\w*(?:Test|testFixtures)\w*/`,
		hints:    `\{@\w+ [^}]*\}|@(?:see|throws|exception|sample) .*|\[[\w.]+\]`,
		silences: []directive{{start: `^//\s*(?:noinspection ([\w,]+)|NOSONAR|NOPMD)`}},
		nests:    true,
		tests:    testDefs(`@(?:\w+\.)*\w*Test\b`, `@(?:Disabled|Ignore)\s|@(?:Disabled|Ignore)\(`),
		finish:   jvmFinish,
	}
}

// jvmPlain lists the annotations that say nothing of who calls.
const jvmPlain = "SuppressWarnings Suppress SuppressLint Nullable NonNull Nonnull NotNull SafeVarargs Deprecated Composable OptIn Throws Synchronized"

// jvmSuppress notes an annotation that silences a warning in the declaration that it is on.
func jvmSuppress(f *File, n *node) {
	if m := Pattern(`^@(?:file:)?Suppress(?:Warnings|Lint)?\((?s:(.*))\)`).Find(n.text); m != nil {
		covers := n.parent
		if covers.is("modifiers") {
			covers = covers.parent
		}
		rules := strings.ToLower(strings.NewReplacer(`"`, "", "{", "", "}", "").Replace(squeeze(m[1])))
		f.suppressions = append(f.suppressions, Suppression{n.Span, covers.Span, rules})
	}
}

// jvmImport records the import of a dotted path, under an alias that may be nil. A generator or a plugin may want any, so none is closed.
func jvmImport(f *File, n, dotted, alias *node, implicit bool) {
	if dotted == nil || len(dotted.kids) < 3 || strings.Contains(n.text, "*") {
		return
	}
	name := dotted.last()
	i := Import{Span: n.Span, From: strings.ReplaceAll(strings.TrimSuffix(dotted.text, "."+name.text), ".", "/"), Member: name.text}
	if alias != nil {
		name = alias
	}
	i.World = Open
	i.rootIf(implicit || strings.ContainsAny(name.text, "`$"))
	f.add(i, name)
}

// jvmWorld applies the rules that Java and Kotlin share. A private member of a plain class is closed, as long as no string has its name, except:
//
//  1. Whatever has an annotation, main, and the hooks of serialisation are roots.
//  2. So is a type that a scan of the class path may find, and a method that may override or be a bean's property.
//  3. Any member of a class with a base or an annotation is open.
//  4. So is what another jar in the same package can see.
func jvmWorld(f *File, n *node, d, outer *Def) {
	const serialisation = "readObject writeObject readObjectNoData readResolve writeReplace serialVersionUID serialPersistentFields finalize"
	const usual Pattern = `^(?:(?:get|set|is)[A-Z]|(?:toString|equals|hashCode|clone)$)`
	f.Runs = f.Runs || d.Name == "main"
	d.rootIf(n.marked(jvmPlain) || d.Name == "main" || Listed(serialisation, d.Name)) // 1
	switch {                                                                          // 2
	case d.Reach == Reflected:
	case d.Kind == Type || d.Kind == Interface:
		d.rootIf(d.Bases != nil || n.holds("annotation", "marker_annotation") || strings.Contains(n.text, " main("))
	case d.Kind == Method:
		d.rootIf(outer.Bases != nil || usual.Matches(d.Name))
	}
	d.openIf(outer != nil && (outer.Bases != nil || n.parent.up().marked(jvmPlain))) // 3
	d.openIf(d.Reach == InProject)                                                   // 4
}

// jvmFinish notes a source set that is for one platform or flavour.
func jvmFinish(f *File) {
	if m := Pattern(`(?:^|/)src/(\w+/(?:java\d*|kotlin))/`).Find(f.Path); m != nil && !Listed("main/java main/kotlin test/java test/kotlin commonMain/kotlin", m[1]) && !f.Lang.TestPath.Matches(f.Path) {
		for _, d := range f.Defs {
			d.Variant = m[1]
		}
	}
}
