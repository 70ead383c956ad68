package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"path"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

func parseGoMod(m *Manifest, text []byte) error {
	file, err := modfile.Parse("go.mod", text, anyVersion)
	if err != nil {
		if list, ok := errors.AsType[modfile.ErrorList](err); ok && len(list) > 0 {
			return fmt.Errorf("line %d is not valid in go.mod", list[0].Pos.Line)
		}
		return errors.New("not a valid go.mod")
	}
	if file.Module != nil {
		m.Name = file.Module.Mod.Path
	}
	if file.Go != nil {
		m.Platform = oldest(file.Go.Version)
	}
	local, tools := map[string]bool{}, map[string]bool{}
	for _, r := range file.Replace {
		local[r.Old.Path] = modfile.IsDirectoryPath(r.New.Path)
	}
	for _, t := range file.Tool {
		for p := t.Path; len(p) > 1 && len(p) <= maxName; p = path.Dir(p) {
			tools[p] = true
		}
	}
	for _, r := range file.Require {
		d := Dependency{Name: r.Mod.Path, Alias: r.Mod.Path, Line: r.Syntax.Start.Line, Command: tools[r.Mod.Path]}
		switch {
		case r.Indirect || local[r.Mod.Path]:
			d.Role, d.Untidy = Indirect, !local[r.Mod.Path] && !d.Command
		case d.Command:
			d.Role = Dev
		}
		m.Dependencies = append(m.Dependencies, d)
	}
	return nil
}

// anyVersion accepts what the go command would resolve later, such as "latest" or a branch.
func anyVersion(modulePath, _ string) (string, error) {
	_, major, _ := module.SplitPathVersion(modulePath)
	return cmp.Or(module.PathMajorPrefix(major), "v0") + ".0.0", nil
}

func withoutMajor(modulePath string) string {
	prefix, _, _ := module.SplitPathVersion(modulePath)
	return prefix
}
