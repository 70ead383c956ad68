package install

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/stile/stile/internal/host"
)

// add plans one host's install. Hooks come last, so that a host never calls a half-installed stile.
func (p *plan) add(h host.Host) error {
	s := p.site(h)
	out := Outcome{Host: h, Setup: s.setup}
	in := receipt{Host: h.Name, Dir: realPath(s.setup.Dir), Files: map[string]string{}}
	for _, h := range s.setup.Hooks {
		in.Hooks = append(in.Hooks, hook(h))
	}
	if err := p.addCopy(&out, in); err != nil {
		return err
	}
	for _, f := range s.setup.Files {
		if err := p.addFile(&out, s, in, f); err != nil {
			return err
		}
	}
	if s.setup.Settings != "" {
		in.Settings = realPath(s.setup.Settings)
		if err := p.addHooks(&out, s); err != nil {
			return err
		}
	}
	at := slices.IndexFunc(p.new.Installs, s.has)
	p.new.Installs = slices.DeleteFunc(p.new.Installs, s.has)
	if at < 0 {
		at = len(p.new.Installs)
	}
	p.new.Installs = slices.Insert(p.new.Installs, at, in)
	// What an older version installed and this one does not.
	for _, path := range s.recorded() {
		if in.Files[path] == "" {
			if err := p.removeFile(&out, s, path, p.claims(h)); err != nil {
				return err
			}
		}
	}
	p.report.Outcomes = append(p.report.Outcomes, out)
	return nil
}

// addCopy keeps a temporary binary where it will last.
func (p *plan) addCopy(out *Outcome, in receipt) error {
	if realPath(p.Place.Binary) != p.copyPath() {
		return nil
	}
	content, err := os.ReadFile(cmp.Or(p.Copy, p.Place.Binary))
	if err != nil {
		return err
	}
	p.note(in, p.copyPath(), content)
	return p.change(out, p.copyPath(), content, executable)
}

func (p *plan) addFile(out *Outcome, s site, in receipt, f host.File) error {
	path, want := inRealDir(f.Path), digest(f.Content)
	content, link, err := p.readOwn(path)
	switch {
	case err != nil:
		return err
	case content == nil && !link:
	case !link && digest(content) == want:
		p.note(in, path, content)
		return nil
	case link || !p.wrote(s, path, content):
		if f.Path == s.setup.Shim && s.binary == "" {
			return fmt.Errorf("%s is not stile's, and stile needs that name; move it away", f.Path)
		}
		for _, old := range s.receipts {
			if sum := old.Files[path]; sum != "" {
				in.Files[path] = sum // it is ours again if the edit is undone
			}
		}
		out.Kept = append(out.Kept, Kept{path, p.whose(path, link)})
		return nil
	case !slices.Contains(s.recorded(), path):
		// A symlinked directory can give two hosts one file, each in its own format. The first keeps it.
		if other, ok := p.claims(s.Host)[path]; ok && other.digest != want {
			out.Kept = append(out.Kept, Kept{path, other.host + " uses it"})
			return nil
		}
	}
	p.note(in, path, f.Content)
	return p.change(out, path, f.Content, ordinary)
}

// note records a file's content, for every install that shares it too.
func (p *plan) note(in receipt, path string, content []byte) {
	in.Files[path] = digest(content)
	for _, other := range p.new.Installs {
		if other.Files[path] != "" {
			other.Files[path] = in.Files[path]
		}
	}
}

func (p *plan) addHooks(out *Outcome, s site) error {
	path, data, doc, err := p.readSettings(s)
	if err != nil {
		return err
	}
	original, err := p.original(s)
	if err != nil {
		return err
	}
	// The backup is the file as it was without stile: taken afresh unless stile is in it by our record.
	inUse := func(in receipt) bool {
		return in.Settings == path && (!s.has(in) || len(s.entries) > 0)
	}
	if !slices.ContainsFunc(p.new.Installs, inUse) {
		if data == nil {
			original = nil
		} else if original, err = withoutHooks(data, original, s.oursCommand); err != nil {
			return err
		}
		if err := p.put(p.backupPath(path), original, private); err != nil {
			return err
		}
	}
	was, _ := parseSettings(original) // nil for a damaged backup, which then tells us nothing
	if err := doc.set(s.setup.Hooks, s.written(), s.oursCommand, was); err != nil {
		return fmt.Errorf("%s: %w", s.setup.Settings, err)
	}
	doc.supply(s.setup.Options, s.setup.Foreign, s.oursCommand)
	return p.change(out, path, doc.bytes(), ordinary)
}
