package manifest

import "strings"

func parseComposer(m *Manifest, text []byte) error {
	root, err := parseJSON(text)
	lineAt, roles := lineFinder(text), map[string]Role{"require": Runtime, "require-dev": Dev}
	for key, section := range members(root) {
		if key == "name" {
			m.Name = jsonString(section.Value)
		}
		for name, member := range members(section.Value) {
			if role, ok := roles[key]; ok && strings.Contains(name, "/") { // without one it is PHP itself, or an extension
				m.declare(name, lineAt(member.Name.StartOffset), role)
			}
		}
	}
	return err
}
