package hook

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stile/stile/internal/host"
)

// The clock is fake and moves only during a pause, so a busy machine cannot change which limit is met.
func TestInputLimits(t *testing.T) {
	scratchHome(t)
	claude, _ := host.Named("claude")
	const start, end = `{"hook_event_name":"SessionStart",`, `"session_id":"s"}`
	for name, c := range map[string]struct {
		parts []string
		pause time.Duration // before each part
		want  string
	}{
		"slow but in time": {[]string{start, end}, 999 * time.Millisecond, "Ponytail"},
		"pauses add up":    {[]string{start, end}, 1001 * time.Millisecond, "within 2s"},
		"over the size":    {[]string{start, strings.Repeat(" ", 64<<20), end}, 0, "64 MiB"},
	} {
		synctest.Test(t, func(t *testing.T) {
			r, w := io.Pipe()
			go func() {
				for _, part := range c.parts {
					time.Sleep(c.pause)
					_, _ = io.WriteString(w, part) // the reader may have given up
				}
			}()
			var reply strings.Builder
			if err := Once(claude, "", r, &reply); err != nil || !strings.Contains(reply.String(), c.want) {
				t.Errorf("%s: %v: %.200s", name, err, &reply)
			}
			r.Close()
			time.Sleep(time.Minute) // lets the writer end
		})
	}
}
