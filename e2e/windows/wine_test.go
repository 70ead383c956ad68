//go:build e2e && linux

package windows

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// A machine is a Wine prefix. Its git and PowerShell are relays to those of Linux.
type machine struct {
	root string // holds the prefix, and for Linux a mirror of C: in which stile is a script that starts Wine
	env  []string
	hung sync.WaitGroup // the gits that hang, and have not been ended
}

const user = "Zoë O'Brien"

func boot(t *testing.T) *machine {
	m := &machine{root: t.TempDir()}
	relays, err := net.Listen("tcp", "127.0.0.1:7000") // the namespace is this test's own, and some callers of a relay empty its environment
	if err != nil {
		t.Fatal(err)
	}
	m.env = []string{
		"HOME=" + m.root, "TMPDIR=" + m.root, "PATH=" + m.root + "/mirror/bin:" + os.Getenv("PATH"), "USER=" + user, "LC_ALL=C.UTF-8",
		"WINEPREFIX=" + m.root + "/wine", "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=", `WINEPATH=C:\bin`,
	}
	t.Cleanup(func() {
		relays.Close()
		_ = m.linux("wineserver", "-k").Run() // this prefix's alone
		_ = m.linux("wineserver", "-w").Run()
	})
	go func() {
		for conn, err := relays.Accept(); err == nil; conn, err = relays.Accept() {
			go m.relay(conn)
		}
	}()
	// With no output, so that the services which they leave running hold no pipe open.
	if err := cmp.Or(os.Mkdir(m.root+"/wine", 0o700), m.linux("wineserver", "-p").Run(), m.linux("wine", "wineboot", "-i").Run()); err != nil {
		t.Fatal(err)
	}
	m.copy(t, "bcryptprimitives.dll", `C:\windows\system32\bcryptprimitives.dll`)
	for _, name := range []string{"git", "pwsh", "powershell"} {
		m.copy(t, "relay.exe", `C:\bin\`+name+".exe")
	}
	return m
}

func (m *machine) linux(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = m.root, m.env
	return cmd
}

// unix is where Linux has a path of Wine's. Other text comes back as it is.
func (m *machine) unix(path string) string {
	for drive, dir := range map[string]string{"C:": m.root + "/wine/drive_c", "Z:": ""} {
		if len(path) > 2 && strings.EqualFold(path[:2], drive) {
			return dir + strings.ReplaceAll(path[2:], `\`, "/")
		}
	}
	return path
}

func (m *machine) copy(t *testing.T, name, to string) {
	data, err := os.ReadFile(filepath.Join(built, name))
	if err != nil {
		t.Fatal(err)
	}
	put(t, m.unix(to), string(data))
	if name == "stile.exe" {
		mirror, script := m.root+"/mirror"+strings.ReplaceAll(to[2:], `\`, "/"), "#!/bin/sh\nexec wine \""+to+`" "$@"`
		put(t, mirror, script)
		put(t, strings.TrimSuffix(mirror, ".exe"), script)
	}
}

// relay runs a program for ./relay.
func (m *machine) relay(conn net.Conn) {
	defer conn.Close()
	var call struct {
		Args, Env []string
		Dir       string
		Stdin     []byte
	}
	if json.NewDecoder(conn).Decode(&call) != nil {
		return
	}
	if _, err := os.Stat(m.unix(call.Dir) + "/.git/hang"); err == nil {
		m.hung.Add(1)
		defer m.hung.Done()
		_, _ = io.Copy(io.Discard, conn)
		return
	}
	cmd := m.linux("git", call.Args[1:]...)
	isGit := strings.HasPrefix(filepath.Base(m.unix(call.Args[0])), "git")
	if !isGit {
		cmd = m.linux(pwsh, call.Args[1:]...)
	}
	for i, arg := range cmd.Args {
		if cmd.Args[i] = m.unix(arg); !isGit {
			cmd.Args[i] = strings.ReplaceAll(arg, "'C:/", "'"+m.root+"/mirror/")
		}
	}
	cmd.Env = append([]string{"GIT_CONFIG_NOSYSTEM=1", "POWERSHELL_TELEMETRY_OPTOUT=1"}, m.env...)
	for _, variable := range call.Env {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			cmd.Env = append(cmd.Env, name+"="+m.unix(value))
		} else if strings.HasPrefix(name, "XDG_") || name == "NO_COLOR" {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = m.unix(call.Dir), bytes.NewReader(call.Stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		_, _ = io.WriteString(&stderr, err.Error())
	}
	_ = json.NewEncoder(conn).Encode(obj{"Stdout": stdout.Bytes(), "Stderr": stderr.Bytes(), "Code": cmd.ProcessState.ExitCode()}) // it may have been ended
}

type obj = map[string]any

// TestWine runs the Windows build, and the tests that build.sh has built for it.
func TestWine(t *testing.T) {
	t.Parallel()
	m := boot(t)
	m.copy(t, "stile.exe", binary)
	for name, test := range map[string]func(agent){
		"install": testInstall, "upgrade": testUpgrade, "cmd": testCmd, "plan gate": testPlanGate, "exit gate": testExitGate,
		"racing hooks": testRacingHooks, "hanging git": testHangingGit,
	} {
		t.Run(name, func(t *testing.T) { test(newAgent(t, m, name)) })
	}
	tests, _ := filepath.Glob(built + "/tests/*.test.exe")
	if len(tests) == 0 {
		t.Fatal("no tests were built")
	}
	for _, file := range tests {
		name := strings.TrimSuffix(filepath.Base(file), ".test.exe")
		t.Run("package "+name, func(t *testing.T) {
			// These two need the sh that comes with Git for Windows.
			cmd := m.linux("wine", file, "-test.skip", "TestScript/^review(_scope)?$")
			cmd.Dir = filepath.Join(checkout, "internal", name)
			if name == "stile" {
				cmd.Dir = filepath.Join(checkout, "cmd", name)
			}
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}
