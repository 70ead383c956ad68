package gate

import "time"

// Kind is what happened. The zero Kind is an event that no gate cares about.
type Kind int

// The kinds of event.
const (
	Open       Kind = iota + 1 // the chief's session starts or resumes
	Begin                      // a subagent starts, or is woken for more work
	Brief                      // the host builds a prompt; Text, if any, is a message that it has yet to report
	Compacted                  // the agent's context was summarised
	Prompt                     // Text reaches the agent as a message
	Call                       // Tool is about to run
	Result                     // Tool has run
	Checked                    // what Tool wrote has been reviewed, as Decision.Check asked; Evidence.Diff is the answer
	Exit                       // the agent stops or hands back, saying Text
	Retract                    // the last Draft was narration, and its reminder was withdrawn unread
	Settle                     // the last Draft was the agent's last word
	LastChance                 // the host will give the agent no turn after this one
	Close                      // the chief's session ends
)

// Event is one thing that happened in a host, in no host's terms.
type Event struct {
	Kind    Kind
	Session string // the chief's session
	Dir     string // the working directory
	Agent   Agent
	Channel Channel
	Text    string
	Gap     bool // earlier events were lost
	Aside   bool // the reply can put text beside a message of the user's
	Mute    bool // the reply cannot show the user anything
	Nested  bool // Session may be the id of the subagent that started Agent; the caller follows that up to the chief

	Machine   bool     // Prompt: the host knows that the user did not write it
	Steering  bool     // Prompt: it joins the turn under way
	Picked    []string // Prompt: skills chosen through the host's own controls
	Scheduled []string // prompts that the model has arranged to be sent later

	Tool  Tool
	Roles map[string]string // the agents that the host has under other names, by those

	Ending   Ending // Exit
	Beside   string // Exit: the agent's last message, if Text is a report handed over by a tool
	Reminded bool   // Exit: the host says that a hook has already extended this turn
	Draft    bool   // Exit: the host cannot tell yet whether this is one; Retract or Settle may follow
	Afresh   bool   // Exit: the host cuts off an answer that repeats the last one
	Handback string // Exit: the report in the host's own form, if the host lets a hook replace it
}

// Agent is whose event it is.
type Agent struct {
	ID      string // empty for the chief
	Type    string // its definition's name, such as "momus"
	Unnamed bool   // the host does not say whether this is the chief's event or a subagent's
}

// Channel is how the reply to an event can carry the doctrine to the model.
type Channel int

// The channels. The zero Channel carries nothing.
const (
	Rebuilt  Channel = iota + 1 // into a prompt that the host builds afresh each time
	Appended                    // into the conversation, where it stays until compaction
	Merged                      // as Appended, but the host drops text that the conversation already holds
)

// Ending is how an agent came to stop. The zero Ending is a real exit that can be given another turn.
type Ending int

// The other endings.
const (
	Paused Ending = iota + 1 // it waits for background work, or sent a part of its report
	Failed                   // it was aborted, or gave up with an error
	Final                    // the host gives no further turn
)

// Tool is a tool call. Its zero value is an unknown tool, which could write anything.
type Tool struct {
	Reach      Reach
	ID         string        // the same in a Call and its Result, where the host gives one
	Took       time.Duration // Result: how long it ran, which leaves out any wait for approval
	Typed      string        // Result: its whole input, if Took is known
	Command    string        // a shell command line, from which the caller works out the files
	PowerShell bool          // Command is in that language, and not a POSIX shell's
	Commits    bool          // Command makes a commit
	Dir        string        // where it runs, if not in the Event's
	Astray     bool          // it may run in another directory, which the host does not report
	Input      []string      // other text of its input, in which it may name files
	Blind      bool          // it stands for a subagent's whole run; a Result's Input has the report too
	Failed     bool          // Result: so it may not have read or written its files
	Read       []string      // files, absolute by the time that Decide sees them
	Wrote      []string
	Before     map[string]string // Result: the earlier text of files in Wrote, where the host gives it
	Tried      []string          // files that Command would show, whether or not they were found
	Skills     []string
	ByUser     bool     // Skills: the host also reports the user's own choice of a skill this way, between turns
	Spawns     []string // agent types
	Label      string   // the name by which the spawned agent can be woken
	Unnamed    bool     // the spawned agent's events will be Unnamed
	Wakes      string   // the id or label of a subagent that is given more work
}

