package host

// Place says where stile is being installed.
type Place struct {
	Home    string              // the user's home directory
	Project string              // the repository's root for a project install, otherwise empty
	Binary  string              // what the host runs: an absolute path, or "stile" to search PATH
	Plugin  bool                // Project is stile's own repository, which hosts install as a plugin
	Windows bool                // this is that system
	Getenv  func(string) string // for the hosts' config-directory variables
}

// Setup is everything stile puts into one host at one Place.
type Setup struct {
	Dir      string // the host's config directory
	Sign     string // a directory that shows the host to be here, if Dir may be another host's too
	Files    []File // files that are wholly stile's: shim, skills, agents, commands
	Shim     string // the path in Files that the host loads as code, or that lists Hooks; empty if there are Settings
	Settings string // the host's own JSON file that takes Hooks
	Hooks    []Hook
	Options  map[string]any    // further members of each hook's handler
	Foreign  map[string]string // members that another system gave it, and that would break it here
	Shell    func() []string   // the program and flags with which the host, on this machine, runs a hook's command
	Former   []string          // the commands that earlier releases, or another system, gave Hooks
	Next     string            // a step that only the user can take, if there is one
}

// File is one installed file. Hosts may share a path; its content is then the same.
type File struct {
	Path    string
	Content []byte
}

// Hook is one entry in a settings file, which goes at the end of hooks.EVENT as
// {"matcher": MATCHER, "hooks": [{"type": "command", "command": COMMAND, "timeout": TIMEOUT}]}.
type Hook struct {
	Event   string
	Matcher string // the tools that it runs for; empty, and left out, for all
	Command string // a shell command line
	Timeout int    // in the host's own unit
}
