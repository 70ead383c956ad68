package syntax

// An Import is one name that a file takes from a module, or the module itself.
type Import struct {
	Span            // of the statement
	At       int    // of the name
	Name     string // what the file calls it, if anything
	Member   string // what the module calls it: "" for the whole module, * for each of its names
	From     string // the module, with slashes; a path from the root starts with one
	Within   int    // where the block or function that it is for starts; 0 for the whole file
	Exported bool   // the file passes it on
	World
}

// add records an import that binds the name at a node, which may be nil.
func (f *File) add(i Import, name *node) {
	if i.At = i.Start; name != nil {
		i.At, i.Name = name.Start, name.text
	}
	f.Imports = append(f.Imports, i)
	if _, known := f.Globals[i.Name]; i.Name != "" && (i.Within == 0 || !known) {
		f.Globals[i.Name] = Global{From: i.From, Member: i.Member}
	}
}

// ImportAt returns the import whose name is at an offset, or else one whose statement holds it, or nil.
func (f *File) ImportAt(offset int) (found *Import) {
	for n := range f.Imports {
		if i := &f.Imports[n]; i.Has(offset) && (found == nil || i.At == offset) {
			found = i
		}
	}
	return found
}
