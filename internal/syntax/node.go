package syntax

import (
	"slices"
	"strings"
)

// A class is what the walker makes of a kind of node. A kind may be in several.
type class uint32

const (
	isComment   class = 1 << iota
	isText            // the text of a string, or a piece of it
	isName            // a name that may be a local one
	isShorthand       // a name that is both a key and its value
	isAccess          // a member or an element: no name in it is bound
	isShared          // declares that names are not local
	isTypeParam       // binds the name of a type
	isFunction        // with the children "parameters" and "body"
	isBlock           // its children are statements
	isHolder          // its children may be definitions, if it may be one itself
	isImport          // may import something
	isBranch          // with the children "consequence" and "alternative"
	isElse            // wraps an alternative
	isSwitch          // holds arms
	isArm             // its children "body" are statements
	isRoutine         // passes an error on, as all code does
	isData            // a list, map or record written out
	isTuple           // a trailing comma after its only element changes what it is
	isVariable        // declares or sets a variable
	isCallee          // a name that is a function's, whatever variable has it too
)

// A node is part of a syntax tree, whatever parser made it. Comments are not
// in the tree. Its methods take nil for an absent node.
type node struct {
	Span
	kind         string
	field        string // its role in its parent
	text         string
	class        class
	kids         []*node
	parent, prev *node
	from, to     int32 // its tokens, once it is walked
}

// adopt adds a child.
func (n *node) adopt(kid *node) {
	kid.parent, kid.prev = n, n.last()
	n.kids = append(n.kids, kid)
}

// leaf makes a token that stands for part of n, or for its layout. A name or a string has no kind, since it may spell one.
func (n *node) leaf(text string, c class) *node {
	leaf := &node{Span: n.Span, text: text, class: c, parent: n}
	if c == 0 {
		leaf.kind = text
	}
	return leaf
}

// become turns n into one token.
func (n *node) become(text string, c class) { n.text, n.class, n.kids = text, c, nil }

// child returns the first child of this kind.
func (n *node) child(kind string) *node {
	for _, k := range n.children() {
		if k.kind == kind {
			return k
		}
	}
	return nil
}

// role returns the first child with this role.
func (n *node) role(field string) *node {
	for _, k := range n.children() {
		if k.field == field {
			return k
		}
	}
	return nil
}

// roles returns every child with one of these roles.
func (n *node) roles(fields string) []*node {
	return slices.DeleteFunc(slices.Clone(n.children()), func(k *node) bool { return !Listed(fields, k.field) })
}

func (n *node) children() []*node {
	if n == nil {
		return nil
	}
	return n.kids
}

func (n *node) last() *node {
	if len(n.children()) == 0 {
		return nil
	}
	return n.kids[len(n.kids)-1]
}

// inner returns what is between a node's brackets.
func (n *node) inner() []*node {
	if len(n.children()) < 2 {
		return nil
	}
	return n.kids[1 : len(n.kids)-1]
}

func (n *node) up() *node {
	if n == nil {
		return nil
	}
	return n.parent
}

// under returns the nearest node above n that is of one of these kinds.
func (n *node) under(kinds ...string) *node {
	for n = n.up(); n != nil && !n.is(kinds...); {
		n = n.parent
	}
	return n
}

func (n *node) String() string {
	if n == nil {
		return ""
	}
	return n.text
}

func (n *node) is(kinds ...string) bool { return n != nil && slices.Contains(kinds, n.kind) }

func (n *node) has(c class) bool { return n != nil && n.class&c != 0 }

// walk visits n and, wherever visit returns true, what is below.
func (n *node) walk(visit func(*node) bool) {
	if n != nil && visit(n) {
		for _, k := range n.kids {
			k.walk(visit)
		}
	}
}

// holds reports whether n or anything below it is of one of these kinds.
func (n *node) holds(kinds ...string) (found bool) {
	n.walk(func(k *node) bool {
		found = found || k.is(kinds...)
		return !found
	})
	return found
}

// bound lists the names that a pattern binds.
func (n *node) bound() (names []*node) {
	n.walk(func(k *node) bool {
		if k != n && slices.Contains([]string{"type", "right", "key", "condition"}, k.field) {
			return false
		}
		if k.has(isName | isShorthand) {
			names = append(names, k)
		}
		return !k.has(isAccess)
	})
	return names
}

// constant returns a Global with a Value if that is a literal or, going by a name in capitals, is built of literals.
func constant(name string, value *node) Global {
	literals := []string{"string", "number", "regex", "integer", "float"}
	isLiteral := value.is(literals...)
	if !isLiteral && (name != strings.ToUpper(name) || !value.holds(literals...)) {
		return Global{}
	}
	return Global{Value: strings.ReplaceAll(value.text, "'", `"`), Mutable: !isLiteral}
}

// baseName returns the last name of a type: T for a.b.T[X], a::T<X> or &T.
func baseName(typ string) string {
	if i := strings.IndexAny(typ, "<[("); i >= 0 {
		typ = typ[:i]
	}
	return typ[strings.LastIndexAny(typ, ".: &*")+1:]
}

func isUpper(name string) bool { return name != "" && name[0]-'A' < 26 }
