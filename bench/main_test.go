// Package bench measures stile beside a baseline, interleaved in one run. `make bench` runs it.
package bench

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// stile is the binary under test: $STILE_BENCH_BINARY, or else one built from this checkout.
var stile = os.Getenv("STILE_BENCH_BINARY")

// releaseBinary is the last release's, which `make bench` builds.
func releaseBinary(b *testing.B) string {
	release := os.Getenv("STILE_BENCH_RELEASE")
	if release == "" {
		b.Skip("STILE_BENCH_RELEASE is not set")
	}
	return release
}

func TestMain(m *testing.M) {
	if flag.Parse(); stile == "" && flag.Lookup("test.bench").Value.String() != "" {
		stile, _ = filepath.Abs("../.cache/bin/stile")
		if out, err := exec.Command("go", "build", "-o", stile, "../cmd/stile").CombinedOutput(); err != nil {
			fmt.Fprintf(os.Stderr, "%v\n%s", err, out)
			os.Exit(1)
		}
	}
	m.Run()
}
