package host

import (
	"strings"

	"github.com/stile/stile/internal/gate"
)

// forwarded decodes what every shim adds to its host's event.
func forwarded(in object) (gate.Event, object) {
	from := in.at("from")
	return gate.Event{
		Session: from.text("session"),
		Dir:     from.text("cwd"),
		Agent:   gate.Agent{ID: from.text("agent"), Type: from.text("type")},
		Gap:     in.flag("gap"),
	}, in.at("event")
}

// shimReply encodes a decision for a shim, which has only to hand each field to its host.
func shimReply(d gate.Decision) Reply {
	return Reply{}.set("block", d.Block).set("context", d.Context).set("aside", d.Aside).set("status", d.Status)
}

// content is the text of a message, which is a string or a list of parts.
func content(message object) string {
	return message.text("content") + strings.Join(message.pluck("content", "text"), "\n")
}
