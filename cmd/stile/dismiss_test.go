//go:build linux

package main

import "testing"

func TestDismissalsHoldAtAnExit(t *testing.T) {
	a := newAgent(t)
	a.put(".stile.toml", "[[review.dismiss]]\nname = \"roundUp\"\n")
	a.prompt("go")
	a.write("a.go", "package m\n\nfunc roundUp() {}\n\nfunc spare() {}\n")
	reply := a.capped(a.event("Stop", obj{"last_assistant_message": pass}), "hook", "claude")
	a.has(reply, reminder, "spare", "!roundUp")
}
