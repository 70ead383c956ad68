// Package stile holds what is installed into hosts. It sits at the root because one of them loads
// a plugin's skills, agents and commands from there alone.
package stile

import "embed"

// Assets are the shims, skills, agents and commands.
//
//go:embed plugin/*.ts plugin/*.md skills agents commands
var Assets embed.FS
