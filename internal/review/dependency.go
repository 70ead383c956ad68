package review

import (
	"bytes"
	"embed"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/stile/stile/internal/manifest"
)

//go:embed tables/go.tsv tables/node.tsv tables/node-generated.tsv tables/python.tsv tables/rust.tsv
var replacementTables embed.FS

// A replacement is what a platform offers in place of a package.
type replacement struct {
	since  string // the first platform version that has it
	exact  bool   // it does the whole job, short of what unless matches
	use    string
	unless string // a regexp for uses of the package that it does not cover
}

// replacements holds each package's rows, best first.
var replacements = sync.OnceValues(func() (map[packageID][]replacement, error) {
	all := map[packageID][]replacement{}
	for _, table := range []packageID{
		{manifest.Go, "go"}, {manifest.Node, "node"}, {manifest.Node, "node-generated"}, {manifest.Python, "python"}, {manifest.Rust, "rust"},
	} {
		text, err := replacementTables.ReadFile("tables/" + table.name + ".tsv")
		if err != nil {
			return nil, err
		}
		for row := range rows(string(text)) {
			if id := (packageID{table.ecosystem, row[0]}); all[id] == nil || table.name != "node-generated" {
				all[id] = append(all[id], replacement{row[1], row[2] == "exact", row[3], strings.Join(row[4:], "")})
			}
		}
	}
	return all, nil
})

// dependency finds a new dependency that the platform replaces at the version that the project declares.
func dependency(p *Pass) error {
	added, err := p.additions()
	if err != nil || len(added) == 0 {
		return err
	}
	table, err := replacements()
	if err != nil {
		return err
	}
	for _, a := range added {
		platform := a.in.Platform
		fits := slices.DeleteFunc(slices.Clone(table[packageID{a.in.Ecosystem, a.Name}]), func(r replacement) bool {
			return platform != "" && manifest.Older(platform, r.since)
		})
		// A library does not stand in for a command.
		if len(fits) == 0 || a.Command {
			continue
		}
		if fits, err = p.covering(a, fits); err != nil {
			return err
		}
		if len(fits) == 0 {
			continue
		}
		r, name := fits[0], safe(a.Name)
		message := fmt.Sprintf("%s %s replaces %s; use %s", a.in.Ecosystem, platform, name, r.use)
		switch {
		case !r.exact && platform != "":
			message = fmt.Sprintf("%s %s covers the common uses of %s; try %s", a.in.Ecosystem, platform, name, r.use)
		case platform == "":
			message = fmt.Sprintf("try %s in place of %s (needs %s %s or later)", r.use, name, a.in.Ecosystem, r.since)
		}
		p.reportAddition(a, r.exact && platform != "", message)
	}
	return nil
}

// covering returns the replacements that nothing in the repository's use of the package rules out.
func (p *Pass) covering(a addition, fits []replacement) ([]replacement, error) {
	unless := map[string]*regexp.Regexp{}
	for _, r := range fits {
		if r.unless != "" {
			unless[r.unless] = regexp.MustCompile(r.unless)
		}
	}
	if len(unless) == 0 && a.in.Ecosystem != manifest.Rust {
		return fits, nil
	}
	u, crate := usageOf(a), path.Join(path.Dir(a.in.Path), "src")
	err := p.searchUses(func(file string, text, lower []byte) bool {
		noStd := path.Dir(file) == crate && (bytes.Contains(text, []byte("#![no_std]")) || bytes.Contains(text, []byte(", no_std)]")))
		uses := u.in(file, lower)
		fits = slices.DeleteFunc(fits, func(r replacement) bool {
			return noStd && a.Role != manifest.Dev && strings.Contains(r.use, "std::") || uses && r.unless != "" && unless[r.unless].Match(text)
		})
		return len(fits) > 0
	})
	return fits, err
}
