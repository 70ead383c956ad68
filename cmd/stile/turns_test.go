//go:build unix

// These scripts give POSIX commands and paths to hosts that have another shell on Windows.

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestTurns plays each script in testdata/turns on every host, and in each way that an agent writes.
// A script starts in a repository with one commit, after the user's first message. Its commands are:
//
//	as SESSION [SUBAGENT]  who acts from here on; the first session is "one"
//	user [TEXT]            the user speaks
//	put FILE SOURCE        the agent writes the script's file SOURCE there
//	write FILE NAME        the agent adds a dead function
//	edit FILE NAME         a person does
//	run COMMAND            the agent runs a command; start and finish are its two halves
//	sh COMMAND             a person does
//	wait-for-agent         the chief stops to wait
//	claim [NAME...]        the agent claims a pass, and is reminded of just these functions
//	unclaimed [NAME...]    the turn ends, and the user alone hears of just these functions as unclaimed
//	untold                 the turn ends, and nobody hears of anything unclaimed
//	use TOOL FILE COMMAND  the agent calls a tool that stile does not know, on a file; the command is what happens meanwhile
//	fail TOOL FILE COMMAND the same, and it fails. The tool "write" is the host's own
//	try COMMAND            the agent runs a command unless its call is refused, which leaves that reply in stdout
//	end [TEXT]             it stops, by default with no marker. Like claim, this leaves the reply in stdout
//	spawn TYPE             it calls Claude Code's tool for a subagent
//	tells user|model RE    the last reply has this for one of them; with "!", it does not
func TestTurns(t *testing.T) {
	for name, d := range dialects() {
		ways := []string{"tool"}
		if name == "claude" || name == "codex" {
			ways = append(ways, "heredoc")
		}
		if name == "omp" {
			ways = append(ways, "script")
		}
		for _, way := range ways {
			t.Run(name+"-"+way, func(t *testing.T) { playTurns(t, "turns", name, way, d) })
		}
	}
}

// TestVerdict plays the scripts in testdata/verdict, which are about rules that no host has a part in.
func TestVerdict(t *testing.T) { playTurns(t, "verdict", "claude", "tool", dialects()["claude"]) }

func playTurns(t *testing.T, dir, host, way string, d dialect) {
	commands := map[string]func(*testscript.TestScript, bool, []string){"tells": tells}
	for name, do := range map[string]func(*stage, []string){
		"as": (*stage).as, "write": (*stage).write, "claim": (*stage).claim, "put": (*stage).put,
		"unclaimed": (*stage).unclaimed, "untold": (*stage).untold,
		"use":    func(s *stage, args []string) { s.use(args, false) },
		"fail":   func(s *stage, args []string) { s.use(args, true) },
		"user":   func(s *stage, args []string) { s.send(d.prompt(s.who(), textOr(args, "go on"))) },
		"edit":   func(s *stage, args []string) { s.append(args[0], args[1]) },
		"sh":     func(s *stage, args []string) { s.Check(s.Exec("sh", "-ec", args[0])) },
		"start":  func(s *stage, args []string) { s.result = s.start(args[0]) },
		"finish": func(s *stage, _ []string) { s.send(s.result) },
		"run":    func(s *stage, args []string) { s.send(s.start(args[0])) },
		"try": func(s *stage, args []string) {
			if call, result := d.shell(s.who(), args[0]); !strings.Contains(s.send(call), "Ponytail hold") {
				s.Check(s.Exec("sh", "-ec", args[0]))
				s.send(result)
			}
		},
		"end": func(s *stage, args []string) { s.send(d.stop(s.who(), textOr(args, "Done."))) },
		"spawn": func(s *stage, args []string) {
			call, _ := d.shell(s.who(), "")
			s.send(with(call, obj{"tool_name": "Agent", "tool_input": obj{"subagent_type": args[0]}}))
		},
		"wait-for-agent": func(s *stage, _ []string) {
			if d.wait != nil && strings.Contains(s.send(d.wait(s.who())), "Ponytail check") {
				s.Fatalf("reminded while it waits")
			}
		},
	} {
		commands[name] = func(ts *testscript.TestScript, _ bool, args []string) {
			s := ts.Value("stage").(*stage)
			if s.TestScript == nil {
				s.TestScript = ts
				s.Check(s.Exec("sh", "-ec", "git init -q -b main; echo 'package p' >old.go; git add -A; git commit -qm first"))
				s.send(d.prompt(s.who(), "go"))
			}
			do(s, args)
		}
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/" + dir, Cmds: commands,
		Condition: func(name string) (bool, error) {
			return name == way || name == host || name == "opencode" && host == "kilo" || name == "subagents" && d.begin != nil, nil
		},
		Setup: func(env *testscript.Env) error {
			env.Values["stage"] = &stage{dialect: d, host: host, way: way, session: "one"}
			env.Cd = filepath.Join(env.WorkDir, "repo")
			if dir == "turns" { // these are about whose work it is, also once it is committed
				config := fstest.MapFS{"home/.config/stile/config.toml": {Data: []byte("review.commit = false")}}
				if err := os.CopyFS(env.WorkDir, config); err != nil {
					return err
				}
			}
			return errors.Join(scratchEnv(env), os.MkdirAll(env.Cd, 0o700))
		},
	})
}

