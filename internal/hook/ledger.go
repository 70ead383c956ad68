package hook

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/stile/stile/internal/change"
	"github.com/stile/stile/internal/gate"
	"github.com/stile/stile/internal/host"
	"github.com/stile/stile/internal/ledger"
	"github.com/stile/stile/internal/manifest"
	"github.com/stile/stile/internal/session"
	"github.com/stile/stile/internal/shell"
	"github.com/stile/stile/internal/syntax"
)

// LookTime is how long a call waits for git. Tests lengthen it, so as not to race it.
var LookTime = 2 * time.Second

func ledgerOf(s *session.Session) *ledger.Ledger {
	return &ledger.Ledger{Dir: s.Work("ledger"), Shared: session.ClaimsDir(), Source: isSource, Spared: host.IsNote}
}

func isSource(path string) bool {
	var text []byte
	if filepath.Ext(path) == "" {
		text = change.OnDisk(path, change.MaxFile).Data
	}
	path = filepath.ToSlash(path)
	return syntax.IsSource(path, text) || manifest.Is(path)
}

// waiting runs an operation on a ledger, which may wait LookTime for git.
func waiting(operation func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), LookTime)
	defer cancel()
	return operation(ctx)
}

// record puts a tool's call or result in the ledger, unless it is known only to read.
func record(by gate.Mark, ev gate.Event, command shell.Command, home string, l *ledger.Ledger) error {
	tool := ev.Tool
	c := ledger.Call{
		By: by, ID: tool.ID, Dir: ev.Dir, Home: cmp.Or(home, ev.Dir), Input: tool.Command + strings.Join(tool.Input, "\n"),
		Words: shell.Words(tool.Input...), Blind: tool.Blind, Failed: tool.Failed, Took: tool.Took, Before: tool.Before,
	}
	c.Typed = c.Input + tool.Typed
	switch {
	case tool.Reach == gate.Waits:
	case tool.Reach == gate.Files:
		c.Files, c.Input = tool.Wrote, strings.Join(tool.Wrote, "\n")
	case tool.Command == "":
		c.Writes = true
	case command.Writes || command.Tests || command.Commits != nil || command.Brings:
		c.Dir, c.Files, c.Words, c.Added = command.Dir, command.Patched, command.Words, command.Added
		c.Writes, c.Brings, c.Leaves = command.Writes, command.Brings, command.Commits != nil && command.Brings
	default:
		return nil
	}
	if tool.Astray && c.Words != nil && change.RootOf(c.Dir) != "" {
		c.Places = change.Kin(change.RootOf(c.Dir))
	}
	if ev.Kind == gate.Call {
		return waiting(func(ctx context.Context) error { return l.Begin(ctx, c) })
	} else if c.Writes || tool.Reach == gate.Files {
		return waiting(func(ctx context.Context) error { return l.End(ctx, c) })
	}
	return nil
}
