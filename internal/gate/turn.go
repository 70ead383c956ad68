package gate

import "slices"

// Turn is where an agent stands with the exit gate.
type Turn struct {
	Phase    Phase    `json:"phase,omitempty"`
	From     int      `json:"from,omitempty"`   // the first round in which it may have steps that had no review
	Until    int      `json:"until,omitempty"`  // the round after its latest step
	Raised   int      `json:"raised,omitempty"` // the round that its reminder began
	Report   Report   `json:"report,omitempty"`
	Findings []string `json:"findings,omitempty"` // the keys of those in its reminder
	Draft    *Verdict `json:"draft,omitempty"`    // on an exit that may yet prove to be narration
}

// Phase is the state of a Turn.
type Phase string

// The phases.
const (
	Unseen   Phase = ""         // stile missed the start, or some events: the ledger may lack steps
	Watched  Phase = "watched"  // the ledger holds every step
	Last     Phase = "last"     // the host will give no turn after this one
	Extended Phase = "extended" // the agent has had its reminder
)

func phases() []Phase { return []Phase{Unseen, Watched, Last, Extended} }

// A cause moves a Turn from one Phase to another.
type cause int

const (
	started   cause = iota // a subagent starts, or is woken
	lost                   // events were lost
	cornered               // the host announces the last turn
	reminded               // a reminder goes out
	withdrawn              // it is taken back unread
	ended                  // the agent stops for good
	rearmed                // the user speaks, or the session opens
)

// transitions gives the next Phase for each cause, from each of phases. docs/architecture.md has the same table.
var transitions = [...][4]Phase{
	started:   {Watched, Watched, Watched, Extended},
	lost:      {Unseen, Unseen, Last, Extended},
	cornered:  {Last, Last, Last, Extended},
	reminded:  {Extended, Extended, Last, Extended},
	withdrawn: {Unseen, Watched, Last, Watched},
	ended:     {Watched, Watched, Watched, Extended},
	rearmed:   {Watched, Watched, Watched, Watched},
}

func (t *Turn) move(c cause) { t.Phase = transitions[c][slices.Index(phases(), t.Phase)] }

// Report is what has become of a subagent's hand-back.
type Report string

// Its values.
const (
	Whole   Report = ""      // it has yet to come, or came in one piece
	InParts Report = "parts" // a part has come, so no one piece is worth putting back
	Kept    Report = "kept"  // it drew a reminder, and is kept in case the next holds only the marker
)

// finish ends an agent's turn. Steps that had no review stay in the ledger for its next exit.
func (t *step) finish(m *Member) {
	if m.Draft != nil {
		t.pronounce(m, *m.Draft)
	}
	if m.Report == Kept {
		t.Release = append(t.Release, Key(m.ID))
	}
	if m.ID == "" {
		t.Late, t.TooLong = false, nil
	}
	m.move(ended)
	m.Running, m.Report, m.Findings, m.Draft = false, Whole, nil, nil
}

// reviewed is done with an agent's steps before a round. The chief's review covers everyone's, and so settles the ledger.
func (t *step) reviewed(m *Member, round int) {
	if m.ID == "" {
		t.Settle = &Keep{Steps: t.unreviewed(round)}
		for _, o := range t.Open {
			if t.Settle.Files = append(t.Settle.Files, o.File); o.Check == "orphan" || o.Check == "unimported" {
				t.Settle.Cuts = max(t.Settle.Cuts, o.Round+1)
			}
		}
	}
	m.From, m.Raised = round, 0
}

// unreviewed marks the steps from a round on, and those that a subagent which is still at work will answer for.
func (t *step) unreviewed(round int) (steps []Mark) {
	for _, m := range append(t.Subagents, &t.Chief) {
		if m.Running && m.Until > t.Chief.From {
			steps = append(steps, Mark{Key(m.ID), m.From})
		} else if m.Until > round {
			steps = append(steps, Mark{Key(m.ID), round})
		}
	}
	return steps
}

// rearm allows another reminder, though not for the work that had the last one.
func (t *step) rearm(m *Member) {
	m.move(rearmed)
	m.From, m.Raised = max(m.From, m.Raised), 0
}

// Lose notes that the ledger lacks steps, and reports whether that is news.
func (s *State) Lose() bool {
	news := s.Chief.Phase == Watched
	for _, m := range append(s.Subagents, &s.Chief) {
		m.move(lost)
	}
	return news
}
