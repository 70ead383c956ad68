package host

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// The hashes are those that codex 0.169.0 gave for these handlers in hooks/list.
func TestCodexHash(t *testing.T) {
	for _, tt := range []struct{ event, group, want string }{
		{"stop", `{"hooks":[{"command":"'/opt/é <&>/stile' hook codex || true","timeout":30}]}`, "f360c3571bc103d765c76128f20a0ac361b89c6fd49d73aa3588eadd8345e1b1"},
		{"stop", `{"matcher":"x","hooks":[{"command":"a"}]}`, "c75a850480544f28d4a0e3e73be3b2659a93058c0746b3a82ad494187e86ecbc"},
		{"pre_tool_use", `{"matcher":"*","hooks":[{"command":"a","timeout":5,"statusMessage":"hi"}]}`, "67e78ba8814323c402590d2b1f4371244a87d657bf07333e0c97a443e3e09c02"},
		{"pre_tool_use", `{"matcher":"","hooks":[{"command":"a","async":true}]}`, "3851faac1e4ce7c06b6f0732d759826b8c1c20cd3927572d08b21102707c2889"},
		{"user_prompt_submit", `{"matcher":"x","hooks":[{"command":"a","additionalContextLimit":0}]}`, "600a47d46454e38b7b29c06eba837f5c0bf37c36d2b6c9067d639762bdf95008"},
		{"session_end", `{"hooks":[{"command":"a","timeout":30}]}`, "42a5307396a3311376788cd874aae704206cb585b4da5dbcc11a59a23e824111"},
		{"session_end", `{"hooks":[{"command":"a"}]}`, "8b47c669efb678f9ecd382ad5ec1491f150fbdec99869d82d560722c28933c93"},
	} {
		var group struct {
			Matcher *string
			Hooks   []map[string]any
		}
		if err := json.Unmarshal([]byte(tt.group), &group); err != nil {
			t.Fatal(err)
		}
		group.Hooks[0]["type"] = "command"
		if got := codexHash(tt.event, group.Matcher, group.Hooks[0]); got != "sha256:"+tt.want {
			t.Errorf("%s %s: got %s", tt.event, tt.group, got)
		}
	}
}

func TestCodexTrust(t *testing.T) {
	const (
		ours    = `{"hooks":[{"type":"command","command":"a"}]}`
		theirs  = `{"hooks":[{"type":"command","command":"b"}]}`
		hooks   = `{"hooks":{"Stop":[` + ours + `]}}`
		project = "[projects.'/repo']\ntrust_level = 'trusted'\n"
	)
	trust := func(dir string, group int) string {
		return fmt.Sprintf("[hooks.state.'%s/.codex/hooks.json:stop:%d:0']\ntrusted_hash = 'sha256:%s'\n",
			dir, group, "c75a850480544f28d4a0e3e73be3b2659a93058c0746b3a82ad494187e86ecbc")
	}
	for _, tt := range []struct{ name, root, hooks, config, want string }{
		{"trusted", "/home", hooks, trust("/home", 0), ""},
		{"config saved on Windows", "/home", hooks, "\ufeff" + strings.ReplaceAll(trust("/home", 0), "\n", "\r\n"), ""},
		{"after their hook", "/home", `{"hooks":{"Stop":[` + theirs + `,` + ours + `]}}`, trust("/home", 1), ""},
		{"no config", "/home", hooks, "", "are not trusted"},
		{"moved down", "/home", `{"hooks":{"Stop":[` + theirs + `,` + ours + `]}}`, trust("/home", 0), "are not trusted"},
		{"stale", "/home", strings.Replace(hooks, `"a"`, `"a","timeout":9`, 1), trust("/home", 0), "have changed or moved"},
		{"turned off", "/home", hooks, trust("/home", 0) + "enabled = false", "are turned off"},
		{"feature off", "/home", hooks, trust("/home", 0) + "[features]\nhooks = false", "turns all hooks off"},
		{"BOM", "/home", "\ufeff" + hooks, trust("/home", 0), "byte order mark"},
		{"unknown key", "/home", `{"$schema":"x",` + hooks[1:], trust("/home", 0), `unknown key "$schema"`},
		{"bad config", "/home", hooks, "[", "cannot tell whether"},
		{"project", "/repo", hooks, project + trust("/repo", 0), ""},
		{"untrusted project", "/repo", hooks, trust("/repo", 0), "not a trusted project"},
		{"another spelling", "/repo", hooks, project + trust(`\\?\\REPO`, 0), map[bool]string{false: "are not trusted"}[runtime.GOOS == "windows"]},
		{"linked work tree", "/linked", hooks, project + trust("/repo", 0), ""},
	} {
		setup := Setup{Dir: tt.root + "/.codex", Settings: tt.root + "/.codex/hooks.json", Hooks: []Hook{{Event: "Stop", Command: "a"}}}
		files := map[string]string{setup.Settings: tt.hooks, "/home/.codex/config.toml": tt.config, "/linked/.git": "gitdir: /repo/.git/worktrees/linked\n"}
		d := diagnoseCodex(Exam{
			Place:     Place{Project: tt.root, Getenv: func(string) string { return "" }},
			Dirs:      []string{"/home/.codex"},
			Installed: []Setup{setup},
			Read:      func(path string) []byte { return []byte(files[filepath.ToSlash(path)]) },
		})
		if tt.want == "" && (len(d.Faults) > 0 || len(d.Sound) != 1) || tt.want != "" && (len(d.Faults) != 1 || !strings.Contains(d.Faults[0].Problem, tt.want)) {
			t.Errorf("%s: got %v, %v", tt.name, d.Faults, d.Sound)
		}
	}
}
