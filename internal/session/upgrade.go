package session

import (
	"encoding/json"

	"github.com/stile/stile/internal/gate"
)

// memberV1 holds the fields of an agent that version 1 of the record had in place of a gate.Turn.
type memberV1 struct {
	Reminded bool `json:"reminded"`
	Work     struct {
		Seen       bool          `json:"seen"`
		Armed      bool          `json:"armed"`
		Opaque     bool          `json:"opaque"`
		Baseline   bool          `json:"baseline"`
		LastChance bool          `json:"last_chance"`
		InParts    bool          `json:"in_parts"`
		Kept       bool          `json:"kept"`
		Findings   []string      `json:"findings"`
		Draft      *gate.Verdict `json:"draft"`
	} `json:"work"`
}

// Inherited is the turn that was under way when a version 1 record was last saved, if it had taken a baseline.
type Inherited struct {
	Commands bool // it ran tools that do not say what they write
}

// upgrade fills in what a state, decoded from a version 1 record, lacks.
func (s *Session) upgrade(data []byte) error {
	var old struct {
		State struct {
			Chief memberV1 `json:"chief"`
			Facts struct {
				Subagents []memberV1 `json:"subagents"`
			} `json:"facts"`
		} `json:"state"`
	}
	if json.Unmarshal(data, &old) != nil {
		return errDamaged
	}
	chief := old.State.Chief
	if s.State.Chief.Turn = chief.turn(); chief.Work.Baseline {
		s.Inherited = &Inherited{chief.Work.Opaque}
	}
	for i, m := range old.State.Facts.Subagents {
		s.State.Subagents[i].Turn = m.turn()
	}
	s.State.Round = 1
	s.State.Policy.Ponytail.Receipt, s.State.Policy.Review.Live = gate.Always, true // its config could not say otherwise
	return nil
}

func (m memberV1) turn() gate.Turn {
	w := m.Work
	t := gate.Turn{Findings: w.Findings, Draft: w.Draft}
	switch {
	case m.Reminded:
		t.Phase, t.Raised = gate.Extended, 1
	case w.LastChance:
		t.Phase = gate.Last
	case w.Seen && w.Armed == w.Baseline:
		t.Phase = gate.Watched
	}
	if t.Draft != nil && t.Draft.Reason != "not finished yet" {
		t.Draft.Reviewed = 1
	}
	if w.Armed {
		t.Until = 1
	}
	if w.InParts {
		t.Report = gate.InParts
	} else if w.Kept {
		t.Report = gate.Kept
	}
	return t
}
