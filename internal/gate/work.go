package gate

import "slices"

// call handles a tool that is about to run.
func (t *step) call() {
	if draft := t.agent.Draft; draft != nil && !draft.Enforced() {
		t.agent.Draft = nil // it was narration
	}
	if t.admitIfUnseen(); t.agent.Refused {
		t.Block = t.standDown()
		return
	}
	if t.spawn(); t.Block != "" {
		return
	}
	if t.holdCommit(); t.Block != "" || t.Need != nil {
		return
	}
	t.useSkill()
	t.watchShell()
	t.record()
	if t.ev.Tool.Unnamed {
		t.beginUnnamed()
	}
}

// result handles a tool that has run.
func (t *step) result() {
	t.standDownAfterRead()
	if tool := t.ev.Tool; !tool.Failed || tool.Reach == Shell { // a command may fail late
		t.useSkill()
		t.touch(slices.Concat(tool.Read, tool.Wrote))
	}
	t.record()
	if tool := t.ev.Tool; tool.Unnamed && len(tool.Spawns) > 0 && len(t.Unnamed) > 0 {
		i := max(0, slices.Index(t.Unnamed, tool.Spawns[0]))
		if t.Unnamed = slices.Delete(t.Unnamed, i, i+1); len(t.Unnamed) == 0 {
			t.endUnnamed()
		}
	}
}

// record puts a tool that can write in the ledger. A subagent's tools speak for themselves, so its spawn is no step.
// The chief answers for every agent's work, even that of one who is exempt.
func (t *step) record() {
	m, tool := t.agent, t.ev.Tool
	if tool.Reach == Nothing || tool.Spawns != nil || tool.Wakes != "" || t.world.Unsaved || t.exempt(m) && t.exempt(&t.Chief) {
		return
	}
	t.Record, m.Until = &Mark{Key(m.ID), t.Round}, t.Round+1
	if t.ev.Kind == Result && t.getsNotes(m) && !t.Late {
		t.Check = t.query()
	}
}

func (t *step) getsNotes(m *Member) bool {
	return t.Policy.Review.Live && !t.Policy.Observe && t.reviews(m)
}

// begin handles a subagent that starts, by whatever route.
func (t *step) begin() {
	m := t.agent
	if !m.Running {
		m.move(started)
	}
	if t.admit(); m.Refused {
		t.say(t.standDown())
	}
}

// admitIfUnseen judges a subagent whose start was missed.
func (t *step) admitIfUnseen() {
	if m := t.agent; m.ID != "" && !m.Running && m.Phase == Unseen && !m.Refused {
		t.admit()
	}
}

// beginUnnamed starts a subagent that cannot be told from its siblings. Those that overlap count as one agent,
// which is the only way to be sure that none is reminded twice.
func (t *step) beginUnnamed() {
	m := t.subagent(unnamed)
	for _, kind := range t.ev.Tool.Spawns {
		if len(t.Unnamed) == 0 {
			t.finish(m)
			t.Round++
			t.reviewed(m, t.Round) // what the last one left is the chief's concern
			t.rearm(m)
			m.Type, m.Running = kind, true
		} else if m.Type != kind {
			m.Type = ""
		}
		t.Unnamed = append(t.Unnamed, kind)
	}
}

func (t *step) endUnnamed() {
	t.Unnamed = nil
	for _, m := range t.Subagents {
		if m.ID == unnamed {
			t.finish(m)
		}
	}
}
