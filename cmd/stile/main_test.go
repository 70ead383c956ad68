package main

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/stile/stile/internal/hook"
	"github.com/stile/stile/internal/session"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"stile": func() {
			hook.LookTime, hook.NoteTime, hook.ReviewTime, session.LockWait = time.Minute, time.Minute, time.Minute, 10*time.Minute
			hook.InputTime = time.Minute
			if os.Getenv("NO_TIME_FOR_NOTES") != "" {
				hook.NoteTime = 0
			}
			main()
		},
		"stile-as-built": main,
	})
}

// TestScript runs testdata/script.
func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", Setup: scratchEnv})
}

// scratchEnv gives a script its own home, $WORK/home.
func scratchEnv(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	env.Setenv("HOME", home)
	if runtime.GOOS != "linux" { // scripts know Linux's places
		env.Setenv("USERPROFILE", home)
		env.Setenv("XDG_STATE_HOME", filepath.Join(home, ".local", "state"))
		env.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
	}
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Setenv("GIT_EDITOR", "true")
	env.Setenv("GORACE", "atexit_sleep_ms=0")
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		env.Setenv("GIT_"+role+"_NAME", "test")
		env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
	}
	return nil
}
