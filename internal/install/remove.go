package install

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/stile/stile/internal/host"
)

// remove plans the uninstall of hosts. Hooks go first, so that a host never calls a half-removed stile.
func (p *plan) remove(hosts []host.Host) error {
	for _, h := range hosts {
		p.new.Installs = slices.DeleteFunc(p.new.Installs, p.site(h).has)
	}
	claims := p.claims(hosts...)
	for _, h := range hosts {
		s := p.site(h)
		out := Outcome{Host: h, Setup: s.setup}
		if s.setup.Settings != "" {
			if err := p.removeHooks(&out, s); err != nil {
				return err
			}
		}
		paths := s.recorded()
		for _, f := range s.setup.Files {
			if path := inRealDir(f.Path); !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
		for _, path := range paths {
			if err := p.removeFile(&out, s, path, claims); err != nil {
				return err
			}
		}
		if len(out.Changes) == 0 && len(s.receipts) == 0 {
			// stile was never here, so only a shim that the host would still load is worth a word.
			out.Kept = slices.DeleteFunc(out.Kept, func(k Kept) bool { return s.setup.Shim == "" || k.Path != inRealDir(s.setup.Shim) })
		}
		for _, in := range p.new.Installs {
			if in.Host == h.Name && in.live() {
				p.report.Notes = append(p.report.Notes, fmt.Sprintf("stile is still installed for %s in %s.", h.Name, in.Dir))
			}
		}
		p.report.Outcomes = append(p.report.Outcomes, out)
	}
	p.report.Last = !slices.ContainsFunc(p.new.Installs, receipt.live)
	return nil
}

// recorded lists the files that earlier installs wrote.
func (s site) recorded() []string {
	files := map[string]string{}
	for _, in := range s.receipts {
		maps.Copy(files, in.Files)
	}
	return slices.Sorted(maps.Keys(files))
}

// original returns a site's settings file as it was before stile: nil if there was none, and an
// empty object if that is not known.
func (p *plan) original(s site) ([]byte, error) {
	path := realPath(s.setup.Settings)
	then := path
	for _, in := range s.receipts {
		then = in.Settings
	}
	backup, err := p.read(p.backupPath(then))
	if err != nil || backup != nil || slices.Contains(p.old.Created, path) {
		return backup, err
	}
	return []byte("{}"), nil
}

func (p *plan) removeHooks(out *Outcome, s site) error {
	path, data, _, err := p.readSettings(s)
	if data != nil && len(s.receipts) == 0 && !bytes.Contains(data, []byte(Program)) && len(s.entries) == 0 {
		return nil // nothing in it can be ours, so it need not parse
	}
	if err != nil {
		return err
	}
	original, err := p.original(s)
	if err != nil {
		return err
	}
	if data, err = withoutHooks(data, original, s.oursCommand); err != nil {
		return err
	}
	return p.change(out, path, data, ordinary)
}

func (p *plan) removeFile(out *Outcome, s site, path string, claims map[string]claim) error {
	content, link, err := p.readOwn(path)
	if err != nil {
		return err
	}
	user := slices.IndexFunc(p.new.Installs, func(in receipt) bool { return in.Files[path] != "" && in.live() })
	switch {
	case content == nil && !link:
	case user >= 0:
		out.Kept = append(out.Kept, Kept{path, p.new.Installs[user].Host + " uses it"})
	case !link && claims[path].digest == digest(content):
		out.Kept = append(out.Kept, Kept{path, claims[path].host + " uses it"})
	case link || !p.wrote(s, path, content):
		out.Kept = append(out.Kept, Kept{path, p.whose(path, link)})
	default:
		// With no record of how the file came, the directory that held nothing else goes with it.
		if dir := filepath.Dir(path); !slices.Contains(p.old.Created, path) && dir != realPath(s.setup.Dir) {
			p.spare = append(p.spare, dir)
		}
		return p.change(out, path, nil, ordinary)
	}
	return nil
}
