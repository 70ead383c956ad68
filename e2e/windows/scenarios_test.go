//go:build e2e && linux

package windows

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/stile/stile/internal/host"
)

// files maps each path under a folder to its content, bar Windows' own places for state.
func (a agent) files(dir string) map[string]string {
	files := map[string]string{}
	if err := filepath.WalkDir(a.unix(dir), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == "AppData" || entry.Name() == "Temp") {
			return fs.SkipDir
		}
		data, _ := os.ReadFile(path)
		files[path] = string(data)
		return err
	}); err != nil {
		a.Fatal(err)
	}
	return files
}

func testInstall(a agent) {
	var hosts []string
	for _, h := range host.All() {
		hosts = append(hosts, h.Name)
	}
	put(a.T, a.unix(home+`\.claude\settings.json`), "\ufeff{\r\n\t\"model\": \"opus\"\r\n}")
	a.put(`.gemini\settings.json`, "// ours\r\n{\"hooks\": { }}\r\n")
	for _, scope := range []struct {
		dir   string
		flags []string
	}{{home, hosts}, {a.repo, append(hosts, "--project")}} {
		if scope.dir == a.repo {
			a.copy(a.T, "stile.exe", `C:\bin\stile.exe`)
			defer os.Remove(a.unix(`C:\bin\stile.exe`))
		}
		before := a.files(scope.dir)
		a.run(0, append([]string{"install"}, scope.flags...)...)
		installed := a.files(scope.dir)
		if a.run(0, append([]string{"install"}, scope.flags...)...); !maps.Equal(installed, a.files(scope.dir)) {
			a.Error("a second install changed", scope.dir)
		}
		report := a.run(1, "doctor") // Codex has yet to trust its hooks
		faults := strings.Count(report, "  fault ")
		untrusted := strings.Count(report, "not trusted, so") + strings.Count(report, "not a trusted project")
		if strings.Count(report, "runs and answers") != len(hosts) || faults != untrusted {
			a.Error(report)
		}
		if a.run(0, append([]string{"uninstall"}, scope.flags...)...); !maps.Equal(before, a.files(scope.dir)) {
			a.Error("uninstall did not restore", scope.dir)
		}
	}
}

// testUpgrade starts from a hook as 07ba7ef wrote it, which is no PowerShell.
func testUpgrade(a agent) {
	const old = `{"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "command": "'C:/old/stile.exe' hook gemini || true"}]}]}}`
	settings := a.unix(home + `\.gemini\settings.json`)
	put(a.T, settings, old)
	a.copy(a.T, "stile.exe", `C:\old\stile.exe`)
	a.has(a.run(1, "doctor", "gemini"), "out of date", "does not run: ParserError", "stile install gemini")
	a.run(0, "install", "gemini")
	a.has(a.run(0, "doctor", "gemini"), "runs and answers")
	a.has(a.files(home)[settings], "!C:/old")
	a.run(0, "uninstall", "gemini")
	a.has(a.files(home)[settings], "!stile")
}

// testCmd runs the one command that a host may give to cmd.exe. Doctor has run it with a stile that works.
func testCmd(a agent) {
	qwen, _ := host.Named("qwen")
	command := qwen.Setup(host.Place{Project: a.repo, Binary: "stile", Getenv: func(string) string { return "" }}).Hooks[0].Command
	for _, want := range []string{"recognize", "panic"} { // first it is missing, then it crashes
		cmd := a.linux("wine", "cmd", "/d", "/s", "/c", command)
		cmd.Dir = a.unix(a.repo)
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
			a.Errorf("%s: %v: %s", command, err, out)
		}
		a.put("stile.cmd", "@echo panic\r\n@exit /b 2\r\n")
	}
}

func testPlanGate(a agent) {
	a.put(`.omo\plans\Plan é.md`, "# Plan\n")
	a.has(a.send("SessionStart", nil), "the ladder")
	a.has(a.spawn(), denial)
	a.prompt("use ulw-plan")
	a.powerShell(`Test-Path '.omo\plans\Plan é.md'`)
	a.has(a.spawn(), denial)
	a.powerShell(`Get-Content '.omo\plans\Plan é.md' -Raw`)
	a.has(a.spawn(), silent)

	for _, spelling := range []string{
		`c:/dépôts/PLAN GATE/.OMO/plans\plan É.md`, `\\?\C:\Dépôts\plan gate\.omo\plans\Plan é.md`, `/c/Dépôts/plan gate/.omo/plans/Plan é.md`,
	} {
		a.send("SessionEnd", nil)
		a.prompt("use ulw-plan")
		a.has(a.spawn(), denial)
		a.send("PostToolUse", obj{"tool_name": "Read", "tool_input": obj{"file_path": spelling}})
		a.has(a.spawn(), silent)
	}
}

func dead(name string) string { return "package p\r\n\r\nfunc " + name + "() {}\r\n" }

func testExitGate(a agent) {
	a.put(`src\Users.go`, dead("users"))
	a.prompt("go")
	a.powerShell(`Get-ChildItem -Recurse | Select-Object -First 1`)
	a.has(a.stop("no marker"), silent)

	a.prompt("go")
	a.write(`src\Twice.go`, `c:/DÉPÔTS/exit gate/SRC/twice.GO`, dead("first"))
	a.write(`src\Twice.go`, a.repo+`\src\Twice.go`, dead("first")+"func second() {}\r\n")
	a.powerShell(`Add-Content src\Users.go 'func added() {}'`)
	a.powerShell(`[IO.File]::WriteAllText('src/made' + '.go', "package p` + "`nfunc made() {}`n" + `")`)
	a.has(a.stop(pass), reminder, "src/Twice.go:3", "names first", "names second", "names added", "!names made", "!names users")
	a.has(a.stop(pass), "!"+reminder, "in 2 files, 3 findings", "no agent was told: src/made.go", "names made")
}

// race runs hooks at once, and checks how many of their replies hold each text.
func (a agent) race(want map[string]int, hook func(i int) string) {
	a.Helper()
	var group sync.WaitGroup
	replies := make([]string, 16)
	for i := range replies {
		group.Go(func() { replies[i] = hook(i) })
	}
	group.Wait()
	for text, n := range want {
		if all := strings.Join(replies, ""); strings.Count(all, text) != n {
			a.Errorf("want %s %d times in\n%s", text, n, all)
		}
	}
}

func testRacingHooks(a agent) {
	for i := range 16 { // a new file would start git, which is slow here, while the others wait
		a.put(fmt.Sprintf("%c.txt", 'a'+i), "")
	}
	a.prompt("use ulw-plan")
	a.write(`.omo\plans\p.md`, `.omo\plans\p.md`, "# Plan\n")
	a.race(map[string]int{silent: 5, denial: 11}, func(int) string { return a.spawn() })
	a.race(map[string]int{silent: 16}, func(i int) string {
		file := fmt.Sprintf("%c.txt", 'a'+i)
		return a.write(file, file, file+"\n")
	})
	a.has(a.stop(pass), "in 17 files")
	a.prompt("go on")
	a.write("a.txt", "a.txt", "more\n")
	a.race(map[string]int{reminder: 1}, func(int) string { return a.stop("no marker") })
}

func testHangingGit(a agent) {
	a.prompt("go")
	a.write("a.go", "a.go", dead("a"))
	a.put(`.git\hang`, "")
	a.has(a.stop(pass), "did not finish")
	a.hung.Wait()
}
