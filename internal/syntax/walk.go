package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// A walker turns a tree into a File's facts, going by the language's tables.
type walker struct {
	*File
	bound []binding // in the outermost function that is being walked
	later []func()  // work that needs every token
	seen  map[varKey]bool
}

// A binding is a local name and its role in a Shape, or "" for a name that is declared not to be local.
type binding struct{ name, role string }

// A position is what the walker knows of the nodes above one.
type position struct {
	outer    *Def
	fn       *node // the function that outer names
	scope    *node // the innermost function, unless a type is nearer
	holder   bool  // a definition may stand here
	inFunc   bool
	data     bool
	routine  bool
	inSwitch int
}

func walk(f *File, root *node) {
	f.tokens = make([]Token, 0, len(f.Text)/5)
	w := &walker{File: f, seen: map[varKey]bool{}}
	w.visit(root, position{holder: true})
	f.tokens = slices.Clone(f.tokens) // without the room to spare
	for _, work := range w.later {
		work()
	}
}

func (w *walker) visit(n *node, at position) {
	if w.Lang.tidy != nil {
		w.Lang.tidy(w.File, n)
	}
	if n.from = int32(len(w.tokens)); len(n.kids) == 0 {
		w.emit(n, at)
		n.to = int32(len(w.tokens))
		return
	}
	if n.has(isImport) {
		w.Lang.imports(w.File, n)
	}
	outermost, first := n.has(isFunction) && !at.inFunc, len(w.bound)
	at = w.enter(n, at)
	if w.variables(n, at); at.inFunc {
		w.bind(n)
	}
	for i, k := range n.kids {
		if !isSpareComma(n, i) {
			w.visit(k, at)
		}
	}
	n.to = int32(len(w.tokens))
	if n == at.fn {
		bound := slices.Clone(w.bound[first:])
		w.later = append(w.later, func() { w.function(at.outer, n, bound) })
	}
	if outermost {
		w.markLocals(n, w.bound[first:])
		w.bound = w.bound[:first]
		w.later = append(w.later, func() { w.Bodies = append(w.Bodies, w.body(n)) })
	}
	if at.inFunc && n.has(isBlock|isArm) {
		w.later = append(w.later, func() { w.Blocks = append(w.Blocks, Block{w.statements(n), at.inSwitch}) })
	}
	if n.has(isBranch) {
		w.later = append(w.later, func() { w.branch(n) })
	}
}

// isSpareComma reports whether a node's child is a comma that only ends a list. The one in (x,) makes a tuple.
func isSpareComma(n *node, i int) bool {
	if n.kids[i].text != "," || i+1 == len(n.kids) {
		return false
	}
	return n.kids[i+1].is(")", "]", "}") && (!n.has(isTuple) || n.child(",") != n.kids[i])
}

// enter returns the position of a node's children, and records the definition that it is, if any.
func (w *walker) enter(n *node, at position) position {
	// After a syntax error, only what starts a line is known to be at the top level.
	sound := !n.parent.is("ERROR") || n.Start == 0 || w.Text[n.Start-1] == '\n'
	if d, fn := w.definition(n, at.outer, at.holder && sound); d != nil {
		at.outer, at.fn, at.holder = d, fn, d.Kind != Closure && d.Kind != Value
	} else {
		holds := n.has(isHolder) || n == at.fn || n.parent == nil || n.is("ERROR")
		at.holder = at.holder && sound && holds
	}
	if kind, ok := w.Lang.defs[n.kind]; n.has(isFunction) {
		at.scope = n
	} else if ok && kind != Value {
		at.scope = nil
	}
	at.inFunc = at.inFunc || n.has(isFunction)
	at.data = (at.data || n.has(isData)) && !n.has(isFunction)
	at.routine = at.routine || n.has(isRoutine)
	if n.has(isSwitch) {
		at.inSwitch = n.Start
	}
	return at
}

// definition records what n defines, and returns that and the function that it names. Either may be nil.
func (w *walker) definition(n *node, outer *Def, allowed bool) (d *Def, fn *node) {
	if !allowed || len(w.Defs) > maxDefs {
		return nil, nil
	}
	kind, ok := w.Lang.defs[n.kind]
	if !ok {
		return nil, nil
	}
	name := n.role("name")
	if fn = n.function(); fn != nil && fn != n {
		kind = Func
	}
	d = &Def{Span: n.Span, At: cmp.Or(name, n).Start, Kind: kind, Name: name.String(), Outer: outer, Reach: Public}
	switch {
	case outer == nil:
	case fn == nil && w.Lang.nests && !outer.IsFunc():
		d.Owner = outer.Name
	case fn == nil:
		return nil, nil
	case outer.IsFunc():
		d.Kind, d.Owner = Closure, outer.Name
	default:
		d.Kind, d.Owner = Method, cmp.Or(outer.Name, outer.Owner)
	}
	if !w.Lang.define(w.File, n, d, outer) {
		return nil, nil
	}
	if d.Line = w.Line(d.At); d.Kind == Closure {
		d.Reach = InFile
	}
	isMember := d.Owner != "" && (d.IsFunc() || d.Kind == Impl)
	if _, known := w.Globals[d.Name]; !known && !isMember {
		w.Globals[d.Name] = Global{}
	}
	w.Defs = append(w.Defs, d)
	return d, fn
}

