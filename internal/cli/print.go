package cli

import "github.com/stile/stile/internal/prose"

var printable, printableLines = prose.Printable, prose.PrintableLines
