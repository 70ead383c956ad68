package session

import (
	"os"
	"path/filepath"
)

const chiefName = "chief"

// ChiefOf is the session of the subagent with this id, as Adopt noted it, or else id itself.
func ChiefOf(host, id string) string {
	dir, _ := dirOf(host, id) // opening the session reports this
	if chief, err := os.ReadFile(filepath.Join(dir, chiefName)); err == nil {
		return string(chief)
	}
	return id
}

// Adopt notes a subagent's session, for a host whose events name only an agent's parent. The note expires as a session does.
func Adopt(host, agent, chief string) error {
	dir, err := dirOf(host, agent)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return err
	}
	return replace(filepath.Join(dir, chiefName), []byte(chief))
}
