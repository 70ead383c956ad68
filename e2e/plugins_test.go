//go:build e2e && linux

package e2e

import (
	"net/http/cgi"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A pluginRoute is how a user of one host installs this repository as a plugin.
type pluginRoute struct {
	host
	add, remove string             // shell commands, with the repository in $REPO
	momus       string             // the reviewer's name there, if it can start one
	read        func(string) reply // how the reviewer reads a file, if it can
	missing     func(*trial, host) // checks what the user sees with no stile on PATH
}

func pluginRoutes() []pluginRoute {
	return []pluginRoute{
		{
			host: claude(), momus: "stile:momus", missing: toldOnce("--output-format", "stream-json", "--verbose"),
			add:    `claude plugin marketplace add "$REPO" && claude plugin install stile@stile`,
			remove: `claude plugin uninstall stile@stile`,
			read:   func(file string) reply { return call("Read", obj{"file_path": file}) },
		},
		{
			host: codex("v2"), missing: toldInCodex,
			add:    `codex plugin marketplace add "$REPO" && codex plugin add stile@stile`,
			remove: `codex plugin remove stile@stile`,
		},
		{
			host: copilot(), momus: "stile:momus", missing: toldOnce(),
			add:    `copilot plugin marketplace add "$REPO" && copilot plugin install stile@stile`,
			remove: `copilot plugin uninstall stile@stile`,
			read:   func(file string) reply { return call("view", obj{"path": file}) },
		},
		{
			host: qwen(), momus: "momus", missing: toldOnce(),
			add:    `qwen extensions install --consent "$REPO:stile"`,
			remove: `qwen extensions uninstall stile`,
			read:   func(file string) reply { return call("read_file", obj{"file_path": file}) },
		},
		{host: pi(), missing: toldOnce(), add: `pi install "$REPO"`, remove: `pi remove "$REPO"`},
	}
}

// TestPlugins installs the repository with each host's own commands, and never runs `stile install`.
func TestPlugins(t *testing.T) {
	t.Parallel()
	for _, route := range pluginRoutes() {
		for _, source := range []string{"path", "git"} {
			t.Run(route.name+"/"+source, func(t *testing.T) {
				t.Parallel()
				tr := newTrial(t, route.host)
				repo := tr.home + "/clone"
				tr.copyCheckout(repo)
				if source == "git" {
					repo = tr.serveOverHTTP(repo)
				}
				tr.exec("REPO="+repo, "sh", "-c", route.add)
				tr.contains(tr.doctor(), "the plugin needs stile on PATH")
				if source == "path" {
					route.missing(tr, route.host)
				}

				tr.exec("ln", "-s", stile, tr.home+"/../bin/stile")
				tr.contains(tr.doctor(), "the stile on PATH runs and answers")
				route.unasked(tr)
				if source == "git" {
					route.asked(tr)
				}

				tr.exec("REPO="+repo, "sh", "-c", route.remove)
				tr.contains(tr.doctor(), "stile is not installed in it")
				tr.script("chief", route.write("b.txt", "b\n"), "No marker.")
				tr.run("write another")
				for _, text := range []string{doctrine, "Plan a piece of work", "momus"} {
					tr.want("chief", text, 0)
				}
			})
		}
	}
}

// unasked has the doctrine and the skills arrive once, the reviewer denied, and one reminder, all as this host's events.
func (r pluginRoute) unasked(tr *trial) {
	tr.script("chief", r.write("a.txt", "a\n"))
	if r.momus != "" {
		tr.script("chief", r.spawn(r.momus, "early"))
	}
	tr.script("chief", "No marker.", pass)
	tr.run("write a file")
	tr.want("chief", doctrine, 1)
	tr.want("chief", "Plan a piece of work", 1)
	tr.reminded("chief", 1)
	if r.momus != "" {
		tr.want("chief", "momus "+denial, 1)
	}
	if seen := tr.exec("ls", tr.home+"/.local/state/stile/sessions"); seen != r.name+"\n" {
		tr.Errorf("events were counted under %s", seen)
	}
}

// asked uses the ponytail command, and has a plan reviewed at the user's request.
func (r pluginRoute) asked(tr *trial) {
	tr.script("chief", r.write(plan, "# The importer's plan\n"))
	if r.momus != "" {
		tr.script("chief", r.spawn(r.momus, "momus"))
		if r.read != nil {
			tr.script("momus", r.read(tr.repo+"/"+plan))
		}
		tr.script("momus", "APPROVED by the critic")
	}
	tr.script("chief", pass)
	tr.run(r.ponytail + " ultra use ulw-plan for the importer")
	tr.contains(tr.last("chief"), "Level: ultra.")
	if r.name != "pi" { // there the extension has the command
		tr.contains(tr.last("chief"), "Show or set this session")
	}
	if r.momus != "" {
		tr.want("momus", "You are Momus.", 1)
		tr.contains(tr.last("chief"), "APPROVED by the critic")
	}
	if r.read != nil {
		tr.want("momus", "The importer's plan", 1)
	}
}

// toldOnce checks that a headless run with these flags goes through, and says once how to get stile.
func toldOnce(flags ...string) func(*trial, host) {
	return func(tr *trial, h host) {
		tr.script("chief", h.write("c.txt", "c\n"), "No marker.")
		out := tr.run("write a file", flags...)
		if lines := regexp.MustCompile(".*gates are off.*").FindAllString(out, -1); len(lines) != 1 {
			tr.Errorf("the user was told %d times:\n%s", len(lines), out)
		}
		tr.contains(strings.Join(strings.Fields(out), " "), "go install ./cmd/stile") // a host may wrap it
	}
}

// toldInCodex uses the interface, which alone shows notices and grants trust.
func toldInCodex(tr *trial, h host) {
	tr.contains(tr.doctor(), "are not trusted")
	h.trust(tr)
	tr.script("chief", "Hello there.")
	tr.terminal("codex", "--no-daemon", "-s", "danger-full-access")
	tr.see("Trust all and continue")
	tr.enter("2", "Ask Codex")
	tr.enter("hello", "Hello there.")
	tr.see("The plugin needs the stile program")
	tr.see("Codex loads no agents from a plugin")
	tr.see("stile install codex")
	tr.contains(tr.doctor(), "hooks of the plugin stile@stile are trusted")
}

// doctor is what stile doctor says of the trial's host, whatever its exit code.
func (tr *trial) doctor() string {
	return tr.exec("sh", "-c", `"$0" doctor "$1"; true`, stile, tr.host.name)
}

// copyCheckout makes dir a repository with the files of the checkout that git does not ignore, bar the Go source.
func (tr *trial) copyCheckout(dir string) {
	tr.put(dir+"/.keep", "")
	tr.exec("sh", "-ec", `git -C "$0" ls-files -zco --exclude-standard ':!internal' ':!cmd' ':!bench' | tar -cC "$0" --null --ignore-failed-read -T- | tar -xC "$1"
		cd "$1" && git init -q && git add -A && git commit -qm plugin`, checkout, dir)
}

// serveOverHTTP returns a URL on loopback for the repository at dir.
func (tr *trial) serveOverHTTP(dir string) string {
	served := tr.home + "/served"
	tr.exec("git", "clone", "-q", "--bare", dir, filepath.Join(served, "owner/stile.git"))
	server := httptest.NewServer(&cgi.Handler{
		Path: "/usr/bin/git", Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + served, "GIT_HTTP_EXPORT_ALL=1"},
	})
	tr.Cleanup(server.Close)
	return server.URL + "/owner/stile.git"
}
