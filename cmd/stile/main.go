// Stile holds coding agents to two disciplines from inside their lifecycle hooks.
package main

import (
	"os"

	"github.com/stile/stile/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:]))
}
