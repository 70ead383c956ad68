package gate

// Tally counts what stile did.
type Tally struct {
	Checked    int              `json:"turns_checked"`   // turns that changed files, and were reviewed whole
	Unchecked  int              `json:"turns_unchecked"` // those that were not
	ExtraTurns int              `json:"extra_turns"`
	LinesCut   int              `json:"lines_cut"`
	Denials    int              `json:"denials"`
	Checks     map[string]Count `json:"checks"`
}

// Count is of one check's findings.
type Count struct {
	Found int `json:"found"`
	Fixed int `json:"fixed"`
}

// Add adds other to t.
func (t *Tally) Add(other Tally) {
	t.Checked += other.Checked
	t.Unchecked += other.Unchecked
	t.ExtraTurns += other.ExtraTurns
	t.LinesCut += other.LinesCut
	t.Denials += other.Denials
	for check, n := range other.Checks {
		t.count(check, n)
	}
}

// IsZero reports whether nothing was counted.
func (t Tally) IsZero() bool {
	return t.Checked+t.Unchecked+t.ExtraTurns+t.LinesCut+t.Denials+len(t.Checks) == 0
}

func (t *Tally) count(check string, n Count) {
	put(&t.Checks, check, Count{t.Checks[check].Found + n.Found, t.Checks[check].Fixed + n.Fixed})
}