// Reach is what a tool can write.
type Reach int

// The reaches. The zero Reach is anything, unseen.
const (
	Nothing Reach = iota + 1
	Waits         // nothing, but the user is at work meanwhile: it asks them a question
	Files         // those in Wrote
	Shell         // anything, through a command or a script
)

// Evidence is what the caller knows of the world outside the event.
type Evidence struct {
	Now      time.Time
	Repo     string  // the root of the session's repository, or its directory outside one; given with Config
	Main     string  // that repository's main worktree
	Salt     string  // random text, for a session that has none; given with Config
	Config   *Config // the files and environment as they are now; wanted when State.ReadsConfig says so
	Unsaved  bool    // the state cannot be saved
	Crashed  bool    // the chief's last review never ended; given with Config
	Diff     *Diff   // the answer to Need.Diff
	Found    *Found  // the answer to Need.Search
	Attached *Found  // the answer to Need.Attached
}

// Config is a freshly read Policy, less any source that has a Fault.
type Config struct {
	Policy Policy
	Fault  string
}

// Need is evidence that costs too much to gather for every event.
type Need struct {
	Diff     *DiffQuery
	Search   *Search // for what a command left
	Attached *Search // for what a message attaches
}

// Search asks which files exist: these Paths, and under the working directory any that match a glob in Newer and
// were modified after its time.
type Search struct {
	Paths []string
	Newer map[string]time.Time
}

// Found is the answer to a Search.
type Found struct{ Paths []string }

// Decision is what to do about an event. Its zero value lets it pass in silence.
type Decision struct {
	Need *Need // if set, nothing was decided: discard the state, gather this and ask again

	Block    string   // deny the tool or refuse the exit, telling the model this
	Context  string   // text for the model, where the reply can carry it
	Aside    string   // text for the model, beside the user's message
	Refusal  string   // put this in place of the Handback
	Restored string   // an earlier Handback to put back; the caller fills it in for Restore
	Notices  []string // for the user alone
	Status   string   // for the host's status line

	Record  *Mark      // put the Tool in the ledger, under this mark
	Check   *DiffQuery // then look in what it wrote for findings that further work will not resolve
	Settle  *Keep      // all that the ledger holds has been reviewed, but for this
	Keep    string     // the agent for whom to keep the Handback
	Restore string     // the agent whose kept Handback to put back
	Release []string   // agents whose kept Handback to delete
	Log     []Entry
	Tally   Tally
}

// Keep is what the ledger must still know when a turn is over.
type Keep struct {
	Steps []Mark   // those since any of these
	Files []string // the agents' lines in these, which have open findings
	Cuts  int      // and the lines that they removed before this round, which left some
}

// Entry is one decision, for the log.
type Entry struct {
	Agent    string `json:"agent"`
	Gate     string `json:"gate"`
	Outcome  string `json:"outcome"`
	Reason   string `json:"reason"`
	Observed bool   `json:"observed,omitempty"` // the outcome was not enforced
	Findings int    `json:"findings,omitempty"` // listed in the reminder
	Gone     int    `json:"gone,omitempty"`     // of the reminder's findings, how many the next exit no longer had

	Open []string `json:"open,omitempty"` // the findings with which the turn ended

	remedy string // for a denial
}

// The outcomes.
const (
	Passed    = "passed"
	Unchecked = "unchecked" // it passed, but some of its work was not reviewed
	Reminded  = "reminded"
	Refused   = "refused" // a commit
	Allowed   = "allowed"
	Denied    = "denied"
)
