// Package hook handles one event from start to finish: it loads the state, gathers what the gate asks for,
// saves, and carries out the decision. Whatever goes wrong here, the agent goes on.
package hook

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/config"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/host"
	"github.com/stile/stile/internal/ledger"
	"github.com/stile/stile/internal/prose"
	"github.com/stile/stile/internal/session"
	"github.com/stile/stile/internal/shell"
)

// Handle answers one of a host's events.
func Handle(h host.Host, event []byte) host.Reply { return handle(h, event, "") }

// handle is given the caller's command line where a host may run two installed commands for one event.
func handle(h host.Host, event []byte, caller string) (reply host.Reply) {
	if config.Disabled() {
		if reply, err := h.Answer(event, func(gate.Event) gate.Decision { return gate.Decision{} }); reply == nil && err == nil {
			return nil
		}
		return host.Reply{}
	}
	defer func() {
		if cause := recover(); cause != nil {
			reply = Fault(fmt.Errorf("internal error: %v", cause))
		}
	}()
	var notices []string
	reply, err := h.Answer(event, func(ev gate.Event) gate.Decision {
		if caller != "" && !claim(h.Name, ev, caller) {
			return gate.Decision{}
		}
		d := Decide(h.Name, ev)
		notices = append(notices, d.Notices...)
		return d
	})
	if err != nil {
		return Fault(err)
	}
	return tell(reply, notices...)
}

// claim reports whether an event is this caller's to decide. One that changes nothing may as well be decided twice.
func claim(hostName string, ev gate.Event, caller string) bool {
	if ev.Kind == 0 || ev.Kind == gate.Brief || ev.Tool.Reach == gate.Nothing && ev.Tool.Wakes == "" {
		return true
	}
	digest := func(value any) uint64 {
		sum := fnv.New64a()
		fmt.Fprintf(sum, "%#v", value) // an Event holds no pointer
		return sum.Sum64()
	}
	return session.Claim(hostName, ev.Session, digest(ev), digest(caller), time.Now())
}

// Fault is the reply that lets an action pass and tells the user why it was not checked.
func Fault(err error) host.Reply {
	return tell(host.Reply{}, err.Error()+"; the action passed unchecked.")
}

// tell adds text for the user. Every host and shim reads it from the same field, and keeps it from the model.
func tell(reply host.Reply, notices ...string) host.Reply {
	if len(notices) > 0 {
		reply["systemMessage"] = prose.PrintableLines("stile: " + strings.Join(notices, "\nstile: "))
	}
	return reply
}

// Decide puts one event to the gates and carries out what they decide.
func Decide(hostName string, ev gate.Event) gate.Decision {
	if ev.Kind == 0 {
		return gate.Decision{}
	}
	if ev.Nested {
		if ev.Session = session.ChiefOf(hostName, ev.Session); ev.Kind == gate.Begin {
			_ = session.Adopt(hostName, ev.Agent.ID, ev.Session) // saving the state fails too, and says why
		}
	}
	ev.Dir, _ = filepath.Abs(shell.Abs(ev.Dir, "", "~")) // Windows has other spellings
	command := resolveFiles(&ev)
	world := gate.Evidence{Now: time.Now()}
	var damage []string
	for {
		d, s, writes := attempt(hostName, ev, command, world)
		if s.Damaged {
			damage = []string{"this session's state was damaged and has been set aside. It starts afresh, with its gates closed."}
		}
		// Gathering can take seconds, so it is done without the lock.
		switch {
		case d.Need == nil:
			d.Notices = append(damage, d.Notices...)
			if (ev.Kind == gate.Open || ev.Kind == gate.Prompt) && session.Expire(world.Now) {
				UpgradeLedgers()
			}
			if d.Check != nil {
				d.Context = strings.TrimSpace(d.Context + "\n\n" + note(hostName, ev, glance(*d.Check, ev.Dir, s, writes)))
			}
			return d
		case d.Need.Attached != nil:
			world.Attached = attached(d.Need.Attached.Paths, ev.Dir)
		case d.Need.Search != nil:
			world.Found = search(*d.Need.Search, ev.Dir, s.State.Repo)
		default:
			world.Diff = diff(*d.Need.Diff, ev.Dir, command.Commits, s)
		}
	}
}

