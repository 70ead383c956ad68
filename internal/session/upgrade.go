package session

import (
	"encoding/json"
	"maps"
	"slices"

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

// upgrade fills in what a state lacks that was decoded from an earlier version of the record.
func (s *Session) upgrade(version int, data []byte) error {
	s.State.Policy.Review.Commit = true // its config could not say otherwise
	if plan := s.State.Policy.Gates["plan"]; slices.Equal(plan.Forbids, []string{"start-work"}) {
		plan.Forbids = gate.Default().Gates["plan"].Forbids // the user's own list is read again with their next message
		s.State.Policy.Gates["plan"] = plan
	}
	if version == 1 {
		return s.upgradeV1(data)
	}
	// Version 2 knew only the keys of the findings that agents were told of in this turn. The next review fills in the rest.
	var old struct {
		State struct {
			Spoken map[string]gate.Finding `json:"spoken"`
		} `json:"state"`
	}
	if json.Unmarshal(data, &old) != nil {
		return errDamaged
	}
	for _, key := range slices.Sorted(maps.Keys(old.State.Spoken)) {
		o := &gate.OpenFinding{Finding: old.State.Spoken[key], Told: true, Heard: true, Reminded: slices.Contains(s.State.Chief.Findings, key)}
		o.Key = key
		s.State.Open = append(s.State.Open, o)
	}
	s.State.Working = len(s.State.Invoked) > 0
	return nil
}

func (s *Session) upgradeV1(data []byte) error {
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
