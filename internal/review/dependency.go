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

// A replaceable is a new dependency and the replacements that may yet fit it.
type replaceable struct {
	addition
	fits []replacement
}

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
	var found []*replaceable
	for _, a := range added {
		fits := slices.DeleteFunc(slices.Clone(table[packageID{a.in.Ecosystem, a.Name}]), func(r replacement) bool {
			return a.in.Platform != "" && manifest.Older(a.in.Platform, r.since)
		})
		// A library does not stand in for a command.
		if len(fits) > 0 && !a.Command {
			found = append(found, &replaceable{a, fits})
		}
	}
	if err := p.ruleOut(found); err != nil {
		return err
	}
	for _, a := range found {
		if len(a.fits) == 0 {
			continue
		}
		r, name, platform := a.fits[0], safe(a.Name), string(a.in.Ecosystem)+" "+a.in.Platform
		switch {
		case a.in.Platform == "":
			p.Advise(a.finding(fmt.Sprintf("try %s in place of %s (needs %s %s or later)", r.use, name, a.in.Ecosystem, r.since)))
		case !r.exact:
			p.Advise(a.finding(fmt.Sprintf("%s covers the common uses of %s; try %s", platform, name, r.use)))
		default:
			p.Report(a.finding(fmt.Sprintf("%s replaces %s; use %s", platform, name, r.use)))
		}
	}
	return nil
}

// ruleOut drops each replacement that does not cover the way the repository uses the package.
func (p *Pass) ruleOut(found []*replaceable) error {
	usages, unless := map[*replaceable]usage{}, map[string]*regexp.Regexp{}
	for _, a := range found {
		for _, r := range a.fits {
			if r.unless != "" {
				unless[r.unless] = regexp.MustCompile(r.unless)
			}
			if r.unless != "" || a.in.Ecosystem == manifest.Rust {
				usages[a] = usageOf(a.addition)
			}
		}
	}
	if len(usages) == 0 {
		return nil
	}
	return p.searchUses(func(file string, text, lower []byte) bool {
		noStd := path.Ext(file) == ".rs" && (bytes.Contains(text, []byte("#![no_std]")) || bytes.Contains(text, []byte(", no_std)]")))
		for a, u := range usages {
			lacksStd := noStd && a.Role != manifest.Dev && path.Dir(file) == path.Join(path.Dir(a.in.Path), "src")
			a.fits = slices.DeleteFunc(a.fits, func(r replacement) bool {
				return lacksStd && strings.Contains(r.use, "std::") || r.unless != "" && u.in(file, lower) && unless[r.unless].Match(text)
			})
		}
		return true
	})
}
