package syntax

import "strings"

// jvm returns what Java and Kotlin have in common.
func jvm() *Language {
	const (
		catchAll = `catch\s*\((?:(?:final )?(?:Exception|Throwable) (?:e|ex|t|exception)|(?:e|ex|t|exception): (?:Exception|Throwable))\)\s*\{\s*`
		log      = `(?:(?:(?i:log|logger)\.\w+|System\.(?:out|err)\.print\w*|println|\w+\.printStackTrace)` + arguments + `;?\s*)`
	)
	return &Language{
		Family: "Java", Manifests: []string{"pom.xml", "build.gradle", "build.gradle.kts"}, Comment: "//", Static: true, Linked: true, Overloads: true,
		Fronts: `.`, Mains: `(?:Application|App|Main)\.\w+$`, Roots: `^(?:.*/)?src/\w+/(?:java|kotlin)/`,

		LooksUp:  `get(?:Declared)?Methods?\(|[mM]emberFunctions`,
		Located:  `^(?:super|values|entries|javaClass|lookup)$`,
		Wraps:    `^[A-Z]`,
		Prints:   `^(?:System\.(?:out|err)\.)?print(?:ln|f)?\(`,
		Stubs:    `^(?:TODO\(|throw (?:new )?(?:NotImplemented\w+\(|\w+\("(?i:todo|not (?:yet )?implemented|unimplemented|implement me)))`,
		Asserts:  `\bfail\(|\bthrow\b`,
		Insecure: []Pattern{`(?:NoopHostnameVerifier|TrustAllStrategy|InsecureTrustManagerFactory)\.INSTANCE`, `[hH]ostnameVerifier(?:\(\(\w+, \w+\)| \{ \w+, \w+) -> true`},
		Swallows: catchAll + `\}`,
		Invents:  catchAll + log + `*return (?:` + literal + `|null);?\s*\}`,

		glue:     ".xml .fxml .properties .yaml .yml .json .pro .gradle .groovy .scala .clj .jsp .html .ftl .vm .c .cc .cpp",
		testPath: `(?:^|/)src/\w*(?:Test|testFixtures)\w*/`,
		hints:    `\{@\w+ [^}]*\}|@(?:see|throws|exception|sample) .*|\[[\w.]+\]`,
		suppress: `^//\s*(?:noinspection (?P<rules>[\w,]+)|NOSONAR|NOPMD)(?P<reason>.*)`,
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
		f.suppressions = append(f.suppressions, Suppression{n.Span, covers.Span, rules, strings.Contains(f.Text[n.End:f.LineSpan(f.Line(n.End)).End], "//")})
	}
}

// jvmImport records the import of a dotted path, under an alias that may be nil.
func jvmImport(f *File, n, dotted, alias *node, implicit bool) {
	if dotted == nil || len(dotted.kids) < 3 || strings.Contains(n.text, "*") {
		return
	}
	name := dotted.last()
	i := Import{Span: n.Span, From: strings.ReplaceAll(strings.TrimSuffix(dotted.text, "."+name.text), ".", "/"), Member: name.text}
	if alias != nil {
		name = alias
	}
	i.Implicit = implicit || strings.ContainsAny(name.text, "`$")
	f.add(i, name)
}

// jvmRole says what else may use a definition, going by the rules that the two languages share.
func jvmRole(f *File, n *node, d, outer *Def) {
	const serialisation = "readObject writeObject readObjectNoData readResolve writeReplace serialVersionUID serialPersistentFields finalize"
	f.Runs = f.Runs || d.Name == "main"
	d.Hooked = d.Hooked || n.marked(jvmPlain) || d.Name == "main" || Listed(serialisation, d.Name)
	switch {
	case d.Kind == Type || d.Kind == Interface: // a scan of the class path may find it
		d.Spare = d.Reach != Reflected && (d.Bases != nil || n.holds("annotation", "marker_annotation") || strings.Contains(n.text, " main("))
	case d.Kind == Method && d.Reach != Reflected: // it may override, or be a bean's property
		d.Spare = outer.Bases != nil || Pattern(`^(?:(?:get|set|is)[A-Z]|(?:toString|equals|hashCode|clone)$)`).Matches(d.Name)
	}
}

// jvmFinish notes a source set that is for one platform or flavour.
func jvmFinish(f *File) {
	if m := Pattern(`(?:^|/)src/(\w+/(?:java\d*|kotlin))/`).Find(f.Path); m != nil && !Listed("main/java main/kotlin commonMain/kotlin", m[1]) && !f.Test {
		for _, d := range f.Defs {
			d.Variant = m[1]
		}
	}
}
