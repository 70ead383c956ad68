// Package install puts stile into hosts, takes it out again and diagnoses it.
// What goes where is the host package's data; no host is named here.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/stile/stile/internal/host"
)

// lockWait is how long a run waits for another to finish.
const lockWait = 30 * time.Second

// Installer installs at one place.
type Installer struct {
	Hosts  []host.Host // all that stile knows, since any two may share a file
	Place  host.Place
	State  string // the directory of the record and the backups
	Copy   string // a temporary binary to copy to Place.Binary; see UseBinary
	DryRun bool
}

// Report says what a run did, or with DryRun would do.
type Report struct {
	Last     bool // an uninstall has left no install on record
	Outcomes []Outcome
	Notes    []string
}

// Outcome is one host's part of a Report.
type Outcome struct {
	Host    host.Host
	Setup   host.Setup
	Changes []Change
	Kept    []Kept
}

// Change is one file's content before and after. Nil means no file.
type Change struct {
	Path          string
	Before, After []byte
	Settings      bool // the host's own file, not one that is wholly stile's
}

// Kept is a file that was left as it is, where stile would have written or removed one.
type Kept struct{ Path, Why string }

// Found reports whether a host is on this machine: on PATH, with a config directory of its own, or with stile in it.
func (in Installer) Found(h host.Host) bool {
	if _, err := exec.LookPath(h.Name); err == nil {
		return true
	}
	user := in.Place
	user.Project = ""
	return slices.ContainsFunc([]host.Setup{h.Setup(user), h.Setup(in.Place)}, func(s host.Setup) bool {
		return len(missing(cmp.Or(s.Sign, s.Dir))) == 0 || s.Shim != "" && len(missing(s.Shim)) == 0
	})
}

// Install installs into all of hosts, or on an error into none.
func (in Installer) Install(hosts []host.Host) (Report, error) {
	return in.run(func(p *plan) error {
		for _, h := range hosts {
			if err := p.add(h); err != nil {
				return err
			}
		}
		return nil
	})
}

// Uninstall removes stile from all of hosts, or on an error from none.
func (in Installer) Uninstall(hosts []host.Host) (Report, error) {
	return in.run(func(p *plan) error { return p.remove(hosts) })
}

func (in Installer) run(fill func(*plan) error) (Report, error) {
	if in.Place.Project != "" && realPath(in.Place.Project) == realPath(in.Place.Home) {
		return Report{}, errors.New("the project here would be your home directory; run this in a repository, or without --project")
	}
	prepare := func() (*plan, error) {
		p, err := in.plan()
		if err != nil {
			return nil, err
		}
		if err := fill(p); err != nil {
			return nil, err
		}
		return p, p.finish()
	}
	// The first plan takes no lock, so that a refusal or a run with nothing to do writes nothing at all.
	p, err := prepare()
	if err != nil {
		return Report{}, unchanged(err)
	}
	if in.DryRun || len(p.edits) == 0 && same(p.stored, p.new.bytes()) && len(p.litter()) == 0 {
		return p.report, nil
	}
	lock, err := in.lock()
	if err != nil {
		return Report{}, unchanged(err)
	}
	defer lock.Close()
	if p, err = prepare(); err != nil {
		return Report{}, unchanged(err)
	}
	return p.report, p.apply()
}

func unchanged(err error) error { return fmt.Errorf("%w\nNothing was changed", err) }

// lock is released by the system when the process ends, however it ends.
func (in Installer) lock() (*flock.Flock, error) {
	if err := os.MkdirAll(in.State, 0o700); err != nil {
		return nil, fmt.Errorf("cannot keep the install record: %w", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(in.State, "install.lock"))
	_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another stile install or uninstall has held %s for %v", lock.Path(), lockWait)
	} else if err != nil {
		return nil, fmt.Errorf("cannot keep the install record: %w", err)
	}
	return lock, nil
}

// litter lists the staged files that a killed run left.
func (p *plan) litter() (paths []string) {
	for _, path := range append(p.visited, p.recordPath()) {
		if _, err := os.Lstat(path + staged); err == nil {
			paths = append(paths, path+staged)
		}
	}
	return paths
}

// apply makes the planned edits. While it works the record holds both the old installs and the
// new, so that wherever it is killed the next run knows every file as ours.
func (p *plan) apply() error {
	for _, path := range p.litter() {
		_ = os.Remove(path) // staging reports one that is in its way
	}
	both := record{recordVersion, slices.Clone(p.old.Installs), slices.Concat(p.old.Created, p.new.Created)}
	for _, in := range p.new.Installs {
		if !slices.ContainsFunc(both.Installs, func(old receipt) bool { return reflect.DeepEqual(old, in) }) {
			both.Installs = append(both.Installs, in)
		}
	}
	during := both.bytes()
	if err := p.save(p.stored, during); err != nil {
		return unchanged(err)
	}
	if err := stage(p.edits); err != nil {
		_ = p.save(during, p.stored) // if this fails too, the record only knows more than it needs to
		return unchanged(err)
	}
	err := replace(p.edits)
	if err == nil {
		prune(p.spare)
		err = p.save(during, p.new.bytes())
	}
	if err != nil {
		return fmt.Errorf("%w\nEvery file is whole, but the work is unfinished: mend this and run the command again", err)
	}
	return nil
}

func (p *plan) save(before, after []byte) error {
	if same(before, after) {
		return nil
	}
	edits := []edit{{p.recordPath(), before, after, private}}
	if err := stage(edits); err != nil {
		return err
	}
	return replace(edits)
}
