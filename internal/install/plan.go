package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/stile/stile/internal/host"

	"github.com/stile/stile/internal/change"
)

// Modes of new files, before the umask.
const (
	ordinary   fs.FileMode = 0o666
	executable fs.FileMode = 0o777
	private    fs.FileMode = 0o600 // backups hold whatever keys the settings held
)

// plan works out edits without making any. Its reads see its own edits, so hosts that share a
// file, by name or through a symlink, build on one another.
type plan struct {
	Installer
	stored   []byte // the record's file
	old, new record
	edits    []edit
	visited  []string // every path that a run like this one might have staged
	spare    []string // directories to remove if they end up empty
	report   Report
}

func (in Installer) plan() (*plan, error) {
	in.State = realPath(in.State)
	p := &plan{Installer: in}
	var err error
	if p.stored, err = readFile(p.recordPath(), maxText); err != nil {
		return nil, err
	}
	p.old, err = parseRecord(p.stored)
	if errors.Is(err, errDamaged) {
		aside := p.recordPath() + ".damaged"
		p.report.Notes = append(p.report.Notes, fmt.Sprintf("The install record was damaged; it is set aside as %s.", aside))
		err = p.put(aside, p.stored, private)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.recordPath(), err)
	}
	p.new, _ = parseRecord(p.stored) // a copy to change
	return p, nil
}

func (p *plan) recordPath() string { return filepath.Join(p.State, "install.json") }

func (p *plan) backupPath(settings string) string {
	return filepath.Join(p.State, "backups", digest([]byte(settings))[:12]+"-"+filepath.Base(settings))
}

func (p *plan) site(h host.Host) site {
	s := site{Host: h, place: p.Place, setup: h.Setup(p.Place)}
	for _, in := range p.old.Installs {
		if s.has(in) {
			s.receipts = append(s.receipts, in)
		}
	}
	if s.setup.Shim != "" {
		var content []byte
		content, s.err = p.readHost(realPath(s.setup.Shim))
		s.binary = shimBinary(content)
		return s
	}
	var doc *settings
	if _, _, doc, s.err = p.readSettings(s); s.err == nil {
		if s.entries = doc.entries(s.oursCommand); len(s.entries) > 0 {
			s.binary = host.BinaryOf(s.entries[0].Command)
		}
	}
	return s
}

func (s site) has(in receipt) bool { return in.Host == s.Name && in.Dir == realPath(s.setup.Dir) }

var errOutside = errors.New("a symlink leads out of the repository")

// readHost reads one of a host's files. A clone's symlinks must not steer what stile reads or writes.
func (p *plan) readHost(path string) ([]byte, error) {
	if project := p.Place.Project; project != "" && !change.Within(realPath(project), path) {
		return nil, fmt.Errorf("%w, to %s", errOutside, path)
	}
	return p.read(path)
}

func (p *plan) read(path string) ([]byte, error) {
	p.visited = append(p.visited, path)
	if i := slices.IndexFunc(p.edits, func(e edit) bool { return e.path == path }); i >= 0 {
		return p.edits[i].after, nil
	}
	if path == p.copyPath() {
		return readFile(path, math.MaxInt64)
	}
	return readFile(path, maxText)
}

// put plans for path to hold content, or for nil to be gone.
func (p *plan) put(path string, content []byte, mode fs.FileMode) error {
	before, err := p.read(path)
	if err != nil || same(before, content) {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Mode()&0o200 == 0 {
		return fmt.Errorf("%s is read-only", path)
	}
	if i := slices.IndexFunc(p.edits, func(e edit) bool { return e.path == path }); i >= 0 {
		before = p.edits[i].before
		p.edits = slices.Delete(p.edits, i, i+1)
	}
	if !same(before, content) {
		p.edits = append(p.edits, edit{path, before, content, mode})
	}
	return nil
}

// change is put for a file that the user is told about.
func (p *plan) change(out *Outcome, path string, content []byte, mode fs.FileMode) error {
	before, err := p.read(path)
	if err != nil || same(before, content) {
		return err
	}
	if before == nil {
		p.new.Created = append(p.new.Created, missing(path)...)
	}
	out.Changes = append(out.Changes, Change{path, before, content, out.Setup.Settings != "" && path == realPath(out.Setup.Settings)})
	return p.put(path, content, mode)
}

// readSettings returns the real path of a site's settings file, its bytes and their parse.
func (p *plan) readSettings(s site) (string, []byte, *settings, error) {
	path := realPath(s.setup.Settings)
	data, err := p.readHost(path)
	if err != nil {
		return "", nil, nil, err
	}
	doc, err := parseSettings(data)
	if err != nil {
		return path, data, nil, fmt.Errorf("%s: %w", s.setup.Settings, err)
	}
	return path, data, doc, nil
}

// readOwn reads a file that may be wholly stile's. A symlink is the user's arrangement, and is
// not followed.
func (p *plan) readOwn(path string) (content []byte, link bool, err error) {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return nil, true, nil
	}
	content, err = p.readHost(path)
	return content, false, err
}

// claim is a file that another installed host uses.
type claim struct{ host, digest string }

// claims maps the files of the hosts that are installed here, but for those given.
func (p *plan) claims(except ...host.Host) map[string]claim {
	claims := map[string]claim{}
	for _, h := range p.Hosts {
		if slices.ContainsFunc(except, func(e host.Host) bool { return e.Name == h.Name }) {
			continue
		}
		if s := p.site(h); s.binary != "" {
			for _, f := range s.with(cmp.Or(s.binary, p.Place.Binary)).Files {
				claims[inRealDir(f.Path)] = claim{h.Name, digest(f.Content)}
			}
		}
	}
	return claims
}

// wrote reports whether content is stile's own, unedited, for this host or one planned before it.
func (p *plan) wrote(s site, path string, content []byte) bool {
	sum := digest(content)
	return s.oursFile(path, content) || s.wasReleased(content) ||
		slices.ContainsFunc(slices.Concat(p.old.Installs, p.new.Installs), func(in receipt) bool { return in.Files[path] == sum })
}

// whose says why a file that is not stile's own stays.
func (p *plan) whose(path string, link bool) string {
	switch {
	case link:
		return "it is your symlink"
	case slices.ContainsFunc(p.old.Installs, func(in receipt) bool { return in.Files[path] != "" }):
		return "you have edited it"
	}
	return "it is yours, not stile's"
}

// finish drops what no remaining install needs: backups and directories.
func (p *plan) finish() error {
	for _, in := range p.old.Installs {
		if in.Settings == "" || p.new.needs(in.Settings) {
			continue
		}
		path := p.backupPath(in.Settings)
		if err := p.put(path, nil, private); err != nil {
			return err
		}
		p.spare = append(p.spare, filepath.Dir(path))
	}
	p.new.Created = slices.DeleteFunc(p.new.Created, func(path string) bool {
		if p.new.needs(path) {
			return false
		}
		p.spare = append(p.spare, path)
		return true
	})
	return nil
}
