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
	Changed When = "changed"
	Always  When = "always"
)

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
	SkipAgents []string `json:"skip_agents,omitempty"`
	Extra      string   `json:"extra,omitempty"`
}

// Review configures the checks on a diff.
type Review struct {
	Block  []string `json:"block,omitempty"`
	Ignore []string `json:"ignore,omitempty"`
	Allow  []string `json:"allow,omitempty"`
}

// Gate guards the spawning of some agents. A condition left out is not checked.
type Gate struct {
	Agents    []string `json:"agents,omitempty"`
	Requires  []string `json:"requires,omitempty"`
	Forbids   []string `json:"forbids,omitempty"`
	Artifact  string   `json:"artifact,omitempty"`
	MaxSpawns *int     `json:"max_spawns,omitempty"`
}

// Default is the policy with no configuration.
func Default() Policy {
	return Policy{
		Ponytail: Ponytail{Level: Full, When: Changed},
		Review:   Review{Block: []string{"duplicate", "unused", "orphan", "stray", "debug", "dependency"}},
		Gates: map[string]Gate{"plan": {
			Agents:    []string{"metis", "momus"},
			Requires:  []string{"ulw-plan"},
			Forbids:   []string{"start-work"},
			Artifact:  "**/.omo/plans/*.md",
			MaxSpawns: new(5),
		}},
	}
}
