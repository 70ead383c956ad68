package gate

// A Mark says whose a step in the ledger is. A session's round moves on whenever work is reviewed, or a note is given.
type Mark struct {
	Agent string
	Round int
}

// DiffQuery asks what the steps of some agents have changed.
type DiffQuery struct {
	Since  Mark     // steps of this round or later, by this Agent or with none by anyone
	Review *Review  // nil to learn only how much changed
	Plans  []string // the gates' artifacts

	Open    []*OpenFinding // to be looked for again
	Raised  int            // the round that the agent's extra turn began, if it has had one
	Plan    string         // a file whose tasks to count
	Prepare bool           // later writes will want notes, so the repository should be indexed if there is time
	Commit  bool           // the Tool is about to commit, so nothing unclaimed is wanted
}

// Diff is what an agent changed.
type Diff struct {
	// Altered lists the files that it changed, and those that changed while a call of its own ran that may write.
	// There is "" for any that are not known.
	Altered               []string
	Files, Added, Removed int

	Findings []Finding // blocking first
	Waived   []Finding // by comments that the agent added
	Spared   []Finding // no findings, and not fixed either: dismissed, or there for others to use
	Skipped  []string  // what was not reviewed, and why
	Failed   bool      // more than single files were: git failed, or time ran out
	Unread   []string  // the changed source that no check reads
	Slow     []string  // the work trees in which git was too slow to show more than the files that calls named

	Rechecked []string          // the keys of the open findings that were looked for
	Away      []string          // the keys of those whose lines git has taken out in this turn, as a stash does
	Earlier   []Finding         // those of its work in this turn and in earlier ones, taken together
	Shrunk    map[string]Shrunk // the file of each open finding since its note; under "", all files since Raised

	Ticked, Tasks int // in the Plan
	Unclaimed     Unclaimed
}

// Shrunk is how an agent's own new lines have lessened.
type Shrunk struct {
	Went int // those that it removed
	Net  int // the same, less those that it added
}

// Unclaimed is what changed in the turn and is not known to be an agent's. No agent ever hears of it.
type Unclaimed struct {
	Files    []string
	Findings []Finding
}

// Finding is one fault in a Diff.
type Finding struct {
	Key      string `json:"key"` // the same for the same fault, wherever its lines move
	Check    string `json:"check"`
	Subject  string `json:"subject,omitempty"` // the name of what it is about
	File     string `json:"file,omitempty"`    // an absolute path, with forward slashes
	Line     int    `json:"line,omitempty"`
	Message  string `json:"message,omitempty"`
	Text     string `json:"text,omitempty"` // the place, the check and the message
	Blocking bool   `json:"blocking,omitempty"`
	Cut      int    `json:"cut,omitempty"` // lines that acting on it would remove

	Committed bool `json:"committed,omitempty"` // its lines are in HEAD
	LeftOut   bool `json:"-"`                   // of the commit that is about to be made
}

// FindingKey is the Key of a finding that has this identity in a work tree.
func FindingKey(root, identity string) string { return digest(root + ":" + identity) }
