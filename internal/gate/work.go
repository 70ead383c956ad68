package gate

import "slices"

// call handles a tool that is about to run.
func (t *step) call() {
	if t.admitIfUnseen(); t.agent.Refused {
		t.Block = t.standDown()
		return
	}
	if t.spawn(); t.Block != "" {
		return
	}
	t.useSkill()
	t.watchShell()
	t.arm()
	if t.ev.Tool.Unnamed {
		t.beginUnnamed()
	}
}

// result handles a tool that has run.
func (t *step) result() {
	t.useSkill()
	t.touch(slices.Concat(t.ev.Tool.Read, t.ev.Tool.Wrote))
	t.arm()
	if tool := t.ev.Tool; tool.Unnamed && len(tool.Spawns) > 0 && len(t.Unnamed) > 0 {
		i := max(0, slices.Index(t.Unnamed, tool.Spawns[0]))
		if t.Unnamed = slices.Delete(t.Unnamed, i, i+1); len(t.Unnamed) == 0 {
			t.endUnnamed()
		}
	}
}

// arm notes a tool that can write, for its agent and for the chief, who answers for the whole turn.
// The first one takes the baseline, unless it has run already or the turn's start was missed.
func (t *step) arm() {
	tool := t.ev.Tool
	if tool.Reach == Nothing {
		return
	}
	for _, m := range slices.Compact([]*Member{t.agent, &t.Chief}) {
		if !m.Armed && m.Seen && t.ev.Kind == Call && !t.exempt(m) && !t.world.Unsaved {
			m.Baseline = true
			t.Snapshot = append(t.Snapshot, m.key())
		}
		m.Armed = true
		if m.Baseline && tool.Reach == Files {
			t.Journal = append(t.Journal, m.key())
		}
	}
	t.agent.Opaque = t.agent.Opaque || tool.Reach != Files || len(tool.Wrote) == 0 && t.ev.Kind == Result
}

// finish ends an agent's turn. Nothing has changed since, which is knowledge for its next exit.
func (t *step) finish(m *Member) {
	if m.Draft != nil {
		t.Log = append(t.Log, *m.Draft)
	}
	if m.Armed || m.Kept {
		t.Release = append(t.Release, m.key())
	}
	m.Running, m.Work = false, Work{Seen: true}
}

// begin handles a subagent that starts, by whatever route.
func (t *step) begin() {
	m := t.agent
	m.Seen = m.Seen || !m.Running
	if t.admit(); m.Refused {
		t.say(t.standDown())
	}
}

// admitIfUnseen judges a subagent whose start was missed.
func (t *step) admitIfUnseen() {
	if m := t.agent; m.ID != "" && !m.Running && !m.Seen && !m.Refused {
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
			m.Type, m.Running, m.Reminded = kind, true, false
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
