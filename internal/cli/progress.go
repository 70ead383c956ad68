package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/mattn/go-isatty"
)

// A progress line on a terminal says what a long command is doing. It is safe for concurrent use.
type progress struct {
	mu       sync.Mutex
	terminal io.Writer // nil if there is none, or the line has ended
	next     time.Time // when it may next be drawn
	width    int       // of what was drawn
}

// newProgress draws nothing for a command that ends at once.
func newProgress() *progress {
	if !isatty.IsTerminal(os.Stderr.Fd()) {
		return &progress{}
	}
	return &progress{terminal: os.Stderr, next: time.Now().Add(progressDelay)}
}

const progressDelay, progressPause = 500 * time.Millisecond, 100 * time.Millisecond

func (p *progress) show(step string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if now := time.Now(); p.terminal != nil && now.After(p.next) {
		p.next = now.Add(progressPause)
		p.draw(fmt.Sprintf("%s: %d of %d", step, done, total))
	}
}

// end clears the line for good.
func (p *progress) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.width > 0 {
		p.draw("")
	}
	p.terminal = nil
}

func (p *progress) draw(line string) {
	fmt.Fprintf(p.terminal, "%-*s\r", p.width, line)
	p.width = len(line)
}