func textOr(args []string, otherwise string) string {
	return cmp.Or(strings.ReplaceAll(strings.Join(args, " "), `\n`, "\n"), otherwise)
}

func tells(ts *testscript.TestScript, not bool, args []string) {
	text, model := ts.Value("stage").(*stage).told()
	if args[0] == "model" {
		text = model
	}
	if regexp.MustCompile(args[1]).MatchString(text) == not {
		ts.Fatalf("the %s is told: %s", args[0], text)
	}
}

// told is what the last reply has for each of them.
func (s *stage) told() (user, model string) {
	var reply obj
	lines := strings.Split(strings.TrimSpace(s.reply), "\n")
	s.Check(json.Unmarshal([]byte(lines[len(lines)-1]), &reply))
	user, _ = reply["systemMessage"].(string)
	if delete(reply, "systemMessage"); len(reply) > 0 {
		model = fmt.Sprint(reply)
	}
	return user, model
}

type stage struct {
	*testscript.TestScript
	dialect
	host, way, session, agent string
	reply                     string
	heard                     string // all that any model was told
	met                       []string
	result                    obj // of the command that has started
}

func (s *stage) who() speaker { return speaker{s.session, s.agent, s.MkAbs(".")} }

func (s *stage) send(event obj) string {
	data, _ := json.Marshal(event)
	s.Check(os.WriteFile(s.Getenv("WORK")+"/event", data, 0o600))
	s.Check(s.Exec("sh", "-c", `exec stile hook "$0" <"$WORK/event"`, s.host))
	if s.reply = s.ReadFile("stdout"); strings.Contains(s.reply, "unchecked") || strings.Contains(s.reply, "cannot") {
		s.Fatalf("stile failed: %s", s.reply)
	}
	_, model := s.told()
	s.heard += model
	return s.reply
}

func (s *stage) as(args []string) {
	s.session, s.agent = args[0], strings.Join(args[1:], "")
	name := s.session + " " + s.agent
	switch {
	case name == "one " || slices.Contains(s.met, name):
	case s.agent == "":
		s.send(s.prompt(s.who(), "go"))
	case s.begin == nil:
		s.agent = ""
	default:
		s.send(s.begin(s.who()))
	}
	s.met = append(s.met, name)
}

func (s *stage) start(command string) (result obj) {
	call, result := s.shell(s.who(), command)
	s.send(call)
	s.Check(s.Exec("sh", "-ec", command))
	return result
}

// addition is a dead function, after a package clause if the file is new. All of them start and end alike.
func (s *stage) addition(file, name string) string {
	text := fmt.Sprintf("\n// A helper.\nfunc %s() string {\n\treturn %[1]q\n}\n", name)
	if _, err := os.Stat(s.MkAbs(file)); err != nil {
		text = "package p\n" + text
	}
	return text
}

