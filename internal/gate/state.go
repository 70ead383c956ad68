package gate

import (
	"hash/fnv"
	"slices"
	"strconv"
	"time"
)

// State is what is remembered of one session. Its zero value has every gate closed. It holds no prompt text.
type State struct {
	Dir       string         `json:"dir,omitempty"`
	Repo      string         `json:"repo,omitempty"`
	Main      string         `json:"main,omitempty"` // Repo's main worktree
	Policy    *Policy        `json:"policy,omitempty"`
	Level     Level          `json:"level,omitempty"`     // chosen in the session
	Scheduled []string       `json:"scheduled,omitempty"` // digests of prompts that the model scheduled
	Ended     bool           `json:"ended,omitempty"`
	Salt      string         `json:"salt,omitempty"`
	Wanted    string         `json:"wanted,omitempty"` // salted digests of the names that the user has used, end to end
	Open      []*OpenFinding `json:"open,omitempty"`
	Fixed     int            `json:"fixed,omitempty"`   // how many have been fixed since the last turn ended
	Plan      string         `json:"plan,omitempty"`    // the artifact that was last touched
	Working   bool           `json:"working,omitempty"` // a skill that closes a gate has been invoked, so that plan is being carried out
	Round     int            `json:"round,omitempty"`
	Chief     Member         `json:"chief,omitzero"`
	Facts     `json:"facts,omitzero"`
}

// Facts are the part of State that the chief's shutdown clears.
type Facts struct {
	Requested map[string]time.Time `json:"requested,omitempty"` // skills that the user asked for, and when first
	Invoked   []string             `json:"invoked,omitempty"`   // skills that anyone ran
	Reopened  []string             `json:"reopened,omitempty"`  // gates that the user has asked for again since then
	Touched   []string             `json:"touched,omitempty"`   // artifact globs
	Spawns    map[string]int       `json:"spawns,omitempty"`    // since the user last spoke
	Tickets   map[string]int       `json:"tickets,omitempty"`   // counted spawns whose agent has yet to begin
	Labels    map[string]string    `json:"labels,omitempty"`    // the types of gated agents, by Tool.Label
	Patched   []string             `json:"patched,omitempty"`   // artifacts that a shell command may have written
	InShell   bool                 `json:"in_shell,omitempty"`  // a shell command's effects have not been searched for
	Resumed   bool                 `json:"resumed,omitempty"`   // an earlier process had this session, and its facts are gone
	Idle      bool                 `json:"idle,omitempty"`      // between turns
	Late      bool                 `json:"late,omitempty"`      // a write could not be checked in time, so no more are in this turn
	TooLong   []string             `json:"too_long,omitempty"`  // the files of this turn that are too long to check as they are written
	Unnamed   []string             `json:"unnamed,omitempty"`   // the types of running subagents that have no id
	Subagents []*Member            `json:"subagents,omitempty"`
	Held      []string             `json:"held,omitempty"`    // notices that wait for a reply that can show them
	Noticed   []string             `json:"noticed,omitempty"` // digests of notices that are given only once
}

// Member is the chief or one subagent.
type Member struct {
	ID      string `json:"id,omitempty"`
	Type    string `json:"type,omitempty"`
	Told    string `json:"told,omitempty"` // the digest of the doctrine in its conversation
	Running bool   `json:"running,omitempty"`
	Refused bool   `json:"refused,omitempty"`
	Turn    `json:"turn,omitzero"`
}

// Valid reports whether a decoded State is one that Decide could have left.
func (s *State) Valid() bool {
	if s.Policy == nil || s.Chief.ID != "" || slices.Contains(s.Subagents, nil) || slices.Contains(s.Open, nil) {
		return false
	}
	return slices.Contains(Levels(), s.LevelUnder(*s.Policy)) &&
		!slices.ContainsFunc(append(s.Subagents, &s.Chief), func(m *Member) bool { return !slices.Contains(phases(), m.Phase) })
}

// ReadsConfig reports whether Decide wants Evidence.Config for this event.
func (s *State) ReadsConfig(ev Event) bool {
	return s.Policy == nil || ev.Agent.ID == "" && (ev.Kind == Open || ev.Kind == Prompt || ev.Kind == Brief && ev.Text != "")
}

// ConfigDir is where to read it: where the session started, wherever the agent has gone since.
func (s *State) ConfigDir(ev Event) string {
	if s.Policy == nil || ev.Kind == Open {
		return ev.Dir
	}
	return s.Dir
}

// LevelUnder is the session's own level, or else the policy's.
func (s *State) LevelUnder(p Policy) Level {
	if s.Level != "" {
		return s.Level
	}
	return p.Ponytail.Level
}

// Key names an agent in the ledger, and its kept hand-back. The chief's id is empty.
func Key(id string) string {
	if id == "" {
		return "chief"
	}
	return "agent-" + digest(id)
}

// maxRemembered bounds each list that grows with a session's length.
const maxRemembered = 256

// remember adds an item to a bounded set, and reports whether it is new.
func remember(set *[]string, item string) bool {
	if slices.Contains(*set, item) {
		return false
	}
	*set = append((*set)[max(0, len(*set)+1-maxRemembered):], item)
	return true
}

func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}

func digest(text string) string {
	h := fnv.New64a()
	h.Write([]byte(text))
	return strconv.FormatUint(h.Sum64(), 36)
}