// note is what the gate has to say of the findings in what a tool has just written.
func note(hostName string, result gate.Event, diff *gate.Diff) string {
	if len(diff.Findings)+len(diff.Skipped) == 0 && !diff.Failed {
		return ""
	}
	ev := gate.Event{Kind: gate.Checked, Session: result.Session, Dir: result.Dir, Agent: result.Agent, Mute: true}
	d, _, _ := attempt(hostName, ev, shell.Command{}, gate.Evidence{Now: time.Now(), Diff: diff})
	return d.Context
}

// attempt decides under the session's lock, and saves unless the gate needs more evidence.
func attempt(hostName string, ev gate.Event, command shell.Command, world gate.Evidence) (gate.Decision, *session.Session, []ledger.Write) {
	var s session.Session
	defer s.Close()
	err := s.Open(hostName, ev.Session)
	if s.State.ReadsConfig(ev) {
		dir := s.State.ConfigDir(ev)
		c, fault := config.Load(dir)
		world.Repo, world.Salt, world.Config = config.Repo(dir), rand.Text(), &gate.Config{Policy: c.Policy}
		world.Crashed = s.InReview()
		if world.Main = change.Main(world.Repo); fault != nil {
			world.Config.Fault = fault.Error()
		}
	}
	if err == nil && s.Inherited != nil {
		err = inherit(&s)
	}
	if err == nil {
		ev.Gap = ev.Gap || s.Missed()
		d := gate.Decide(&s.State, ev, world)
		if d.Need != nil {
			return d, &s, nil
		}
		l := ledgerOf(&s)
		if d.Record != nil {
			if err := record(*d.Record, ev, command, s.State.Repo, l); err != nil && s.State.Lose() {
				d.Notices = append(d.Notices, "cannot record what the agent writes, so this turn will not be fully reviewed: "+err.Error())
			}
		}
		if err = s.Save(); err == nil {
			carryOut(&d, ev, &s)
			if err := errors.Join(session.Log(world.Now, hostName, &s.State, d.Log), session.Count(world.Now, s.State.Main, d.Tally)); err != nil {
				d.Notices = append(d.Notices, "cannot write the decision log: "+err.Error())
			}
			return d, &s, l.Writes
		}
		s.Revert()
	}
	if ev.Kind == gate.Result && ev.Tool.Reach != gate.Nothing {
		s.Miss()
	}
	world.Unsaved, world.Found, world.Attached = true, &gate.Found{}, &gate.Found{}
	d := gate.Decide(&s.State, ev, world)
	// Nothing can remember that the user was told, so a fault that lasts is not repeated at each tool call.
	if ordinary := ev.Kind == gate.Call || ev.Kind == gate.Result || ev.Kind == gate.Brief; !ordinary || d.Block != "" {
		d.Notices = append(d.Notices, fmt.Sprintf("cannot save this session's state, so exits pass and gated agents are denied: %v", err))
	} else if ev.Kind == gate.Result && errors.Is(err, session.ErrBusy) {
		d.Notices = append(d.Notices, fmt.Sprintf("a tool call was not recorded, so it touched no plan and what it wrote may not be reviewed: %v", err))
	}
	return d, &s, nil
}

// carryOut does a saved decision's work on disk. What it fails to delete is in a past round, and expires.
func carryOut(d *gate.Decision, ev gate.Event, s *session.Session) {
	if d.Restore != "" {
		kept, _ := os.ReadFile(filepath.Join(s.Work(d.Restore), handbackFile))
		d.Restored = string(kept)
	}
	if ev.Gap {
		s.CatchUp()
	}
	for _, agent := range d.Release {
		_ = os.RemoveAll(s.Work(agent))
	}
	if d.Settle != nil {
		_ = waiting(func(ctx context.Context) error { return ledgerOf(s).Settle(ctx, *d.Settle) })
		s.EndReview()
	}
	if d.Keep != "" && os.MkdirAll(s.Work(d.Keep), 0o700) == nil {
		_ = os.WriteFile(filepath.Join(s.Work(d.Keep), handbackFile), []byte(ev.Handback), 0o600)
	}
}

const handbackFile = "handback"
