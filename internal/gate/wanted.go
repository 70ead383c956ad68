package gate

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/stile/stile/internal/prose"
)

// State.Wanted holds the latest maxWanted names, each as wantedSize characters.
const maxWanted, wantedSize = 1500, 6

func (s *State) salted(name string) string {
	sum := sha256.Sum256([]byte(s.Salt + name))
	return base64.RawStdEncoding.EncodeToString(sum[:])[:wantedSize]
}

func (s *State) wanted() (all []string) {
	for at := 0; at+wantedSize <= len(s.Wanted); at += wantedSize {
		all = append(all, s.Wanted[at:at+wantedSize])
	}
	return all
}

// hearNames remembers what the user names, and forgets what they refuse. Sorting the digests loses the words' order.
func (t *step) hearNames(speech prose.Speech) {
	if t.Salt == "" {
		t.Salt = t.world.Salt
	}
	var named []string
	heard := map[string]bool{}
	for name, refused := range speech.Names() {
		if heard[t.salted(name)] = true; !refused {
			named = append(named, t.salted(name))
		}
	}
	slices.Sort(named)
	all := append(slices.DeleteFunc(t.wanted(), func(d string) bool { return heard[d] }), named...)
	t.Wanted = strings.Join(all[max(0, len(all)-maxWanted):], "")
}

// unwanted leaves out the findings that say of something the user named that it need not exist.
// One that a receipt has shown stays: the user may only be asking about it.
func (t *step) unwanted(findings []Finding) []Finding {
	wanted := t.wanted()
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool {
		if o := t.opened(f.Key); o != nil && o.Shown {
			return false
		}
		return slices.Contains([]string{"dependency", "unimported", "overlap", "unused", "stray"}, f.Check) &&
			slices.ContainsFunc(prose.Aliases(f.Subject), func(name string) bool { return slices.Contains(wanted, t.salted(name)) })
	})
}