// function returns the function that a node is, or gives a name to.
func (n *node) function() *node {
	if n.has(isFunction) {
		return n
	} else if value := n.role("value"); value.has(isFunction) {
		return value
	}
	return nil
}

func (w *walker) bind(n *node) {
	role, patterns := "@v", []*node{n}
	switch roles, ok := w.Lang.binds[n.kind]; {
	case n.has(isShared):
		role = ""
	case !ok:
		return
	case roles != "":
		patterns = n.roles(roles)
	}
	if n.has(isTypeParam) {
		role = "@t"
	}
	for _, pattern := range patterns {
		for _, name := range pattern.bound() {
			// Where a compiler resolves names, a capital in a pattern starts a variant or a constant.
			if role != "@v" || !w.Lang.Static || !isUpper(name.text) {
				w.bound = append(w.bound, binding{name.text, role})
				w.bindings = append(w.bindings, Token{Text: name.text, At: int32(name.Start)})
			}
		}
	}
}

func (w *walker) emit(n *node, at position) {
	add := func(text string, c Class) {
		w.tokens = append(w.tokens, Token{text, int32(n.Start), c, at.data, at.routine})
	}
	after := ""
	if len(w.tokens) > 0 {
		after = w.tokens[len(w.tokens)-1].Text
	}
	switch {
	case n.has(isText):
		add(`"`+n.text, Literal)
	case n.text == "" || n.text == ";":
	case n.has(isShorthand):
		add(n.text, Member)
		add(":", Sign)
		add(n.text, Name)
	case n.has(isCallee) && after != ".":
		add(n.text, Callee)
	case n.has(isName) && !Listed(". ?. ::", after) && n.text != "_":
		add(n.text, Name)
	case n.text[0]-'0' < 10:
		add(n.text, Literal)
	case n.has(isName) || strings.HasSuffix(n.kind, "identifier"):
		add(n.text, Member)
	default:
		add(n.text, Sign)
	}
}

func (w *walker) markLocals(fn *node, bound []binding) {
	roles := rolesOf(bound)
	for i := fn.from; i < fn.to; i++ {
		if t := &w.tokens[i]; t.Class == Name && roles[t.Text] != "" {
			t.Class = Local
		}
	}
}

// statements returns those of a block or an arm. Anything else is one statement.
func (w *walker) statements(n *node) (list []Stmt) {
	kids := []*node{n}
	if n.has(isArm) {
		kids = n.roles("body")
	} else if n.has(isBlock) {
		kids = n.kids
	}
	for _, k := range kids {
		if k.to > k.from && !k.is("{", "}", "@{", "@}") && !k.has(isArm) {
			list = append(list, Stmt{k.Span, w.tokens[k.from:k.to:k.to], int(k.from)})
		}
	}
	return list
}

// body returns a function's body as one statement, or all of the function if its grammar gives it none.
func (w *walker) body(fn *node) Stmt {
	n := cmp.Or(fn.role("body"), fn)
	return Stmt{n.Span, w.tokens[n.from:n.to:n.to], int(n.from)}
}

// Join returns consecutive statements as one.
func Join(list []Stmt) Stmt {
	if len(list) == 0 {
		return Stmt{}
	}
	all := Stmt{Span: Span{list[0].Start, list[len(list)-1].End}, Index: list[0].Index}
	for _, s := range list {
		all.Tokens = append(all.Tokens, s.Tokens...)
	}
	return all
}

func (w *walker) branch(n *node) {
	then, other := n.role("consequence"), n.role("alternative")
	if then == nil {
		return
	}
	b := Branch{Span: n.Span, Then: Join(w.statements(then)).Tokens}
	if other == nil && len(b.Then) > 0 && b.Then[0].Text == "return" {
		// A grammar may wrap a condition that stands as a statement.
		if !n.parent.has(isBlock) && len(n.parent.children()) == 1 {
			n = n.parent
		}
		// Only where it is the block's one condition: among several, a case that repeats the default is there for the reader.
		siblings := n.parent.children()
		if next := siblings[slices.Index(siblings, n)+1:]; len(next) > 0 && n.parent.has(isBlock) && (!n.prev.is(n.kind) || len(b.Then) > 8) {
			other = next[0]
		}
	} else if other.has(isElse) {
		other = other.last()
	}
	if other != nil {
		b.Else = Join(w.statements(other)).Tokens
		w.Branches = append(w.Branches, b)
	}
}