func (s *stage) append(file, name string) {
	old, _ := os.ReadFile(s.MkAbs(file))
	s.Check(os.WriteFile(s.MkAbs(file), bytes.Join([][]byte{old, []byte(s.addition(file, name))}, nil), 0o600))
}

func (s *stage) write(args []string) {
	file, name := args[0], args[1]
	dir, base := filepath.Split("./" + file)
	heredoc := "cat >>" + base + " <<'E'\n" + s.addition(file, name) + "E"
	switch s.way {
	case "heredoc":
		s.send(s.start("cd " + dir + " && " + heredoc))
	case "script":
		s.Check(os.WriteFile(s.Getenv("WORK")+"/generate", []byte(heredoc), 0o600))
		s.send(s.start("cd " + dir + " && sh $WORK/generate " + base))
	default:
		call, result := s.dialect.write(s.who(), file)
		s.send(call)
		s.append(file, name)
		s.send(result)
	}
}

func (s *stage) put(args []string) {
	file, source := s.MkAbs(args[0]), s.Getenv("WORK")+"/"+args[1]
	s.Check(os.MkdirAll(filepath.Dir(file), 0o700))
	switch s.way {
	case "heredoc":
		s.send(s.start("cat >" + file + " <<'E'\n" + s.ReadFile(source) + "E"))
	case "script":
		s.Check(os.WriteFile(s.Getenv("WORK")+"/generate", []byte("cp "+source+" "+file), 0o600))
		s.send(s.start("sh $WORK/generate " + file))
	default:
		call, result := s.dialect.write(s.who(), file)
		s.send(call)
		s.Check(os.WriteFile(file, []byte(s.ReadFile(source)), 0o600))
		s.send(result)
	}
}

func (s *stage) claim(want []string) {
	reply := s.send(with(s.stop(s.who(), pass), s.server))
	var got []string
	if strings.Contains(reply, "Ponytail check") {
		for _, match := range regexp.MustCompile(`\\n- (?:\\".+?\\")?\S+ \w+: (?:nothing in this repository names )?(\w+)`).FindAllStringSubmatch(reply, -1) {
			got = append(got, match[1])
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) || len(want) == 0 && strings.Contains(reply, "Ponytail check") {
		s.Fatalf("reminded of %q: %s", got, reply)
	}
}

func (s *stage) use(args []string, fails bool) {
	call, result := s.tool(s.who(), args[0], obj{"target": args[1]})
	if args[0] == "write" {
		call, result = s.dialect.write(s.who(), textOr(args[1:2], ""))
	}
	s.send(call)
	if s.Check(s.Exec("sh", "-ec", args[2])); fails {
		result = s.failure(result)
	}
	s.send(result)
}

// receipt claims a pass until the turn is over, and returns what the user is then told.
func (s *stage) receipt() string {
	if strings.Contains(s.send(s.stop(s.who(), pass)), "Ponytail check") {
		s.send(s.stop(s.who(), pass))
	}
	if s.idle != nil {
		s.send(s.idle(s.who()))
	}
	user, _ := s.told()
	return user
}

func (s *stage) unclaimed(want []string) {
	receipt := s.receipt()
	_, part, found := strings.Cut(receipt, "unclaimed")
	var got []string
	for _, match := range regexp.MustCompile(`unused: nothing in this repository names (\w+)`).FindAllStringSubmatch(part, -1) {
		if got = append(got, match[1]); strings.Contains(s.heard, match[0]) {
			s.Fatalf("a model has heard of %s", match[1])
		}
	}
	if slices.Sort(got); !found || !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		s.Fatalf("the user is told: %s", receipt)
	}
}

func (s *stage) untold([]string) {
	if receipt := s.receipt(); strings.Contains(receipt, "unclaimed") || strings.Contains(receipt, "theirs") {
		s.Fatalf("the user is told: %s", receipt)
	}
}
