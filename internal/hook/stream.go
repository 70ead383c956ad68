package hook

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/stile/stile/internal/host"
)

const maxEvent = 64 << 20

// InputTime is how long a hook waits for its event. Tests lengthen it, so as not to race it.
var InputTime = 2 * time.Second

var errTooLarge = errors.New("the event is over the limit of 64 MiB")

// Once answers the first JSON value on in, without waiting for in to close. caller is the command that the host ran.
func Once(h host.Host, caller string, in io.Reader, out io.Writer) error {
	var event json.RawMessage
	read := make(chan error, 1)
	wait := &patience{in, time.NewTimer(InputTime), InputTime}
	limited := &io.LimitedReader{R: wait, N: maxEvent + 1}
	go func() {
		text := bufio.NewReader(limited)
		if first, _, _ := text.ReadRune(); first != '\ufeff' {
			_ = text.UnreadRune() // with no input, decoding says so
		}
		err := json.NewDecoder(text).Decode(&event)
		if limited.N == 0 && len(event) == 0 || len(event) > maxEvent {
			err = errTooLarge
		} else if err != nil {
			err = fmt.Errorf("cannot read the event: %w", err)
		}
		read <- err
	}()
	var reply host.Reply
	select {
	case <-wait.out.C:
		reply = Fault(fmt.Errorf("no whole event arrived within %s", InputTime))
	case err := <-read:
		if err != nil {
			reply = Fault(err)
		} else {
			reply = handle(h, event, caller)
		}
	}
	for _, line := range h.Lines(reply) {
		if err := json.NewEncoder(out).Encode(line); err != nil {
			return err
		}
	}
	return nil
}

// patience runs out after so long spent waiting for input. The time taken to parse a large event does not count.
type patience struct {
	in   io.Reader
	out  *time.Timer
	left time.Duration
}

func (p *patience) Read(buf []byte) (int, error) {
	start := time.Now()
	p.out.Reset(p.left)
	n, err := p.in.Read(buf)
	p.out.Stop()
	p.left -= time.Since(start)
	return n, err
}

// Serve answers each line of in with one line, in order, until in ends.
func Serve(h host.Host, in io.Reader, out io.Writer) error {
	lines, replies := bufio.NewReaderSize(in, 64<<10), json.NewEncoder(out)
	for {
		var event []byte
		for more := true; more; {
			part, prefix, err := lines.ReadLine()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			if more = prefix; len(event) <= maxEvent {
				event = append(event, part...)
			}
		}
		var reply host.Reply
		if len(event) > maxEvent {
			reply = Fault(errTooLarge)
		} else {
			reply = Handle(h, event)
		}
		if err := replies.Encode(reply); err != nil {
			return err
		}
	}
}
