//go:build unix

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// TestSamplesInTheDocs holds that each line of a "text" block in the manual ends a line that stile prints.
func TestSamplesInTheDocs(t *testing.T) {
	a := newAgent(t)
	printed := a.printed("demo") + a.sampleReview() + a.sampleReceipt() + a.printed("status")
	pages, _ := filepath.Glob("../../docs/*.md")
	block := regexp.MustCompile("(?ms)^```text\n(.*?)^```")
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, sample := range block.FindAllStringSubmatch(string(text), -1) {
			for line := range strings.Lines(sample[1]) {
				if !strings.Contains(printed, line) {
					t.Errorf("%s shows %q", page, line)
				}
			}
		}
	}
	if t.Failed() {
		t.Log("stile prints:\n" + printed)
	}
}

func (a agent) printed(command string) string {
	out, _ := a.stile(command).CombinedOutput() // a review with findings exits 1
	return string(out)
}

func (a agent) sampleReview() string {
	archive, err := txtar.ParseFile("testdata/samples.txtar")
	if err != nil {
		a.Fatal(err)
	}
	for _, f := range archive.Files {
		a.put(f.Name, string(f.Data))
	}
	change := a.command("sh", "-ec", `git add . ':!new'; git -c user.name=test -c user.email=test@example.com commit -qm old; mv new/* .`)
	change.Dir = a.repo
	a.run(change)
	return a.printed("review")
}

func (a agent) sampleReceipt() string {
	a.put("gen.sh", `printf 'package blog\n\nfunc spare() {}\n' >gen.go`)
	a.prompt("use ulw-plan")
	a.write("rss.go", "package blog\n\nfunc feed() string { return \"/rss\" }\n")
	a.write("init.lua", "print(1)\n")
	a.shell("sh gen.sh")
	var reply struct{ SystemMessage string }
	if err := json.Unmarshal([]byte(a.stop(pass+", kept feed as groundwork")), &reply); err != nil {
		a.Fatal(err)
	}
	return reply.SystemMessage + "\n"
}
