//go:build e2e

package main

import (
	"time"

	"github.com/stile/stile/internal/hook"
)

// The binary that the end-to-end tests run waits longer, so that they race no deadline.
func init() { hook.LookTime, hook.NoteTime = 3*time.Second, 4*time.Second }
