package cli

import (
	"strings"
	"testing"
	"time"
)

func TestProgress(t *testing.T) {
	var out strings.Builder
	p := &progress{terminal: &out, next: time.Now().Add(time.Hour)}
	p.show("Too early", 1, 1)
	for _, step := range []string{"Indexing", "Parsing"} {
		p.next = time.Time{}
		p.show(step, 1, 2)
	}
	p.end()
	p.next = time.Time{}
	p.show("Too late", 1, 1)
	if want := "Indexing: 1 of 2\rParsing: 1 of 2 \r               \r"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
