package gate

// Level is how hard ponytail presses.
type Level string

// The levels.
const (
	Off   Level = "off"
	Lite  Level = "lite"
	Full  Level = "full"
	Ultra Level = "ultra"
)

// Levels lists them, mildest first.
func Levels() []Level { return []Level{Off, Lite, Full, Ultra} }

// When says which exits are checked.
type When string

// Its values.
const (
	Changed  When = "changed"
	Always   When = "always"
	Findings When = "findings" // only those with a blocking finding; no marker is asked for
)

// Never is the third value of Ponytail.Receipt, beside Always and Findings.
const Never When = "never"

// Policy is the configuration in force.
type Policy struct {
	Observe  bool            `json:"observe"`
	Ponytail Ponytail        `json:"ponytail"`
	Review   Review          `json:"review"`
	Gates    map[string]Gate `json:"gate"`
}

// Ponytail configures the doctrine and the exit gate.
type Ponytail struct {
	Level      Level    `json:"level"`
	When       When     `json:"when"`
	Receipt    When     `json:"receipt,omitempty"`
	SkipAgents []string `json:"skip_agents,omitempty"`
	Extra      string   `json:"extra,omitempty"`
}

// Review configures the checks on a diff.
type Review struct {
	Block   []string    `json:"block,omitempty"`
	Ignore  []string    `json:"ignore,omitempty"`
	Allow   []string    `json:"allow,omitempty"`
	Dismiss []Dismissal `json:"dismiss,omitempty"`
	Live    bool        `json:"live,omitempty"`
	Commit  bool        `json:"commit,omitempty"`
}

// A Dismissal silences the findings that match all that it gives. It is an alias so as to be the same type as the review's.
type Dismissal = struct {
	Check  string `json:"check,omitempty"`
	Path   string `json:"path,omitempty"`
	Name   string `json:"name,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Gate guards the spawning of some agents. A condition left out is not checked.
type Gate struct {
	Agents    []string `json:"agents,omitempty"`
	Requires  []string `json:"requires,omitempty"`
	Forbids   []string `json:"forbids,omitempty"`
	Artifact  string   `json:"artifact,omitempty"`
	MaxSpawns *int     `json:"max_spawns,omitempty"`
	Reopen    bool     `json:"reopen,omitempty"`
}

// Plans lists the gates' artifact globs.
func (p Policy) Plans() (globs []string) {
	for _, g := range p.Gates {
		if g.Artifact != "" {
			globs = append(globs, g.Artifact)
		}
	}
	return globs
}

// Default is the policy with no configuration.
func Default() Policy {
	return Policy{
		Ponytail: Ponytail{Level: Full, When: Changed, Receipt: Always},
		Review:   Review{Block: []string{"duplicate", "unused", "orphan", "stray", "debug", "dependency"}, Live: true, Commit: true},
		Gates: map[string]Gate{"plan": {
			Agents:    []string{"metis", "momus"},
			Requires:  []string{"ulw-plan"},
			Forbids:   []string{"start-work", "ulw-execute"},
			Artifact:  "**/.omo/plans/*.md",
			MaxSpawns: new(5),
		}},
	}
}
