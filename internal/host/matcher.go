package host

import (
	"slices"
	"strings"
)

// readers are a host's tools that change nothing but the agent's own to-do list. Its adapter decodes them by this table,
// and its hooks' matchers leave them out by it, so that they start no process where they can matter to no gate.
// A tool that acts in any other way does not belong here, since a refused subagent must be denied it.
type readers struct {
	file     string   // it reads one file, which may be a plan, a skill or a gate's artifact
	searches []string // the rest
}

// calls is the matcher of a hook that runs before a tool, or after one has failed.
func (r readers) calls() string { return allBut(append([]string{r.file}, r.searches...)) }

// results is the matcher of a hook that runs after a tool. A doctrine that is due again, after a compaction or a change
// of level, then waits for the next tool that is no search.
func (r readers) results() string { return allBut(r.searches) }

// A matcher is a JavaScript pattern. It takes in the whole of a name, since one host asks for that.
const (
	matcherHead = "^(?!(?:"
	matcherTail = ")$).+"
)

func allBut(tools []string) string { return matcherHead + strings.Join(tools, "|") + matcherTail }

// IsOwnMatcher reports whether a matcher has the form that stile writes, whichever tools it leaves out.
func IsOwnMatcher(matcher string) bool {
	return strings.HasPrefix(matcher, matcherHead) && strings.HasSuffix(matcher, matcherTail)
}

// matching gives the hooks of some events a matcher.
func (s Setup) matching(matcher string, events ...string) Setup {
	for i, hook := range s.Hooks {
		if slices.Contains(events, hook.Event) {
			s.Hooks[i].Matcher = matcher
		}
	}
	return s
}

// Hides reports whether a matcher may keep from an event's hook something that stile needs.
func (s Setup) Hides(event, matcher string) bool {
	if slices.Contains([]string{"", "*", ".*", "null"}, matcher) {
		return false
	}
	return !slices.ContainsFunc(s.Hooks, func(h Hook) bool { return h.Event == event && h.Matcher == matcher })
}
